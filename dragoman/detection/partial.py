"""Locales that have translated only some of a site's pages, and patterns for just those."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from dragoman.config.site_files import join
from dragoman.detection.files import RepositoryFiles, untranslated_part
from dragoman.detection.layout import Layout, existing_targets, matching, route_for

# Fewer missing pages than this, in all such locales, are a backlog and no choice of pages.
_FEWEST_MISSING = 10
# For each locale. A longer list would be harder to read than to write anew.
_MOST_PATTERNS = 50
# Where a template repeats the folders of a source.
_FOLDERS = re.compile(r"(?=\{relpath\}|\*\*/)")


def with_partial_locales(files: RepositoryFiles, layout: Layout) -> Layout:
    """A locale that has under half of a pattern's pages is limited to those and their folders."""
    partial = {
        pattern: found
        for pattern, template in layout.sources.items()
        if re.search(r"(^|/)\*\*/\*\.(md|\{.*\})$", pattern)
        and _FOLDERS.search(template)
        and (found := dict(_partial_locales(files, pattern, template, layout.language)))
    }
    notes = [layout.advice] if layout.advice else []
    if codes := sorted(
        {code for found in partial.values() for code in found} & set(layout.targets)
    ):
        notes.append(
            f"Under half of the pages are in {', '.join(codes)}, so only those pages, and the "
            "folders that are mostly translated, are listed. For all pages, move a locale to "
            "the `targets` of the whole pattern."
        )
    return replace(layout, partial=partial, advice="\n".join(notes))


def _partial_locales(
    files: RepositoryFiles, pattern: str, template: str, language: str
) -> Iterator[tuple[str, dict[str, str]]]:
    route = route_for(pattern, template, language)
    existing = existing_targets(files, pattern, template, language)
    existing.pop(language, None)
    translations = {path for paths in existing.values() for path in paths}
    pages = [p for p in matching(files, pattern) if not (p in translations or untranslated_part(p))]
    begun = {
        code: done
        for code in existing
        if (done := {page for page in pages if files.has(route.spelled_target(page, code))})
        and not _is_mostly_done(pages, done)
    }
    if sum(len(pages) - len(done) for done in begun.values()) < _FEWEST_MISSING:
        return
    for code, done in begun.items():
        top, _, name = pattern.partition("**/")
        rules = {}
        for folder, ending in _cover(top, pages, done):
            if "*" in ending:
                target = _FOLDERS.sub(folder.removeprefix(top), template, count=1)
                rules[folder + ending.removesuffix("*") + name] = target
            else:
                rules[folder + ending] = route.spelled_target(folder + ending, "{locale}")
        if len(rules) <= _MOST_PATTERNS:
            yield code, rules


def _cover(folder: str, pages: list[str], done: set[str]) -> Iterator[tuple[str, str]]:
    """Folders, which end in a slash, each with `**/*`, `*` or the name of a page."""
    if _is_mostly_done(pages, done):
        yield folder, "**/*"
        return
    own: list[str] = []
    inner: defaultdict[str, list[str]] = defaultdict(list)
    for page in pages:
        name, slash, _ = page.removeprefix(folder).partition("/")
        (inner[name] if slash else own).append(page)
    if len(own) > 1 and _is_mostly_done(own, done):
        yield folder, "*"
    else:
        yield from ((folder, posixpath.basename(page)) for page in own if page in done)
    for name, below in inner.items():
        yield from _cover(join(folder, name) + "/", below, done)


def _is_mostly_done(pages: list[str], done: set[str]) -> bool:
    return 2 * len(done.intersection(pages)) >= len(pages)
