"""Lockfiles that were merged, damaged or lost."""

import random
import subprocess

import pytest

from dragoman.model.failures import ConfigError
from tests.support.model import scramble
from tests.support.trees import translate_tree, translated_tree

WORDS = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot"]
FILES = {
    "a.md": "\n\n".join(f"{word} is here." for word in WORDS) + "\n",
    "a.json": "{\n"
    + ",\n\n".join(f'  "{word.lower()}": "{word} is here."' for word in WORDS)
    + "\n}\n",
}


@pytest.fixture(params=FILES)
def paths(request):
    return f"en/{request.param}", f"de/{request.param}", f".dragoman/de/{request.param}.lock"


@pytest.fixture
def tree(paths):
    tree = translated_tree({paths[0]: FILES[paths[0].removeprefix("en/")]})
    tree.edit(paths[1], scramble("Charlie is here."), "Karl ist da.")
    translate_tree(tree)
    return tree


def merge_with_git(folder, style, ours, base, theirs):
    for name, text in {"ours": ours, "base": base, "theirs": theirs}.items():
        (folder / name).write_bytes(text)
    command = ["git", "merge-file", "--stdout", style, "ours", "base", "theirs"]
    return subprocess.run(command, cwd=folder, capture_output=True).stdout


@pytest.mark.parametrize("style", ["--no-diff3", "--diff3", "--union", "--ours", "--theirs"])
def test_a_merge_of_two_branches_repeats_no_work(tree, paths, tmp_path, style):
    source, target, lock = paths
    ours, theirs = tree.copy(), tree.copy()
    ours.edit(source, "Alpha is", "Alpha was")
    theirs.edit(source, "Foxtrot is", "Foxtrot was")
    theirs.edit(target, scramble("Echo is here."), "Emil ist da.")
    for branch in (ours, theirs):
        translate_tree(branch)
    for path in paths:
        tree[path] = merge_with_git(tmp_path, style, *(t.read(path) for t in (ours, tree, theirs)))

    run = translate_tree(tree)
    assert (run.sent, run.changes.keys()) == ([], {lock})
    assert "<<<" not in tree[lock]
    tree.edit(source, "Echo is", "Echo was")
    tree.edit(source, "Bravo is", "Bravo was")
    assert [need.previous_is_human for need in translate_tree(tree).needs] == [False, True]


def test_a_damaged_lockfile_still_tells_what_changed(tree, paths):
    source, target, lock = paths
    tree[lock] = f"<<<<<<< HEAD\n{tree[lock]}=======\n{tree[lock]}>>>>>>> other\n"
    tree.edit(source, "Delta is", "Delta was")
    assert translate_tree(tree).sent == ["Delta was here."]
    assert "Karl ist da." in tree[target]


def test_a_damaged_locale_is_not_taken_for_another_language(tree, paths):
    source, _, lock = paths
    tree.edit(lock, '"locale":"de"', '"locale":":paragraph de"')
    tree.edit(source, "Delta is", "Delta was")
    assert translate_tree(tree).sent == ["Delta was here."]


def damage(data, chance):
    lines = data.splitlines(keepends=True)
    for _ in range(chance.randint(1, 4)):
        index = chance.randrange(len(lines))
        cut = chance.randrange(len(lines[index]) + 1)
        lines[index] = chance.choice(
            [
                b"",
                lines[index] * 2,
                lines[index][:cut],
                lines[index][:cut] + b"\n",
                lines[index][:cut] + chance.randbytes(3) + lines[index][cut:],
                chance.randbytes(40),
                chance.choice(lines),
            ]
        )
    if chance.random() < 0.2:
        chance.shuffle(lines)
    return b"".join(lines)


def test_no_damage_costs_a_request_or_a_word(tree, paths):
    lock = paths[2]
    chance = random.Random(1)
    damaged = [None, b"", b"item 0 {}", b"item 0 {" + b'"a":[' * 9999 + b"}"]
    for data in damaged + [damage(tree.read(lock), chance) for _ in range(150)]:
        broken = tree.copy()
        broken[lock] = data
        run = translate_tree(broken)
        assert (run.sent, run.changes.keys() - {lock}) == ([], set()), data
        assert translate_tree(broken).changes == {}


def test_a_newer_format_is_refused(tree, paths):
    tree.edit(paths[2], "dragoman-lock 1", "dragoman-lock 2")
    with pytest.raises(ConfigError, match=f"{paths[2]} was written by a newer version"):
        translate_tree(tree)
