"""A feature can bring the default branch a reviewer's text that has been corrected again since.

It borrowed that text from the translation branch. There, the later correction is to stay.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import Author
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.publishing.forks import Fork
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files

_MOST_VERSIONS = 50


def with_later_reviews(
    history: History, fork: Fork, theirs: CommitTree, merged: CommitTree, item: Item
) -> CommitTree:
    """`theirs` is the translation branch, and `merged` has that and the default branch."""
    with suppress(FileError):
        files = read_files(merged, item)
        if files.is_machine_made or read_files(theirs, item).is_machine_made:
            return merged
        by_people = (unit for unit in files.open().units if unit.author is Author.HUMAN)
        stale = {unit.id: unit.text for unit in by_people if unit.is_outdated}
        today = theirs.with_entries({item.source: merged.entry(item.source)})
        units = read_files(today, item).open().units if stale else ()
        later = {
            unit.id: unit.text
            for unit in units
            if unit.text and unit.record and unit.record.is_human
            if stale.get(unit.id) not in (None, unit.text)
        }
        earlier = set(_reviewed_texts(history, fork, item)) if later else set()
        earlier -= {unit.text for unit in units}
        if texts := {name: text for name, text in later.items() if stale[name] in earlier}:
            return merged.with_changes(write_texts(merged, item, texts, human=False, origin=today))
    return merged


def _reviewed_texts(history: History, fork: Fork, item: Item) -> Iterator[str | None]:
    commits = history.between(fork.start, fork.tip)
    changing = (one for one in commits if item.target in history.own_changes(one))
    for commit in islice(changing, _MOST_VERSIONS):
        with suppress(FileError):
            units = read_files(history.tree(str(commit.id)), item).open().units
            yield from (unit.text for unit in units)
