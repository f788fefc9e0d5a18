"""Refreshing and forcing."""

import pytest

from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.state.assembly import assemble_item
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey
from tests.support.model import scramble
from tests.support.trees import l10n, translate_tree, translated_tree

FILES = {"a.md": "One.\n\nTwo.\n\nThree.\n", "a.json": '{"a": "One.", "b": "Two.", "c": "Three."}'}


@pytest.fixture(params=FILES)
def name(request):
    return request.param


@pytest.fixture
def tree(name):
    tree = translated_tree({f"en/{name}": FILES[name]})
    tree.edit(f"de/{name}", scramble("Two."), "Zwei.")
    translate_tree(tree)
    return tree


@pytest.mark.parametrize("changed", [l10n(body="Be formal."), l10n("model: openai/other")])
def test_new_guidance_or_a_new_model_spends_nothing_until_a_refresh(tree, name, changed):
    assert translate_tree(tree, Redo.REFRESH).changes == {}
    tree["L10N.md"] = changed
    assert translate_tree(tree).changes == {}
    tree.edit(f"en/{name}", "Three.", "Four.")
    assert translate_tree(tree).sent == ["Four."]
    assert translate_tree(tree, Redo.REFRESH).sent == ["One."]
    assert translate_tree(tree, Redo.REFRESH).changes == {}
    assert "Zwei." in tree[f"de/{name}"]


def test_force_overwrites_and_can_be_saved_twice(tree, name):
    [work] = survey(tree, load_config(tree), Redo.FORCE).work
    replies = {need.id: "Neu." for need in plan_item(tree, work, Redo.FORCE).needs}
    tree.apply(assemble_item(tree, work, replies, Redo.FORCE).changes)
    assert tree[f"de/{name}"].count("Neu.") == 3
    assert assemble_item(tree, work, replies, Redo.FORCE).changes == {}


def test_force_spares_what_is_edited_while_it_runs(tree, name):
    [work] = survey(tree, load_config(tree), Redo.FORCE).work
    replies = {need.id: "Neu." for need in plan_item(tree, work, Redo.FORCE).needs}
    tree.edit(f"de/{name}", scramble("One."), "Eins.")
    tree.apply(assemble_item(tree, work, replies, Redo.FORCE).changes)
    assert "Eins." in tree[f"de/{name}"]
    assert "Neu." in tree[f"de/{name}"]


def test_force_replaces_a_target_that_cannot_be_read(tree, name):
    tree[f"de/{name}"] = b"{\xff"
    assert len(translate_tree(tree, Redo.FORCE).sent) == 3
