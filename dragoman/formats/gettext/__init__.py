"""Gettext catalogs: read into polib's entries, written by splicing."""
