"""The seam for formats whose units have keys."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from dragoman.model.failures import Finding
from dragoman.model.units import Unit

FORM_SLOT = "\ufffc"


class Key(NamedTuple):
    """A message of a catalog, with one unit for each value that the locale needs."""

    # Unique within the file, and the same in every locale, but for a translator's own variant.
    name: str
    # Where an app finds it in a JSON bundle. It ends in `FORM_SLOT` where a form follows no `_`.
    path: tuple[str | int, ...]
    note: str
    # By CLDR plural category, or under "" where the key has a single value.
    forms: Mapping[str, Unit]
    # Whether a bundle has the forms below `path`, as Rails does, or at i18next's suffixes of it.
    nests_forms: bool = False
    # The first few files of the app that use it.
    references: tuple[str, ...] = ()
    # The source that the target's draft was written for, where the target says so.
    draft_source: str = ""
    # In characters, where the file has a field for it. A limit in the note is found without this.
    max_length: int | None = None


class Shift(NamedTuple):
    """A list in which the target's elements are not at the positions of the source's."""

    name: str
    line: int
    # By the target's key, the source's that it stands for, where that is another.
    keys: Mapping[str, str]
    # Whether the target only lacks some elements, and has none of its own or out of order.
    has_only_gaps: bool
    # The target's keys whose place, their own or another, is only the likeliest.
    guessed: Collection[str] = ()


class Origin(NamedTuple):
    """What is known of a text in a list that is shorter than its source's."""

    # The digest of the source that it was written for, or "".
    source: str
    # Whether the lockfile accounts for it under this very key.
    is_recorded: bool


# A key with a single value, outside any list: its name, its source, the target's text, and all
# else in the files that its unit and the check of that text depend on.
PlainKey = tuple[str, str, str, str]
# Tells a reader to make no unit for a key, since that is most of the cost of reading.
Skip = Callable[[PlainKey], bool]


class Catalog(Protocol):
    """A source catalog seen for one locale, together with its target if there is one."""

    @property
    def keys(self) -> Sequence[Key]: ...

    @property
    def units(self) -> Sequence[Unit]:
        """Every value the target needs, in the source's order."""

    @property
    def values(self) -> Mapping[str, str]:
        """What the target holds now, by unit key, also for keys that left the source.

        Blank and fuzzy values are not among them.
        """

    @property
    def drafts(self) -> Mapping[str, str]:
        """Text in the target that is no value but may guide one, such as a fuzzy translation."""

    @property
    def surplus(self) -> Mapping[str, Sequence[str]]:
        """By unit key, further forms or variants in the target, which writing that unit removes."""

    @property
    def outgrown(self) -> Collection[str]:
        """Forms of a plural that is too short, whose values may be for other numbers."""

    @property
    def aliased(self) -> Mapping[str, str]:
        """For a unit that the target has only through a YAML alias, the key of that alias."""

    @property
    def former_keys(self) -> Mapping[str, str]:
        """For a key that the source lacks, the one under which an earlier release recorded it."""

    @property
    def set_aside(self) -> Collection[str]:
        """Keys that are no units for now, such as excluded ones, and whose translations stay."""

    @property
    def skipped(self) -> Mapping[str, int]:
        """Keys that have a value but no unit, each with the number of units before it."""

    def leave_out(self, is_excluded: Callable[[str], bool]) -> None:
        """Forgets the keys with these names. What the target has under them stays as it is."""

    def line_of(self, key: str) -> int | None:
        """Where the target has this unit."""

    def literals(self) -> Mapping[str, tuple[str, str]]:
        """By key, the source's and the target's spelling of each number, alias or other non-text.

        Where the source lacks one it has "", and where the target does, the source's spelling.
        They are no units, but `write` can drop them, and then copies the source's anew.
        """

    def shifts(self, origin_of: Callable[[str], Origin]) -> Sequence[Shift]:
        """As far as the two files show them. In a short list, each key's origin helps."""

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        """The unit's value, given a checked translation of each of its phrases."""

    def check(self, unit: Unit, value: str, *, strict: bool = False) -> Iterator[Finding]:
        """What is wrong with a value, whoever wrote it.

        With `strict`, for text that a person is saving, likely slips are errors too.
        """

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        """The target with these values set, these keys removed, and every other byte kept.

        What needs no translation, such as a number, is copied where the target lacks it.
        The result is parsed again; `FileError` says why it would not be valid.
        """
