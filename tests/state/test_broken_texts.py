"""A model's text that only a later release, or another syntax, shows to be broken."""

from dataclasses import replace

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.model.items import lockfile_of
from dragoman.state.lockfile import read_lockfile, write_lockfile
from tests.support.trees import MemoryTree, l10n, translate_tree

SOURCES = {
    "a.json": '{"a": "Hello {name}", "b": "Bye {name}", "c": "Hi {name}"}',
    "a.arb": '{"a": "Hello {name}", "b": "Bye {name}", "c": "Hi {name}"}',
    "a.po": "".join(
        f'#, python-brace-format\nmsgid "{word} {{name}}"\nmsgstr ""\n\n'
        for word in ("Hello", "Bye", "Hi")
    ),
}
REPLIES = {"Hello {name}": "Hallo", "Bye {name}": "Ade {name}", "Hi {name}": "Moin {name}"}


def codes(tree):
    [item] = check_repository(tree, load_config(tree)).items
    return [finding.code for finding in item.findings]


@pytest.mark.parametrize("name", SOURCES)
def test_one_of_an_earlier_release_is_made_again_and_a_persons_stays(name):
    tree = MemoryTree({"L10N.md": l10n(), f"en/{name}": SOURCES[name]})
    translate_tree(tree, translate=REPLIES.get)
    path = lockfile_of(f"de/{name}")
    lock = read_lockfile(path, tree.read(path))
    tree[path] = write_lockfile(replace(lock, summary=replace(lock.summary, reading=0)))
    assert len(codes(tree)) == 1
    tree.edit(f"de/{name}", "Moin {name}", "Moin")
    run = translate_tree(tree, translate=lambda _: "Hallo {name}")
    assert [(need.phrase.text, need.previous) for need in run.needs] == [("Hello {name}", "")]
    assert all(f'"{text}"' in tree[f"de/{name}"] for text in ("Hallo {name}", "Moin"))
    assert translate_tree(tree).changes == {}


def test_another_syntax_has_only_what_it_breaks_made_again():
    source = '{"a": "Hello %(name)s", "b": "Bye"}'
    tree = MemoryTree({"L10N.md": l10n("syntax: plain"), "en/a.json": source})
    translate_tree(tree, translate=lambda _: "Hallo")
    tree["L10N.md"] = l10n("syntax: python")
    assert codes(tree) == ["placeholder"]
    assert translate_tree(tree, translate=lambda _: "Hallo %(name)s").sent == ["Hello %(name)s"]
    assert codes(tree) == []
