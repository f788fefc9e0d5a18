"""Finds the stored catalog or key that each of today's continues, with its drafts and history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from dragoman.model.items import Item
from dragoman.service.store.catalogs import SourceKeyRow, StoredKey
from dragoman.state.following import element_at, previous_keys


class CatalogTraits(NamedTuple):
    """What a catalog is recognised by at another path."""

    path: str
    # Digests of the source's content, and of the names of its keys.
    fingerprint: str
    shape: str
    # The paths of its translations, which stay when another language becomes the source, and
    # those that they have yet to move from.
    targets: frozenset[str] = frozenset()


_Likeness = Callable[[CatalogTraits], Collection[str]]
# The surest comes first.
_LIKENESSES: tuple[_Likeness, ...] = (
    lambda catalog: [catalog.fingerprint],
    lambda catalog: [catalog.path, *catalog.targets],
    lambda catalog: [catalog.shape],
    lambda catalog: [PurePosixPath(catalog.path).name],
)


def find_moves(left: Iterable[CatalogTraits], arrived: Iterable[CatalogTraits]) -> dict[str, str]:
    """New paths by old ones. Where several catalogs are alike, nothing is guessed."""
    left, arrived = set(left), set(arrived)
    moves = {}
    for likeness in _LIKENESSES:
        old, new = _distinct(left, likeness), _distinct(arrived, likeness)
        for trait in sorted(old.keys() & new.keys()):
            if old[trait] in left and new[trait] in arrived:
                moves[old[trait].path] = new[trait].path
                left.remove(old[trait])
                arrived.remove(new[trait])
    return moves


def find_moves_by_keys(
    left: Mapping[str, Set[str]], arrived: Mapping[str, Set[str]]
) -> dict[str, str]:
    """The same by the names of their keys: most of the old one's are in one new one alone."""
    holders = defaultdict(list)
    for path, names in arrived.items():
        for name in names:
            holders[name].append(path)
    moves = {}
    for old, names in left.items():
        shared = Counter(path for name in names for path in holders.get(name, ()))
        heirs = [path for path, count in shared.items() if 2 * count > len(names)]
        if len(heirs) == 1:
            moves[old] = heirs[0]
    claims = Counter(moves.values())
    return {old: new for old, new in moves.items() if claims[new] == 1}


def _distinct(catalogs: Iterable[CatalogTraits], likeness: _Likeness) -> dict[str, CatalogTraits]:
    """By trait, those that share it with no other."""
    groups = defaultdict(list)
    for catalog in catalogs:
        for trait in set(likeness(catalog)):
            groups[trait].append(catalog)
    return {trait: group[0] for trait, group in groups.items() if len(group) == 1}


@dataclass(frozen=True)
class KeyChanges:
    added: list[SourceKeyRow] = field(default_factory=list)
    # By id: those that were renamed, moved or reworded, and those that are back from retirement.
    changed: dict[int, SourceKeyRow] = field(default_factory=dict)
    revived: dict[int, SourceKeyRow] = field(default_factory=dict)
    removed: dict[int, str] = field(default_factory=dict)
    # The ids of changed blocks that say what they did, and were only moved or wrapped anew.
    unaffected: list[int] = field(default_factory=list)
    # The ids of those whose name is now another key's.
    displaced: list[int] = field(default_factory=list)
    # Whether any key has a new name, or any name a new key.
    has_moves: bool = False


def match_keys(item: Item, stored: Sequence[StoredKey], keys: Sequence[SourceKeyRow]) -> KeyChanges:
    """Keys in use are followed by the rules that texts are followed by in a target."""
    if not stored:
        return KeyChanges(added=list(keys))
    live = {row.key.name: row for row in stored if not row.is_retired}
    previous = previous_keys(
        item,
        {name: source_text(row.key) for name, row in live.items()},
        {key.name: source_text(key) for key in keys},
        {key.name: element for key in keys if (element := element_at(key.place))},
    )
    # While a whole catalog was away, nothing showed that its arrays changed.
    known_by = _lasting_name if live else lambda key: key.name
    retired = {known_by(row.key): row for row in stored if row.is_retired}
    changes = KeyChanges(has_moves=bool(previous))
    ids = {}
    for key in keys:
        name = previous.get(key.name, key.name)
        if row := None if name is None else live.pop(name, None):
            if row.key != key:
                changes.changed[row.id] = key
        elif row := retired.pop(known_by(key), None):
            changes.revived[row.id] = key
        else:
            changes.added.append(key)
        ids[key.name] = row.id if row else None
    changes.removed.update((row.id, name) for name, row in live.items())
    changes.displaced.extend(row.id for row in stored if ids.get(row.key.name, row.id) != row.id)
    return changes


def _lasting_name(key: SourceKeyRow) -> Hashable:
    """An element of an array returns with its source, at whichever position."""
    element = element_at(key.place)
    return (element, source_text(key)) if element else key.name


def source_text(key: SourceKeyRow) -> str:
    if isinstance(key.source, str):
        return key.source
    return "\n".join(text for _, text in sorted(key.source.items()))
