"""`dragoman mcp`: the tools that agents call. Only `server` needs the MCP SDK."""
