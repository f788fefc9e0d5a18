"""Offers the tools over the Model Context Protocol."""

import inspect
import threading
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations

from cli.agents import service_tools, tree_tools
from cli.agents.answers import Answer
from cli.client import Client
from dragoman.model.failures import DragomanError
from dragoman.providers.http import compact_json

Tool = Callable[..., Answer]


class _StrictServer(MCPServer):
    """The SDK drops an unknown argument, so `path` for `paths` would mean every file."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := sorted(arguments.keys() - known)):
                raise ToolError(f"{name} has no argument {unknown[0]}, only {', '.join(known)}.")
        return await super().call_tool(name, arguments, context)


def build_server(root: Path | None, client: Client | None) -> MCPServer:
    reading: list[Tool] = []
    writing: list[Tool] = []
    instructions = []
    if root:
        tree = tree_tools.TreeTools(root)
        reading += [tree.check, tree.get_units]
        writing += [tree.submit_translations, tree.update_files]
        instructions.append(tree_tools.INSTRUCTIONS)
    if client:
        service = service_tools.ServiceTools(client)
        reading += [service.list_projects, service.show_project, service.search_keys]
        reading += [service.read_key, service.search_glossary, service.show_job]
        writing += [service.edit_key, service.approve_keys, service.publish]
        instructions.append(service_tools.INSTRUCTIONS)
    server = _StrictServer(
        "dragoman",
        version=version("dragoman"),
        instructions="\n\n".join(instructions),
        log_level="WARNING",
    )
    turn = threading.Lock()
    for tool in (*reading, *writing):
        server.add_tool(
            _served(tool, turn),
            description=inspect.getdoc(tool),
            annotations=ToolAnnotations(read_only_hint=tool in reading),
            structured_output=False,
        )
    return server


def _served(tool: Tool, turn: threading.Lock) -> Callable[..., str]:
    """Calls come in threads of their own, and take turns since they share the memory."""

    @wraps(tool)
    def call(**arguments: object) -> str:
        try:
            with turn:
                return compact_json(tool(**arguments))
        except DragomanError as error:
            raise ToolError(str(error)) from error

    return call
