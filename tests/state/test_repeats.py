"""The steps of a run share what they parse, and no step sees another's changes."""

import json
from collections import Counter

import pytest

from dragoman.check.repository import check_items
from dragoman.config.loading import load_config
from dragoman.formats.markdown import page, passages
from dragoman.formats.trees.json_file import JsonFile
from dragoman.model.plans import Redo
from dragoman.state import lockfile
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey
from dragoman.translation.memory.files import memory_files, pairs_in
from tests.support.trees import translate_tree, translated_tree

TEXTS = [f"Sentence {number} is *read* just once." for number in range(5)]
FILES = {
    "en/a.md": "\n\n".join(TEXTS) + "\n",
    "en/a.json": json.dumps(dict(enumerate(TEXTS)), indent=2),
}


def counted(monkeypatch, owner, name, subject):
    calls, real = Counter(), getattr(owner, name)

    def counting(*arguments):
        calls[subject(*arguments)] += 1
        return real(*arguments)

    monkeypatch.setattr(owner, name, counting)
    return calls


def run_every_step(tree):
    config = load_config(tree)
    [work] = survey(tree, config, Redo.NOTHING).work
    plan_item(tree, work, Redo.NOTHING)
    pairs_in(memory_files(tree, config.items))
    assert len(translate_tree(tree).sent) == 1
    check_items(tree, config, config.items, ())


def test_an_edit_of_a_page_parses_each_version_once_and_only_new_blocks(monkeypatch):
    tree = translated_tree({"en/a.md": FILES["en/a.md"]})
    tree.edit("en/a.md", "Sentence 2", "Line 2")
    pages = counted(monkeypatch, page, "find_blocks", lambda source, _: source.text)
    blocks = counted(monkeypatch, passages, "_split", lambda text, _: text)
    locks = counted(monkeypatch, lockfile, "_read_lockfile", lambda _, data: data)
    run_every_step(tree)
    assert pages == {tree["en/a.md"]: 1, tree["de/a.md"]: 1}
    assert list(blocks.values()) == [1, 1]
    assert list(locks.values()) == [1, 1]


def test_an_edit_of_a_catalog_parses_each_version_once(monkeypatch):
    tree = translated_tree({"en/a.json": FILES["en/a.json"]})
    tree.edit("en/a.json", "Sentence 2", "Line 2")
    files = counted(monkeypatch, JsonFile, "_parse", lambda file: file.text)
    run_every_step(tree)
    assert tree["de/a.json"] in files
    assert set(files.values()) == {1}


@pytest.mark.parametrize("path", FILES)
def test_an_edit_that_is_not_saved_leaves_no_trace(path):
    tree = translated_tree({path: FILES[path]})
    [item] = load_config(tree).items
    before = read_files(tree, item).open().observed()
    first = read_files(tree, item).open().units[0]
    assert write_texts(tree, item, {first.id: "Ein Satz."}, human=True)
    assert read_files(tree, item).open().observed() == before
