"""Where a page's links lead, and how to spell them so that they work from its translation."""
