"""Carries out the messages of jobs, and finds the work that no webhook announced."""
