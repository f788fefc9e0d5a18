"""A walk that ends at a saved log finds what a walk over all of history finds."""

import random

import pygit2
import pytest

from dragoman.repository import saved_logs
from dragoman.repository.file_log import file_log
from dragoman.repository.file_versions import Track, ancestry
from dragoman.repository.folder_diffs import FolderDiffs
from dragoman.repository.history import History, Past
from dragoman.repository.objects import ObjectStore

PATHS = ["a.md", "b.md", "de/a.md", "de/b.md", "de/c.md"]
TRACKS = [Track(path) for path in PATHS]


@pytest.fixture
def history(tmp_path, monkeypatch):
    monkeypatch.setattr(saved_logs, "_COMMITS_BEHIND", 2)
    clone = pygit2.init_repository(tmp_path / "clone", bare=True)
    return History(ObjectStore(clone, lambda error: error))


def commit(history, tree, parents, minute):
    author = pygit2.Signature("Author", "author@example.invalid", 1_700_000_000 + 60 * minute)
    return str(history.clone.create_commit(None, author, author, "Step", tree.id, parents))


def random_commits(history, choose, count):
    """With edits, deletions, renames, and merges that take files from either side."""
    commits = [commit(history, history.tree(None), [], 0)]
    for number in range(count):
        parents = list(dict.fromkeys(choose.choices(commits[-3:], k=choose.choice([1, 1, 2]))))
        tree, other = history.tree(parents[0]), history.tree(parents[-1])
        path, new = choose.sample(PATHS, 2)
        changes = {each: other.read(each) for each in choose.sample(PATHS, 2)}
        changes |= choose.choice(
            [{path: b"%d" % number}] * 3 + [{path: None, new: tree.read(path)}]
        )
        commits.append(commit(history, tree.with_changes(changes), parents, number + 1))
    return commits


def described(log):
    def name(version):
        return version.track, version.commit

    return {
        track: [
            (name(one), one.tree.id, [tree.id for tree in one.before], [*map(name, one.parents)])
            for one in ancestry(latest)
        ]
        for track, latest in log.items()
    }


def test_merges_and_renames_come_out_the_same(history, tmp_path):
    choose = random.Random(1)
    for head in random_commits(history, choose, 60):
        tracks = choose.sample(TRACKS, 3)
        saving = Past(history, (head,), log_folder=tmp_path / "logs")
        assert described(file_log(saving, tracks)) == described(
            file_log(Past(history, (head,)), tracks)
        )
    assert any((tmp_path / "logs").iterdir())


@pytest.fixture
def line(history, tmp_path):
    commits = []
    for number in range(20):
        tree = history.tree(None).with_changes({"a.md": b"%d" % number})
        commits.append(commit(history, tree, commits[-1:], number))
    return Past(history, (commits[-1],), log_folder=tmp_path / "logs")


def test_a_second_walk_compares_only_the_latest_commits(line, monkeypatch):
    first, compared, between = file_log(line, TRACKS[:1]), [], FolderDiffs.between
    monkeypatch.setattr(FolderDiffs, "between", lambda *ids: compared.append(ids) or between(*ids))
    assert described(file_log(line, TRACKS[:1])) == described(first)
    assert len(compared) == 2


def test_a_damaged_log_is_made_again(line):
    first = file_log(line, TRACKS[:1])
    [saved] = line.log_folder.iterdir()
    whole = saved.read_bytes()
    saved.write_bytes(whole.replace(b"[1]", b"[2]"))
    assert described(file_log(line, TRACKS[:1])) == described(first)
    assert saved.read_bytes() == whole


def test_a_short_walk_sees_no_more_for_a_saved_log(line):
    file_log(line, TRACKS[:1])
    assert len(ancestry(file_log(line, TRACKS[:1], most_commits=5)[TRACKS[0]])) == 5
