"""Random histories of a repository, and an oracle that judges Dragoman's part in them."""
