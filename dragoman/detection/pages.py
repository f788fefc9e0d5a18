"""The ways to keep translated pages that many tools share."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from dragoman.config.site_files import join
from dragoman.detection.codes import is_code, likely_source
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import in_use
from dragoman.model.items import Item
from dragoman.model.locales import language_of

# Templates, in which % stands for the folder of the sources.
INSIDE = "%/{locale}/{relpath}"
SUFFIX = "%/**/{basename}.{locale}.{ext}"
# For sources that may be named like `about.en.md`.
NAMED = "%/**/{name}.{locale}.{ext}"
BESIDE = "%-{locale}/{relpath}"
APART = "translations/{locale}/%/{relpath}"

_FRONT_MATTER = re.compile(r"\ufeff?(---|\+\+\+)\r?\n(.*?)\n\1", re.DOTALL)
_TITLE = re.compile(r"^(?:title|description) ?[:=](.*)", re.MULTILINE)
_MOST_SAMPLES = 500


def page_pattern(files: RepositoryFiles, folder: str, depth: str = "**/") -> str:
    """With the extensions that are in use there."""
    used = sorted({"md", *(path.rpartition(".")[2] for path in files.pages(folder))})
    return join(folder, f"{depth}*.{{{','.join(used)}}}" if used[1:] else f"{depth}*.md")


def page_sources(
    files: RepositoryFiles, folder: str, declared: str | None, styles: Sequence[str]
) -> tuple[dict[str, str], str | None]:
    """The sources, and their language if it is known. The first style is the tool's default."""
    names = _language_folder(files, folder, declared).split("/")
    if code := _own_code(names, declared):
        template = join(*("{locale}" if name == code else name for name in names), "{relpath}")
        return {page_pattern(files, join(*names)): template}, code
    suffixed = {_suffix(path) for path in files.pages(folder)}
    if {SUFFIX, NAMED} & set(styles) and (code := _own_code(suffixed, declared)):
        return {page_pattern(files, folder): join(NAMED.replace("%", folder or "."))}, code
    usable = [style for style in styles if folder or style != BESIDE]
    templates = [join(style.replace("%", folder or ".")) for style in usable]
    return in_use(files, page_pattern(files, folder), templates), declared


def has_translated_titles(files: RepositoryFiles, items: Iterable[Item]) -> bool:
    """Whether translators have been translating the front matter."""

    def titles(path: str) -> list[str]:
        found = _FRONT_MATTER.match(files.text(path))
        return [title.strip("\"' \r") for title in _TITLE.findall(found[2])] if found else []

    pages = (item for item in items if item.site and files.has(item.target))
    pairs = ((titles(item.source), titles(item.target)) for item in islice(pages, _MOST_SAMPLES))
    differences = [ours != theirs for ours, theirs in pairs if ours and theirs]
    # A few may differ only since they are out of date.
    return 3 * sum(differences) > len(differences)


def _language_folder(files: RepositoryFiles, folder: str, declared: str | None) -> str:
    """`docs/en`, where the source language has a folder of its own."""
    inner = [posixpath.relpath(path, folder or ".").split("/")[0] for path in files.pages(folder)]
    code = _own_code(inner, declared)
    # Beside more pages than a landing page or two, `en` holds the translations of those.
    outside = sum(not is_code(name) for name in inner)
    return join(folder, code) if code and (declared or inner.count(code) >= outside) else folder


def _own_code(names: Iterable[str], declared: str | None) -> str | None:
    """In a site that is declared to be German, `en` marks a translation."""
    code = likely_source(filter(is_code, names), declared)
    return code if code and language_of(code) == language_of(declared or "en") else None


def _suffix(path: str) -> str:
    return posixpath.splitext(posixpath.splitext(path)[0])[1].removeprefix(".")
