"""Gives stale items the texts that history has for their new sources."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from dragoman.formats.format import Format
from dragoman.formats.registry import find_format
from dragoman.model.failures import FileError
from dragoman.model.items import Config, Item
from dragoman.model.locales import locale_key
from dragoman.model.plans import Redo, ReturningText, Survey, Work
from dragoman.model.records import Author
from dragoman.repository.file_log import MOST_COMMITS
from dragoman.repository.history import Past
from dragoman.repository.tree import Tree
from dragoman.state.catalogs import CatalogState
from dragoman.state.contexts import key_context
from dragoman.state.earlier_sources import with_earlier_sources
from dragoman.state.evidence.departures import Departure, WantedSources, departures, may_want_texts
from dragoman.state.evidence.first_runs import FirstRun
from dragoman.state.evidence.journeys import deleted_donors, former_items, without_overtaken
from dragoman.state.evidence.late_fixes import with_late_fixes
from dragoman.state.evidence.losses import Losses
from dragoman.state.evidence.places import place_of
from dragoman.state.evidence.revisions import Revision, fetch_revisions, read_revisions
from dragoman.state.evidence.texts import derives_from, is_unrelated
from dragoman.state.files import Files, starting_files
from dragoman.state.following import form_of
from dragoman.state.item_state import ItemState, UnitState
from dragoman.state.lockfile import Lockfile
from dragoman.state.own_addresses import with_carried_texts
from dragoman.state.sketches import SIMILAR, Sketch, similarity, sketch_text

# Files with nothing to translate are searched so far back. The others are searched whole.
COMMITS_FOR_OTHER_FILES = 1000

_Group = tuple[str, Format | None]


def with_returning_texts(
    tree: Tree, past: Past, config: Config, found: Survey, redo: Redo
) -> Survey:
    """`tree` has its lockfiles corrected already."""
    if redo is Redo.FORCE or not found.work:
        return found
    moves = {work.item.id: work.moved_from for work in found.work}
    groups: defaultdict[_Group, list[Work]] = defaultdict(list)
    for work in found.work:
        groups[_group(work.item)].append(work)
    # Where people have only edited targets, there is nothing to look for.
    if not any(may_want_texts(tree, work) for work in found.work):
        return found
    wanted = {group: WantedSources(tree, works) for group, works in groups.items()}
    orphans = [Item(one.source, one.target, one.locale) for one in found.orphans if one.source]
    others = [item for item in (*config.items, *orphans) if item.id not in moves]

    def revisions(items: Sequence[Item], most_commits: int) -> list[Revision]:
        places = []
        for item in items:
            with suppress(FileError):
                if _group(item) in groups:
                    places.append(place_of(tree, item, moves.get(item.id)))
        latest = list(read_revisions(tree, past, places, most_commits))
        fetch_revisions(past.history, (one for now in latest for one in now.ancestors()))
        return latest

    offers: defaultdict[tuple[_Group, str], list[Departure]] = defaultdict(list)
    first_run, losses = FirstRun(tree, past), Losses(past.history)
    own = revisions([work.item for work in found.work], MOST_COMMITS)
    others += [item for now in own for item in former_items(now, past.prefix)]
    named = {item.target for item in others} | {*moves.values()}
    others += [one for one in deleted_donors(tree, past.prefix, own) if one.target not in named]
    for now in (*own, *revisions(others, COMMITS_FOR_OTHER_FILES)):
        sources = wanted[group := _group(now.item)]
        first_run.mark_later_edits(now)
        for old in departures(past.history, losses, now, sources):
            for digest in sources.heirs(old):
                offers[group, digest].append(old)
    losses.remember()

    def with_texts(work: Work) -> Work:
        group = _group(work.item)
        digests = wanted[group].of_item.get(work.item.id, ()) if offers else ()
        known = (one for one in digests if (group, one) in offers)
        offered = {one: without_overtaken(past, offers[group, one]) for one in known}
        if offered:
            with suppress(FileError):
                return replace(work, returning=_chosen(starting_files(tree, work), offered))
        return work

    stale = [with_carried_texts(tree, past, with_texts(one)) for one in found.work]
    stale = [with_earlier_sources(tree, past, one) for one in stale]
    return with_late_fixes(tree, past.prefix, replace(found, work=stale), own)


def _group(item: Item) -> _Group:
    """A text can only go to a file of its own locale and format."""
    return locale_key(item.locale), find_format(item.source)


def _chosen(files: Files, offered: Mapping[str, list[Departure]]) -> dict[str, ReturningText]:
    """By unit id: the latest text that left this very place, or else the latest of any."""
    item, state, chosen = files.item, files.open(), {}
    # A text for an earlier wording goes to one unit only, and not if it has a place already.
    placed = {unit.text for unit in state.units}
    sketches = cache(partial(_source_sketches, files))
    for unit in state.units:
        fitting = [one for one in offered.get(unit.digest, ()) if _fits(item, state, unit, one)]
        exact = [one for one in fitting if one.record.source == unit.digest]
        own = [one for one in exact if one.item == item and one.key in ("", unit.id)]
        latest = [one for one in own if one.next_lock == own[0].next_lock]
        usable = [one for one in latest or exact if _may_replace(item, unit, one)]
        if unit.prose and unit.author is not Author.HUMAN:
            free = [one for one in fitting if one.sketch and one.text not in placed]
            has_rival = bool(free and unit.record) and _is_reworded(unit, sketches())
            if has_rival and unit.author is Author.REVISED:
                # Sources can look alike by chance, and this text is a person's too.
                free = [one for one in free if _may_be_update_of(unit, one)]
            elif has_rival:
                # Over a model's own text, only what this run would take out of another file.
                free = [one for one in free if not one.commit and one.item != item]
            reworded = [one for one in free if _may_replace(item, unit, one)]
            # A model made its text unaware of what a person was writing on another branch.
            models = [one for one in usable if one.record.author is not Author.HUMAN]
            unseen = [one for one in reworded if any(one.text in old.rivals for old in models)]
            usable = (unseen if models == usable else []) or usable or reworded
        # Of a merge's two sides, the one where a person had edited it since they parted.
        edits = {text for one in usable for text in one.rivals}
        if usable:
            best = max(usable, key=lambda one: (one.record.is_human, one.text in edits))
            chosen[unit.id] = ReturningText(best.text, best.record.against(unit.digest))
            placed.add(best.text)
            # Of equal blocks, each takes the text of one that left.
            if not best.key and len(exact) > 1:
                offered[unit.digest].remove(best)
    return chosen


def _source_sketches(files: Files) -> dict[str, Sketch]:
    """By the digest of the source that a text was written for. Of several, the first."""
    lockfile = files.lockfile or Lockfile()
    rows = (row for row in lockfile.rows if len(row.records) == 1)
    found = [(key.record.written_for, key.sketch) for key in lockfile.keys]
    found += [(row.records[0].written_for, row.source_sketch) for row in rows]
    return dict(reversed(found))


def _is_reworded(unit: UnitState, sketches: Mapping[str, Sketch]) -> bool:
    """As opposed to standing where an unrelated source stood."""
    then = sketches.get(unit.written_for or "")
    return not then or similarity(then, sketch_text(unit.source)) >= SIMILAR


def _may_be_update_of(unit: UnitState, old: Departure) -> bool:
    is_recorded = unit.record is not None and unit.record.origin == old.record.origin
    return is_recorded or not is_unrelated(unit.text or "", old.text)


def _fits(item: Item, state: ItemState, unit: UnitState, old: Departure) -> bool:
    if not isinstance(state, CatalogState) or (old.item, old.key) == (item, unit.id):
        return True
    contexts = {key_context(key, "", form_of(key)) for key in (unit.id, old.key)}
    faults = state.catalog.check(unit.prose, old.text) if unit.prose else ()
    return len(contexts) == 1 and not any(fault.is_error for fault in faults)


def _may_replace(item: Item, unit: UnitState, old: Departure) -> bool:
    record = unit.record
    if not old.record.is_human:
        # A model's text is made again under other guidance, and never replaces a person's.
        is_usable = old.record.author is Author.MACHINE and old.record.recipe == item.recipe
        return is_usable and (record is None or (record.is_outdated and not record.is_human))
    if record is None or not record.is_human:
        return record is None or record.is_outdated or unit.is_borrowed
    # A model's update of this very text is undone. Any other holds later work of a person.
    if not (record.is_outdated and record.author is Author.REVISED):
        return False
    is_a_rivals_update = derives_from(unit.text or "", old.rivals, old.text)
    return not is_a_rivals_update and record.origin == old.record.origin
