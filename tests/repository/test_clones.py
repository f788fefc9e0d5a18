"""Trees and history in a clone, and the clone as a cache."""

import asyncio
import os
import random
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

from dragoman.model.failures import UnavailableError
from dragoman.repository import clones
from dragoman.repository.clones import Clone
from dragoman.repository.remotes import Remote
from dragoman.repository.scratch import scratch_copy
from dragoman.repository.transport import Transport
from tests.support import checkouts

pytestmark = pytest.mark.slow


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "cache" / "clone")


async def fetch(repository, clone):
    transport = Transport(Remote(repository.url), None)
    return (await clone.update(lambda git: transport.fetch(git, {}))).head


async def head_tree(repository, clone):
    head = await fetch(repository, clone)
    return await clone.use(lambda history: history.tree(head))


async def test_a_local_fetch_seeks_no_deltas_between_large_files(bare_repository, clone):
    text = random.Random(1).randbytes(100_000).hex()
    bare_repository.push({"a.json": text, "b.json": f"{text} and more"})
    await fetch(bare_repository, clone)
    [pack] = clone.folder.glob("objects/pack/*.pack")
    assert pack.stat().st_size > 200_000


async def test_links_and_submodules_are_no_files(bare_repository, clone):
    folder = bare_repository.folder
    (folder / "link").symlink_to("docs")
    (folder / "run.sh").touch(mode=0o755)
    commit = bare_repository.commit({"docs/ü.md": "Hello", os.fsdecode(b"caf\xe9.md"): "Latin"})
    bare_repository.git("update-index", "--add", "--cacheinfo", f"160000,{commit},vendor")
    (folder / "vendor").mkdir()
    bare_repository.push({})
    tree = await head_tree(bare_repository, clone)

    assert set(tree.paths()) == {"docs/ü.md", "run.sh"}
    assert tree.read("docs/ü.md") == b"Hello"
    for path in ("link", "link/ü.md", "vendor", "docs", "docs/../run.sh", "run.sh/a", "", "a\0"):
        assert tree.read(path) is None
    assert tree.links() == ["link"]
    assert [tree.crosses_link(path) for path in ("link/a", "vendor/a/b", "docs/a")] == [1, 1, 0]

    for script in (b"true", b"exit"):
        with scratch_copy(tree.with_changes({"run.sh": script})) as copy:
            assert (copy / "link/ü.md").read_text() == "Hello"
            assert (copy / "run.sh").read_bytes() == script
            assert os.access(copy / "run.sh", os.X_OK)


async def test_changes_give_the_tree_that_git_would_make(bare_repository, clone):
    bare_repository.push({"a/b/c.md": "1", "a/d.md": "2", "file": "3", "folder/e.md": "4"})
    before = await head_tree(bare_repository, clone)
    changes = {"a/b/c.md": None, "file": None, "file/f.md": b"5", "folder/e.md": None, "g/h": b""}
    changed = before.with_changes(changes | {"never/there.md": None, "a": None})
    bare_repository.git("rm", "file")
    bare_repository.push({path: changes[path] for path in changes if path != "file"})

    assert changed.id == (await head_tree(bare_repository, clone)).id
    assert changed.changes_since(before).keys() == changes.keys()


async def test_text_in_any_encoding_is_merged_by_line(bare_repository, clone):
    lines = b"%b\n\xe9\n\n\n%b\n"
    versions = {
        "base": (b"a", b"b"),
        "ours": (b"A", b"b"),
        "theirs": (b"a", b"B"),
        "x": (b"X", b"b"),
    }
    bare_repository.push({name: lines % parts for name, parts in versions.items()})
    tree = await head_tree(bare_repository, clone)
    _, ours, theirs, clashing = map(tree.entry, versions)

    merged = tree.merge_file("base", ours, theirs)
    assert tree.with_entries({"merged": merged}).read("merged") == lines % (b"A", b"B")
    assert tree.merge_file("base", ours, clashing) is None


async def test_when_a_file_last_changed(bare_repository, clone, monkeypatch):
    for year, path in ((2021, "old.md"), (2022, "new.md"), (2023, "other.md")):
        monkeypatch.setitem(checkouts.ENVIRONMENT, "GIT_COMMITTER_DATE", f"{year}-01-01T00:00Z")
        bare_repository.push({path: "Hello"})
    head = await fetch(bare_repository, clone)
    for year, path in ((2021, "old.md"), (2022, "new.md")):
        changed = await clone.use(lambda history, path=path: history.last_change(head, path))
        assert changed == datetime(year, 1, 1, tzinfo=UTC)


def truncate(pattern):
    def damage(folder):
        for file in folder.glob(pattern):
            file.chmod(0o600)
            file.write_bytes(file.read_bytes()[:20])

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        lambda folder: shutil.rmtree(folder / "objects"),
        lambda folder: shutil.rmtree(folder / "objects/pack"),
        lambda folder: (folder / "config").write_text("[broken"),
        lambda folder: Path(folder, "refs/fetched/head.lock").touch(),
        truncate("objects/pack/*.pack"),
        truncate("objects/pack/*.idx"),
        truncate("refs/fetched/*"),
    ],
)
async def test_a_damaged_clone_is_made_again(bare_repository, clone, damage):
    bare_repository.push({"a.md": "Hello"})
    await fetch(bare_repository, clone)
    damage(clone.folder)
    bare_repository.push({"b.md": "World"})
    # Damage that shows only when a file is read costs an activity one attempt.
    with suppress(UnavailableError):
        (await head_tree(bare_repository, clone)).read("a.md")
    tree = await head_tree(bare_repository, clone)
    assert (tree.read("a.md"), tree.read("b.md")) == (b"Hello", b"World")


async def test_many_may_use_one_clone_at_once(bare_repository, clone):
    bare_repository.push({f"docs/{number}.md": str(number) for number in range(50)})
    trees = await asyncio.gather(
        *(head_tree(bare_repository, Clone(clone.folder)) for _ in range(12))
    )
    assert {tree.read("docs/7.md") for tree in trees} == {b"7"}


async def test_packs_do_not_pile_up(bare_repository, clone, monkeypatch):
    monkeypatch.setattr(clones, "MOST_PACKS", 2)
    for number in range(5):
        bare_repository.push({"a.md": str(number)})
        assert (await head_tree(bare_repository, clone)).read("a.md") == str(number).encode()
    assert len(list(clone.folder.glob("objects/pack/*.pack"))) <= 3


async def test_a_clone_that_is_no_longer_used_is_removed(bare_repository, clone):
    idle, busy = Clone(clone.folder.with_name("idle")), Clone(clone.folder.with_name("busy"))
    bare_repository.push({"a.md": "Hello"})
    await fetch(bare_repository, idle)
    await fetch(bare_repository, busy)
    os.utime(idle.folder.with_suffix(".lock"), (0, 0))
    await fetch(bare_repository, clone)
    assert (idle.folder.exists(), busy.folder.exists()) == (False, True)
