"""Published bundles in object storage."""
