"""The formats, and which of them reads a file."""

import posixpath
from codecs import BOM_UTF8
from dataclasses import replace
from functools import lru_cache
from pkgutil import resolve_name

from dragoman.formats import stores
from dragoman.formats.catalog import Catalog, Skip
from dragoman.formats.document import Document
from dragoman.formats.format import Convention, Format, LocaleSpelling
from dragoman.formats.navigation_formats import NAVIGATION
from dragoman.formats.spellings.android import ANDROID_FOLDERS, MOKO_FOLDERS
from dragoman.formats.spellings.apple import APPLE_LOCALES
from dragoman.formats.spellings.java import JAVA_LOCALES
from dragoman.formats.text import MAX_CATALOG_BYTES, MAX_DOCUMENT_BYTES
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item

_PLAIN_TEXT = Format(
    name="plain text",
    extensions=(".txt",),
    is_opt_in=True,
    reader="dragoman.formats.plain_text:PlainTextCatalog",
    is_found_by_locale=False,
)
# Where two recognise a file, the earlier one reads it.
FORMATS = [
    *NAVIGATION,
    Format(
        name="Markdown",
        extensions=(".md", ".mdx", ".markdown", ".qmd", ".mdoc"),
        reader="dragoman.formats.markdown.page:open_page",
        has_keys=False,
        syntax="markdown",
        batch_size=40,
        needs_context=True,
        unit_failure=FailureKind.MARKDOWN_UNIT,
        structure_failure=FailureKind.MARKDOWN_STRUCTURE,
        check_failure=FailureKind.MARKDOWN_STRUCTURE,
        is_found_by_locale=False,
    ),
    Format(
        name="gettext",
        extensions=(".po", ".pot"),
        reader="dragoman.formats.gettext.catalog:GettextCatalog",
        can_skip=True,
        reading=1,
        keys_from_text=True,
        target_extensions={".pot": ".po"},
        source_hint=(
            "Name the .pot or the source language's .po as the source; a target is filled in place."
        ),
        is_found_by_locale=False,
    ),
    Format(
        name="JSON",
        extensions=(".json", ".jsonc"),
        reader="dragoman.formats.exports.opening:open_json",
        can_skip=True,
        version_excerpter="dragoman.formats.exports.opening:AnyJsonExcerpter",
        reading=1,
        # `gotext` writes `out` anew for every language, and reads translations from `messages`.
        conventions=(
            Convention("Go", r"en(?:-US)?/out\.gotext\.json", "{locale}/messages.gotext.json"),
        ),
    ),
    Format(
        name="TOML",
        extensions=(".toml",),
        is_opt_in=True,
        reader="dragoman.formats.toml:TomlCatalog",
    ),
    Format(
        name="ARB",
        extensions=(".arb",),
        reader="dragoman.formats.trees.json_file:JsonCatalog",
        can_skip=True,
        version_excerpter="dragoman.formats.trees.excerpts:JsonExcerpter",
        reading=1,
        syntax="icu",
        is_found_by_locale=False,
    ),
    Format(
        name="YAML",
        extensions=(".yml", ".yaml"),
        reader="dragoman.formats.trees.yaml_file:YamlCatalog",
        can_skip=True,
        version_excerpter="dragoman.formats.trees.excerpts:YamlExcerpter",
        reading=1,
    ),
    Format(
        name="JavaScript",
        extensions=(".js", ".ts", ".mjs", ".mts", ".cjs", ".cts"),
        signature=rb"\A(?!(?:\xef\xbb\xbf)?\s*<[?!T])",
        reader="dragoman.formats.modules.javascript:JavaScriptCatalog",
        is_opt_in=True,
    ),
    Format(
        name="Qt",
        extensions=(".ts",),
        reader="dragoman.formats.bilingual.qt:QtCatalog",
        syntax="linguist",
        is_opt_in=True,
    ),
    Format(
        name="PHP",
        extensions=(".php",),
        reader="dragoman.formats.modules.php:PhpCatalog",
        is_opt_in=True,
    ),
    Format(
        name="XLIFF",
        extensions=(".xlf", ".xliff"),
        reader="dragoman.formats.bilingual.xliff:XliffCatalog",
    ),
    Format(
        name="Java properties",
        extensions=(".properties",),
        reader="dragoman.formats.properties:PropertiesCatalog",
        version_excerpter="dragoman.formats.excerpts:PropertiesExcerpter",
        locale_spelling=JAVA_LOCALES,
        is_opt_in=True,
        is_found_by_locale=False,
    ),
    Format(
        name=".NET resources",
        extensions=(".resx", ".resw"),
        reader="dragoman.formats.resx:ResxCatalog",
        version_excerpter="dragoman.formats.excerpts:ResxExcerpter",
        locale_spelling=LocaleSpelling(lambda code: code.replace("_", "-")),
        conventions=(
            Convention("Windows", r"Strings/en(?:-(?i:us))?/(.+\.resw)", r"Strings/{locale}/\1"),
        ),
        is_found_by_locale=False,
    ),
    Format(
        name="Fluent",
        extensions=(".ftl",),
        reader="dragoman.formats.fluent.catalog:FluentCatalog",
        syntax="fluent",
        # FreeMarker's templates have the same extension.
        is_opt_in=True,
    ),
    Format(
        name="moko-resources",
        extensions=(".xml",),
        path_pattern=r"(^|/)(moko-resources|MR)/[^/]+/[^/]*(strings|plurals)[^/]*$",
        reader="dragoman.formats.android.moko:MokoCatalog",
        version_excerpter="dragoman.formats.excerpts:AndroidExcerpter",
        locale_spelling=MOKO_FOLDERS,
        conventions=(
            Convention(
                "moko-resources",
                r"(moko-resources|MR)/base/([^/]*(?:strings|plurals)[^/]*\.xml)",
                r"\1/{locale}/\2",
            ),
        ),
        is_found_by_locale=False,
    ),
    Format(
        name="Android",
        extensions=(".xml",),
        path_pattern=r"(^|/)(values(-[^/]+)?/[^/]+|[^/]*(strings|plurals)[^/]*)$",
        reader="dragoman.formats.android.catalog:AndroidCatalog",
        version_excerpter="dragoman.formats.excerpts:AndroidExcerpter",
        locale_spelling=ANDROID_FOLDERS,
        conventions=(
            Convention(
                "Android",
                r"(?<!/debug/)(res|composeResources)/values/((?![^/]*(?:no[nt]|un)_?translat)"
                r"[^/]*(?:strings|plurals|arrays)[^/]*\.xml)",
                r"\1/values-{locale}/\2",
            ),
        ),
        is_found_by_locale=False,
    ),
    Format(
        name="Apple strings",
        extensions=(".strings",),
        reader="dragoman.formats.apple.strings:StringsCatalog",
        version_excerpter="dragoman.formats.excerpts:StringsExcerpter",
        locale_spelling=APPLE_LOCALES,
        is_found_by_locale=False,
    ),
    Format(
        name="Apple stringsdict",
        extensions=(".stringsdict",),
        reader="dragoman.formats.apple.stringsdict:StringsdictCatalog",
        locale_spelling=APPLE_LOCALES,
        is_found_by_locale=False,
    ),
    Format(
        name="Xcode string catalog",
        extensions=(".xcstrings",),
        reader="dragoman.formats.apple.xcstrings:XcstringsCatalog",
        locale_spelling=APPLE_LOCALES,
        holds_every_locale=True,
        splitter="dragoman.formats.apple.xcstrings_file:split_by_locale",
        excerpter="dragoman.formats.apple.xcstrings_file:excerpt",
        is_found_by_locale=False,
    ),
    replace(
        _PLAIN_TEXT,
        name="Google Play listing",
        path_pattern=stores.PLAY_PATH,
        locale_spelling=stores.PLAY_FOLDERS,
    ),
    replace(
        _PLAIN_TEXT,
        name="App Store listing",
        path_pattern=stores.APP_STORE_PATH,
        locale_spelling=stores.APP_STORE_FOLDERS,
    ),
    _PLAIN_TEXT,
]
_AS_CONFIGURED = LocaleSpelling()


def find_format(path: str, source: bytes | None = None) -> Format | None:
    """Without the source's content, the path alone decides."""
    for each in _formats_with(posixpath.splitext(path)[1].lower()):
        if each.recognises(path, source):
            return each
    return None


@lru_cache(maxsize=256)
def _formats_with(extension: str) -> list[Format]:
    return [each for each in FORMATS if extension in each.extensions]


def format_of(path: str, source: bytes | None = None) -> Format:
    """For a file that is known to have one, as the source of any item does."""
    found = find_format(path, source)
    if found is None:
        raise FileError(FailureKind.SOURCE_READ, path, None, "it is in no known format")
    return found


def extensions(*, has_keys: bool | None = None) -> list[str]:
    """Of all formats, or only of catalogs or of pages."""
    chosen = (f for f in FORMATS if has_keys in (None, f.has_keys) and f not in NAVIGATION)
    return list(dict.fromkeys(extension for each in chosen for extension in each.extensions))


def size_limit(path: str) -> int:
    """In bytes. A file of no format may be as large as a catalog."""
    found = find_format(path)
    return MAX_DOCUMENT_BYTES if found and not found.has_keys else MAX_CATALOG_BYTES


def locale_spelling(path: str) -> LocaleSpelling:
    found = find_format(path)
    return found.locale_spelling if found else _AS_CONFIGURED


def as_target(path: str, source: str) -> str:
    """A path that is made from a template's name, with the extension of a translation."""
    found = find_format(source)
    for old, new in found.target_extensions.items() if found else ():
        if source.lower().endswith(old) and path.lower().endswith(old):
            stem, extension = path[: -len(old)], path[-len(old) :]
            return stem + (extension[: len(new)] if old.startswith(new) else new)
    return path


def open_document(item: Item, path: str, data: bytes) -> Document:
    """The item's source or target. Raises `FileError` where it is not valid in its format."""
    document: Document = resolve_name(format_of(item.source).reader)(item, path, data)
    return document


def open_catalog(
    item: Item, source: bytes, target: bytes | None, skip: Skip | None = None
) -> Catalog:
    """Raises `FileError` where the source or the target is not valid in its format."""
    # Taken at its word, a failed export would remove every translation.
    if _is_blank(source):
        raise FileError(FailureKind.SOURCE_READ, item.source, 1, "the file is empty")
    if target is not None and _is_blank(target):
        target = None
    found = format_of(item.source, source)
    read = resolve_name(found.reader)
    can_skip = skip and found.can_skip
    catalog: Catalog = read(item, source, target, skip) if can_skip else read(item, source, target)
    if item.catalog.excluded_keys:
        catalog.leave_out(item.catalog.excludes)
    return catalog


def _is_blank(data: bytes) -> bool:
    return not data.removeprefix(BOM_UTF8).strip()
