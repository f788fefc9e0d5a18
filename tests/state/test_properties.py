"""After any sequence of edits, human text is still there and only changed units were sent."""

import json
import random
from dataclasses import dataclass

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree

pytestmark = pytest.mark.slow

SETTINGS = settings(
    max_examples=40, stateful_step_count=30, derandomize=True, deadline=None, database=None
)
PLACES = st.integers(0, 30)
SHAPES = st.sampled_from(["{}", "{}", "## {}", "- {}", "> {}", "| {} | Yes |\n|---|---|"])


@dataclass(eq=False)
class Unit:
    key: str
    shape: str
    source: str
    # What the target is to hold. None while that is for the model to say.
    text: str | None = None
    # What the target holds now.
    written: str | None = None
    is_edit_unrecorded: bool = False


class Editors(RuleBasedStateMachine):
    """An author, a translator and sessions take turns in any order."""

    def __init__(self):
        super().__init__()
        self.tree = MemoryTree({"L10N.md": l10n()})
        self.chance = random.Random(0)
        self.units = [Unit(self.words(1), "{}", self.words(6)) for _ in range(3)]
        self.remarks = []
        self.session()

    def words(self, count):
        return " ".join("".join(self.chance.choices("abcdefghiklmnop", k=4)) for _ in range(count))

    def pick(self, place):
        return self.units[place % len(self.units)]

    @rule(place=PLACES, shape=SHAPES)
    def author_inserts(self, place, shape):
        self.units.insert(place % (len(self.units) + 1), Unit(self.words(1), shape, self.words(6)))

    @rule(place=PLACES)
    def author_rewords(self, place):
        unit = self.pick(place)
        unit.source = f"{' '.join(unit.source.split()[:6])} {self.words(1)}"
        if not unit.is_edit_unrecorded:
            unit.text = None

    @precondition(lambda self: len(self.units) > 2)
    @rule(place=PLACES)
    def author_deletes(self, place):
        # A block replaced by another, while its translation was edited too, reads as reworded.
        if self.pick(place).is_edit_unrecorded:
            self.session()
        self.units.remove(self.pick(place))

    @rule(place=PLACES, to=PLACES, length=st.integers(1, 3))
    def author_moves(self, place, to, length):
        start = place % len(self.units)
        moved = self.units[start : start + length]
        del self.units[start : start + length]
        to %= len(self.units) + 1
        self.units[to:to] = moved

    @rule(place=PLACES)
    def translator_edits(self, place):
        unit = self.pick(place)
        if unit.written:
            unit.text = f"{' '.join(unit.written.split()[:6])} {self.words(1)}"
            self.tree.edit(self.target, unit.written, unit.text)
            unit.written, unit.is_edit_unrecorded = unit.text, True

    @rule()
    def session(self):
        self.tree[self.source] = self.render_source()
        run = translate_tree(self.tree)
        changed = [unit.source for unit in self.units if unit.text is None]
        assert [text for text in run.sent if text != "Yes"] == changed
        for unit in self.units:
            unit.text = unit.written = unit.text or scramble(unit.source)
            unit.is_edit_unrecorded = False
        self.check_target()
        assert translate_tree(self.tree).changes == {}

    def teardown(self):
        self.session()


class PageEditors(Editors):
    source, target = "en/a.md", "de/a.md"

    def render_source(self):
        return "".join(unit.shape.format(unit.source) + "\n\n" for unit in self.units)

    @rule(place=PLACES)
    def translator_adds(self, place):
        blocks = self.tree[self.target].split("\n\n")
        self.remarks.append(f"Siehe [{self.words(2)}](/{self.words(1)}).")
        blocks.insert(place % len(blocks), self.remarks[-1])
        self.tree[self.target] = "\n\n".join(blocks)

    def check_target(self):
        blocks = self.tree[self.target].strip().split("\n\n")
        expected = [u.shape.replace("Yes", scramble("Yes")).format(u.text) for u in self.units]
        assert [block for block in blocks if block not in self.remarks] == expected
        assert sorted(block for block in blocks if block in self.remarks) == sorted(self.remarks)


class CatalogEditors(Editors):
    source, target = "en/a.json", "de/a.json"

    def render_source(self):
        return json.dumps({unit.key: unit.source for unit in self.units}, indent=2)

    @rule(place=PLACES)
    def author_renames(self, place):
        self.session()
        self.pick(place).key = self.words(1)
        self.session()

    def check_target(self):
        values = json.loads(self.tree[self.target])
        assert [values[unit.key] for unit in self.units] == [unit.text for unit in self.units]


TestPages, TestCatalogs = PageEditors.TestCase, CatalogEditors.TestCase
TestPages.settings = TestCatalogs.settings = SETTINGS
