"""The command line in each kind of checkout that git makes."""

import os
import shutil
import subprocess
import tracemalloc

import pygit2
import pytest

from dragoman.model.failures import FileError
from dragoman.repository.checkout import Checkout
from dragoman.repository.working_tree import WorkingTree
from tests.support import checkouts
from tests.support.checkouts import git
from tests.support.model import scramble
from tests.support.programs import program
from tests.support.trees import translated_tree

pytestmark = pytest.mark.slow

SOURCES = {
    "en/a.json": '{"a": "Begin low", "b": "Check it after an hour"}',
    "en/guide/b.md": "# Backups\n\nThe tool copies your files.\n",
    "en/guide/c.md": "Pick a snapshot from the list.\n",
}
# By name: options of `git clone`, and further commands.
KINDS = {
    "plain": ([], []),
    "blobless": (["--filter=blob:none"], []),
    "treeless": (["--filter=tree:0"], []),
    "old partial": (["--filter=blob:none"], [
        "config extensions.partialClone origin", "config core.repositoryformatversion 1",
    ]),
    "shallow": (["--depth=10"], []),
    "split index": ([], ["update-index --split-index"]),
    "many files": (["-c", "feature.manyFiles=true"], ["update-index --index-version 4"]),
    "reftable": (["--ref-format=reftable"], []),
    "worktree": ([], ["worktree add --detach ../linked"]),
    "shallow worktree": (["--depth=10"], ["worktree add --detach ../linked"]),
    "sparse": ([], ["sparse-checkout set en"]),
    "sparse index": ([], ["sparse-checkout set --sparse-index de"]),
    "all at once": (
        ["--filter=tree:0", "--ref-format=reftable", "--no-checkout", "--depth=10"],
        ["sparse-checkout set --sparse-index en", "checkout main",
         "worktree add --detach ../linked"],
    ),
}  # fmt: skip


@pytest.fixture(autouse=True)
def recent_git(monkeypatch):
    path = f"{program('git').parent}{os.pathsep}{os.environ['PATH']}"
    monkeypatch.setitem(checkouts.ENVIRONMENT, "PATH", path)
    for name, value in checkouts.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def origin(tmp_path):
    folder = tmp_path / "origin"
    translated_tree(SOURCES).copy_to(folder)
    git(folder, "init", "--initial-branch=main")
    git(folder, "config", "uploadpack.allowFilter", "true")
    commit(folder)
    return folder


def commit(folder):
    git(folder, "add", "--all", "--sparse")
    git(folder, "commit", "--allow-empty", "--message", "Step")


def edit(folder, path, old, new):
    (folder / path).write_text((folder / path).read_text().replace(old, new))


def edit_then_change_source(origin):
    edit(origin, "de/a.json", scramble("Begin low"), "Tief beginnen")
    commit(origin)
    edit(origin, "en/a.json", "low", "high")
    commit(origin)


def clone(origin, options=(), commands=()):
    git(origin.parent, "clone", *options, f"file://{origin}", "clone")
    for command in commands:
        git(origin.parent / "clone", *command.split())
    linked = origin.parent / "linked"
    return linked if linked.exists() else origin.parent / "clone"


def without_git(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))


@pytest.mark.parametrize("kind", KINDS)
def test_an_edit_made_before_its_source_changed_is_stale(origin, dragoman, kind):
    edit_then_change_source(origin)
    folder = clone(origin, *KINDS[kind])
    done = dragoman("check", folder, "--json")
    assert done.code == 1
    assert done.statuses == {
        "de/a.json": "stale",
        "de/guide/b.md": "current",
        "de/guide/c.md": "current",
    }
    assert (done.json["warnings"], git(folder, "status", "--porcelain")) == ([], "")


def test_an_ordinary_checkout_needs_no_git_program(origin, dragoman, monkeypatch, tmp_path):
    edit_then_change_source(origin)
    without_git(monkeypatch, tmp_path)
    assert dragoman("check", origin, "--json").statuses["de/a.json"] == "stale"


@pytest.mark.parametrize("folders", ["de .dragoman", "en", "de", ".dragoman", "elsewhere"])
def test_a_sparse_checkout_changes_nothing(origin, dragoman, folders):
    folder = clone(origin, ["--filter=blob:none"], [f"sparse-checkout set {folders}"])
    done = dragoman("translate", folder, "--json")
    assert (done.code, git(folder, "status", "--porcelain")) == (0, "")
    if folders in (".dragoman", "elsewhere"):
        assert done.statuses == {}
        assert "3 of 3 translations lie outside the sparse" in done.json["warnings"][0]["message"]
    else:
        assert list(done.statuses.values()) == ["current"] * 3


@pytest.mark.parametrize("options", ["", "--sparse-index"])
def test_hidden_targets_follow_sources_that_are_moved_or_deleted(origin, dragoman, options):
    folder = clone(origin, commands=[f"sparse-checkout set {options} en"])
    (folder / "en/guide/b.md").unlink()
    (folder / "en/guide/c.md").rename(folder / "en/c.md")
    done = dragoman("translate", folder, "--json")
    assert (done.code, done.statuses["de/guide/b.md"]) == (0, "removed")
    commit(folder)
    assert git(folder, "ls-tree", "-r", "--name-only", "HEAD", "de", ".dragoman").split() == [
        *(".dragoman/de/a.json.lock", ".dragoman/de/c.md.lock", "de/a.json", "de/c.md")
    ]
    assert git(folder, "show", "HEAD:de/c.md") == (origin / "de/guide/c.md").read_text()


def test_a_source_that_git_was_told_to_skip_is_not_deleted(origin, dragoman):
    git(origin, "update-index", "--skip-worktree", "en/guide/b.md")
    (origin / "en/guide/b.md").unlink()
    assert dragoman("translate", origin, "--json").statuses["de/guide/b.md"] == "current"


@pytest.mark.parametrize("becomes", ["ignored", "submodule", "link"])
def test_a_source_that_is_no_longer_listed_is_not_deleted(origin, dragoman, tmp_path, becomes):
    git(origin, "rm", "-r", "--cached", "en/guide")
    if becomes == "ignored":
        (origin / ".gitignore").write_text("/en/guide\n")
    elif becomes == "submodule":
        git(origin / "en/guide", "init")
    else:
        (origin / "en/guide").symlink_to((origin / "en/guide").rename(tmp_path / "guide"))
    assert dragoman("translate", origin, "--json").statuses["de/guide/b.md"] == "skipped"
    assert (origin / "de/guide/b.md").exists()


def test_a_project_below_the_top_of_a_sparse_checkout(tmp_path, dragoman):
    top = tmp_path / "top"
    translated_tree(SOURCES).copy_to(top / "site")
    git(top, "init")
    commit(top)
    git(top, "sparse-checkout", "set", "site/en")
    (top / "site/en/guide/b.md").unlink()
    statuses = dragoman("translate", top / "site", "--json").statuses
    assert list(statuses.values()) == ["current", "removed", "current"]
    assert " D site/de/guide/b.md" in git(top, "status", "--porcelain")


@pytest.mark.parametrize("commands", [[], ["worktree add --detach ../linked"]])
def test_a_clone_that_is_too_shallow_says_so(origin, dragoman, commands):
    edit_then_change_source(origin)
    (warning,) = dragoman("check", clone(origin, ["--depth=1"], commands), "--json").json[
        "warnings"
    ]
    assert warning["path"] == "de/a.json"
    assert "git fetch --unshallow" in warning["message"]


def test_uncommitted_changes_need_no_deeper_history(origin, dragoman):
    commit(origin)
    folder = clone(origin, ["--depth=1"])
    edit(folder, "de/a.json", scramble("Begin low"), "Hoch beginnen")
    edit(folder, "en/a.json", "low", "high")
    done = dragoman("check", folder, "--json")
    assert (done.code, done.json["warnings"]) == (0, [])


@pytest.mark.parametrize("kind", ["blobless", "treeless"])
def test_a_partial_clone_without_its_remote_does_not_pass(origin, dragoman, kind):
    edit_then_change_source(origin)
    folder = clone(origin, *KINDS[kind])
    shutil.rmtree(origin)
    done = dragoman("check", folder)
    assert done.code == 2
    assert "clone without `--filter`" in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("kind", "remedy"),
    [
        ("sparse", "needs a recent git"),
        ("sparse index", "needs a recent git"),
        ("split index", "needs a recent git"),
        ("reftable", "git 2.45 or later"),
        ("blobless", "clone without `--filter`"),
    ],
)
def test_where_the_git_program_is_needed_it_is_asked_for(
    origin, dragoman, monkeypatch, tmp_path, kind, remedy
):
    edit_then_change_source(origin)
    folder = clone(origin, *KINDS[kind])
    without_git(monkeypatch, tmp_path)
    done = dragoman("check", folder)
    said = " ".join(done.stderr.split())
    assert (done.code, "git is not installed" in said, remedy in said) == (2, True, True)


@pytest.mark.parametrize(
    ("damage", "remedy"),
    [
        ("index", "git reset"),
        ("object", "git fsck"),
        ("moved", "git worktree repair"),
        ("sha256", "SHA-1"),
    ],
)
def test_an_unreadable_checkout_names_the_remedy(origin, dragoman, tmp_path, damage, remedy):
    edit_then_change_source(origin)
    folder = origin
    if damage == "index":
        (origin / ".git/index").write_bytes(b"DIRC" * 20)
    elif damage == "object":
        blob = git(origin, "rev-parse", "HEAD~:en/a.json").strip()
        (origin / ".git/objects" / blob[:2] / blob[2:]).unlink()
    elif damage == "moved":
        git(origin, "worktree", "add", "--detach", folder := tmp_path / "linked")
        origin.rename(tmp_path / "elsewhere")
    else:
        shutil.rmtree(origin / ".git")
        git(origin, "init", "--object-format=sha256")
    done = dragoman("check", folder)
    assert (done.code, remedy in " ".join(done.stderr.split())) == (2, True), done.stderr


def test_a_hooks_variables_do_not_lead_to_another_index(origin, monkeypatch):
    folder = clone(origin, commands=["sparse-checkout set de"])
    monkeypatch.setenv("GIT_INDEX_FILE", str(origin / ".git/index"))
    assert "en/a.json" in WorkingTree(folder).hidden()


def test_a_partial_clone_fetches_in_batches(origin, dragoman, monkeypatch):
    edit_then_change_source(origin)
    for number in range(20):
        (origin / "counter").write_text(str(number))
        commit(origin)
    folder = clone(origin, ["--filter=tree:0", "--sparse"], ["sparse-checkout set en"])
    commands, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda c, **k: commands.append(c) or run(c, **k))
    assert dragoman("check", folder, "--json").statuses["de/a.json"] == "stale"
    # The hidden files, the trees of all commits, and the earlier source.
    assert sum("fetch" in command for command in commands) == 3


def test_other_uses_of_libgit2_still_refuse_a_reftable(origin):
    """Let in, it would take the repository for one without branches."""
    folder = clone(origin, *KINDS["reftable"])
    assert Checkout.around(folder).head() == git(folder, "rev-parse", "HEAD").strip()
    with pytest.raises(pygit2.GitError, match="refstorage"):
        pygit2.Repository(folder)


@pytest.mark.parametrize("path", ["en/guide/b.md", "de/guide/b.md", ".dragoman/de/guide/b.md.lock"])
@pytest.mark.parametrize("command", [["check"], ["translate"], ["translate", "--dry-run"]])
def test_an_oversized_file_fails_alone_and_unread(origin, dragoman, command, path):
    os.truncate(origin / path, 600_000_000)
    tracemalloc.start()
    try:
        done = dragoman(*command, origin, "--json")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert list(done.statuses.values()) == ["current", "failed", "current"]
    limit = 200 if path.endswith(".lock") else 5
    message = done.items["de/guide/b.md"]["error"]["message"]
    assert message == f"{path}: the file is over the limit of {limit} MB"
    assert peak < 100_000_000


def test_init_passes_over_an_oversized_file(folder, dragoman):
    folder.write({"locales/en.json": '{"a": "Save"}', "locales/de.json": "", "package.json": ""})
    for name in ("locales/de.json", "package.json"):
        os.truncate(folder.root / name, 600_000_000)
    assert dragoman("init", folder.root).code == 0
    assert "locales/{locale}.json" in folder.read("L10N.md")


def test_nothing_is_written_through_a_folder_that_became_a_link_after_the_listing(tmp_path):
    for name in ("site/de", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
    tree = WorkingTree(tmp_path / "site")
    assert not tree.paths()
    (tmp_path / "site/de").rmdir()
    (tmp_path / "site/de").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(FileError, match="behind a link"):
        tree.apply({"de/a.md": b"Text"})
    assert not list((tmp_path / "elsewhere").iterdir())
