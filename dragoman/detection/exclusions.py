"""What a layout's patterns match, but is vendored, or is a translation and yet no target."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from dragoman.config.site_files import join
from dragoman.detection.codes import code_named, is_code, is_surely_language
from dragoman.detection.files import RepositoryFiles, untranslated_part
from dragoman.detection.layout import Layout, existing_targets, fixed_folder, matching, route_for
from dragoman.detection.nicknames import NICKNAMES
from dragoman.model.locales import is_language

# These are for a repository's contributors, and no pages of a site at its top.
_NO_PAGE = re.compile(
    r"(?:CONTRIBUTING|CONTRIBUTORS|CODE_OF_CONDUCT|SECURITY|MAINTAINERS|TRANSLATORS)\.md"
)
_FRONT_MATTER = re.compile(r"\s*+(?:\+\+\+|---)")
# Each has a path's start, what may be a language, and its extension.
_MARKED = re.compile(r"(.+)\.([\w-]+)(\.\w+)")
_CODED = re.compile(r"(.+?)[._]([a-z]{2}(?:[-_]\w{2,4})?)(\.\w+)")
# Only capitals tell a code after a hyphen from a word, as in `use-it.md`.
_IN_CAPITALS = re.compile(r"(.+)[._-]([A-Z]{2,4})(\.\w+)")


def exclusions(files: RepositoryFiles, layouts: Sequence[Layout]) -> set[str]:
    """Paths and patterns."""
    found: set[str] = set()
    for layout in layouts:
        others = {path for each in layouts if each is not layout for path in each.translations}
        for pattern in layout.sources:
            found.update(_excluded(files, layout, pattern, others))
    return found


def linked_targets(
    files: RepositoryFiles, links: Collection[str], layout: Layout
) -> dict[str, str]:
    """By source, a target that only points at another file, and so must not be written."""
    routes = (route_for(*rule, layout.language) for rule in layout.sources.items())
    return {
        source: target
        for route in routes
        if any(map(route.locale_in, links))
        for source in matching(files, route.pattern)
        for code in layout.targets
        if (target := route.target(source, code)) in links
    }


def _excluded(
    files: RepositoryFiles, layout: Layout, pattern: str, others: set[str]
) -> Iterator[str]:
    template, matched = layout.sources[pattern], set(matching(files, pattern))
    yield from matched & others
    matched -= others
    for code, own in layout.exceptions.get(pattern, {}).items():
        route = route_for(pattern, own, layout.language) if own else None
        if route and (among := {route.target(path, code) for path in matched} & matched):
            matched -= among
            yield _as_pattern(own, code)
    translations = existing_targets(files.without(others), pattern, template, layout.language)
    translated = {_original_of(path) for paths in translations.values() for path in paths}
    yield from _without_code(pattern, matched, translated)
    for code, paths in translations.items():
        if matched > set(paths):
            matched -= set(paths)
            if code not in layout.targets or code in layout.partial.get(pattern, {}):
                yield _as_pattern(template, code)
    yield from filter(None, map(untranslated_part, matched))
    yield from filter(_NO_PAGE.fullmatch, matched)
    if layout.name == "Jekyll" and "README.md" in matched:
        yield from _unpublished_readme(files, translations.values(), others)
    if layout.name == "Zola":
        # It builds only while it ignores such a file, and would not ignore the translation.
        yield from (path for path in matched if not _FRONT_MATTER.match(files.text(path)))
    yield from _in_capitals(matched)
    mark = f".{layout.language}."
    for path in matched:
        if "{name}" in template and mark in path:
            # `a.md` and `a.en.md` would have one target.
            yield from {path.replace(mark, ".")} & matched
        elif _original_of(path) in matched:
            yield path


def _unpublished_readme(
    files: RepositoryFiles, translations: Iterable[Iterable[str]], others: set[str]
) -> Iterator[str]:
    """Without front matter, Jekyll makes no page of it, unless the site has no other index."""
    has_index = any(files.has(f"index.{ending}") for ending in ("md", "html"))
    is_translated = any("README" in path for paths in (*translations, others) for path in paths)
    if has_index and not is_translated and not files.text("README.md").startswith("---"):
        yield "README.md"


def _without_code(pattern: str, matched: set[str], translated: set[str | None]) -> Iterator[str]:
    """`a.french.md`, and beside `a.de.md` also `a.gr.md`, though no language has that code."""
    for found in filter(None, map(_MARKED.fullmatch, matched)):
        original, mark = found[1] + found[3], found[2]
        if original not in matched:
            continue
        if code_named(mark):
            yield join(fixed_folder(pattern), f"**/*.{mark}.*")
        elif original in translated and re.fullmatch("[a-z]{2}", mark) and not is_language(mark):
            yield found[0]


def _in_capitals(matched: set[str]) -> list[str]:
    """`a-DE.md`, and beside it `a-IT.md`, which alone might be about something else."""
    marked = [
        (found[0], found[1] + found[3], found[2].lower())
        for found in filter(None, map(_IN_CAPITALS.fullmatch, matched))
        if found[1] + found[3] in matched
    ]
    begun = {original for _, original, code in marked if is_surely_language(code)}
    return [
        path
        for path, original, code in marked
        if original in begun and (is_code(code) or code in NICKNAMES)
    ]


def _original_of(path: str) -> str | None:
    """`README.md` for `README_fr.md`, which follows another convention than the other pages."""
    found = _CODED.fullmatch(path)
    return found[1] + found[3] if found and is_surely_language(found[2]) else None


def _as_pattern(template: str, code: str) -> str:
    folder_or_files = template.replace("{locale}", code).removesuffix("/{relpath}")
    return re.sub(r"\{\w+\}", "*", folder_or_files)
