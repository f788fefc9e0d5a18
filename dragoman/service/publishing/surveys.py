"""What other branches mean for a survey: what is theirs to translate, and what they have ready."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from dragoman.model.failures import FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.model.plans import Survey, Work
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.features import SourceChanges, units_of
from dragoman.service.publishing.merging import concerns
from dragoman.service.types.destinations import Destination
from dragoman.state.borrowing import Lender, with_borrowed_texts
from dragoman.state.files import starting_files


def within_feature(
    tree: Tree, found: Survey, changes: SourceChanges, proposed: Collection[str]
) -> Survey:
    """What the feature changed, and the `proposed` paths, which it may no longer need."""

    def is_own(item: Item) -> bool:
        return item.id in changes.items or concerns(item, proposed)

    gone = {item.source for item in changes.removed}
    work = [_new_units_only(tree, one, changes) for one in found.work if is_own(one.item)]
    current = list(filter(is_own, found.current))
    targets = {item.target for item in current}
    return Survey(
        [one for one in work if one.only != [] or _has_translation(tree, one)],
        current,
        [o for o in found.orphans if o.source in gone or lockfile_of(o.target) in proposed],
        [finding for finding in found.findings if finding.path in targets],
    )


def with_texts_of_other_branches(
    history: History,
    snapshot: Snapshot,
    feature: str,
    tree: Tree,
    found: Survey,
    changes: SourceChanges | None,
) -> Survey:
    """A feature borrows from the default branch, and any branch from the features' own changes."""
    tips = {Destination.named(name): tip for name, tip in snapshot.tips.items() if history.has(tip)}
    default = [(to, tip) for to, tip in tips.items() if feature and not to.feature]
    default += [(Destination(), snapshot.head)] if feature else []
    trunks = [(destination, history.tree(commit)) for destination, commit in default]
    features = []
    for destination, tip in tips.items():
        if destination.feature not in ("", feature):
            start, theirs = history.tree(history.merge_base(snapshot.head, tip)), history.tree(tip)
            features.append((start, theirs, theirs.changes_since(start)))

    def lenders(work: Work) -> Iterator[Lender]:
        item = work.item
        former = changes.former(item) if changes else []
        for destination, theirs in trunks:
            for each in (item, *former) if destination.covers(item.locale) else ():
                if theirs.entry(each.lockfile):
                    yield Lender(theirs, each)
        for start, theirs, changed in features:
            if changed.get(item.lockfile):
                yield Lender(theirs, item, withheld=units_of(start, item))

    if not (trunks or features):
        return found
    return replace(found, work=[with_borrowed_texts(tree, one, lenders(one)) for one in found.work])


def _new_units_only(tree: Tree, work: Work, changes: SourceChanges) -> Work:
    if not (known := changes.known_units(work.item)):
        return work
    # Planning meets the same fault, and fails this item alone.
    with suppress(FileError):
        units = starting_files(tree, work).open().units
        # Code has something for a model where a person has translated its comments.
        worded = (u for u in units if u.prose or (u.is_outdated and u.record and u.record.is_human))
        return replace(work, only=[u.id for u in worded if (u.id, u.digest) not in known])
    return work


def _has_translation(tree: Tree, work: Work) -> bool:
    return bool(work.moved_from) or work.item.target in tree.paths()
