"""Runs tree-sitter in linear time. Its recovery from errors is quadratic, and of no use here."""

from collections.abc import Callable
from itertools import count
from time import thread_time

from tree_sitter import Language, LogType, Node, Parser, Point

_CHUNK = 1024
# Of CPU. Several times what a valid file takes.
_SECONDS, _SECONDS_PER_BYTE = 0.01, 3e-6
# Likewise.
_READS, _READS_PER_CHUNK = 1000, 10


def parse(language: Language, data: bytes) -> tuple[Node, bool]:
    """The root, and whether the code is valid. If it is not, the tree may end early."""
    deadline = thread_time() + _SECONDS + _SECONDS_PER_BYTE * len(data)
    root = _parse_until(Parser(language), data, lambda: thread_time() > deadline)
    if thread_time() <= deadline:
        return root, not root.has_error

    # Only the log tells of an error as it is met, and logging is too slow for every file.
    errors = []

    def note(_: LogType, message: str) -> None:
        if message.startswith("resume"):
            errors.append(message)

    reads, most = count(), _READS + _READS_PER_CHUNK * len(data) // _CHUNK

    def is_over() -> bool:
        # After a heredoc that has no end, each line has the rest read again, with no error as yet.
        if next(reads) == most:
            errors.append("too many reads")
        return bool(errors)

    root = _parse_until(Parser(language, logger=note), data, is_over)
    return root, not errors and not root.has_error


def _parse_until(parser: Parser, data: bytes, is_over: Callable[[], bool]) -> Node:
    def read(start: int, _: Point) -> bytes:
        # Whole characters only: tree-sitter crashes where the input ends within one.
        return b"" if is_over() else data[start : start + _CHUNK].decode(errors="ignore").encode()

    return parser.parse(read).root_node
