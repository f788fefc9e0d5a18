"""The base for a menu: a locale has its source's entries, under labels of its own.

Until a person changes more than labels, the entries follow the source in every respect. From then
on they only gain what the source gains, and lose an entry whose label has left it.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from dragoman.formats.base import BaseCatalog
from dragoman.formats.catalog import Key
from dragoman.formats.navigation.data_files import Data, spelled
from dragoman.formats.navigation.pairing import sharing_most
from dragoman.formats.syntaxes.patterns import plain_pattern
from dragoman.formats.syntaxes.phrases import make_phrase
from dragoman.formats.syntaxes.registry import COMMON_SYNTAX
from dragoman.formats.text import TextFile
from dragoman.model.items import Item
from dragoman.model.units import Unit

_NOTE = "A label in the navigation of a website."
# The key of all that is no label, among the catalog's literals.
_ENTRIES = "(entries)"


class Label(str):
    """A text that readers see."""


class _TitleAlone(dict[str, Label]):
    """An entry that the source spells as a text, and the target as a map."""


@dataclass
class _Part:
    """A value as the source and the target have it. None where one lacks it."""

    wanted: Data
    held: Data
    # Its key in a map, or its index in the target's list.
    place: str | int | None
    # For a label, its unit's key.
    key: str = ""
    # The source's in its order, and then those that only the target has.
    members: list["_Part"] = field(default_factory=list)

    def labels(self) -> Iterator["_Part"]:
        if self.key:
            yield self
        for member in self.members:
            yield from member.labels()


class MenuCatalog(BaseCatalog):
    # The fields that name an entry. A new entry waits until that has its translation.
    title_fields: ClassVar[tuple[str, ...]] = ()
    # Whether the keys of a map mean the same in any case and order.
    has_loose_keys = False

    @abstractmethod
    def read_target(self, data: bytes) -> Data:
        """The locale's menu with its `Label`s, or None."""

    @abstractmethod
    def spell_target(self, menu: Data) -> bytes:
        """The target with this menu."""

    def marks(self, entry: Data) -> list[str]:
        """What an element of a list is known by in any locale, the most telling first."""
        return []

    def __init__(self, item: Item, source: TextFile, wanted: Data, target: bytes | None) -> None:
        """`wanted` is the source's menu with its `Label`s, and with the locale's addresses."""
        super().__init__(item)
        self._target_text = (target or b"").decode(errors="replace")
        self._root = self._paired(wanted, None if target is None else self.read_target(target))
        for part in self._root.labels():
            if isinstance(part.wanted, Label):
                pattern = plain_pattern(make_phrase(str(part.wanted), COMMON_SYNTAX, _NOTE))
                line = source.line_at(source.text.find(part.wanted))
                unit = Unit(part.key, str(part.wanted), line, pattern.phrases)
                self._add(Key(part.key, (part.key,), _NOTE, {"": unit}), [pattern])
        self.values = _held_labels(self._root)

    def line_of(self, key: str) -> int | None:
        at = self._target_text.find(self.values[key]) if key in self.values else -1
        return self._target_text.count("\n", 0, at) + 1 if at >= 0 else None

    def literals(self) -> Mapping[str, tuple[str, str]]:
        ours, theirs = (
            self._spelled(_unlabelled(each)) for each in (self._root.wanted, self._root.held)
        )
        return {_ENTRIES: (ours, ours if self._is_plain_copy() else theirs)}

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        # A menu has no fallback, so what needs no translation is copied.
        copied = {unit.key for unit in self.units if not unit.phrases} | self._left_out
        texts = {part.key: str(part.wanted) for part in self._root.labels() if part.key in copied}
        texts |= {**_held_labels(self._root), **dict.fromkeys(drop, ""), **values}
        follows = _ENTRIES in drop or self._is_plain_copy()
        menu = self._merged(self._root, texts, follows)
        data = self.spell_target(type(self._root.wanted)() if menu is None else menu)
        written = self._paired(self._root.wanted, self.read_target(data))
        # The labels within an entry that waits for its title wait with it.
        kept = set(_texts_in(menu))
        self._confirm({k: v for k, v in values.items() if v in kept}, _held_labels(written))
        return data

    def _is_plain_copy(self) -> bool:
        """Whether the target has nothing but what was written for this source."""
        held = self._root.held
        fresh = self._merged(self._paired(self._root.wanted, None), _held_labels(self._root), True)
        return not held or self._spelled(fresh) == self._spelled(held)

    def _spelled(self, data: Data) -> str:
        return spelled(data, sort_keys=self.has_loose_keys)

    def _paired(self, wanted: Data, held: Data) -> _Part:
        root = self._pair(wanted, held, None, "")
        # The source's labels get their names first, so that those are the same in every locale.
        uses: Counter[str] = Counter()
        for part in sorted(root.labels(), key=lambda part: part.wanted is None):
            uses[part.key] += 1
            part.key += f" ({uses[part.key]})" * (uses[part.key] > 1)
        return root

    def _pair(self, wanted: Data, held: Data, place: str | int | None, name: str) -> _Part:
        # An entry may be its title alone on one side, and a map on the other.
        if self.title_fields and isinstance(wanted, Label) and isinstance(held, dict):
            wanted = _TitleAlone({self.title_fields[0]: wanted})
        elif self.title_fields and isinstance(wanted, dict) and isinstance(held, Label):
            held = {self.title_fields[0]: held}
        model = held if wanted is None else wanted
        if any(
            isinstance(model, kind) and not isinstance(held, kind) for kind in (Label, dict, list)
        ):
            held = None
        part = _Part(wanted, held, place, name if isinstance(model, Label) else "")
        if isinstance(model, dict):
            part.members = list(self._pair_fields(wanted or {}, held or {}, name))
        elif isinstance(model, list):
            part.members = list(self._pair_elements(wanted or [], held or []))
        return part

    def _pair_fields(self, wanted: Data, held: Data, name: str) -> Iterator[_Part]:
        fold = str.lower if self.has_loose_keys else str
        ours, theirs = ({fold(key): key for key in each} for each in (wanted, held))
        for key in ours | theirs:
            inner = name if name and key in self.title_fields else f"{name}.{key}".removeprefix(".")
            place = theirs.get(key) or ours.get(key)
            yield self._pair(wanted.get(ours.get(key)), held.get(theirs.get(key)), place, inner)

    def _pair_elements(self, wanted: Data, held: Data) -> Iterator[_Part]:
        """Those that share the most marks are the same entry. Without marks, order decides."""
        ours, theirs = ([self.marks(e) or ["entry"] for e in each] for each in (wanted, held))
        pairs = sharing_most(
            [{(mark, type(wanted[at])) for mark in marks} for at, marks in enumerate(ours)],
            [{(mark, type(held[at])) for mark in marks} for at, marks in enumerate(theirs)],
        )
        unused = set(range(len(held))).difference(pairs.values())
        for index, entry in enumerate(wanted):
            at = pairs.get(index)
            yield self._pair(entry, None if at is None else held[at], at, ours[index][0])
        yield from (self._pair(None, held[at], at, theirs[at][0]) for at in sorted(unused))

    def _merged(self, part: _Part, texts: Mapping[str, str], follows: bool) -> Data:
        """None for what the target is not to have."""
        if part.key:
            return texts.get(part.key) or None
        if part.wanted is None:
            has_text = [bool(texts.get(each.key)) for each in part.labels()]
            if not any(has_text) and (follows or has_text):
                return None
        model = part.held if part.wanted is None else part.wanted
        if not isinstance(model, dict | list):
            return model if follows or part.held is None else part.held
        titles = (m for m in part.members if m.key and str(m.place).lower() in self.title_fields)
        if part.held is None and not all(texts.get(each.key) for each in titles):
            return None
        # What stays for the sake of a person's label stays whole.
        follows = (follows or part.held is None) and part.wanted is not None
        members = part.members if follows else _in_own_order(part)
        merged = [(each.place, self._merged(each, texts, follows)) for each in members]
        kept = [(place, value) for place, value in merged if value is not None]
        if follows and isinstance(model, _TitleAlone) and len(kept) == 1:
            return kept[0][1]
        return dict(kept) if isinstance(model, dict) else [value for _, value in kept]


def _in_own_order(part: _Part) -> list[_Part]:
    """The target's members, with each new one after what precedes it in the source."""
    is_map = isinstance(part.held, dict)
    order = {place: at for at, place in enumerate(part.held if is_map else range(len(part.held)))}
    ranked, rank = [], -1
    for member in part.members:
        rank = order.get(member.place, rank)
        # A person may have left an option out on purpose.
        if member.place in order or not is_map or any(member.labels()):
            ranked.append((rank, member.place not in order, member))
    return [member for *_, member in sorted(ranked, key=lambda each: each[:2])]


def _held_labels(root: _Part) -> dict[str, str]:
    return {part.key: str(part.held) for part in root.labels() if part.held}


def _unlabelled(data: Data) -> Data:
    if isinstance(data, dict):
        return {key: _unlabelled(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(_unlabelled, data))
    return "" if isinstance(data, Label) else data


def _texts_in(data: Data) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for member in data.values() if isinstance(data, dict) else data:
            yield from _texts_in(member)


def labelled(data: Data, fields: Collection[str], within: Collection[str]) -> Data:
    """With a `Label` in these fields of each entry, and of the entries `within` those."""
    if isinstance(data, list):
        return [labelled(each, fields, within) for each in data]
    if not isinstance(data, dict):
        return data
    return {
        key: label(value)
        if key.lower() in fields
        else labelled(value, fields, within)
        if key in within
        else value
        for key, value in data.items()
    }


def label(value: Data) -> Data:
    return Label(value) if isinstance(value, str) and value.strip() else value
