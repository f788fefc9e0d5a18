"""The largest files that are read. Past these limits a file fails alone, and quickly."""

from dragoman.model.failures import FailureKind, FileError

MAX_CATALOG_BYTES = 20_000_000
MAX_DOCUMENT_BYTES = 5_000_000
# Levels of containers in a file, and of arguments in an ICU message.
MAX_NESTING = 50
# Characters in the key of a group, which is repeated in the name of all that it holds.
MAX_GROUP_KEY = 500


def read_text(
    kind: FailureKind,
    path: str,
    data: bytes,
    charset: str = "UTF-8",
    limit: int = MAX_CATALOG_BYTES,
) -> str:
    """A file's text, with its byte order mark if it has one."""
    if len(data) > limit:
        cause = f"the file is over the limit of {limit // 1_000_000} MB"
        raise FileError(kind, path, data.count(b"\n", 0, limit) + 1, cause)
    try:
        return data.decode(charset)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(kind, path, line, f"the text is not valid {charset}") from error
