"""A small run reads only the pages that may help it."""

import pytest

from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.translation.memory import relevance
from dragoman.translation.memory.files import memory_files
from tests.support.trees import MemoryTree, l10n, translate_tree

SENTENCE = "Snapshots are *kept* for a fortnight."
PAGES = {
    **{f"plain{n}": f"Chapter {n} is about something else.\n" for n in range(8)},
    **{f"same{n}": f"# Title\n\n- First\n- {SENTENCE}\n- Last\n" for n in range(6)},
    "near": "Open the vault.\r\n\r\nEach keyring is encrypted twice.\r\n",
    "wide": "毎晩ファイルをコピーします。\n",
}


@pytest.fixture
def tree(monkeypatch):
    monkeypatch.setattr(relevance, "FEW_PAGES", 100)
    files = {f"en/{name}.md": text for name, text in PAGES.items()}
    tree = MemoryTree({"L10N.md": l10n(targets="[de]"), "en/a.json": '{"a": "Save"}', **files})
    translate_tree(tree)
    return tree


def read(tree, new, redo=Redo.NOTHING):
    tree["en/new.md"] = new
    items = load_config(tree).items
    chosen = relevance.worth_reading(tree, items, items, redo, memory_files(tree, items))
    return {file.path.removeprefix("de/").removesuffix(".md") for file in chosen}


@pytest.mark.parametrize(
    ("new", "page"), [("Encrypting keyrings\n", "near"), ("ファイルを消します。\n", "wide")]
)
def test_a_page_with_like_words_is_read_and_so_is_every_catalog(tree, new, page):
    assert read(tree, new) == {page, "a.json"}


def test_every_page_with_an_equal_sentence_is_read(tree):
    assert read(tree, SENTENCE) >= {f"same{n}" for n in range(6)}


def test_much_work_and_a_refresh_read_all(tree):
    many = "".join(f"Item {n}\n\n" for n in range(101))
    assert read(tree, many) == read(tree, "Item\n", Redo.REFRESH) == {*PAGES, "a.json"}
