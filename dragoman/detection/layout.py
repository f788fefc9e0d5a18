"""A tool's arrangement of sources and targets, and the files that match it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from dragoman.config.documents import SourceRule
from dragoman.config.layers import DOCUMENT_NAME
from dragoman.config.routes import Route
from dragoman.detection.codes import is_code, is_surely_language, is_widespread
from dragoman.detection.files import RepositoryFiles
from dragoman.formats.registry import as_target
from dragoman.model.items import Item
from dragoman.model.locales import same_locale

_INDEX = re.compile(r"(?i)_?(index|readme)\.")


@dataclass(frozen=True)
class Layout:
    name: str
    # Where the tool has its files; "" is the repository's root.
    folder: str
    # Target templates by pattern.
    sources: dict[str, str]
    # None where the repository does not show it.
    source_locale: str | None = None
    # Those that the tool's configuration names, or that have files.
    locales: list[str] = field(default_factory=list)
    # How the tool wants a code written in a path, where it cares.
    spell: Callable[[str], str] | None = None
    # Whether the app has only the `locales` given, though a library's catalogs may be in more.
    has_all_locales: bool = False
    has_titles_in_front_matter: bool = False
    # What the user has to do before the tool shows a translation.
    advice: str = ""
    # Whether the sources have still to be made, by the command that the advice names.
    lacks_sources: bool = False
    # Given the targets, the lines that the tool's configuration still lacks.
    setup: Callable[[Sequence[str]], str] | None = None
    # By pattern and locale, a target that follows no template, or "" for none at all.
    exceptions: dict[str, dict[str, str]] = field(default_factory=dict)
    # Patterns whose pages nobody has translated, though its other pages are.
    untouched: tuple[str, ...] = ()
    # By pattern and locale, narrower sources for a locale that has only some of the pages.
    partial: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    # Files that are known to be translations, and so are no source of another layout.
    translations: tuple[str, ...] = ()
    # The locales that a draft gives it.
    targets: list[str] = field(default_factory=list)

    def spelling(self, code: str) -> str | None:
        """None where any will do."""
        known = next((each for each in self.locales if same_locale(each, code)), None)
        return known or (self.spell(code) if self.spell else None)

    @property
    def language(self) -> str:
        return self.source_locale or "en"

    @property
    def title(self) -> str:
        return f"{self.name} in {self.folder}" if self.folder else self.name


def fixed_folder(pattern: str) -> str:
    return posixpath.dirname(re.split(r"[*{]", pattern)[0])


def matching(files: RepositoryFiles, pattern: str) -> list[str]:
    if not re.search(r"[*{]", pattern):
        return [pattern] if files.has(pattern) else []
    return list(filter(route_for(pattern, "*").matches, files.below(fixed_folder(pattern))))


def matching_items(items: Sequence[Item], layout: Layout) -> list[Item]:
    routes = [route_for(pattern, "*") for pattern in layout.sources]
    sources = {path for path in {i.source for i in items} if any(r.matches(path) for r in routes)}
    return [item for item in items if item.source in sources]


def existing_targets(
    files: RepositoryFiles, pattern: str, template: str, language: str = ""
) -> dict[str, list[str]]:
    """The files that have the form of a target, by locale. `language` is that of the sources."""
    route, sources, found = (
        route_for(pattern, template, language),
        matching(files, pattern),
        defaultdict(list),
    )
    # The pattern's last part, such as `*.md`, keeps images and other files out.
    extension = posixpath.splitext(as_target(pattern, pattern))[1]
    is_alike = route_for(f"**/*{extension}", "*").matches
    for path in files.below(fixed_folder(template)):
        if (code := route.locale_in(path)) and is_code(code) and is_alike(path):
            found[code].append(path)
    if "{name}" in template:
        found.pop(language, None)
    return {
        code: paths
        for code, paths in found.items()
        if not route.matches(paths[0]) or _are_translations(route, sources, code, paths)
    }


def in_use(files: RepositoryFiles, pattern: str, templates: Sequence[str]) -> dict[str, str]:
    """The pattern with the first template that has translations, or else with the first."""

    def has_translations(template: str) -> bool:
        sources = set(matching(files, pattern))
        targets = existing_targets(files, pattern, template).values()
        return any(set(paths) != sources for paths in targets)

    return {pattern: next(filter(has_translations, templates), templates[0])}


def _are_translations(route: Route, sources: list[str], code: str, paths: list[str]) -> bool:
    """Among the sources, `docs/it` may be Italian or a chapter. Mirrored pages decide."""
    if is_surely_language(code):
        return True
    mirrored = set(paths) & {route.target(source, code) for source in sources}
    # A folder of any name has an index, but `index.be.md` names a language.
    names = (posixpath.basename(path) for path in mirrored)
    is_telling = any(f".{code}." in name or not _INDEX.match(name) for name in names)
    return is_telling or (is_widespread(code) and mirrored == set(paths))


def route_for(pattern: str, template: str, language: str = "") -> Route:
    return Route(DOCUMENT_NAME, SourceRule(pattern, template, 1), language)
