"""Fluent's `.ftl` files, which fluent.syntax parses."""
