"""One rule for each generator of sites."""
