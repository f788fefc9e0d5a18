"""The steps of a session, and its record from the moment that it is queued."""
