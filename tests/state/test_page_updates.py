"""What becomes of a person's text in a page when its own source changes, or it no longer fits."""

import pytest

from dragoman.config.loading import load_config
from dragoman.model.failures import FileError
from dragoman.model.plans import Incomplete, Redo
from dragoman.state.assembly import assemble_item
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey
from tests.support.sample_page import (
    BEGIN,
    LISTEN,
    PAGE,
    PEG,
    SOURCE,
    TARGET,
)
from tests.support.trees import l10n, translate_tree, translated_tree


@pytest.fixture
def tree():
    return translated_tree({SOURCE: PAGE})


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
    tree.edit(TARGET, "# listen first", "# erst hören\n# dann stimmen")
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


def test_a_line_of_code_that_both_changed_follows_the_source_and_is_reported(tree):
    tree.edit(TARGET, "--low", "--tief")
    translate_tree(tree)
    tree.edit(SOURCE, "--low", "--high")
    [replacement] = translate_tree(tree).replacements
    assert "--tief" in replacement.human
    assert "tune --high" in tree[TARGET]


def test_code_whose_merged_brackets_would_not_match_follows_the_source():
    page = "Tune it.\n\n```js\ntune({{\n{}\n  low: true,\n}})\n```\n".format
    tree = translated_tree({SOURCE: page("  strings: ['first'],")})
    tree.edit(TARGET, "['first'],", "[\n    'erste',\n  ],")
    translate_tree(tree)
    tree[SOURCE] = page("  strings: ['last'],")
    [replacement] = translate_tree(tree).replacements
    assert "'erste'" in replacement.human
    assert tree[TARGET].partition("```")[2] == tree[SOURCE].partition("```")[2]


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
    tree.edit(TARGET, f"| {PEG} |", f"| Steg | Ja | Nein |\n| {PEG} |")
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


def test_front_matter_that_changed_on_both_sides_keeps_the_persons_lines(tree):
    tree.edit(SOURCE, "title: Tuning\nweight: 1", "title: Retuning\nweight: 2\nauthor: Us")
    tree.edit(TARGET, "title: Tuning", "title: Umstimmen")
    assert translate_tree(tree).replacements == []
    assert tree[TARGET].startswith("---\ntitle: Umstimmen\nweight: 2\nauthor: Us\n---")
