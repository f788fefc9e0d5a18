"""The settings that apply to one source catalog."""

import posixpath
from collections.abc import Iterator, Sequence

from dragoman.config.dependencies import Dependencies
from dragoman.config.documents import L10nDocument
from dragoman.config.layers import nearest
from dragoman.config.routes import matcher
from dragoman.formats.libraries import SLANG
from dragoman.formats.registry import format_of
from dragoman.model.items import CatalogSettings


def catalog_settings(
    source: str, documents: Sequence[L10nDocument], dependencies: Dependencies
) -> CatalogSettings:
    """`documents` are those that apply to it, from the root down."""
    if not format_of(source).has_keys:
        return CatalogSettings()
    syntax = nearest(name for each in documents for name in _syntaxes(source, each)) or "auto"
    excluded = tuple(pattern for each in documents for pattern in each.exclude_keys or ())
    if syntax != "auto":
        return CatalogSettings(syntax, (), excluded)
    libraries = dependencies.libraries(source)
    # With this modifier, a slang project keeps a key from models.
    excluded += ("*(*ignoreGpt*)",) if SLANG in libraries else ()
    return CatalogSettings("", libraries, excluded)


def _syntaxes(source: str, document: L10nDocument) -> Iterator[str]:
    """A format with a syntax of its own gives way only to a pattern that names the file."""
    folder = posixpath.dirname(document.path)
    for pattern, name in (document.syntax or {}).items():
        is_named = pattern and matcher(folder, pattern, document.path)(source)
        if is_named or not (pattern or format_of(source).syntax):
            yield name
