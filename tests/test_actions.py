"""The activity log's vocabulary, over the whole product."""

import re
from collections import Counter
from importlib import import_module
from pathlib import Path

from dragoman.service.types.actions import Action

ROOT = Path(__file__).parents[1]


def all_actions():
    for path in ROOT.glob("dragoman/*/actions.py"):
        import_module(f"dragoman.{path.parent.name}.actions")
    groups = [each for each in Action.__subclasses__() if each.__module__.startswith("dragoman.")]
    return [action for group in groups for action in group]


def test_there_are_at_least_45_kinds_and_no_two_share_a_name():
    names = Counter(action.value for action in all_actions())
    assert len(names) >= 45
    assert [name for name, count in names.items() if count > 1] == []


def test_every_kind_has_a_test_that_finds_it_in_the_log():
    """A kind that the product stops recording then fails that test."""
    sources = (path.read_text(encoding="utf-8") for path in ROOT.glob("tests/*/test_*.py"))
    expected = {name for source in sources for name in re.findall(r'"([A-Z_]+)"', source)}
    assert set(all_actions()) - expected == set()
