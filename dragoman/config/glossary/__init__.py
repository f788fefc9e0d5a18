"""Terms that must be translated one way, or not at all."""
