"""Takes a reviewer's fix after its block, if it came while a session was moving that block.

The session read the block's text before the fix, and has put that text into the new page.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from dragoman.formats.registry import format_of
from dragoman.formats.wording import without_addresses
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.publishing.forks import built_on
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files

_MOST_COMMITS = 200

# A locale, the digest of a block's source, and the text that the block had.
_Block = tuple[str, str, str]


def with_late_reviews(
    history: History, tip: str, source: str, tree: CommitTree, items: Sequence[Item]
) -> CommitTree:
    """`tree` is what the branch at `tip` is to hold, for the source commit with these items."""
    if (reviews := _last_reviews(history, tip, source)) is None:
        return tree
    before, after = reviews
    pages = [
        item
        for item in items
        if after.entry(item.source) != tree.entry(item.source)
        if not format_of(item.source).has_keys
    ]
    edited = [item for item in pages if before.entry(item.target) != after.entry(item.target)]
    fixes = dict(fix for item in edited for fix in _left_behind(before, after, tree, item))
    for item in pages if fixes else ():
        with suppress(FileError):
            units = read_files(tree, item).open().units
            blocks = {unit.id: _block(item, unit.digest, unit.text) for unit in units}
            texts = {name: fixes[block] for name, block in blocks.items() if block in fixes}
            tree = tree.with_changes(write_texts(tree, item, texts, human=True))
    return tree


def _last_reviews(history: History, tip: str, source: str) -> tuple[CommitTree, CommitTree] | None:
    """The files before and after what people committed on top of the last run for older sources."""
    after = None
    for commit, tree in islice(history.first_parents(tip), _MOST_COMMITS):
        if (own := built_on(commit)) is None:
            after = after or tree
        elif own == source:
            after = None
        else:
            return (tree, after) if after else None
    return None


def _left_behind(
    before: CommitTree, after: CommitTree, today: CommitTree, item: Item
) -> Iterator[tuple[_Block, str]]:
    with suppress(FileError):
        old, new, now = (read_files(one, item).open().units for one in (before, after, today))
        texts, present = {unit.id: unit.text for unit in old}, {unit.digest for unit in now}
        for unit in new:
            is_fix = unit.prose and unit.is_settled and unit.text != texts.get(unit.id)
            if is_fix and unit.text and texts.get(unit.id) and unit.digest not in present:
                yield _block(item, unit.digest, texts[unit.id]), unit.text


def _block(item: Item, digest: str, text: str | None) -> _Block:
    return item.locale, digest, without_addresses(text or "")
