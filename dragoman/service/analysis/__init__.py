"""What a project's website and repository tell about how to translate it."""
