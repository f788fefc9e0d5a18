"""Keys of the front matter that a translation goes without."""

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree
from tests.support.working_copies import WorkingCopy

SOURCE, TARGET = "en/a.md", "de/a.md"
ALIASES = "aliases:\n  - /x\n  - /y\n"
ENGLISH = f"---\ntitle: Tea time\n{ALIASES}order: 1\n---\n\nRun `brew`.\n\nThen `tea`.\n"
GERMAN = "---\ntitle: Teezeit\norder: 1\n---\n\nStarte `brew`.\n\nDann `tea`.\n"


def adopted(target):
    files = {"L10N.md": l10n("frontmatter: translate"), SOURCE: ENGLISH, TARGET: target}
    translate_tree(tree := MemoryTree(files))
    return tree


def errors(tree):
    items = check_repository(tree, load_config(tree)).items
    return [each.message for item in items for each in item.findings if each.is_error]


def test_a_setting_that_the_translator_left_out_stays_out():
    tree = adopted(GERMAN)
    assert (tree[TARGET], errors(tree)) == (GERMAN, [])
    tree.edit(SOURCE, "order: 1", "order: 1\ndraft: false")
    translate_tree(tree)
    assert tree[TARGET] == GERMAN.replace("order: 1", "order: 1\ndraft: false")


def test_a_translators_own_setting_outlasts_the_sources_front_matter():
    tree = adopted(GERMAN.replace("order: 1", "language: de\norder: 1"))
    tree[SOURCE] = ENGLISH.rpartition("---\n\n")[2]
    for _ in range(2):
        translate_tree(tree)
        assert tree[TARGET] == GERMAN.replace("title: Teezeit\norder: 1", "language: de")
        assert errors(tree) == []
    tree[SOURCE] = ENGLISH
    translate_tree(tree)
    assert (tree[TARGET].count("---"), tree[TARGET].count("language: de")) == (2, 1)


@pytest.mark.parametrize(
    "target", ["Starte `brew`.\n\nDann `tea`.\n", GERMAN.replace("title: Teezeit\n", "")]
)
def test_missing_words_are_translated_all_the_same(target):
    assert adopted(target)[TARGET].startswith(f"---\ntitle: {scramble('Tea time')}\n")


@pytest.mark.parametrize("lines", ["  - /z\n", "  - /y\n  - /w\n", ""])
def test_no_line_of_a_deleted_setting_returns_without_its_key(lines):
    tree = translated_tree({SOURCE: ENGLISH}, "frontmatter: translate")
    tree.edit(TARGET, ALIASES, "")
    edited = tree[TARGET]
    translate_tree(tree)
    tree.edit(SOURCE, "  - /y\n", lines)
    translate_tree(tree)
    assert (tree[TARGET], errors(tree)) == (edited, [])


def test_a_page_without_its_whole_front_matter_fails_the_check():
    tree = translated_tree({SOURCE: ENGLISH}, "frontmatter: preserve")
    tree[TARGET] = tree[TARGET].rpartition("---\n\n")[2]
    assert errors(tree)


@pytest.mark.slow
def test_history_tells_a_setting_that_was_left_out_from_a_newer_one(tmp_path):
    files = {"L10N.md": l10n("frontmatter: translate"), SOURCE: ENGLISH, TARGET: GERMAN}
    site = WorkingCopy(tmp_path / "site", files)
    site.edit(SOURCE, "order: 1", "order: 1\ndraft: false")
    site.commit()
    site.translate()
    assert site[TARGET] == GERMAN.replace("order: 1", "order: 1\ndraft: false")


@pytest.mark.parametrize("empty", ['""', "' '", ""])
def test_a_value_that_only_the_translation_fills_in_stays(empty):
    german = GERMAN.replace("order", "description: Alles über Tee\norder")
    english = ENGLISH.replace("order", f"description: {empty}\norder")
    tree = MemoryTree({"L10N.md": l10n("frontmatter: translate"), SOURCE: english, TARGET: german})
    assert (translate_tree(tree).sent, tree[TARGET]) == ([], german)
    codes = {
        f.code for one in check_repository(tree, load_config(tree)).items for f in one.findings
    }
    assert codes == {"block-missing"}


@pytest.mark.parametrize("empty", ['""', "' '", ""])
def test_a_value_that_the_translation_left_empty_is_translated(empty):
    tree = adopted(GERMAN.replace("Teezeit", empty))
    assert tree[TARGET] == GERMAN.replace("Teezeit", scramble("Tea time"))
