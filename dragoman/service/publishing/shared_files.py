"""Merges a file that holds its source and every locale, and that both branches have changed."""

from collections.abc import Sequence

from dragoman.formats.file_digests import part_name, parts_of
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.repository.commit_tree import CommitTree
from dragoman.state.merging import merge_item


def merge_shared_file(
    items: Sequence[Item], base: CommitTree, ours: CommitTree, theirs: CommitTree
) -> CommitTree:
    """`ours` with each item's locale merged in. Raises `FileError` where that takes a person."""
    if has_other_changes(items, base, ours, theirs):
        cause = "both branches changed more than its translations"
        raise FileError(FailureKind.TARGET_READ, items[0].target, None, cause)
    for item in items:
        ours = ours.with_changes(merge_item(item, base, ours, theirs))
    return ours


def has_other_changes(
    items: Sequence[Item], base: CommitTree, ours: CommitTree, theirs: CommitTree
) -> bool:
    """Whether a reviewer changed the source, or a locale that Dragoman does not translate."""
    first = items[0]
    old, our, their = (
        parts_of(first, tree.read(first.target) or b"") or {} for tree in (base, ours, theirs)
    )
    # A locale that has left L10N.md still has its lockfile on the branch.
    prefix = first.lockfile.removesuffix(f"{first.locale}.lock")
    changed = (path for path in theirs.changes_since(base) if path.startswith(prefix))
    codes = (path.removeprefix(prefix).removesuffix(".lock") for path in changed)
    known = [*items, *(Item(first.source, first.target, code) for code in codes)]
    others = their.keys() - {part_name(item, their) for item in known}
    return any(their[name] not in (old.get(name), our.get(name)) for name in others)
