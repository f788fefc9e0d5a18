"""Sorts items into current and stale, and finds moves and orphans, from digests alone."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from dragoman.formats.file_digests import source_file_digest, target_file_digest
from dragoman.formats.registry import format_of
from dragoman.links.record import with_stale_links
from dragoman.model.doubts import DOUBTED
from dragoman.model.failures import FileError, Finding
from dragoman.model.items import Config, Item
from dragoman.model.plans import Redo, Survey, Work
from dragoman.model.units import READING
from dragoman.repository.tree import Tree
from dragoman.state.donors import with_donors
from dragoman.state.lockfile import (
    LockSummary,
    count_doubts,
    has_undated_text,
    read_summary,
    settings_digest,
)
from dragoman.state.orphans import find_moves, orphan_of, unclaimed_targets


def survey(tree: Tree, config: Config, redo: Redo) -> Survey:
    work, current, findings, new, undated = [], [], [], [], []
    summaries = {}
    for item in config.items:
        try:
            source, target, lock = map(tree.read, (item.source, item.target, item.lockfile))
        except FileError:
            # Planning meets the same fault, and fails this item alone.
            work.append(Work(item, 0))
            continue
        summary, is_damaged = read_summary(item.lockfile, lock or b"")
        if target and not is_damaged and not item.is_in_source:
            summaries[item] = summary
        if is_damaged or not _is_current(item, summary, source, target, redo):
            seen = target_file_digest(item, target)
            work.append(Work(item, len(source or b""), target_digest=seen))
            new += [item] if lock is None else []
        else:
            current.append(item)
            if not config.covers(item):
                continue
            findings += [_still_outdated(item, summary)] if summary.outdated else []
            undated += [item] if has_undated_text(lock or b"") else []
            if doubts := count_doubts(lock or b""):
                findings.append(_still_doubted(item, doubts))

    if again := {
        one.item.id: one for one in (*_to_reread(summaries), *_for_links(tree, summaries))
    }:
        work += [again[item.id] for item in current if item.id in again]
        current = [item for item in current if item.id not in again]
    unclaimed = unclaimed_targets(tree, config)
    moves = find_moves(tree, new, unclaimed)
    work = [replace(one, moved_from=moves.get(one.item.id)) for one in work]
    work = list(with_donors(tree, work, summaries)) if work else []
    left = sorted(unclaimed.keys() - moves.values())
    orphans = [orphan_of(tree, config, target, unclaimed[target]) for target in left]
    return Survey(
        [one for one in work if config.covers(one.item)],
        list(filter(config.covers, current)),
        list(filter(config.covers, orphans)),
        findings,
        undated,
    )


def awaiting_links(tree: Tree, config: Config) -> list[Work]:
    """Pages that are current, but for what has become of the files that they link to."""
    summaries = {}
    for item in config.items:
        with suppress(FileError):
            if item.site and (lock := tree.read(item.lockfile)):
                summaries[item] = read_summary(item.lockfile, lock)[0]
    found = _for_links(tree, summaries)
    return [one for one in found if config.covers(one.item) and is_current(tree, one.item)]


def _to_reread(summaries: Mapping[Item, LockSummary]) -> Iterator[Work]:
    """Files that may have prose which the release that translated them did not find."""
    for item, summary in summaries.items():
        if summary.reading < (READING if item.site else format_of(item.source).reading):
            yield Work(item, 0, target_digest=summary.target_digest)


def _for_links(tree: Tree, summaries: Mapping[Item, LockSummary]) -> Iterator[Work]:
    records = ((item, summary.links) for item, summary in summaries.items())
    for item in with_stale_links(tree, records):
        yield Work(item, 0, target_digest=summaries[item].target_digest, is_for_links=True)


def has_new_source(tree: Tree, work: Work) -> bool:
    """Whether its source has changed or was never translated, so that it may need a model."""
    item = work.item
    if work.moved_from or work.donor:
        return False
    try:
        source, target, lock = map(tree.read, (item.source, item.target, item.lockfile))
    except FileError:
        return False
    if not (target and lock):
        return not target
    return read_summary(item.lockfile, lock)[0].source_digest != source_file_digest(item, source)


def is_current(tree: Tree, item: Item) -> bool:
    """What a survey with nothing to redo would say of this item."""
    try:
        source, target, lock = map(tree.read, (item.source, item.target, item.lockfile))
    except FileError:
        return False
    summary, is_damaged = read_summary(item.lockfile, lock or b"")
    return not is_damaged and _is_current(item, summary, source, target, Redo.NOTHING)


def _is_current(
    item: Item, summary: LockSummary, source: bytes | None, target: bytes | None, redo: Redo
) -> bool:
    if redo is Redo.FORCE or (redo is Redo.REFRESH and summary.recipes not in ("", item.recipe)):
        return False
    then = summary.source, summary.settings, summary.source_digest, summary.target_digest
    digests = source_file_digest(item, source), target_file_digest(item, target)
    return then == (item.source, settings_digest(item), *digests)


def _still_doubted(item: Item, count: int) -> Finding:
    message = f"it has doubted text ({count:,}), which `dragoman check` names"
    return Finding(DOUBTED, message, item.target, is_error=False)


def _still_outdated(item: Item, summary: LockSummary) -> Finding:
    message = f"{summary.outdated} of its human texts are outdated; `dragoman check` names them"
    return Finding("outdated", message, item.target, is_error=False)
