"""The default branch and the translation branch both changed an item."""

import pytest

from dragoman.config.loading import load_config
from dragoman.model.failures import FileError
from dragoman.state.merging import merge_item, overruled_texts
from tests.support.model import scramble
from tests.support.trees import translate_tree, translated_tree

WORDS = ["Alpha is here", "Bravo is here", "Charlie is here", "Delta is here"]
ALPHA, BRAVO, CHARLIE, DELTA = map(scramble, WORDS)
FILES = {
    "a.md": "\n\n".join(WORDS) + "\n",
    "table.md": "| {} | {} |\n|---|---|\n| {} | {} |\n".format(*WORDS),
    "a.json": '{{"a": "{}", "b": "{}", "c": "{}", "d": "{}"}}'.format(*WORDS),
}


class Branches:
    def __init__(self, name):
        self.source, self.target = f"en/{name}", f"de/{name}"
        self.base = translated_tree({self.source: FILES[name]})
        self.ours, self.theirs = self.base.copy(), self.base.copy()

    def push(self, old, new):
        """A change of the source, translated on the branch."""
        for tree in (self.ours, self.theirs):
            tree.edit(self.source, old, new)
        translate_tree(self.theirs)

    def changes(self):
        return merge_item(load_config(self.ours).items[0], self.base, self.ours, self.theirs)

    def merge(self):
        self.ours.apply(self.changes())
        return translate_tree(self.ours)

    def overruled(self):
        item, merged = load_config(self.ours).items[0], self.ours.copy()
        merged.apply(self.changes())
        return overruled_texts(item, self.base, self.ours, self.theirs, merged)

    @property
    def text(self):
        return self.ours[self.target]


@pytest.fixture(params=FILES)
def both(request):
    return Branches(request.param)


def test_edits_of_both_sides_and_finished_work_are_all_kept(both):
    both.push("Alpha is", "Alpha was")
    both.theirs.edit(both.target, BRAVO, "Berta")
    both.ours.edit(both.target, CHARLIE, "Cäsar")
    assert both.merge().sent == []
    assert all(text in both.text for text in (scramble("Alpha was"), "Berta", "Cäsar", DELTA))


def test_human_text_wins_over_machine_text(both):
    both.push("Alpha is", "Alpha was")
    both.ours.edit(both.target, ALPHA, "Anton")
    assert both.merge().sent == []
    assert "Anton" in both.text


def test_between_two_people_the_reviewer_wins_and_the_other_text_is_named(both):
    both.ours.edit(both.target, ALPHA, "Anton")
    both.theirs.edit(both.target, ALPHA, "Albert")
    assert both.overruled() == ["Anton"]
    both.merge()
    assert "Albert" in both.text


def test_a_reviewers_text_for_an_earlier_source_is_overruled_and_named(both):
    both.theirs.edit(both.target, ALPHA, "Albert")
    both.theirs.edit(both.target, BRAVO, "Berta")
    both.ours.edit(both.source, "Alpha is", "Alpha was")
    both.ours.edit(both.target, ALPHA, "Anton")
    assert both.overruled() == ["Albert"]
    both.merge()
    assert "Anton" in both.text and "Berta" in both.text


@pytest.mark.parametrize("edits_ours", [False, True])
def test_a_reviewers_fix_is_updated_when_the_source_changes_later(both, edits_ours):
    both.theirs.edit(both.target, BRAVO, "Berta")
    both.ours.edit(both.source, "Bravo is", "Bravo was")
    if edits_ours:
        both.ours.edit(both.target, DELTA, "Dora")
    run = both.merge()
    assert [(need.previous, need.previous_is_human) for need in run.needs] == [("Berta", True)]


def test_machine_text_for_todays_source_wins_over_older_text(both):
    both.push("Alpha is", "Alpha was")
    both.push("Delta is", "Delta was")
    both.ours.edit(both.source, "Alpha was", "Alpha stays")
    translate_tree(both.ours)
    assert both.changes() == {}


def test_after_a_squash_there_is_nothing_to_merge(both):
    both.push("Alpha is", "Alpha was")
    both.theirs.edit(both.target, BRAVO, "Berta")
    both.ours = both.theirs.copy()
    assert both.changes() == {}
    both.ours.edit(both.target, scramble("Alpha was here"), "Anton")
    assert both.target not in both.changes()


def test_new_added_and_deleted_blocks_of_both_sides_are_kept():
    both = Branches("a.md")
    both.push("Charlie is here", "Charlie is here\n\n- New item")
    both.theirs.edit(both.target, ALPHA, f"{ALPHA}\n\nVom Lektorat.")
    both.theirs.edit(both.target, f"\n{DELTA}\n", "")
    both.ours.edit(both.target, ALPHA, f"{ALPHA}\n\nVom Verlag.")
    assert both.merge().sent == []
    blocks = [ALPHA, "Vom Verlag.", "Vom Lektorat.", BRAVO, CHARLIE, f"- {scramble('New item')}"]
    assert both.text == "\n\n".join(blocks) + "\n"


def test_an_unreadable_side_takes_a_person_only_if_both_hold_human_text():
    both = Branches("a.json")
    both.push("Alpha is", "Alpha was")
    both.ours[both.target] = "{"
    assert both.changes() == {}
    both.theirs.edit(both.target, BRAVO, "Berta")
    with pytest.raises(FileError):
        both.changes()


def test_a_number_that_only_the_branchs_source_had_does_not_stay():
    both = Branches("a.json")
    both.push('"d"', '"n": 7, "d"')
    both.theirs.edit(both.target, ALPHA, "Vom Prüfer")
    both.ours.edit(both.target, BRAVO, "Von Hand")
    both.ours.edit(both.source, '"n": 7, ', "")
    both.merge()
    assert "Vom Prüfer" in both.text and "7" not in both.text


def test_the_branchs_work_follows_a_key_that_was_renamed_in_source_and_target():
    both = Branches("a.json")
    both.push("Alpha is", "Alpha was")
    both.theirs.edit(both.target, BRAVO, "Berta")
    for path in (both.source, both.target):
        both.ours.edit(path, '"b"', '"second"')
    run = both.merge()
    assert (run.sent, run.codes) == ([], [])
    assert f'"a": "{scramble("Alpha was here")}", "second": "Berta", "c"' in both.text
