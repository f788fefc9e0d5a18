"""What L10N.md comes down to: items, each with the settings that apply to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Protocol

from dragoman.model.digests import digest
from dragoman.model.failures import Finding
from dragoman.model.sites import LocalePages, Site

STATE_FOLDER = ".dragoman"


def lockfile_of(target: str) -> str:
    return f"{STATE_FOLDER}/{target}.lock"


def recorded_name(source: str, target: str, locale: str) -> str:
    """The name of a lockfile's target. Each locale has its own, also in a shared file."""
    return f"{target}.{locale}" if target == source else target


def is_lockfile(path: str) -> bool:
    return path.startswith(f"{STATE_FOLDER}/")


@dataclass(frozen=True)
class Term:
    """A glossary rule for one locale. A target equal to the source means: leave it as it is."""

    source: str
    target: str


@dataclass(frozen=True)
class Validation:
    command: tuple[str, ...]
    # The L10N document that declares it. The command runs in that document's folder.
    declared_in: str


@dataclass(frozen=True)
class CatalogSettings:
    """What a catalog is read by, besides its own bytes."""

    # The library that L10N.md names under `syntax`, and those among the project's dependencies.
    syntax: str = ""
    libraries: tuple[str, ...] = ()
    # Patterns in which `*` and `?` are wildcards.
    excluded_keys: tuple[str, ...] = ()

    @property
    def declared(self) -> tuple[str, ...]:
        """What L10N.md says, for a digest. Empty where it says nothing."""
        return (self.syntax, *self.excluded_keys) if self.syntax or self.excluded_keys else ()

    def excludes(self, key: str) -> bool:
        """A pattern that names a group, a list or a message with variants covers all in it."""
        patterns = (pattern.replace("[", "[[]") for pattern in self.excluded_keys)
        return any(fnmatchcase(key, p) or fnmatchcase(key, f"{p}[.[|]?*") for p in patterns)


@dataclass(frozen=True)
class Item:
    """One source file in one target locale."""

    source: str
    target: str
    locale: str
    source_locale: str = "en"
    # The locale's name, where L10N.md gives one.
    language: str = ""
    # "provider/model", or "" where none is configured.
    model: str = ""
    # Such as "L10N.md:3", or "" where an option or a project's setting names the model.
    model_origin: str = field(default="", compare=False)
    guidance: str = ""
    glossary: tuple[Term, ...] = ()
    validation: Validation | None = None
    translate_front_matter: bool = False
    pin_anchors: bool = False
    # With `anchors: pin` written out, also a person's heading that no link leads to.
    pin_unlinked: bool = False
    localize_links: bool = False
    # Only a page has these, and navigation that lists pages the second.
    site: Site | None = None
    locale_pages: LocalePages | None = field(default=None, compare=False, repr=False)
    keep_human_edits: bool = False
    checks_meaning: bool = True
    catalog: CatalogSettings = CatalogSettings()
    # The recipe of translations that were bought before these settings were read.
    made_under: str = ""
    # A second pattern sends the same source and locale to this further target.
    is_copy: bool = False

    @property
    def id(self) -> str:
        """Source and locale, since a target may move, or hold every locale."""
        pair = f"{self.source} → {self.locale}"
        return f"{pair} ({self.target})" if self.is_copy else pair

    @property
    def is_in_source(self) -> bool:
        """Whether it is written into its source file, beside the other locales."""
        return self.target == self.source

    @property
    def shown_target(self) -> str:
        """For a message. A file with every locale in it does not say which one is meant."""
        return f"{self.target} ({self.locale})" if self.is_in_source else self.target

    @property
    def recorded_as(self) -> str:
        return recorded_name(self.source, self.target, self.locale)

    @property
    def lockfile(self) -> str:
        return lockfile_of(self.recorded_as)

    @cached_property
    def recipe(self) -> str:
        """Identifies the model, guidance and glossary that a machine translation was made under."""
        terms = (text for term in self.glossary for text in (term.source, term.target))
        return self.made_under or digest(self.model, self.guidance, *terms, length=8)


@dataclass(frozen=True)
class SourcePattern:
    """One entry of `sources`."""

    # The L10N document that has it. The pattern is relative to that document's folder.
    document: str
    pattern: str
    has_sources: bool


class _Placed(Protocol):
    @property
    def source(self) -> str: ...

    @property
    def target(self) -> str: ...


def _lies_at(item: _Placed, paths: Iterable[str]) -> bool:
    folders = tuple(f"{path}/" for path in paths)
    return f"{item.source}/".startswith(folders) or f"{item.target}/".startswith(folders)


@dataclass(frozen=True)
class Config:
    source_locale: str
    # All of them, unless the user named some locales.
    items: list[Item]
    # Those of all items, selected or not. Any other lockfile is an orphan's.
    lockfiles: frozenset[str]
    warnings: list[Finding] = field(default_factory=list)
    patterns: tuple[SourcePattern, ...] = ()
    # The locales that the user named. Without any, all are selected.
    selected_locales: tuple[str, ...] = ()
    # The files and folders that the user named. Items elsewhere are read, as text may have moved
    # from or to them, but they are neither written nor reported.
    selected_paths: tuple[str, ...] = ()

    def covers(self, item: _Placed) -> bool:
        return not self.selected_paths or _lies_at(item, self.selected_paths)

    @cached_property
    def selected(self) -> list[Item]:
        return list(filter(self.covers, self.items))

    def unused_paths(self, orphans: Iterable[_Placed]) -> list[str]:
        found = [*self.selected, *orphans]
        return [p for p in self.selected_paths if not any(_lies_at(one, [p]) for one in found)]

    @cached_property
    def by_id(self) -> dict[str, Item]:
        return {item.id: item for item in self.items}
