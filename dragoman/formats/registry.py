"""Which format reads a file. Parsers are imported on use, since most runs need none."""

from codecs import BOM_UTF8
from pathlib import PurePosixPath

from dragoman.formats.catalog import Catalog
from dragoman.formats.document import Document
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item

DOCUMENT_EXTENSIONS = (".md", ".mdx", ".markdown")
GETTEXT_EXTENSIONS = (".po", ".pot")
JSON_EXTENSIONS = (".json", ".arb")
YAML_EXTENSIONS = (".yml", ".yaml")
EXTENSIONS = DOCUMENT_EXTENSIONS + GETTEXT_EXTENSIONS + JSON_EXTENSIONS + YAML_EXTENSIONS


def is_document(path: str) -> bool:
    return _extension(path) in DOCUMENT_EXTENSIONS


def is_supported(path: str) -> bool:
    return _extension(path) in EXTENSIONS


def format_of(path: str) -> tuple[str, ...]:
    """The extensions that share its syntax."""
    formats = DOCUMENT_EXTENSIONS, GETTEXT_EXTENSIONS, JSON_EXTENSIONS, YAML_EXTENSIONS
    return next((extensions for extensions in formats if _extension(path) in extensions), ())


def open_document(item: Item, path: str, data: bytes) -> Document:
    from dragoman.formats.markdown.page import parse_markdown

    return parse_markdown(
        path, data, translate_front_matter=item.translate_front_matter, pin_anchors=item.pin_anchors
    )


def open_catalog(item: Item, source: bytes, target: bytes | None) -> Catalog:
    """Raises `FileError` where the source or the target is not valid in its format."""
    extension = _extension(item.source)
    # Taken at its word, a failed export would remove every translation.
    if _is_blank(source):
        raise FileError(FailureKind.SOURCE_READ, item.source, 1, "the file is empty")
    if target is not None and _is_blank(target):
        target = None
    if extension in GETTEXT_EXTENSIONS:
        from dragoman.formats.gettext.catalog import GettextCatalog

        return GettextCatalog(item, source, target)

    from dragoman.formats.trees.catalog import TreeCatalog

    if extension in YAML_EXTENSIONS:
        from dragoman.formats.trees.yaml_file import YamlFile

        return TreeCatalog(YamlFile, item, source, target)

    from dragoman.formats.trees.json_file import JsonFile

    return TreeCatalog(JsonFile, item, source, target)


def _is_blank(data: bytes) -> bool:
    return not data.removeprefix(BOM_UTF8).strip()


def _extension(path: str) -> str:
    return PurePosixPath(path).suffix.lower()
