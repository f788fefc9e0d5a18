import os
import subprocess
import sys

import pytest

from dragoman.repository.scratch import scratch_copy
from dragoman.repository.working_tree import WorkingTree
from tests.support.folders import Folder

FILES = {"a.md": "one", "docs/b.md": "two", "docs/c.md": "three", "big/asset": "untouched"}


@pytest.fixture
def tree(folder):
    return WorkingTree(folder.write(FILES).root)


def listing(root):
    paths = (path for path in root.rglob("*") if not {".git", ".dragoman"} & {*path.parts})
    return {str(path.relative_to(root)): path.is_file() and path.read_text() for path in paths}


def test_the_next_copy_has_only_the_tree_and_rewrites_only_what_differs(tree, tmp_path):
    outside = Folder(tmp_path / "outside").write({"b.md": "not ours"})
    with scratch_copy(tree) as copy:
        asset = (copy / "big/asset").stat()
        (copy / "a.md").write_text("ONE!")
        (copy / "docs").rename(copy / "moved")
        (copy / "docs").symlink_to(outside.root)
        (copy / "empty/folder").mkdir(parents=True)
    tree.apply({"de/a.md": b"eins", "docs/c.md": None})

    with scratch_copy(tree) as copy:
        assert listing(copy) == listing(tree.root)
        assert (copy / "big/asset").stat().st_ctime_ns == asset.st_ctime_ns
    assert outside.files() == {"b.md": b"not ours"}


def test_a_change_in_the_tree_reaches_the_next_copy(tree, folder):
    with scratch_copy(tree) as copy:
        assert not os.access(copy / "docs/b.md", os.X_OK)
    folder.write({"a.md": "edited"})
    (tree.root / "docs/b.md").chmod(0o755)
    with scratch_copy(tree) as copy:
        assert (copy / "a.md").read_text() == "edited"
        assert os.access(copy / "docs/b.md", os.X_OK)


def test_copies_in_use_are_apart_and_one_that_is_gone_is_replaced(tree, tmp_path):
    with scratch_copy(tree) as one, scratch_copy(tree) as other:
        assert one != other
    one.rename(tmp_path / "gone")
    with scratch_copy(tree) as copy:
        assert listing(copy) == listing(tree.root)


USE_COPIES = """
import os, pathlib, sys
from dragoman.repository.scratch import scratch_copy
from dragoman.repository.working_tree import WorkingTree
tree = WorkingTree(pathlib.Path(sys.argv[1]))
with scratch_copy(tree) as one, scratch_copy(tree):
    assert (one / "a.md").exists()
    if "killed" in sys.argv:
        os.kill(os.getpid(), 9)
"""


def test_the_next_process_removes_the_copies_of_a_killed_one_and_its_own(tree, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    command = [sys.executable, "-c", USE_COPIES, tree.root]
    subprocess.run([*command, "killed"], env={"TMPDIR": temporary})
    assert len(list(temporary.iterdir())) == 2
    subprocess.run(command, env={"TMPDIR": temporary}, check=True)
    assert list(temporary.iterdir()) == []
