"""Plain data that every layer shares. Nothing here does I/O, so workflows may import it."""
