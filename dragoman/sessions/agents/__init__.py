"""Translating a working tree with no model: an agent gets units, and hands in translations."""
