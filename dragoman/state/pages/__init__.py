"""Keeps a translated page in step with its source, block by block."""
