"""What counts as a change of a page, and what that costs."""

import pytest

from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.state.survey import survey
from tests.support.model import scramble
from tests.support.sample_page import (
    BEGIN,
    LOCK,
    LOOSEN,
    PAGE,
    SOURCE,
    TARGET,
)
from tests.support.trees import l10n, translate_tree, translated_tree


@pytest.fixture
def tree():
    return translated_tree({SOURCE: PAGE})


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


def test_brackets_become_a_link_once_they_have_a_definition():
    tree = translated_tree({SOURCE: "See the [guide].\n"})
    tree[SOURCE] += "\n[guide]: /guide\n"
    translate_tree(tree)
    assert f"[{scramble('guide')}][guide]" in tree[TARGET]


def test_a_checkout_with_other_line_ends_is_not_an_edit(tree):
    tree.edit(TARGET, LOOSEN, f"{LOOSEN}\n- Tief durchatmen")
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
    assert ("de/a.md" in translate_tree(tree).changes) == is_change


def test_a_block_like_many_others_is_not_taken_to_have_moved_to_a_new_section():
    def shown(name):
        return f"The settings above give you the following sidebar with {name}."

    sections = [f"## Groups\n\n{shown('groups')}", f"## Badges\n\n{shown('badges')}"]
    tree = translated_tree({"en/a.md": "\n\n".join([*sections, shown("colours")]) + "\n"})
    tree.edit("de/a.md", scramble("colours"), "Farben")
    translate_tree(tree)
    tree["en/a.md"] = "\n\n".join([f"## Icons\n\n{shown('icons')}", *sections]) + "\n"
    run = translate_tree(tree)
    assert ([need.previous for need in run.needs], run.codes) == (["", ""], ["human-text-removed"])
