"""Histories with feature branches, two languages, and a pull request for each language."""
