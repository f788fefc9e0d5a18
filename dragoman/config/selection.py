"""Which files are sources, and the rules that keep their targets safe to write."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from dragoman.config.layers import Layers, is_l10n_document, nearest
from dragoman.config.lookalikes import find_lookalikes
from dragoman.config.routes import Route, excluder
from dragoman.config.spellings import Spellings
from dragoman.formats.format import Format
from dragoman.formats.registry import extensions, find_format, format_of
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.items import SourcePattern, is_lockfile, lockfile_of
from dragoman.repository.tree import Tree


@dataclass(frozen=True)
class SourceFile:
    path: str
    route: Route
    # Paths by locale.
    targets: dict[str, str]

    @cached_property
    def holds_targets(self) -> bool:
        """Whether every locale is written into the source itself, as its format allows."""
        is_shared = set(self.targets.values()) == {self.path}
        return is_shared and format_of(self.path).holds_every_locale


class Selection:
    def __init__(self, tree: Tree, layers: Layers, is_wanted: Callable[[str], bool]) -> None:
        """Where a target would lie is examined only for the locales that are wanted."""
        self.warnings: list[Finding] = []
        self._tree = tree
        self._layers = layers
        self._routes = {
            document.path: [
                Route(document.path, rule, _source_language(layers, document.path))
                for rule in document.sources
            ]
            for document in layers.documents
            if document.sources is not None
        }
        self._all_routes = [route for routes in self._routes.values() for route in routes]
        self._excludes = [
            excluder(document.path, pattern)
            for document in layers.documents
            for pattern in document.exclude or ()
        ]
        self._matched: set[Route] = set()
        self._spellings = Spellings(tree)
        self.sources = self._without_other_languages(self._without_targets(list(self._matches())))
        self._refuse_unsafe_targets(is_wanted)
        productive = {source.route for source in self.sources}
        self.patterns = tuple(
            SourcePattern(route.document, route.pattern, has_sources=route in productive)
            for route in self._all_routes
        )
        self.warnings += self._skipped_links()
        for route in self._all_routes:
            if route not in self._matched:
                self._refuse_unknown_format(route)
                message = f"`{route.pattern}` matches no file that can be translated"
                self.warnings.append(route.warning(message))

    def _refuse_unknown_format(self, route: Route) -> None:
        """For a pattern without sources. To pass over all its files would look like success."""
        for path in sorted(filter(route.matches, self._tree.paths())):
            if not (find_format(path) or _is_ours(path) or self._is_excluded(path)):
                raise ConfigError(
                    f"{route.where}: `{route.pattern}` names only files of an unknown format, "
                    f"such as {path}. Known are {', '.join(extensions())}"
                )

    def _is_excluded(self, path: str) -> bool:
        return any(excludes(path) for excludes in self._excludes)

    def _skipped_links(self) -> Iterator[Finding]:
        for link in sorted(self._tree.links()):
            # One without an extension may lead to a folder of sources.
            inside = [] if posixpath.splitext(link)[1] else [f"{link}/a{e}" for e in extensions()]
            paths = list(filter(find_format, [link, *inside]))
            route = next((each for each in self._all_routes if any(map(each.matches, paths))), None)
            if route and not self._is_excluded(link):
                yield route.warning(
                    f"{link} is a symbolic link, and is not followed; "
                    "name what it leads to in `sources`, or add it to `exclude`"
                )

    def _matches(self) -> Iterator[SourceFile]:
        for path in sorted(self._tree.paths()):
            if not find_format(path) or _is_ours(path):
                continue
            matching = [route for route in self._all_routes if _selects(route, path)]
            self._matched.update(matching)
            if matching and not self._is_excluded(path):
                yield from self._sources_for(path, matching)

    def _sources_for(self, path: str, matching: list[Route]) -> Iterator[SourceFile]:
        documents = self._layers.general(posixpath.dirname(path))
        in_force = nearest(self._routes.get(document.path) for document in documents) or []
        routes = [route for route in matching if route in in_force]
        if not routes:
            message = f"{path} is not translated: a nearer L10N.md has its own `sources`"
            if lockfile_of(path) not in self._tree.paths():
                self.warnings.append(matching[-1].warning(message))
            return
        seen: list[dict[str, str]] = []
        for route in routes:
            locales = nearest([*(document.targets for document in documents), route.targets])
            if locales is None:
                raise ConfigError(f"{route.where}: `targets` is missing; add `targets: [de, fr]`")
            targets = self._spellings.targets(route, path, list(locales))
            if targets not in seen:
                seen.append(targets)
                yield SourceFile(path, route, targets)

    def _without_targets(self, matches: list[SourceFile]) -> list[SourceFile]:
        """A pattern such as `docs/**/*.md` also matches the translations that lie below `docs`."""
        made_from = {
            target: match
            for match in matches
            for target in match.targets.values()
            if not match.holds_targets
        }
        locales = {code for each in matches if each.route.targets is None for code in each.targets}
        own_locales = {
            route: tuple(sorted(locales) if route.targets is None else route.targets)
            for route in self._all_routes
        }
        sources = [
            match
            for match in matches
            if match.path not in made_from
            and lockfile_of(match.path) not in self._tree.paths()
            and not any(route.could_produce(match.path, own) for route, own in own_locales.items())
        ]
        productive = {source.route for source in sources}
        for match in matches:
            is_own_target = match.path in match.targets.values() and not match.route.names_locale
            is_own_target = is_own_target and not match.holds_targets
            if is_own_target or (match.path in made_from and match.route not in productive):
                maker = match if is_own_target else made_from[match.path]
                hint = format_of(match.path).source_hint
                raise ConfigError(
                    f"{maker.route.where}: {match.path} is a source, and would be overwritten "
                    f"as a target of {maker.path}" + (hint and f". {hint}")
                )
        return sources

    def _without_other_languages(self, sources: list[SourceFile]) -> list[SourceFile]:
        """A language that is struck from `targets` leaves its translations below the pattern."""
        left_out: set[tuple[Route, str]] = set()
        for route in self._all_routes:
            own = {source.path: source for source in sources if source.route is route}
            codes = []
            for found in find_lookalikes(route, own):
                targets = (each for path in found.paths for each in own[path].targets.values())
                # What has been translated stays a source, or its targets would be removed.
                if found.are_translations and not any(map(self._has_lockfile, targets)):
                    left_out.update((route, path) for path in found.paths)
                    codes.append(found.code)
            if codes:
                example = min(path for each, path in left_out if each is route)
                message = (
                    f"files in {', '.join(codes)}, such as {example}, are left alone as "
                    "translations; add the languages to `targets` or the files to `exclude`, "
                    "or give sources among them a pattern of their own above this one"
                )
                self.warnings.append(route.warning(message))
        return [source for source in sources if (source.route, source.path) not in left_out]

    def _has_lockfile(self, target: str) -> bool:
        return lockfile_of(target) in self._tree.paths()

    def _refuse_unsafe_targets(self, is_wanted: Callable[[str], bool]) -> None:
        claims: dict[str, str] = {}
        for source in self.sources:
            own = format_of(source.path)
            if own.holds_every_locale and own.signature:
                own = format_of(source.path, self._tree.read(source.path))
            extension = posixpath.splitext(source.path)[1]
            for locale, target in source.targets.items():
                claim = f"{source.path} in {locale}"
                if target in claims and not source.holds_targets:
                    cause = f"is also the target of {claims[target]}"
                elif source.holds_targets and not own.holds_every_locale:
                    cause = "is that source itself, which would be overwritten"
                elif target != source.path and own.holds_every_locale and not own.may_lie_apart:
                    cause = "must be that file itself, which holds every language"
                elif not target.endswith(extension) and _has_other_format(target, own):
                    cause = "has the extension of another format"
                else:
                    cause = self._danger(target) if is_wanted(locale) else ""
                if cause:
                    where = source.route.where
                    raise ConfigError(f"{where}: {target}, the target of {claim}, {cause}")
                claims[target] = claim

    def _danger(self, target: str) -> str:
        names = target.lower().split("/")
        if names[0] in ("", "..", "~") or names[0].endswith(":"):
            return "lies outside the repository"
        if ".git" in names:
            return "lies in .git"
        if _is_ours(target):
            return "would be a lockfile or an L10N document"
        if self._tree.crosses_link(target) or self._tree.crosses_link(lockfile_of(target)):
            return "is behind a symbolic link or in a submodule, and may leave the repository"
        return ""


def _source_language(layers: Layers, document: str) -> str:
    documents = layers.general(posixpath.dirname(document))
    return nearest(each.source_language for each in documents) or ""


def _selects(route: Route, path: str) -> bool:
    """A pattern such as `docs/**/*` is not meant for a site's scripts."""
    if not route.matches(path):
        return False
    extension = posixpath.splitext(path)[1][1:]
    return not format_of(path).is_opt_in or extension in re.findall(r"[.{,](\w+)", route.pattern)


def _has_other_format(target: str, own: Format) -> bool:
    found = find_format(target)
    return found is not None and found.reader != own.reader


def _is_ours(path: str) -> bool:
    return is_lockfile(path) or is_l10n_document(path)
