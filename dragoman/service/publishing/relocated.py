"""Corrections follow a block that a feature took to another page while people were editing it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import Author
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files

# A block that has left a page is looked for in so many versions of it, within so many commits.
_MOST_VERSIONS = 4
_MOST_COMMITS = 200


def with_relocated_texts(
    history: History, commit: str, heir: CommitTree, joined: CommitTree, items: Sequence[Item]
) -> CommitTree:
    """`joined`, where a model's text gives way to a person's that `heir` has in the former page."""
    pages = defaultdict(list)
    for item in (item for item in items if not format_of(item.source).has_keys):
        pages[item.locale].append(item)
    for own in (own for own in pages.values() if len(own) > 1):
        left = dict(pair for item in own for pair in _left_behind(history, commit, heir, item))
        for item in own if left else ():
            with suppress(FileError):
                units = read_files(joined, item).open().units
                made = (unit for unit in units if unit.author is Author.MACHINE)
                texts = {unit.id: left[unit.digest] for unit in made if unit.digest in left}
                joined = joined.with_changes(write_texts(joined, item, texts, human=True))
    return joined


def _left_behind(
    history: History, commit: str, heir: CommitTree, item: Item
) -> Iterator[tuple[str, str]]:
    """People's texts whose source has left the page, each after the digest of that source."""
    with suppress(FileError):
        files = read_files(heir, item)
        if files.target is None or files.is_machine_made or files.has_same_source:
            return
        today = {unit.digest for unit in files.open().units}
        for tree in islice(history.versions(commit, item.source, _MOST_COMMITS), 1, _MOST_VERSIONS):
            if source := tree.entry(item.source):
                for unit in read_files(heir.with_entries({item.source: source}), item).open().units:
                    is_human = unit.record and unit.record.is_human and unit.is_settled
                    if is_human and unit.prose and unit.text and unit.digest not in today:
                        yield unit.digest, unit.text
