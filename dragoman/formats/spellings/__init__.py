"""How each platform spells a locale in a path."""
