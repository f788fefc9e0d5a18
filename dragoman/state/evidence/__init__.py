"""What git's history shows of a text: who wrote it, and for which source."""
