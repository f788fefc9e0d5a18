"""The catalogs of Apple's platforms."""
