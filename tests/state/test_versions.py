import pytest

from dragoman.model.records import UNCONFIRMED, Author, Record
from dragoman.state.versions import Version, theirs_wins


def version(author, source, text):
    return Version.of(Record(author, source, text))


@pytest.mark.parametrize(
    ("our_text", "updated_for", "wins"),
    [("fix", "today", True), ("another fix", "today", False), ("fix", "yesterday", False)],
)
def test_an_unconfirmed_text_gives_way_only_to_its_own_update(our_text, updated_for, wins):
    base = version(Author.HUMAN, "today", "fix")
    ours = version(Author.HUMAN, UNCONFIRMED, our_text)
    theirs = version(Author.REVISED, updated_for, "update")
    assert theirs_wins(base, ours, theirs, "today") is wins


@pytest.mark.parametrize(("made_from", "wins"), [("the fix", True), ("an older", False)])
def test_a_persons_text_gives_way_only_to_its_own_update(made_from, wins):
    base = version(Author.MACHINE, "at first", "draft")
    fix = version(Author.HUMAN, "yesterday", "the fix")
    update = Version.of(Record(Author.REVISED, "today", "update", made_from))
    assert theirs_wins(base, fix, update, "today") is wins
    assert theirs_wins(base, update, fix, "today") is not wins
