"""Measures the checks of meaning on people's translations, as they are and spoiled."""
