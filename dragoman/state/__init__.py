"""What a target already holds, what it still needs, and how the two are merged."""
