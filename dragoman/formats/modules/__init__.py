"""Messages in program code, which tree-sitter parses and nothing ever runs."""
