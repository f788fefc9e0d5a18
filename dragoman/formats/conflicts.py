"""The markers that git leaves in a file whose merge is not resolved."""

import re

from dragoman.model.failures import FailureKind, FileError

# At the start of a line. Put this way round, it is found many times faster.
MARKER = re.compile(r"<<<<<<< (?<![^\n]<{7} )")


def conflict_in(kind: FailureKind, path: str, text: str, first_line: int = 1) -> FileError | None:
    if not (marker := MARKER.search(text)):
        return None
    line = first_line + text.count("\n", 0, marker.start())
    return FileError(kind, path, line, "it has a merge conflict; resolve that first")
