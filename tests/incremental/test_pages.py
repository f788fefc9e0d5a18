"""What people did to a translated page survives what happens to its source."""

import pytest

from dragoman.config.loading import load_config
from dragoman.failures import FileError
from dragoman.incremental.assembly import assemble_item
from dragoman.incremental.planning import plan_item
from dragoman.incremental.plans import Incomplete, Redo
from dragoman.incremental.survey import survey
from tests.support.model import scramble
from tests.support.trees import l10n, translate_tree, translated_tree

SOURCE, TARGET, LOCK = "en/a.md", "de/a.md", ".dragoman/de/a.md.lock"
PAGE = """\
---
title: Tuning
weight: 1
---

# Tuning

Begin with the lowest string.

Listen for the beats between two notes.

- Loosen the peg
- Turn it slowly

| Part | Wood | Metal |
|---|---|---|
| Neck | Yes | Yes |
| Peg | Yes | Yes |

```sh
# listen first
tune --low
```

## Afterwards

Check again after an hour.
"""
BEGIN = scramble("Begin with the lowest string.")
LISTEN = scramble("Listen for the beats between two notes.")
CHECK = scramble("Check again after an hour.")
LOOSEN, TURN = scramble("Loosen the peg"), scramble("Turn it slowly")
YES, NECK, PEG = scramble("Yes"), scramble("Neck"), scramble("Peg")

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


def test_an_insertion_changes_three_lines_of_the_lockfile(tree):
    before = tree[LOCK].splitlines()
    tree.edit(SOURCE, "Listen for", "Sit down.\n\nListen for")
    translate_tree(tree)
    after = tree[LOCK].splitlines()
    assert after == sorted(after)
    assert len(set(after) - set(before)) == 3


def test_a_changed_paragraph_takes_its_translation_along(tree):
    tree.edit(
        SOURCE, "Begin with the lowest string.", "Sit.\n\nBegin with the lowest note.\n\nRest."
    )
    previous = {need.phrase.text: need.previous for need in translate_tree(tree).needs}
    assert previous == {"Sit.": "", "Begin with the lowest note.": BEGIN, "Rest.": ""}


def test_wrapping_lines_anew_costs_nothing(tree):
    tree.edit(SOURCE, "beats between", "beats\nbetween")
    assert translate_tree(tree).changes.keys() == {LOCK}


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


def test_text_that_changed_with_its_source_stays(tree):
    tree.edit(SOURCE, "lowest string.", "highest string.\n\nThen go down.")
    tree.edit(TARGET, BEGIN, "Beginne mit der höchsten Saite.\n\nDann abwärts.")
    written = tree[TARGET]
    assert translate_tree(tree).sent == []
    assert tree[TARGET] == written


def test_a_remark_that_cannot_be_the_new_blocks_translation_is_kept_beside_it(tree):
    tree.edit(SOURCE, "string.", "string.\n\nRun `tune` now.")
    tree.edit(TARGET, BEGIN, f"{BEGIN}\n\nAnmerkung.")
    run = translate_tree(tree)
    assert (run.sent, run.codes) == (["Run <g1/> now."], ["addition-kept"])
    assert "Anmerkung." in tree[TARGET]


def test_human_text_is_updated_and_reported_when_its_source_changes_alone(tree):
    tree.edit(TARGET, BEGIN, "Fang unten an.")
    translate_tree(tree)
    tree.edit(SOURCE, "lowest", "highest")
    run = translate_tree(tree, translate=lambda text: "Fang oben an.")
    assert [(need.previous, need.previous_is_human) for need in run.needs] == [
        ("Fang unten an.", True)
    ]
    assert [(r.line, r.human, r.replacement) for r in run.replacements] == [
        (8, "Fang unten an.", "Fang oben an.")
    ]
    tree["L10N.md"] = l10n(body="Be formal.")
    translate_tree(tree, Redo.REFRESH)
    assert "Fang oben an." in tree[TARGET]


@pytest.mark.parametrize(
    "mend", [(TARGET, "unten", "oben"), (SOURCE, "highest", "lowest")], ids=["edit", "revert"]
)
def test_kept_human_text_is_outdated_until_it_is_mended(mend):
    tree = translated_tree({SOURCE: PAGE}, "human_edits: keep")
    tree.edit(TARGET, BEGIN, "Fang unten an.")
    translate_tree(tree)
    tree.edit(SOURCE, "lowest", "highest")
    for _ in range(2):
        run = translate_tree(tree)
        assert (run.sent, run.codes) == ([], ["outdated"])
    tree.edit(SOURCE, "an hour", "a day")
    assert translate_tree(tree).codes == ["outdated"]
    assert "Fang unten an." in tree[TARGET]
    tree.edit(*mend)
    assert translate_tree(tree).codes == []


def test_code_is_merged_even_where_human_text_is_kept():
    tree = translated_tree({SOURCE: PAGE}, "human_edits: keep")
    tree.edit(TARGET, *HUMAN_EDITS["code"])
    tree.edit(SOURCE, "--low", "--high")
    assert translate_tree(tree).codes == []
    assert "# dann stimmen\ntune --high" in tree[TARGET]


def test_a_target_that_was_cut_short_is_remarked_on(tree):
    tree[TARGET] = tree[TARGET].partition(LISTEN)[0]
    assert translate_tree(tree).codes == ["block-missing"]


def test_edits_that_break_the_page_are_not_blamed_on_the_model(tree):
    tree.edit(TARGET, "--low\n```", "--low")
    translate_tree(tree)
    tree.edit(SOURCE, "an hour", "a day")
    with pytest.raises(FileError, match="its edits do not fit"):
        translate_tree(tree)


def test_brackets_become_a_link_once_they_have_a_definition():
    tree = translated_tree({SOURCE: "See the [guide].\n"})
    tree[SOURCE] += "\n[guide]: /guide\n"
    translate_tree(tree)
    assert f"[{scramble('guide')}][guide]" in tree[TARGET]


def test_a_line_of_code_that_both_changed_follows_the_source_and_is_reported(tree):
    tree.edit(TARGET, "# listen first", "# erst hören")
    translate_tree(tree)
    tree.edit(SOURCE, "# listen first", "# listen twice")
    [replacement] = translate_tree(tree).replacements
    assert "# erst hören" in replacement.human
    assert "# listen twice" in tree[TARGET]


def test_a_deleted_block_returns_when_its_source_changes(tree):
    tree.edit(TARGET, f"{BEGIN}\n\n", "")
    translate_tree(tree)
    tree.edit(SOURCE, "lowest", "highest")
    assert translate_tree(tree).sent == ["Begin with the highest string."]


def test_human_text_whose_source_is_deleted_is_reported(tree):
    tree.edit(TARGET, BEGIN, "Fang unten an.")
    tree.edit(SOURCE, "Begin with the lowest string.\n\n", "")
    [finding] = translate_tree(tree).findings
    assert finding.message.endswith("Fang unten an.")
    assert "Fang unten an." not in tree[TARGET]


def test_a_row_added_to_a_table_that_is_deleted_is_reported(tree):
    tree.edit(TARGET, *HUMAN_EDITS["added row"])
    tree.edit(SOURCE, PAGE[PAGE.index("| Part") : PAGE.index("```")], "")
    run = translate_tree(tree)
    assert "Steg" in run.findings[0].message
    assert "|" not in tree[TARGET]


def test_a_target_edited_during_a_session_is_merged_again(tree):
    tree.edit(SOURCE, "lowest", "highest")
    tree.edit(SOURCE, "an hour", "a day")
    [work] = survey(tree, load_config(tree), Redo.NOTHING).work
    replies = {need.id: "Maschine." for need in plan_item(tree, work, Redo.NOTHING).needs}
    tree.edit(TARGET, BEGIN, "Fang oben an.")
    tree.apply(assemble_item(tree, work, replies, Redo.NOTHING).changes)
    assert ("Fang oben an." in tree[TARGET], tree[TARGET].count("Maschine.")) == (True, 1)

    tree.edit(SOURCE, "slowly", "gently")
    assert assemble_item(tree, work, replies, Redo.NOTHING) == Incomplete()


def test_a_checkout_with_other_line_ends_is_not_an_edit(tree):
    tree.edit(TARGET, *HUMAN_EDITS["added item"])
    translate_tree(tree)
    for path in (SOURCE, TARGET, LOCK):
        tree[path] = tree[path].replace("\n", "\r\n")
    assert survey(tree, load_config(tree), Redo.NOTHING).work == []
    tree.edit(SOURCE, "lowest", "highest")
    assert [need.previous_is_human for need in translate_tree(tree).needs] == [False]
    assert "Tief durchatmen" in tree[TARGET]
    assert "\n" not in tree[TARGET].replace("\r\n", "")


@pytest.mark.parametrize("left", [None, "", "\n"])
def test_a_deleted_or_emptied_target_is_translated_again(tree, left):
    written = tree[TARGET]
    tree[TARGET] = left
    translate_tree(tree)
    assert tree[TARGET] == written


def test_pinning_anchors_costs_no_request(tree):
    tree.edit(TARGET, scramble("Afterwards"), "Danach")
    tree["L10N.md"] = l10n("anchors: pin")
    assert translate_tree(tree).sent == []
    assert '## <a id="afterwards"></a>Danach' in tree[TARGET]


def test_front_matter_is_translated_once_that_is_asked_for(tree):
    written = tree[TARGET]
    tree["L10N.md"] = l10n("frontmatter: translate")
    translate_tree(tree)
    assert tree[TARGET] == written.replace("title: Tuning", f"title: {scramble('Tuning')}")


def test_front_matter_that_changed_on_both_sides_keeps_the_persons_lines(tree):
    tree.edit(SOURCE, "title: Tuning\nweight: 1", "title: Retuning\nweight: 2\nauthor: Us")
    tree.edit(TARGET, "title: Tuning", "title: Umstimmen")
    assert translate_tree(tree).replacements == []
    assert tree[TARGET].startswith("---\ntitle: Umstimmen\nweight: 2\nauthor: Us\n---")


@pytest.mark.parametrize(
    ("before", "after", "is_change"),
    [
        ("Turn it \nslowly.", "Turn it\nslowly.", False),
        ("Turn it.  Slowly.", "Turn it. Slowly.", False),
        ("Turn it  \nslowly.", "Turn it\nslowly.", True),
        ("Turn `a  b` slowly.", "Turn `a b` slowly.", True),
    ],
)
def test_tidied_white_space_is_no_change(before, after, is_change):
    tree = translated_tree({"en/a.md": f"{before}\n"})
    tree["en/a.md"] = f"{after}\n"
    assert len(translate_tree(tree).sent) == is_change
