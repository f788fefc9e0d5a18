"""What people did to a translated page survives changes elsewhere in its source."""

import pytest

from tests.support.model import scramble
from tests.support.sample_page import (
    BEGIN,
    CHECK,
    LISTEN,
    LOCK,
    LOOSEN,
    NECK,
    PAGE,
    PEG,
    SOURCE,
    TARGET,
    TURN,
    YES,
)
from tests.support.trees import translate_tree, translated_tree

HUMAN_EDITS = {
    "prose": (BEGIN, "Beginne *unten*, siehe [hier](/de/saiten)."),
    "code": ("# listen first", "# erst hören\n# dann stimmen"),
    "front matter": ("title: Tuning", "title: Stimmen"),
    "added paragraph": (BEGIN, f"{BEGIN}\n\nAnmerkung der Übersetzerin."),
    "added item": (f"- {LOOSEN}", f"- {LOOSEN}\n- Tief durchatmen"),
    "added row": (f"| {PEG} |", f"| Steg | Ja | Nein |\n| {PEG} |"),
    "added admonition": (BEGIN, f"{BEGIN}\n\n:::note\nBei uns heißt B anders.\n:::"),
    "added quote": (LISTEN, f"{LISTEN}\n\n> Erstens.\n>\n> Zweitens."),
    "deleted paragraph": (f"{BEGIN}\n\n", ""),
    "deleted item": (f"- {LOOSEN}\n", ""),
    "one of equal cells": (f"| {PEG} | {YES} |", f"| {PEG} | Jawohl |"),
    "bullets": (f"- {LOOSEN}\n- {TURN}", f"* {LOOSEN}\n* {TURN}"),
    "quoted": (BEGIN, f"> {BEGIN}"),
    "paragraph made a heading": (BEGIN, f"### {BEGIN}"),
    "swapped paragraphs": (f"{BEGIN}\n\n{LISTEN}", f"{LISTEN}\n\n{BEGIN}"),
    "split paragraph": (LISTEN, "Hör gut hin.\n\nZwei Töne schweben."),
    "blank lines": (f"{BEGIN}\n\n", f"{BEGIN}\n\n\n"),
    "padded cells": (f"| {NECK} | {YES} |", f"| {NECK}   | {YES}   |"),
}
# The old and the new source text, and what goes to the model.
SOURCE_EDITS = {
    "heading above": ("# Tuning\n", "# Preface\n\n# Tuning\n", ["Preface"]),
    "paragraph": ("after an hour", "after a day", ["Check again after a day."]),
    "deletion": ("\nCheck again after an hour.\n", "", []),
    "heading level": ("## Afterwards", "### Afterwards", []),
    "row": ("| Neck |", "| Nut | Yes | Yes |\n| Neck |", ["Nut"]),
    "code": ("--low", "--lowest", []),
    "front matter": ("weight: 1", "weight: 2", []),
}


@pytest.fixture
def tree():
    return translated_tree({SOURCE: PAGE})


@pytest.mark.parametrize("is_recorded", [False, True], ids=["at once", "in turn"])
@pytest.mark.parametrize("change", SOURCE_EDITS)
@pytest.mark.parametrize("edit", HUMAN_EDITS)
def test_a_human_edit_survives_a_change_elsewhere(tree, edit, change, is_recorded):
    old, new, sent = SOURCE_EDITS[change]
    expected = translated_tree({SOURCE: PAGE.replace(old, new)})
    expected.edit(TARGET, *HUMAN_EDITS[edit])

    tree.edit(TARGET, *HUMAN_EDITS[edit])
    if is_recorded:
        assert translate_tree(tree).changes.keys() == {LOCK}
    tree.edit(SOURCE, old, new)
    run = translate_tree(tree)

    assert (run.sent, run.replacements) == (sent, [])
    assert tree[TARGET] == expected[TARGET]
    assert translate_tree(tree).changes == {}


def test_edits_follow_a_section_that_moves(tree):
    tree.edit(TARGET, CHECK, "Später prüfen.\n\nWirklich!")
    section = "## Afterwards\n\nCheck again after an hour.\n"
    tree.edit(SOURCE, f"\n{section}", "")
    tree.edit(SOURCE, "# Tuning\n", f"{section}\n# Tuning\n")
    assert translate_tree(tree).sent == []
    assert f"Später prüfen.\n\nWirklich!\n\n# {scramble('Tuning')}" in tree[TARGET]


def test_an_edit_follows_its_paragraph_into_a_list(tree):
    tree.edit(TARGET, BEGIN, "Fang unten\nan.")
    tree.edit(SOURCE, "Begin with", "1. Begin with")
    assert translate_tree(tree).sent == []
    assert "1. Fang unten\n   an.\n" in tree[TARGET]


def test_a_new_item_joins_a_list_with_other_bullets(tree):
    tree.edit(TARGET, *HUMAN_EDITS["bullets"])
    tree.edit(SOURCE, "- Turn", "- Wait\n- Turn")
    translate_tree(tree)
    assert f"* {LOOSEN}\n* {scramble('Wait')}\n* {TURN}" in tree[TARGET]


def test_a_new_item_goes_ahead_of_a_remark_below_its_list(tree):
    tree.edit(TARGET, TURN, f"{TURN}\n\nAnmerkung.")
    translate_tree(tree)
    tree.edit(SOURCE, "slowly", "slowly\n- Wait")
    translate_tree(tree)
    assert f"- {TURN}\n- {scramble('Wait')}\n\nAnmerkung.\n" in tree[TARGET]


def test_a_column_that_a_person_added_stays(tree):
    tree.edit(TARGET, "|\n|---|---|---|", "| Preis |\n|---|---|---|---|")
    tree.edit(TARGET, f"|\n| {PEG}", f"| 9 € |\n| {PEG}")
    tree.edit(SOURCE, "| Neck | Yes", "| Neck | Maple")
    assert translate_tree(tree).sent == ["Maple"]
    assert f"| {NECK} | {scramble('Maple')} | {YES} | 9 € |" in tree[TARGET]


def test_an_edited_cell_stays_in_its_row_and_column():
    rows = "".join(f"| Yes | Yes | Row {number} |\n" for number in range(5))
    tree = translated_tree({SOURCE: f"| A | B | C |\n|-|-|-|\n{rows}"})
    tree.edit(TARGET, f"{YES} | {scramble('Row 3')}", f"Jawohl | {scramble('Row 3')}")
    tree.edit(SOURCE, "| Yes | Yes | Row 3", "| Yes | Yes | Extra |\n| Yes | Yes | Row 3")
    tree.edit(SOURCE, "| A |", "An unrelated paragraph.\n\n| A |")
    assert translate_tree(tree).sent == ["An unrelated paragraph.", "Extra"]
    assert tree[TARGET].count("Jawohl") == 1
    assert f"| {YES} | Jawohl | {scramble('Row 3')} |" in tree[TARGET]


def test_an_edit_below_a_repeated_heading_stays_with_its_section():
    tree = translated_tree({SOURCE: "Intro.\n\n## Example\n\nThe old one.\n"})
    tree.edit(TARGET, scramble("Example"), "Altes Beispiel")
    tree.edit(SOURCE, "## Example", "## Example\n\nA new one.\n\n## Example")
    translate_tree(tree)
    assert f"## Altes Beispiel\n\n{scramble('The old one.')}" in tree[TARGET]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- One\n- Two", "- Two\n- One"),
        ("| Name |\n|-|\n| One |", "| Name |\n|-|\n| One |\n| Two |"),
        ("| Name |\n|-|\n| One |\n| Two |", "| Name |\n|-|\n| Two |\n| One |"),
        ("One", "!!! note\n\n    One\n\n    Two"),
    ],
)
def test_a_remark_stays_below_a_list_or_table_that_changes(before, after):
    tree = translated_tree({SOURCE: f"{before}\n"})
    tree[TARGET] += "\n## Anmerkung\n\nNur bei uns.\n"
    translate_tree(tree)
    tree[SOURCE] = f"{after}\n"
    assert translate_tree(tree).findings == []
    fresh = translated_tree({SOURCE: tree[SOURCE]})
    assert tree[TARGET] == f"{fresh[TARGET]}\n## Anmerkung\n\nNur bei uns.\n"


def test_a_remark_that_a_person_put_inside_a_list_stays_there(tree):
    tree.edit(TARGET, f"{LOOSEN}\n", f"{LOOSEN}\n\nAnmerkung.\n\n")
    tree.edit(SOURCE, "an hour", "a day")
    translate_tree(tree)
    assert f"- {LOOSEN}\n\nAnmerkung.\n\n- {TURN}" in tree[TARGET]


def test_an_edited_cell_follows_its_column_when_another_makes_room():
    tree = translated_tree({SOURCE: "| Plan | Kept | Safe |\n|-|-|-|\n| Team | A month | Yes |\n"})
    tree.edit(TARGET, scramble("A month"), "Ein Monat")
    tree[SOURCE] = "| Plan | Price | Kept |\n|-|-|-|\n| Team | Ten | A month |\n"
    assert translate_tree(tree).sent == ["Price", "Ten"]
    assert tree[TARGET].endswith(f"| {scramble('Ten')} | Ein Monat |\n")


@pytest.mark.parametrize(
    ("shape", "edit", "is_kept"),
    [
        ("## {}\n", "Tief beginnen", True),
        ("| {} |\n|-|\n", "Tief beginnen", True),
        ("| {} |\n|-|\n", "Tief | hoch", False),
        ("## {}\n", "Tief\nbeginnen", False),
    ],
)
def test_an_edit_follows_its_paragraph_into_a_block_that_can_hold_it(shape, edit, is_kept):
    tree = translated_tree({SOURCE: "Begin low\n"})
    tree[TARGET], tree[SOURCE] = f"{edit}\n", shape.format("Begin low")
    assert translate_tree(tree).codes == ([] if is_kept else ["human-text-removed"])
    assert tree[TARGET] == shape.format(edit if is_kept else scramble("Begin low"))
