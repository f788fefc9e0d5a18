"""Message syntaxes: how an app marks placeholders and plurals inside a text, in any format."""
