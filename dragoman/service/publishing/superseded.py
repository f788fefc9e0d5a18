"""A feature can bring the default branch a reviewer's text that has been corrected again since.

It borrowed that text from the translation branch. There, the later correction is to stay.
"""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import Author, Record, unit_digest
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.publishing.forks import Fork
from dragoman.service.publishing.sides import texts_in, units_in
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files

_MOST_VERSIONS, _MOST_COMMITS = 50, 500


def with_later_reviews(
    history: History, fork: Fork, theirs: CommitTree, merged: CommitTree, item: Item
) -> CommitTree:
    """The feature took its translations along. `theirs` is the translation branch."""
    today = theirs.with_entries({item.source: merged.entry(item.source)})

    @cache
    def replaced() -> set[str | None]:
        commits = history.between(fork.start, fork.tip)
        changing = (one for one in commits if item.target in history.own_changes(one))
        trees = (history.tree(str(one.id)) for one in islice(changing, _MOST_VERSIONS))
        return {text for tree in trees for text in texts_in(tree, item)} - texts_in(today, item)

    def is_later(own: Record, other: Record, text: str) -> bool:
        return own.is_human and other.is_outdated and text in replaced()

    with suppress(FileError):
        if not any(read_files(tree, item).is_machine_made for tree in (merged, theirs)):
            return _with_later_texts(merged, today, item, is_later)[0]
    return merged


def with_heirs_reviews(
    history: History,
    heads: Sequence[str],
    heir: CommitTree,
    joined: CommitTree,
    item: Item,
    written: Container[str],
    overruled: Sequence[str],
) -> tuple[CommitTree, list[str]]:
    """The feature left its translations behind, and its reviewers wrote the `written` digests.

    Also gives what is overruled then. A text that the heir's `heads` never had does not go unsaid.
    """

    def is_later(own: Record, other: Record, text: str) -> bool:
        # An outdated text replaces only one that was written for the same source.
        fits = own.is_unconfirmed or not own.is_outdated or own.written_for == other.written_for
        return own.author is Author.HUMAN and unit_digest(text) not in written and fits

    tree, kept = _with_later_texts(joined, heir, item, is_later)
    gone = texts_in(joined, item) - texts_in(tree, item) if kept else set()
    for head in heads:
        for then in islice(history.versions(head, item.target, _MOST_COMMITS), _MOST_VERSIONS):
            if not gone:
                break
            gone -= texts_in(then, item)
    return tree, [*(text for text in overruled if text not in kept), *sorted(filter(None, gone))]


def _with_later_texts(
    merged: CommitTree,
    branch: CommitTree,
    item: Item,
    is_later: Callable[[Record, Record, str], bool],
) -> tuple[CommitTree, list[str]]:
    """Puts back the branch's texts that gave way to an earlier one of a person, and gives them.

    `is_later` gets the branch's record, and the record and the text that took its place.
    """
    winners = {unit.id: unit for unit in units_in(merged, item) if unit.author is Author.HUMAN}
    texts = {
        unit.id: unit.text
        for unit in (units_in(branch, item) if winners else ())
        if unit.text and unit.record and (other := winners.get(unit.id))
        if other.record and other.text is not None and other.text != unit.text
        if is_later(unit.record, other.record, other.text)
    }
    restored = write_texts(merged, item, texts, human=True, origin=branch) if texts else {}
    return merged.with_changes(restored), list(texts.values())
