"""A reply that a release paid for, and had not saved yet, still answers its phrase."""

import json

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


@pytest.mark.parametrize(
    "locale, wanted",
    [
        ("de", ["Ein Ding|:count Dinge", ":count Tag|:count Tage"]),
        ("ja", [":count Dinge", ":count Tage"]),
        # The release asked for two forms, and Laravel needs a third.
        ("pl", [None, None]),
    ],
)
def test_a_laravel_plural_is_taken_if_it_has_the_languages_forms(release, locale, wanted):
    ranges = "{0} Keine|[1,19] Einige|[20,*] Viele"
    texts = [
        "One apple|:count apples",
        ":count day | :count days",
        "{0} None|[1,19] Some|[20,*] Many",
    ]
    tree = MemoryTree(read_json(release / "needs.json")["sources"])
    tree["php/lang/en.json"] = json.dumps(dict(zip("acb", texts, strict=True)))
    tree.edit("L10N.md", "[pl]", f"[{locale}]")
    [(item, plan)] = [one for one in plans(tree) if one[0].source == "php/lang/en.json"]
    replies = {
        "39ac79770b9ffb5e": "Ein Ding|:count Dinge",
        "fb613b1ed38b8003": ":count Tag | :count Tage",
        "68fc933feb0e9bf1": ranges,
    }
    progress, _ = with_reused(Memory(), item, plan, ItemProgress("", 0, replies), Redo.NOTHING)
    assert [progress.validated.get(need.id) for need in plan.needs] == [*wanted, ranges]
