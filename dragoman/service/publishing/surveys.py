"""What other branches mean for a survey: what is theirs to translate, and what they have ready."""

from collections.abc import Collection, Container, Iterator, Set
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice, product

from dragoman.model.failures import FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.model.plans import Survey, Work
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.counterparts import Counterparts
from dragoman.service.publishing.features import SourceChanges, SourceUnits, units_of
from dragoman.service.publishing.merging import concerns
from dragoman.service.publishing.sides import units_in
from dragoman.service.types.destinations import Destination
from dragoman.service.types.projects import Project
from dragoman.state.borrowing import Lender, with_borrowed_texts
from dragoman.state.files import starting_files

# A lender's earlier versions are looked for among so many commits, and versions of a source.
_MOST_COMMITS = 500
_MOST_VERSIONS = 20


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
    project: Project,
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
    features = []
    for destination, tip in tips.items():
        if destination.feature not in ("", feature):
            start, theirs = history.tree(history.merge_base(snapshot.head, tip)), history.tree(tip)
            features.append((start, tip, theirs.changes_since(start)))

    counterparts = cache(partial(Counterparts, history, project))

    def lenders(work: Work) -> Iterator[Lender]:
        item = work.item
        if changes:
            commits = [commit for to, commit in default if to.covers(item.locale)]
            yield from _default_lenders(history, commits, item, changes)
            # One of the two may have moved the file.
            for commit in (one for one in commits if not history.tree(one).entry(item.lockfile)):
                if (files := counterparts(commit, changes.tree).files(item)).entry(item.lockfile):
                    yield replace(_lender(history, commit, item), tree=files)
        for start, tip, changed in features:
            if changed.get(item.lockfile):
                # Once it is merged, its own units are among those that it started from.
                withheld = units_of(start, item) if item.source in changed else ()
                yield _lender(history, tip, item, withheld)

    if not (default or features):
        return found
    return replace(found, work=[with_borrowed_texts(tree, one, lenders(one)) for one in found.work])


def _lender(
    history: History, commit: str, item: Item, withheld: Container[tuple[str, str]] = ()
) -> Lender:
    versions = partial(_versions, history, commit, item.target)
    return Lender(history.tree(commit), item, versions, withheld)


def _default_lenders(
    history: History, commits: list[str], item: Item, changes: SourceChanges
) -> Iterator[Lender]:
    """As they are, and then as they were while they had a source that the feature relocates."""
    places = list(product(commits, (item, *changes.former(item))))
    for commit, each in places:
        if history.tree(commit).entry(each.lockfile):
            yield _lender(history, commit, each)
    for commit, donor in product(commits, changes.donors(item)):
        # After a squash, nothing would tell a copy of a person's text from its later correction.
        units = units_in(history.tree(commit), donor)
        by_people = {(one.id, one.digest) for one in units if one.record and one.record.is_human}
        yield _lender(history, commit, donor, by_people)
    if relocated := changes.relocated_sources(item):
        for commit, each in places:
            for tree, withheld in _before_rewordings(history, commit, each, relocated):
                yield replace(_lender(history, commit, each, withheld), tree=tree)


def _before_rewordings(
    history: History, commit: str, item: Item, digests: Set[str]
) -> Iterator[tuple[CommitTree, SourceUnits]]:
    """For the sources that the branch has lost since, the last version that had each.

    It comes with its other units, for which a later version has the last word.
    """
    for age, tree in enumerate(history.versions(commit, item.source, _MOST_COMMITS)):
        units = units_of(tree, item)
        held = digests & {digest for _, digest in units}
        if age and held and tree.entry(item.lockfile):
            yield tree, frozenset(unit for unit in units if unit[1] not in held)
        if not (digests := digests - held) or age == _MOST_VERSIONS:
            return


def _versions(history: History, commit: str, path: str) -> Iterator[Tree]:
    """A translation branch takes in its base by merges, so their other parents count too."""
    seen = set()
    for one in islice(history.clone.walk(commit), _MOST_COMMITS):
        if (entry := (tree := history.tree(str(one.id))).entry(path)) not in seen:
            seen.add(entry)
            yield tree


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
