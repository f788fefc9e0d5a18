"""Corrects a tree's lockfiles by its history. All else learns of that history through them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.items import Config, Item
from dragoman.repository.history import Past
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.state.evidence.first_runs import FirstRun
from dragoman.state.evidence.places import Place, unrecorded_places
from dragoman.state.evidence.renames import lost_in_a_move, naming_renamed_sources
from dragoman.state.evidence.revisions import Revision, fetch_revisions, read_revisions
from dragoman.state.evidence.tracing import Tracer
from dragoman.state.lockfile import read_lockfile, read_summary, write_lockfile
from dragoman.state.moves import moved_from

# By the size of their targets. The service asks again at each push, until its lockfiles are merged.
_traced = LruCache[tuple[bytes | None, bool]](50_000_000)


class Corrections(NamedTuple):
    lockfiles: Changes
    # The items whose history ends too early to show what a text was written for.
    cut_off: list[Item]


def correct_lockfiles(tree: Tree, past: Past, config: Config, items: Sequence[Item]) -> Corrections:
    """Those of some of the configuration's items. One pass over history serves them all."""
    moves = moved_from(tree, config, items)
    lockfiles, cut_off = lost_in_a_move(tree, past, config, items, moves), []
    if lockfiles:
        tree = AmendedTree(tree, lockfiles)
        moves = moved_from(tree, config, items)
    if renamed := naming_renamed_sources(tree, past, config, items):
        tree, lockfiles = AmendedTree(tree, renamed), {**lockfiles, **renamed}
        moves = moved_from(tree, config, items)
    places = list(unrecorded_places(tree, items, moves))
    revisions: Iterable[Revision] = read_revisions(tree, past, places) if places else ()
    if past.history.objects.fetch:
        revisions = list(revisions)
        fetch_revisions(past.history, (one for now in revisions for one in (now, *now.ancestors())))
    first_run, is_shallow = FirstRun(tree, past), past.history.clone.is_shallow
    for place, now in zip(places, revisions, strict=True):
        first_run.mark_later_edits(now)
        files = digest(now.source or b"", now.target or b"", now.lock or b"", *now.earlier_sources)
        line = digest(*(f"{one.commit} {one.is_managed}" for one in (now, *now.ancestors())))
        lock, is_cut_off = _traced.get(
            (place, files, line, is_shallow),
            partial(_trace, now, is_shallow),
            len(now.target or b"") + 1000,
        )
        if lock and lock != now.lock:
            lockfiles[place.lockfile] = _still_to_move(place, now, lock) if place.former else lock
        cut_off += [place.item] if is_cut_off else []
    return Corrections(lockfiles, cut_off)


def _trace(revision: Revision, is_shallow: bool) -> tuple[bytes | None, bool]:
    tracer = Tracer(revision, is_shallow=is_shallow)
    return tracer.lock_of(revision), tracer.is_cut_off


def _still_to_move(place: Place, now: Revision, lock: bytes) -> bytes:
    """A survey finds a move by what the lockfile at the old path says of its source."""
    old, _ = read_summary(place.lockfile, now.lock or b"")
    new = read_lockfile(place.lockfile, lock)
    summary = replace(new.summary, source=old.source, sketch=old.sketch)
    return write_lockfile(replace(new, summary=summary))
