"""ICU MessageFormat: plurals and choices inside one value."""
