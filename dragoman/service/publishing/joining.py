"""Puts together what two translation branches add to the same commit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from dragoman.formats.file_digests import target_file_digest
from dragoman.model.failures import FileError
from dragoman.model.items import Item, is_lockfile, lockfile_of
from dragoman.repository.commit_tree import CommitTree, TreeEntry
from dragoman.service.publishing.sides import files_of
from dragoman.state.merging import merge_item, overruled_texts
from dragoman.state.orphans import holds_only_model_text
from dragoman.state.pages.merging import PastSources


@dataclass(frozen=True)
class Joined:
    tree: CommitTree
    # Files that stay as ours has them, since only a person can merge them.
    conflicts: list[str] = field(default_factory=list)
    # By target, people's texts that gave way to another person's.
    overruled: dict[str, list[str]] = field(default_factory=dict)


def join(
    base: CommitTree,
    ours: CommitTree,
    theirs: CommitTree,
    items: Sequence[Item],
    other_paths: Collection[str],
    contested: Collection[str],
    past_sources: PastSources,
) -> Joined:
    """`ours` with what `theirs` has of these items and paths. Ours changed the `contested` ones."""
    taken: dict[str, TreeEntry | None] = {}
    conflicts, kept, overruled = [], [], dict[str, list[str]]()
    for item in items:
        paths = files_of(item)
        if not any(path in contested for path in paths):
            taken |= {path: theirs.entry(path) for path in paths}
            continue
        try:
            merged = _merge(item, base, ours, theirs, past_sources)
        except FileError:
            conflicts.append(item.target)
            continue
        if texts := overruled_texts(item, base, ours, theirs, merged):
            overruled.setdefault(item.target, []).extend(texts)
        ours = merged
    for path in other_paths:
        our, their = ours.entry(path), theirs.entry(path)
        if path not in contested or our == their or is_lockfile(path):
            taken[path] = their
        elif lockfile_of(path) in other_paths and holds_only_model_text(ours, path):
            # Its source has moved, and a session takes what it needs from here.
            taken[path] = their
        elif entry := base.merge_file(path, our, their):
            taken[path] = entry
        elif our and (their is None or holds_only_model_text(theirs, path)):
            # Its source is gone, and only ours has anything to lose.
            kept.append(path)
        else:
            conflicts.append(path)
    for path in (*conflicts, *kept):
        # Beside their lockfile, our texts would pass for a person's.
        taken.pop(lockfile_of(path), None)
    return Joined(ours.with_entries(taken), conflicts, overruled)


def _merge(
    item: Item, base: CommitTree, ours: CommitTree, theirs: CommitTree, past_sources: PastSources
) -> CommitTree:
    def text_in(tree: CommitTree) -> str:
        return target_file_digest(item, tree.read(item.target))

    merged = ours.with_changes(merge_item(item, base, ours, theirs, past_sources))
    if text_in(ours) == text_in(base) and text_in(merged) == text_in(theirs):
        # Every text is theirs, so their lockfile is the one that describes it.
        lockfile = theirs.entry(item.lockfile) or merged.entry(item.lockfile)
        return merged.with_entries({item.lockfile: lockfile})
    return merged
