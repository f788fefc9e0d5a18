"""Sources that move or vanish."""

import pytest

from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.state.orphans import remove_orphan
from dragoman.state.survey import survey
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

PAGE = "# Tuning\n\nBegin with the lowest string.\n\nCheck again after an hour.\n"
BEGIN = scramble("Begin with the lowest string.")


@pytest.fixture
def tree():
    return translated_tree({"en/a.md": PAGE, "en/other.md": "Something else.\n"})


def files_named(tree, name):
    return sorted(path for path in tree.paths() if name in path)


@pytest.mark.parametrize("moves_target", [False, True])
@pytest.mark.parametrize(
    ("ending", "sent"), [("an hour", []), ("a day", ["Check again after a day."])]
)
def test_a_move_carries_translations_and_edits(tree, moves_target, ending, sent):
    tree.edit("de/a.md", BEGIN, "Fang unten an.")
    tree.move("en/a.md", "en/guide/b.mdx")
    tree.edit("en/guide/b.mdx", "an hour", ending)
    if moves_target:
        tree.move("de/a.md", "de/guide/b.mdx")
    run = translate_tree(tree)
    assert (run.sent, run.orphans, files_named(tree, "a.md")) == (sent, [], [])
    assert "Fang unten an." in tree["de/guide/b.mdx"]


def test_a_new_template_moves_every_target(tree):
    tree["L10N.md"] = l10n(sources={"en/**/*": "i18n/{locale}/{relpath}"})
    assert translate_tree(tree).sent == []
    assert files_named(tree, "a.md") == [".dragoman/i18n/de/a.md.lock", "en/a.md", "i18n/de/a.md"]


def test_equal_pages_that_move_keep_their_own_edits():
    tree = translated_tree({"en/v1/a.md": PAGE, "en/v2/a.md": PAGE})
    tree.edit("de/v2/a.md", BEGIN, "Zweite Fassung.")
    tree.move("en/v1/a.md", "en/z/v1/a.md")
    tree.move("en/v2/a.md", "en/y/v2/a.md")
    assert translate_tree(tree).sent == []
    assert "Zweite Fassung." in tree["de/y/v2/a.md"]


def test_a_copied_page_starts_from_its_originals_translation(tree):
    tree.edit("de/a.md", BEGIN, "Fang unten an.")
    translate_tree(tree)
    tree["en/v1/a.md"] = PAGE
    assert translate_tree(tree).sent == []
    assert tree["de/v1/a.md"] == tree["de/a.md"]


def test_pages_that_trade_names_cost_nothing(tree):
    first, second = tree["de/a.md"], tree["de/other.md"]
    tree.apply({"en/a.md": tree["en/other.md"], "en/other.md": PAGE})
    assert translate_tree(tree).sent == []
    assert (tree["de/a.md"], tree["de/other.md"]) == (second, first)


def test_a_page_keeps_its_edits_when_a_new_one_takes_its_name(tree):
    tree.edit("de/a.md", BEGIN, "Fang unten an.")
    translate_tree(tree)
    tree.apply({"en/a.md": "A new start.\n", "en/z.md": PAGE})
    assert translate_tree(tree).sent == ["A new start."]
    assert "Fang unten an." in tree["de/z.md"]


def test_a_run_for_one_locale_leaves_the_others_to_move_later():
    tree = translated_tree({"en/a.md": PAGE}, targets="de, fr")
    tree.move("en/a.md", "en/b.md")
    assert translate_tree(tree, locales=["de"]).orphans == []
    assert translate_tree(tree).sent == []
    assert files_named(tree, "a.md") == []


def test_a_deleted_source_takes_its_machine_translation_along(tree):
    tree["en/a.md"] = None
    translate_tree(tree)
    assert files_named(tree, "a.md") == []


@pytest.mark.parametrize("is_recorded", [False, True])
def test_a_target_with_human_text_is_reported_and_not_taken_for_a_new_page(tree, is_recorded):
    tree.edit("de/a.md", BEGIN, "Fang unten an.")
    if is_recorded:
        translate_tree(tree)
    tree.apply({"en/a.md": None, "en/new.md": "# Cleaning\n\nWipe the neck with a cloth.\n"})
    [orphan] = translate_tree(tree).orphans
    assert "human text" in orphan.reason
    assert "Fang unten an." in tree["de/a.md"]

    tree["de/a.md"] = None
    translate_tree(tree)
    assert files_named(tree, "a.md") == []


def test_an_orphan_edited_after_the_survey_is_not_removed(tree):
    tree["en/a.md"] = None
    [orphan] = survey(tree, load_config(tree), Redo.NOTHING).orphans
    tree.edit("de/a.md", BEGIN, "Fang unten an.")
    assert remove_orphan(tree, orphan) == {}


def test_a_locale_that_leaves_the_settings_is_reported_and_kept():
    tree = translated_tree({"en/a.md": PAGE}, targets="de, fr")
    tree["L10N.md"] = l10n()
    run = translate_tree(tree)
    assert ([orphan.target for orphan in run.orphans], run.changes) == (["fr/a.md"], {})


@pytest.mark.parametrize("path", ["README.md", "L10N.md", "build.py", ".git/a.md"])
def test_a_lockfile_is_no_licence_to_delete(tree, path):
    if path != "L10N.md":
        tree[path] = "Precious.\n"
    tree.move(".dragoman/de/a.md.lock", f".dragoman/{path}.lock")
    tree.apply({"en/a.md": None, "en/b.md": PAGE})
    assert path not in translate_tree(tree).changes


def test_a_page_that_moves_and_grows_keeps_its_edits():
    def paragraphs(first, last):
        return "".join(f"Step {number} follows.\n\n" for number in range(first, last))

    tree = translated_tree({"en/a.md": paragraphs(0, 20)})
    tree.edit("de/a.md", scramble("Step 7 follows."), "Nun der siebte Schritt.")
    tree.apply({"en/a.md": None, "en/b.md": paragraphs(0, 120), "en/c.md": paragraphs(200, 320)})
    run = translate_tree(tree)
    assert (len(run.sent), run.orphans, files_named(tree, "a.md")) == (100 + 120, [], [])
    assert "Nun der siebte Schritt." in tree["de/b.md"]


@pytest.mark.parametrize("pattern", ["en/**/*", "manaul/**/*"])
def test_a_pattern_that_matches_nothing_removes_nothing(pattern):
    tree = translated_tree({"en/a.md": "Pick a snapshot.\n"})
    translation = tree["de/a.md"]
    tree.move("en/a.md", "manual/a.md")
    tree.edit("L10N.md", "en/**/*", pattern)
    run = translate_tree(tree)
    assert run.changes == {}
    assert f"`{pattern}` in L10N.md matches nothing" in run.orphans[0].reason

    tree.edit("L10N.md", pattern, "manual/**/*")
    assert (translate_tree(tree).sent, tree["de/a.md"]) == ([], translation)


def test_another_pattern_that_matches_nothing_does_not_keep_a_deleted_sources_targets():
    tree = translated_tree({"en/a.md": "Pick a snapshot.\n", "en/b.md": "Write to us.\n"})
    tree.edit("L10N.md", "'en/**/*'", "'blog/*.md': 'blog/{locale}/', 'en/**/*'")
    tree.apply({"en/a.md": None})
    assert translate_tree(tree).changes == {"de/a.md": None, ".dragoman/de/a.md.lock": None}


class CaseBlindTree(MemoryTree):
    """As on macOS: any spelling opens a file, which keeps the one that it was created with."""

    def read(self, path):
        return super().read(self._listed(path))

    def apply(self, changes):
        super().apply({self._listed(path): content for path, content in changes.items()})

    def _listed(self, path):
        return next((each for each in self.files if each.lower() == path.lower()), path)


def test_a_change_of_letter_case_costs_nothing_on_a_disk_that_ignores_it(tree):
    tree.edit("de/a.md", BEGIN, "Fang unten an.")
    tree.move("en/a.md", "en/A.md")
    on_mac = CaseBlindTree(tree.files)
    for _ in range(2):
        run = translate_tree(on_mac)
        assert (run.sent, run.orphans) == ([], [])
    on_linux = on_mac.copy()
    run = translate_tree(on_linux)
    assert (run.sent, run.orphans, files_named(on_linux, "a.md")) == ([], [], [])
    assert "Fang unten an." in on_linux["de/A.md"]
