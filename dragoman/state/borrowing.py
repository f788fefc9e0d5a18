"""Gives a stale item the translations that other branches have for the very same sources."""

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.plans import ReturningText, Work
from dragoman.model.records import Author, Record
from dragoman.repository.tree import Tree
from dragoman.state.evidence.departures import WantedSources
from dragoman.state.files import read_files, starting_files
from dragoman.state.following import previous_keys
from dragoman.state.item_state import UnitState

_MOST_VERSIONS = 10


@dataclass(frozen=True)
class Lender:
    tree: Tree
    # As that tree names it.
    item: Item
    # Its latest versions, which show whose texts it has seen.
    versions: Callable[[], Iterable[Tree]]
    # The units that are not its to lend, each as an id and the digest of its source.
    withheld: Container[tuple[str, str]] = ()


def with_borrowed_texts(tree: Tree, work: Work, lenders: Iterable[Lender]) -> Work:
    """A person's text comes before a model's, and otherwise the first lender's."""
    texts = dict(work.returning)
    lacking: dict[tuple[str, str], UnitState] | None = None
    for lender in lenders:
        lacking = _lacking(tree, work) if lacking is None else lacking
        names = _own_names(tree, work, lender) if lacking else {}
        seen = cache(partial(_recorded_texts, lender))
        for unit, text, record in _settled(lender) if lacking else ():
            name = names.get(unit.id, unit.id)
            own, rival = lacking.get((name, unit.digest)), texts.get(name)
            is_better = rival is None or (record.is_human and not rival.record.is_human)
            if own and is_better and _may_take(work, own, record, seen):
                texts[name] = ReturningText(text, record, own.record.target if own.record else "")
    return replace(work, returning=texts)


def _lacking(tree: Tree, work: Work) -> dict[tuple[str, str], UnitState]:
    """Not those whose value a person deleted, since they want another."""
    with suppress(FileError):
        unrecorded, files = WantedSources(tree, [work]).texts, starting_files(tree, work)
        return {
            (unit.id, unit.digest): unit
            for unit in files.open().units
            if unit.prose
            if unit.author is Author.COPY
            or unit.is_outdated
            or (unit.record is None and (files.lockfile is None or unit.digest in unrecorded))
        }
    return {}


def _own_names(tree: Tree, work: Work, lender: Lender) -> dict[str, str]:
    """By the lender's name for it, each key that one of the two branches has renamed."""
    if format_of(work.item.source).has_keys:
        with suppress(FileError):
            sides = read_files(lender.tree, lender.item), starting_files(tree, work)
            theirs, ours = ({unit.id: unit.source for unit in each.open().units} for each in sides)
            found = previous_keys(work.item, theirs, ours, {}).items()
            return {old: new for new, old in found if old is not None and old not in ours}
    return {}


def _settled(lender: Lender) -> Iterator[tuple[UnitState, str, Record]]:
    with suppress(FileError):
        files = read_files(lender.tree, lender.item)
        if files.lockfile is None:
            return
        recorded = {record.target for record in files.lockfile.records}
        has_same_source = files.has_same_source
        for unit in files.open().units:
            if unit.prose and unit.text and unit.record and unit.is_settled and not unit.is_fuzzy:
                # Only history could show which source an edit was made for, once that has changed.
                is_sure = has_same_source or unit.record.target in recorded
                if is_sure and (unit.id, unit.digest) not in lender.withheld:
                    yield unit, unit.text, unit.record


def _recorded_texts(lender: Lender) -> set[str]:
    """The digests of all that its latest versions hold."""
    found: set[str] = set()
    for tree in islice(lender.versions(), _MOST_VERSIONS):
        with suppress(FileError):
            units = read_files(tree, lender.item).open().units
            found.update(unit.record.target for unit in units if unit.record)
    return found


def _may_take(work: Work, own: UnitState, record: Record, seen: Callable[[], set[str]]) -> bool:
    if own.record and own.record.is_human:
        # An update of an earlier text lacks what a person has written here since.
        is_update = record.is_human and not work.item.keep_human_edits
        return is_update and own.record.target in seen()
    # A model's text is made again under other guidance, if this session may do that.
    is_usable = record.is_human or record.recipe == work.item.recipe
    return is_usable or (work.only is not None and own.id not in work.only)
