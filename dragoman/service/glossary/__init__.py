"""A project's glossary at DeepL."""
