"""A reply that a release paid for, and had not saved yet, still answers its phrase."""

import pytest

from dragoman.model.plans import Redo
from dragoman.model.progress import ItemProgress, Progress
from dragoman.sessions.preparing import with_reused
from dragoman.translation.memory.search import Memory
from tests.released.frozen import RELEASES, read_json
from tests.released.needs import plans
from tests.support.trees import MemoryTree

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def resumed(release, reply):
    """Each need with the reply that a new session has for it, as its history will show that."""
    stored = read_json(release / "needs.json")
    for item, plan in plans(MemoryTree(stored["sources"])):
        replies = {name: reply(text) for name, text in stored["needs"][item.source].items()}
        known = ItemProgress("", 0, replies)
        progress, patch = with_reused(Memory(), item, plan, known, Redo.NOTHING)
        history = Progress({item.id: known})
        history.apply(Progress({item.id: patch}))
        assert history.items[item.id].validated == progress.validated
        yield from ((need, progress.validated.get(need.id)) for need in plan.needs)


def test_none_is_bought_again(release):
    found = list(resumed(release, lambda text: f"Oto {text}"))
    assert len(found) > 20
    assert [reply for _, reply in found] == [f"Oto {need.phrase.text}" for need, _ in found]


def test_one_that_breaks_a_newer_rule_is_not_taken(release):
    found = resumed(release, lambda text: f"Oto {text} i jeszcze bardzo wiele innych slow")
    assert [need.phrase.text for need, reply in found if reply is None] == ["Hello {name}"]
