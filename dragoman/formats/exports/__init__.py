"""JSON in which a tool keeps each message with its id, its notes and its plural rule."""
