"""Reads a few settings from the configuration of a site or an app, which is never run."""

import posixpath
import re

from dragoman.model.failures import FileError
from dragoman.repository.tree import Tree


def setting(text: str, names: str) -> str | None:
    """The first plain value of `name: value` or `name = "value"`."""
    found = re.search(
        rf"""(?i)(?<![\w-])(?:{names})["']?[ \t]*[:=][ \t\[]*["'`:]?([\w./-]+)""", text
    )
    return found[1] if found else None


def join(*parts: str) -> str:
    """The repository's root is ""."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def config_text(tree: Tree, *paths: str) -> str:
    """Of those that exist, without lines that are comments."""
    data = b"\n".join(_read(tree, path) for path in paths if path in tree.paths())
    return re.sub(r"(?m)^[ \t]*(#|//).*", "", data.decode("utf-8-sig", "replace"))


def _read(tree: Tree, path: str) -> bytes:
    """One that is too large shows no setting, and must not stop the search."""
    try:
        return tree.read(path) or b""
    except FileError:
        return b""
