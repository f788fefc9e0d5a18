"""Checks of what a translation says, by rules and word statistics, without asking a model."""
