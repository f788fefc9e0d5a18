"""What a message syntax is. An app may mix several in one text, such as `{{name}}` and `%s`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from dragoman.formats.plurals import Numbers
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.units import Phrase

LETTER = re.compile(r"[^\W\d_]")


class Placeholder(NamedTuple):
    start: int
    end: int
    text: str
    # Equal for placeholders that mean the same, such as a second "%d" and "%2$d".
    # Empty for an escape, which only writes characters.
    identity: str


class Arranged(NamedTuple):
    """A source as a target locale must have it, such as with a part for each plural form."""

    text: str
    advice: str


class MessageSyntaxError(ValueError):
    """A text is not valid in its syntax."""


class MessagePattern(Protocol):
    """A catalog value as phrases for a model, and the way back from their translations."""

    @property
    def phrases(self) -> tuple[Phrase, ...]: ...

    @property
    def fits_every_locale(self) -> bool:
        """Whether these phrases are the same in any locale, so that locales can share them."""

    def compose(self, translations: Sequence[str]) -> str: ...

    def check(self, value: str, locale: str, strict: bool) -> Iterator[Finding]:
        """Findings without a file and line; the catalog adds those. See `Catalog.check`."""


@dataclass(frozen=True)
class Syntax:
    """An instance is enough for placeholders alone. Override a method for anything more."""

    # An identifier. `Phrase.syntax` has the names of all that apply, with spaces between them.
    name: str
    # A regular expression without named groups. So that scanning stays linear, it may not read
    # past the next character that could start it again, or else only up to a fixed bound.
    # A syntax without one is checked by its `fault` and `check` alone.
    placeholder: str = ""
    # Every placeholder and sign holds one of these characters. Texts without any are not scanned.
    marks: str = ""
    # A regular expression that shows the syntax in a text which declares none.
    sign: str = ""
    # What stands between the plural forms within one text.
    separator: str = ""
    # Whether a single line break only wraps the text, and need not be kept.
    wraps_lines: bool = False
    # Whether `<b>` is a tag that a translation must keep.
    has_tags: bool = True
    # Whether a translator may say part of a text once for each form, and so repeat its tags.
    has_choices: bool = False
    # Whether `%2$s` may stand without `%1$s`, which C's printf does not allow.
    may_skip_arguments: bool = False
    # What a model is told about every text in this syntax.
    advice: str = ""
    # Given a locale, the numbers of each form between bars, where the library sets that rule.
    bar_forms: Callable[[str], Sequence[Numbers]] | None = None

    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """What the placeholder means. `unnumbered` counts earlier ones that go by their order."""
        return placeholder

    def is_reference(self, placeholder: str) -> bool:
        """Whether it stands for another message, whose words a person may write out."""
        return False

    def isolate(self, phrase: Phrase, translation: str) -> str:
        """The translation with spaces around the placeholders that a scan would miss."""
        return translation

    def kept(self, text: str) -> list[str]:
        """Further parts of a source to hide from a provider that cannot be told to keep them."""
        return []

    def available(self, text: str) -> set[str]:
        """The identities of arguments that a source names without showing them."""
        return set()

    def arrange(self, item: Item, text: str) -> Arranged | None:
        """None where the source suits every locale as it is."""
        return None

    def plural_forms(self, locale: str, ordinal: bool) -> Mapping[str, Numbers] | None:
        """The forms that the app's library asks for, where they are not CLDR's."""
        return None

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        """Why a model's translation is rejected, besides its placeholders and tags."""
        return None

    def escape(self, phrase: Phrase, translation: str) -> str:
        """A checked translation, written so that the app's library reads its words as text."""
        return translation

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        """What is wrong with a text as the file has it, besides its placeholders and tags."""
        yield from ()

    def parse(self, item: Item, text: str, note: str) -> MessagePattern | None:
        """For a syntax with branches, each of which is a phrase. Raises `MessageSyntaxError`."""
        return None


class Spaced(Syntax):
    """Spaces within its placeholders mean nothing, as in `{{ name }}`."""

    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        return placeholder.replace(" ", "")
