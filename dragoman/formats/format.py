"""All that the rest of Dragoman knows about a file format."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from dragoman.model.failures import FailureKind


@dataclass(frozen=True)
class LocaleSpelling:
    """How a locale is written in a path. By default, exactly as L10N.md has it."""

    spell: Callable[[str], str] = str
    # The way back, from a name that `pattern` matches to a locale code.
    read: Callable[[str], str] = str
    pattern: str = r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,2}(?:@[A-Za-z]{2,16})?"
    # Further spellings that the platform reads. One is used where a repository has it already.
    others: Callable[[str], Sequence[str]] = lambda code: ()

    def every(self, code: str) -> list[str]:
        return list(dict.fromkeys([self.spell(code), *self.others(code)]))


@dataclass(frozen=True)
class Convention:
    """Where a platform keeps its files, for `dragoman init`."""

    platform: str
    # A regular expression for the end of a source's path, from the start of a name.
    source: str
    # What takes the place of that end in a target, with `{locale}` and groups such as `\1`.
    target: str


class Excerpter(Protocol):
    """Cuts an old version of a catalog down to little more than the texts that a later one lacks.

    A catalog may have a thousand versions, and reading one whole takes many times as long as this.
    """

    def __init__(self, source: bytes) -> None:
        """Today's."""

    def excerpts(self, source: bytes, target: bytes) -> tuple[bytes, bytes] | None:
        """Of each earlier version in turn. None if the one before it had all its texts.

        A file that cannot be cut stays whole. An excerpt may be invalid, though its file is not.
        """


@dataclass(frozen=True, kw_only=True, eq=False)
class Format:
    """The defaults are those of a catalog."""

    name: str
    # In lower case, the usual one first.
    extensions: tuple[str, ...]
    # Where not every file with the extension is meant, a regular expression found in the path.
    path_pattern: str = ""
    # Where two catalog formats share an extension, a regular expression found in a source.
    signature: bytes = b""
    # Most files with its extension are no sources, so a pattern must name that extension.
    is_opt_in: bool = False

    # "module:name", imported on first use, since most runs parse nothing. It makes a `Catalog`
    # from (item, source, target), or without keys, a `Document` from (item, path, data).
    reader: str
    has_keys: bool = True
    # Whether the reader takes a `Skip` as a further argument.
    can_skip: bool = False
    # Rises when more of a catalog is taken for text, as `READING` does for pages, or for broken.
    reading: int = 0
    # The message syntax of text that does not declare one. With "", each text is judged alone.
    syntax: str = ""
    # Whether a key is made from its text, so that rewording the text makes a new key.
    keys_from_text: bool = False

    locale_spelling: LocaleSpelling = LocaleSpelling()
    # Whether translations are written into the source file, all locales side by side.
    holds_every_locale: bool = False
    # Whether a locale of such a format may have a file of its own instead.
    may_lie_apart: bool = False
    # For such a format, "module:name" of a function that gives a file's content by `locale_key`,
    # with the source's under "", or None for a broken file. A part changes only with its locale.
    splitter: str = ""
    # Where such files grow large: "module:name" of a function that cuts one down to the messages
    # with these names. The source's part then has a line for each, with its name before a tab.
    excerpter: str = ""
    # "module:name" of an `Excerpter`, for a file of one locale.
    version_excerpter: str = ""
    # Whether a translation names the locale's pages, and so needs `Item.locale_pages`.
    lists_pages: bool = False
    # By the extension of a template, that of the files which are made from it.
    target_extensions: Mapping[str, str] = field(default_factory=dict)
    # What to tell a user who has named a target as a source.
    source_hint: str = ""

    # The most phrases in one request.
    batch_size: int = 8
    # Whether a model needs the text around a unit, and the latest translations.
    needs_context: bool = False
    unit_failure: FailureKind = FailureKind.CATALOG_UNIT
    structure_failure: FailureKind = FailureKind.CATALOG_STRUCTURE
    # What `check` reports where a target has an error.
    check_failure: FailureKind = FailureKind.CATALOG_UNIT

    # `init` looks for these, and for files that have a locale in their path, as in
    # `locales/de.json`. That search is off where it has a rule of its own for the format.
    conventions: tuple[Convention, ...] = ()
    is_found_by_locale: bool = True

    def recognises(self, path: str, source: bytes | None = None) -> bool:
        """For a path with one of the format's extensions."""
        if self.path_pattern and not re.search(self.path_pattern, path):
            return False
        return source is None or re.search(self.signature, source) is not None
