"""Takes over the translated pages of a real repository, and judges the result."""
