"""The one view of a translation: units with ids that last, and texts that follow them."""

import json

import pytest

from dragoman.config.loading import load_config
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files
from dragoman.state.merging import merge_item
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

PAGE = "# Title\n\nThe first paragraph is here.\n\nSame.\n\nAnother one follows it.\n\nSame.\n"


def units(tree):
    return read_files(tree, load_config(tree).items[0]).open().units


def test_units_tell_who_wrote_their_text_and_for_which_source():
    tree = translated_tree({"en/a.json": '{"open": "Open", "quit": "Quit"}'})
    before = units(tree)
    tree.edit("de/a.json", scramble("Quit"), "Beenden")
    tree["en/a.json"] = '{"open": "Open it", "quit": "Quit", "save": "Save"}'

    assert [(u.id, u.text, u.author, u.written_for, u.is_outdated) for u in units(tree)] == [
        ("open", scramble("Open"), "machine", before[0].digest, True),
        ("quit", "Beenden", "human", before[1].digest, False),
        ("save", None, None, None, False),
    ]


def test_a_renamed_key_and_a_shifted_element_know_their_previous_ids():
    tree = translated_tree({"en/a.json": '{"open": "Open", "steps": ["One", "Two"]}'})
    tree["en/a.json"] = '{"menu": {"open": "Open"}, "steps": ["One", "New", "Two"]}'

    assert [(u.id, u.previous_id, u.text) for u in units(tree)] == [
        ("menu.open", "open", scramble("Open")),
        ("steps[0]", None, scramble("One")),
        ("steps[1]", None, None),
        ("steps[2]", "steps[1]", scramble("Two")),
    ]


def test_a_pages_ids_survive_edits_elsewhere():
    tree = translated_tree({"en/a.md": PAGE})
    before = [unit.id for unit in units(tree)]
    assert len(set(before)) == 5
    tree.edit("en/a.md", "# Title\n", "# Title\n\nSomething new.\n")
    tree.edit("en/a.md", "paragraph is", "paragraph\nis")

    for _ in ("stale", "translated"):
        first, _, *rest = units(tree)
        assert [(unit.id, unit.previous_id) for unit in (first, *rest)] == [
            (known, None) for known in before
        ]
        translate_tree(tree)


@pytest.mark.parametrize(
    ("old", "new", "was", "now"),
    [
        ("first paragraph is", "first paragraph was", 1, 1),
        ("Another one follows it.", "## Another one follows it.", 3, 3),
        ("# Title\n", "Same.\n\n# Title\n", 4, 5),
    ],
    ids=["reworded", "made a heading", "repeated once more"],
)
def test_a_block_whose_id_changes_knows_its_previous_one(old, new, was, now):
    tree = translated_tree({"en/a.md": PAGE})
    before = units(tree)[was]
    tree.edit("en/a.md", old, new)

    after = units(tree)[now]
    assert (after.previous_id, after.text) == (before.id, before.text)
    translate_tree(tree)
    assert (units(tree)[now].id, units(tree)[now].previous_id) == (after.id, None)


def test_writing_into_a_shifted_array_overwrites_no_other_text():
    tree = translated_tree({"en/a.json": '{"a": "Open", "steps": ["One", "Two"]}'})
    tree.edit("de/a.json", scramble("Two"), "Zwei")
    translate_tree(tree)
    tree["en/a.json"] = '{"b": "Open", "steps": ["New", "One", "Two"]}'

    tree.apply(write_texts(tree, load_config(tree).items[0], {"steps[1]": "Eins"}, human=True))

    assert json.loads(tree["de/a.json"]) == {"b": scramble("Open"), "steps": ["", "Eins", "Zwei"]}
    assert translate_tree(tree).sent == ["New"]
    assert [unit.author for unit in units(tree)] == ["machine", "machine", "human", "human"]


def test_branches_are_merged_by_element_and_not_by_position():
    base = translated_tree({"en/a.json": '["One", "Two"]'})
    ours, theirs = base.copy(), base.copy()
    theirs.edit("de/a.json", scramble("One"), "Eins")
    ours["en/a.json"] = '["New", "One", "Two"]'
    translate_tree(ours)

    ours.apply(merge_item(load_config(ours).items[0], base, ours, theirs))

    assert json.loads(ours["de/a.json"]) == [scramble("New"), "Eins", scramble("Two")]


def test_adopted_texts_are_those_that_the_units_call_human_and_current():
    source = {"open": "Open", "close": "Close the file for good", "comma": ",", "quit": "Quit"}
    target = {"open": "Auf", "close": source["close"], "comma": ","}
    files = {"en/a.json": json.dumps(source), "de/a.json": json.dumps(target)}
    tree = MemoryTree({"L10N.md": l10n(), **files})
    state = read_files(tree, load_config(tree).items[0]).open()

    human = {u.id: u.text for u in state.units if u.author == "human" and not u.is_outdated}
    assert state.adopted_texts() == human == {"open": "Auf"}


def test_a_unit_is_the_same_alone_as_among_all_when_texts_follow_their_keys():
    before = {"open": "Open", "old": "Close", "quit": "Quit", "cut": "Cut", "list": ["One", "Two"]}
    tree = translated_tree({"en/a.json": json.dumps(before)})
    now = {"open": "Open", "new": "Close", "quit": "Leave", "cut": "Cut", "list": ["Two", "One"]}
    tree["en/a.json"] = json.dumps(now)
    tree.edit("de/a.json", scramble("Cut"), "Schneiden")
    state = read_files(tree, load_config(tree).items[0]).open()

    assert [state.state_of(unit) for unit in state.catalog.units] == state.units
    assert [unit.id for unit in state.units if unit.is_borrowed] == ["new", "list[0]", "list[1]"]
    assert state.current_records == {"open": state.units[0].record}
