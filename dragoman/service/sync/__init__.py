"""Keeps catalog keys in the repository, the database and the CDN in agreement."""
