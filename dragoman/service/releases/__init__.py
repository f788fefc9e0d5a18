"""Engine releases: which one is current, where sessions run, and what a new one may retry."""
