"""The rules for Markdown that no generator claims."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from dragoman.config.site_files import join
from dragoman.detection.codes import is_surely_language
from dragoman.detection.files import RepositoryFiles, page_extension
from dragoman.detection.layout import Layout, existing_targets
from dragoman.detection.pages import (
    APART,
    BESIDE,
    INSIDE,
    NAMED,
    SUFFIX,
    page_pattern,
    page_sources,
)
from dragoman.model.locales import language_of
from dragoman.repository.tree import folders_of

_DOCS = r"(?i:docs?|documentation|^content|^guides?|^manual|^handbook)"


def suffixed_folders(files: RepositoryFiles) -> Iterator[Layout]:
    """Pages in any folder whose translations lie beside it, as in `pages.de` or `docs_zh_CN`."""
    folders = folders_of(path for _, path in files.find(f"[^/]+{page_extension()}"))
    begun = {
        (folder[: mark.start()], mark[0])
        for folder in folders
        for mark in re.finditer("[._-]", folder)
        if folder[: mark.start()] in folders and is_surely_language(folder[mark.end() :])
    }
    for folder, mark in sorted(begun):
        pattern, template = page_pattern(files, folder), f"{folder}{mark}{{locale}}/{{relpath}}"
        targets = existing_targets(files, pattern, template)
        # `setup-es` may be about Elasticsearch, and has pages of its own then.
        mirrored = (_mirrored(files, folder, f"{folder}{mark}{code}") for code in targets)
        # Where the English pages have such a folder too, the plain one is not their source.
        if "en" not in targets and any(count > 1 for count in mirrored):
            yield Layout("Markdown", folder, {pattern: template})


def _mirrored(files: RepositoryFiles, folder: str, other: str) -> int:
    return sum(files.has(folder + page.removeprefix(other)) for page in files.pages(other))


def docs_folder(files: RepositoryFiles) -> Iterator[Layout]:
    found = files.find(f"{_DOCS}/.*{page_extension()}")
    folders = {join(above, path[len(above) :].lstrip("/").split("/")[0]) for above, path in found}
    for folder in sorted(folders):
        sources, language = page_sources(files, folder, None, [INSIDE, SUFFIX, BESIDE, APART])
        yield Layout("Markdown", folder, sources, language)


def language_folders(files: RepositoryFiles) -> Iterator[Layout]:
    """Pages in any folder `en` that have translations beside it."""
    for folder in sorted({above for above, _ in files.find(f"en/.*{page_extension()}")}):
        sources, language = page_sources(files, folder, "en", [INSIDE])
        codes = (code for rule in sources.items() for code in existing_targets(files, *rule))
        if any(is_surely_language(code) and language_of(code) != "en" for code in codes):
            yield Layout("Markdown", folder, sources, language)


def marked_pages(files: RepositoryFiles) -> Iterator[Layout]:
    """Pages such as `button/index.en.md` in any folder, with translations beside them."""
    found = files.find(rf"[^/]+\.en(?:-[A-Z]{{2}})?{page_extension()}")
    marks = {(path.partition("/")[0], *path.split(".")[-2:]) for above, path in found if above}
    # A folder of docs is taken whole, with the pages that have no such mark.
    for top, language, extension in sorted(one for one in marks if not re.fullmatch(_DOCS, one[0])):
        pattern, template = f"{top}/**/*.{language}.{extension}", NAMED.replace("%", top)
        if any(map(is_surely_language, existing_targets(files, pattern, template, language))):
            yield Layout("Markdown", top, {pattern: template}, language)


def named_by_language(files: RepositoryFiles) -> Iterator[Layout]:
    """Pages such as `about/en.md`, with `about/de.md` beside them."""
    found = files.find(f"en{page_extension()}")
    kinds = {
        (above.partition("/")[0], PurePosixPath(path).suffix) for above, path in found if above
    }
    for top, extension in sorted(kinds):
        pattern, template = f"{top}/**/en{extension}", f"{top}/**/{{locale}}{extension}"
        if any(map(is_surely_language, existing_targets(files, pattern, template, "en"))):
            yield Layout("Markdown", top, {pattern: template}, "en")


def loose_pages(files: RepositoryFiles) -> Iterator[Layout]:
    """For a repository whose Markdown follows no convention."""
    sources, language = page_sources(files, "", None, [APART, INSIDE, SUFFIX])
    yield Layout("Markdown", "", sources, language)
