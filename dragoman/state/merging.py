"""Merges an item's translation on the default branch with the one on the translation branch.

Only contents count, never ancestry, so the result is the same after any style of merge.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from dragoman.formats.file_digests import target_file_digest
from dragoman.formats.registry import format_of, open_catalog
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import Author, Record, file_digest, unit_digest
from dragoman.repository.tree import Changes, Tree
from dragoman.state.catalogs import CatalogState
from dragoman.state.files import Files, changes_for, read_files
from dragoman.state.following import OldText, previous_keys, similar_sources
from dragoman.state.item_state import ItemState
from dragoman.state.lockfile import KeyEntry, Lockfile
from dragoman.state.pages.merging import PastSources, merge_pages
from dragoman.state.pages.state import PageState
from dragoman.state.recording import record_human_edits
from dragoman.state.sketches import sketch_text
from dragoman.state.versions import Version, theirs_wins


def merge_item(
    item: Item, base: Tree, ours: Tree, theirs: Tree, past_sources: PastSources = lambda *_: {}
) -> Changes:
    """Changes to `ours`, the default branch. Each tree's edits count as made for its own source.

    Raises `FileError` where both hold human text and cannot be merged, which takes a person.
    """
    old, our_state, their_state = (_digests(tree, item) for tree in (base, ours, theirs))
    if their_state in (old, our_state) or theirs.read(item.target) is None:
        return {}
    # A file that also holds the source and other locales is never taken whole.
    is_as_it_was = our_state == old and ours.read(item.source) == theirs.read(item.source)
    if not item.is_in_source and (is_as_it_was or ours.read(item.target) is None):
        return _take_theirs(item, ours, theirs)
    our_files, their_files = read_files(ours, item), read_files(theirs, item)
    try:
        target, entries = _merge(_readable(base, item), our_files, their_files, past_sources)
    except FileError:
        if item.is_in_source:
            raise
        if their_files.is_machine_made:
            return {}
        if our_files.is_machine_made:
            return _take_theirs(item, ours, theirs)
        raise
    # Where one branch has it all already, so does its lockfile, and a current item stays current.
    for files, tree in ((our_files, ours), (their_files, theirs)):
        if files.is_recorded_as(target, entries):
            return changes_for(ours, item, target, tree.read(item.lockfile) or b"")
    is_touched = not (our_files.is_machine_made and their_files.is_machine_made)
    return changes_for(ours, item, target, our_files.lock(target, entries, is_touched=is_touched))


def overruled_texts(item: Item, base: Tree, ours: Tree, theirs: Tree, merged: Tree) -> list[str]:
    """What people wrote on either branch that the merged target does not have."""
    unchanged = base.read(item.target), merged.read(item.target)
    sides = (_readable(t, item) for t in (theirs, ours) if t.read(item.target) not in unchanged)
    edited = [files for files in sides if files and not files.is_machine_made]
    if not edited:
        return []
    others = filter(None, (_readable(tree, item) for tree in (base, merged)))
    known = {record.target for files in others for record in files.open().observed().records}
    return [
        text
        for files in edited
        for text, record in _recorded_texts(files.open())
        if record.author is Author.HUMAN and record.target not in known
    ]


def _recorded_texts(state: ItemState) -> Iterator[tuple[str, Record]]:
    """Also those whose key or block has left its source."""
    yield from ((unit.text, unit.record) for unit in state.units if unit.text and unit.record)
    if isinstance(state, PageState):
        cells = (cell for link in state.links.by_target for cell in link.cells if not cell.source)
        yield from ((c.target.block.content, c.record) for c in cells if c.target and c.record)
    elif isinstance(state, CatalogState):
        placed = {name for unit in state.units for name in (unit.id, unit.previous_id)}
        for key, text in state.catalog.values.items():
            if text and key not in placed and (entry := state.entry_of(key)):
                yield text, entry.record


def _digests(tree: Tree, item: Item) -> tuple[str, str]:
    target = target_file_digest(item, tree.read(item.target))
    return target, file_digest(tree.read(item.lockfile))


def _take_theirs(item: Item, ours: Tree, theirs: Tree) -> Changes:
    files = {path: theirs.read(path) for path in (item.target, item.lockfile)}
    files |= record_human_edits(theirs, item)
    return {path: data for path, data in files.items() if data != ours.read(path)}


def _readable(tree: Tree, item: Item) -> Files | None:
    with suppress(FileError):
        files = read_files(tree, item)
        files.open()
        return files if files.target else None
    return None


def _merge(
    base: Files | None, ours: Files, theirs: Files, past_sources: PastSources
) -> tuple[bytes, Lockfile]:
    if not format_of(ours.item.source).has_keys:
        old = base.open_page() if base else None
        item, has_moved = ours.item, theirs.summary.source not in ("", ours.item.source)
        states = ours.open_page(), theirs.open_page()
        return merge_pages(item, old, *states, past_sources, has_moved=has_moved)
    sides = [files for files in (ours, theirs, base) if files]
    ours, theirs, *rest = _in_same_places(sides, ours.source) or sides
    return _merge_catalogs(next(iter(rest), None), ours, theirs)


def _in_same_places(sides: list[Files], source: bytes) -> list[Files] | None:
    """Catalogs are merged key by key, so where an array has shifted, each side follows it first.

    None where none has, or where a person's text would go: only a session reports that.
    """
    views = [
        files
        if files.source == source
        else replace(files, source=source, lockfile=files.open().observed())
        for files in sides
    ]
    states = [files.open_catalog() for files in views]
    if not any(s.has_shifted for s in states) or any(s.loses_human_text for s in states):
        return None
    return [
        replace(files, target=target or files.target, lockfile=entries)
        for files, (target, entries) in zip(views, (s.edit({}) for s in states), strict=True)
    ]


def _merge_catalogs(base: Files | None, ours: Files, theirs: Files) -> tuple[bytes, Lockfile]:
    our_state, their_state = ours.open_catalog(), theirs.open_catalog()
    old = _by_key(base.open_catalog() if base else None)
    entries, their_entries = _by_key(our_state), _by_key(their_state)
    sources = {unit_digest(unit.key): unit_digest(unit.source) for unit in our_state.catalog.units}
    renamed, values = _renamed_keys(ours.item, their_state, our_state), {}
    awaiting = _edits_yet_to_move(our_state, old)
    old_texts = {entry.record.target for entry in old.values()}
    their_names = dict.fromkeys(unit.key for unit in their_state.catalog.units)
    # A person's text stays under a key that has left their source, and ours may have it back.
    held, paired = their_state.catalog.values, {*their_names, *renamed.values()}
    returned = [u.key for u in our_state.catalog.units if u.key in held and u.key not in paired]
    for their_name in (*their_names, *returned):
        name = renamed.get(their_name, their_name)
        key, their_key = unit_digest(name), unit_digest(their_name)
        if (entry := their_entries.get(their_key)) is None:
            continue
        before = Version.of(old[their_key].record) if their_key in old else None
        version, source = Version.of(entry.record), sources.get(key, "")
        if key in entries:
            wins = theirs_wins(before, Version.of(entries[key].record), version, source)
        elif name in awaiting:
            is_only_moved = entry.record.target in old_texts
            wins = not is_only_moved and theirs_wins(None, awaiting[name], version, source)
        else:
            wins = version != before
        if wins:
            entries[key] = entry._replace(
                key=key, record=entry.record.against(source or entry.record.source)
            )
            values[name] = held[their_name]
    heirs = _reworded_keys(ours.item, values, their_state, our_state)
    for name, heir in heirs.items():
        entry, key = entries[unit_digest(name)], unit_digest(heir)
        entries[key] = entry._replace(key=key, record=entry.record.against(sources[key]))
        values[heir] = values[name]
    changed = {
        key: text for key, text in values.items() if our_state.catalog.values.get(key) != text
    }
    target = ours.target or b""
    unknown_to_them = *renamed.values(), *returned, *heirs.values()
    if moved := {name: changed.pop(name) for name in unknown_to_them if name in changed}:
        target = our_state.catalog.write(moved)
    if changed:
        # Their source knows the keys that have since left ours, and whose text may yet move on.
        target = open_catalog(ours.item, theirs.source, target or None).write(changed)
        # What that copied from their source has to be known as a copy, or it would never go.
        entries = {
            k: e for k, e in their_entries.items() if e.record.author is Author.COPY
        } | entries
    return target, Lockfile(keys=list(entries.values()))


def _edits_yet_to_move(ours: CatalogState, base: dict[str, KeyEntry]) -> dict[str, Version]:
    """By the key that they belong under, people's new texts that are still under a former one."""
    return {
        unit.id: Version.of(unit.record)
        for unit in ours.units
        if unit.is_borrowed and unit.record and unit.record.is_human
        if (old := base.get(unit_digest(unit.previous_id or ""))) is None
        or old.record.target != unit.record.target
    }


def _renamed_keys(item: Item, theirs: CatalogState, ours: CatalogState) -> dict[str, str]:
    """By their name for it, each key that we have renamed in both the source and the target."""
    before, now = ({u.key: u.source for u in state.catalog.units} for state in (theirs, ours))
    held = ours.catalog.values
    return {
        old: new
        for new, old in previous_keys(item, before, now, {}).items()
        if old is not None and old not in now and new not in before
        if new in held and old not in held
    }


def _reworded_keys(
    item: Item, taken: Collection[str], theirs: CatalogState, ours: CatalogState
) -> dict[str, str]:
    """By the key of a person's `taken` text, the one that we have made of it with other words.

    A model translated that unaware of the text, which is to lend its wording as it would have then.
    """
    today = {unit.key for unit in ours.catalog.units}
    if item.keep_human_edits or not (gone := set(taken) - today):
        return {}
    before = {unit.key for unit in theirs.catalog.units}
    edits = [
        OldText(unit.id, unit.text, unit.record, sketch_text(unit.source))
        for unit in theirs.units
        if unit.id in gone and unit.text and unit.record and unit.record.is_human
    ]
    new = [unit for unit in ours.units if unit.id not in before and unit.prose]
    return {
        old.key: unit.id
        for old, unit in similar_sources(edits, new).items()
        if unit.record and unit.author is not Author.HUMAN and not unit.is_borrowed
        if theirs_wins(None, Version.of(unit.record), Version.of(old.record), unit.digest)
    }


def _by_key(state: CatalogState | None) -> dict[str, KeyEntry]:
    return {entry.key: entry for entry in state.observed().keys} if state else {}
