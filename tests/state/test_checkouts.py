"""History tells an edit that came before a change of its source from one that came with it."""

import pytest

from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.repository.working_tree import WorkingTree
from dragoman.state.checkouts import survey_checkout
from tests.support.checkouts import git
from tests.support.model import scramble
from tests.support.trees import translate_tree, translated_tree

EDIT = ("de/a.json", scramble("Begin low"), "Tief beginnen")
CHANGE = ("en/a.json", "low", "high")
COMMIT, MOVE = "commit", "move"


def amended_lockfiles(root, files):
    files.copy_to(root)
    tree = WorkingTree(root)
    return survey_checkout(tree, load_config(tree), Redo.NOTHING).lockfiles


@pytest.mark.parametrize(
    ("steps", "is_outdated"),
    [
        ([EDIT, COMMIT, CHANGE], True),
        ([EDIT, COMMIT, CHANGE, COMMIT, COMMIT], True),
        ([EDIT, CHANGE], False),
        ([EDIT, CHANGE, COMMIT], False),
        ([CHANGE, COMMIT, EDIT, COMMIT], True),
        ([EDIT, COMMIT, CHANGE, MOVE], True),
        ([EDIT, COMMIT, CHANGE, MOVE, COMMIT], True),
        ([EDIT, CHANGE, MOVE, COMMIT], False),
    ],
)
def test_only_an_edit_that_came_with_the_change_is_current(tmp_path, steps, is_outdated):
    tree = translated_tree({"en/a.json": '{"a": "Begin low", "b": "Check it after an hour"}'})
    root = tmp_path / "site"
    git(tmp_path, "init")
    for step in [COMMIT, *steps]:
        if step == MOVE:
            tree.move("en/a.json", "en/old/a.json")
            (root / "en/a.json").unlink()
        elif step != COMMIT:
            tree.edit(*step)
        tree.copy_to(root)
        if step == COMMIT:
            git(tmp_path, "add", ".")
            git(tmp_path, "commit", "--allow-empty", "--message", "Step")
    tree.apply(amended_lockfiles(root, tree))
    assert [need.previous for need in translate_tree(tree).needs] == ["Tief beginnen"] * is_outdated


@pytest.mark.parametrize("is_checkout", [False, True])
def test_without_history_nothing_is_known(tmp_path, is_checkout):
    tree = translated_tree({"en/a.json": '{"a": "Begin low"}'})
    tree.edit(*EDIT)
    tree.edit(*CHANGE)
    if is_checkout:
        git(tmp_path, "init")
    assert amended_lockfiles(tmp_path, tree) == {}


@pytest.mark.parametrize(("edits", "sent"), [([], ["Begin high"]), ([EDIT], ["Begin high"])])
def test_text_that_git_restores_is_for_its_old_source(tmp_path, edits, sent):
    tree = translated_tree({"en/a.json": '{"a": "Begin low"}'})
    for edit in edits:
        tree.edit(*edit)
    translate_tree(tree)
    tree.copy_to(tmp_path)
    for command in (["init"], ["add", "."], ["commit", "--message", "Translate"]):
        git(tmp_path, *command)
    committed = tree["de/a.json"]
    tree.edit(*CHANGE)
    translate_tree(tree)
    tree["de/a.json"] = committed
    tree.apply(amended_lockfiles(tmp_path, tree))
    assert translate_tree(tree).sent == sent
