"""Finds, for a stale item, another item that was translated from the very same source.

That is a page which was copied, as for a new version of a manual, or one which moved while
another took its place, as when chapters are numbered anew.
"""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dragoman.model.items import Item
from dragoman.model.plans import Donor, Work
from dragoman.model.records import file_digest
from dragoman.repository.tree import Tree
from dragoman.state.lockfile import LockSummary


def with_donors(
    tree: Tree, work: Sequence[Work], summaries: Mapping[Item, LockSummary]
) -> Iterator[Work]:
    """`summaries` are those of the sound lockfiles whose targets exist."""
    stale = {one.item for one in work}
    by_source = {
        _identity(item, summary.source_digest): item
        for item, summary in sorted(summaries.items(), key=lambda pair: pair[0] not in stale)
        if summary.source_digest and summary.recipes in ("", item.recipe)
    }
    for one in work:
        donor = None
        if one.size and not one.moved_from and _has_nothing_to_lose(one, summaries.get(one.item)):
            source = file_digest(tree.read(one.item.source))
            own = summaries.get(one.item, LockSummary()).source_digest
            donor = by_source.get(_identity(one.item, source)) if source != own else None
        if donor is None:
            yield one
        elif donor in stale:
            files = {path: tree.read(path) or b"" for path in (donor.target, donor.lockfile)}
            yield replace(one, donor=Donor(donor.target, files))
        else:
            yield replace(one, donor=Donor(donor.target))


def _identity(item: Item, source: str) -> tuple[str, ...]:
    return source, item.locale, item.recipe, posixpath.splitext(item.target)[1]


def _has_nothing_to_lose(work: Work, summary: LockSummary | None) -> bool:
    if summary is None:
        return not work.target_digest
    return work.target_digest == summary.target_digest and not summary.has_human_text
