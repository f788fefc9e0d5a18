"""The translation memory: what has been translated before, to reuse and to show to a model."""
