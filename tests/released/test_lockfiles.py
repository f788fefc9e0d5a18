"""A working tree that a release translated, and that people edited."""

import re

import pytest

from dragoman.model.plans import Redo
from tests.released.frozen import RELEASES, read_files, read_json
from tests.support.folders import unchecked
from tests.support.trees import MemoryTree, translate_tree

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)

ADDED_BY_A_PERSON = "Nur hier: Pfand."


@pytest.fixture
def tree(release):
    tree = MemoryTree(read_files(release / "tree"))
    tree["L10N.md"] = unchecked(tree["L10N.md"])
    return tree


def visible(files):
    """Without the anchors that pages have gained since."""
    shown = (path for path in files if not path.startswith(".dragoman/"))
    return {path: re.sub(rb'<a id="[\w-]+"></a>', b"", files[path]) for path in shown}


def assert_human_text_is_kept(release, tree):
    for target, _, text in read_json(release / "human-edits.json"):
        assert text in tree[target]
    assert ADDED_BY_A_PERSON in tree["de/terms.mdx"]


def test_it_is_current(release, folder, dragoman):
    tree = MemoryTree(read_files(release / "tree"))
    checked = dragoman("check", folder.write(tree.files).root, "--json")
    assert (checked.code, set(checked.statuses.values())) == (0, {"current"})
    assert translate_tree(tree, Redo.REFRESH).sent == []
    assert visible(tree.files) == visible(read_files(release / "tree"))


def test_a_change_sends_only_the_unit_that_changed(release, tree):
    changes = {
        "docs/guide.md": "Pay at the till",
        "docs/terms.mdx": "Terms",
        "web/en.json": "Choose a colour",
        "mobile/app_en.arb": "Hello",
        "rails/en.yml": "Thank you",
        "po/messages.pot": "Open",
    }
    for source, text in changes.items():
        tree.edit(source, text, f"{text} anew")
    sent = translate_tree(tree).sent
    assert len(sent) == 2 * len(changes) and all("anew" in text for text in sent)
    assert_human_text_is_kept(release, tree)


def test_a_refresh_tells_machine_text_from_human_text(release, tree):
    tree.edit("L10N.md", "informally", "formally")
    sent = translate_tree(tree, Redo.REFRESH, locales=["de"]).sent
    assert {"Getting started", "Terms", "Get help", "Open", "One parcel"} <= set(sent)
    human = [source for _, source, _ in read_json(release / "human-edits.json")]
    assert not set(sent) & {*human, "Returns take two weeks."}
    assert_human_text_is_kept(release, tree)


def test_human_text_goes_to_the_model_when_its_source_changes(tree):
    tree.edit("docs/guide.md", "the shop.", "our shop.")
    tree.edit("web/en.json", "Add to cart", "Add to the cart")
    needs = translate_tree(tree, locales=["de"]).needs
    assert {(need.previous, need.previous_is_human) for need in needs} == {
        ("Willkommen im Laden.", True),
        ("In den Warenkorb", True),
    }
