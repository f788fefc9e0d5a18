"""Follows a source that went from file to file, where a person may have edited its text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from dragoman.config.layers import is_l10n_document
from dragoman.config.loading import load_config
from dragoman.formats.registry import find_format
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.model.locales import same_locale
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import Past
from dragoman.repository.tree import AmendedTree, Tree, shared_tail
from dragoman.state.evidence.departures import Departure
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.texts import mentions
from dragoman.state.lockfile import LockSummary, read_summary
from dragoman.state.orphans import names_locale

# A source that has left more places than this is a common phrase, and has not travelled.
_MOST_STOPS = 30
# Where its text came from is looked for in so many of the commits that changed a source.
_MOST_VERSIONS = 4


def without_overtaken(past: Past, offers: Sequence[Departure]) -> list[Departure]:
    """Of one source's texts, drops each that went on to a file which later lost another."""
    if len(offers) > _MOST_STOPS:
        return list(offers)
    left = [old for old in offers if not any(_overtakes(past, one, old) for one in offers)]
    return left or list(offers)


def former_items(now: Revision, prefix: str) -> Iterator[Item]:
    """Where a run moved the target and took most of it out, git sees a deletion and a new file."""
    sources = now.earlier_paths
    roots = (one for one in (now, *now.ancestors()) if not one.parents and len(sources) > 1)
    for first, before in ((one, tree) for one in roots for tree in one.before[:1]):
        changes = first.tree.changes_since(before) if isinstance(first.tree, CommitTree) else {}
        for target in (path.removeprefix(prefix) for path in changes if not changes[path]):
            with suppress(FileError, ConfigError):
                old = _summary_of(target, before, now, prefix)
                is_own = prefix + old.source in sources
                if is_own and same_locale(old.locale, now.item.locale):
                    yield replace(now.item, source=old.source, target=target)


def deleted_donors(tree: Tree, prefix: str, stale: Iterable[Revision]) -> list[Item]:
    """The items of sources that changed along with one that no run has seen, and are gone.

    If that was before the first run, no lockfile names their translations.
    """
    unseen = (now for now in stale if not any(one.has_lock for one in now.ancestors()))
    versions = {one.commit: one for now in unseen for one in now.source_versions[:_MOST_VERSIONS]}
    gone = {
        path.removeprefix(prefix): b""
        for version in versions.values()
        for before in version.before[:1]
        for path in version.tree.changes_since(before)
        if path.startswith(prefix) and path.removeprefix(prefix) not in tree.paths()
        if find_format(path) and before.entry(path) and not is_l10n_document(path)
    }
    with suppress(ConfigError, FileError):
        items = load_config(AmendedTree(tree, gone)).items if gone else []
        return [item for item in items if item.source in gone]
    return []


def _summary_of(target: str, tree: CommitTree, now: Revision, prefix: str) -> LockSummary:
    """Before the first run, only its name tells which source and locale a file is for."""
    lockfile = lockfile_of(target)
    if lock := tree.read(prefix + lockfile):
        return read_summary(lockfile, lock)[0]
    sources = (path.removeprefix(prefix) for path in now.earlier_paths)
    source = next((path for path in sources if shared_tail(path, target)), "")
    is_own = names_locale(target, now.item.locale) and find_format(target) is find_format(source)
    return LockSummary(source, now.item.locale) if is_own else LockSummary()


def _overtakes(past: Past, later: Departure, old: Departure) -> bool:
    if later.item == old.item or later.text == old.text or not later.record.is_human:
        return False
    if later.record.source != old.record.source or not past.heads:
        return False
    if later.commit and not (old.commit and past.history.contains(later.commit, old.commit)):
        return False

    def lock_at(commit: str | None) -> bytes:
        return past.history.tree(commit).read(past.prefix + later.item.lockfile) or b""

    with suppress(FileError):
        before = lock_at(past.history.ancestor(old.commit, 1) if old.commit else past.heads[0])
        if not mentions(before, [old.record.source]):
            return True
        # A file that had this source all along has its own translation, unless this one came to it.
        if old.commit and not mentions(before, [old.record.target]):
            return bool(mentions(lock_at(old.commit), [old.record.target]))
    return False
