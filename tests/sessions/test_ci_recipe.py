"""The shell steps of "Translate every push" in docs/ci.md, run against real git."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.folders import Folder, l10n
from tests.support.model import scramble
from tests.support.trees import MemoryTree, translate_tree

_WORKFLOWS = re.findall(r"(?s)```yaml\n(.*?)```", Path("docs/ci.md").read_text())
WORKFLOW = next(found for found in map(yaml.safe_load, _WORKFLOWS) if "translate" in found["jobs"])
STEPS = [step["run"] for step in WORKFLOW["jobs"]["translate"]["steps"] if "run" in step]
TRANSLATING = next(n for n, step in enumerate(STEPS) if step.startswith("dragoman translate"))

PAGE = "# Backups\n\nThey run every night.\n\nPick one to restore.\n\nThey last thirty days.\n"


def shell(script, folder):
    """As GitHub runs a step."""
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


class Project:
    def __init__(self, root):
        self._root, self._clones = root, 0
        self.sent = []
        tree = MemoryTree({"L10N.md": l10n(), "docs/a.md": PAGE, "docs/b.md": "Read this first.\n"})
        translate_tree(tree)
        shell("git init -q --bare -b main remote", root)
        self._push(self.clone().write(tree.files))

    def clone(self):
        """What a push starts a job with: a checkout of that very commit."""
        self._clones += 1
        shell(f"git clone -q remote {self._clones}", self._root)
        return Folder(self._root / str(self._clones))

    def push(self, script):
        folder = self.clone()
        shell(script, folder.root)
        self._push(folder)
        return folder

    def run_job(self, folder, meanwhile=lambda: None):
        """Gives what `meanwhile` gave, which is called while the job translates."""
        for step in STEPS[:TRANSLATING]:
            if not step.startswith("pip "):
                shell(step, folder.root)
        result = meanwhile()
        before = folder.files()
        tree = MemoryTree(before)
        self.sent += translate_tree(tree).sent
        for path in before.keys() - tree.files.keys():
            (folder.root / path).unlink()
        folder.write(tree.files)
        for step in STEPS[TRANSLATING + 1 :]:
            shell(step, folder.root)
        return result

    def _push(self, folder):
        identity = "-c user.name=Person -c user.email=person@example.invalid"
        push = "git branch -M main && git push -qu origin main"
        shell(f"git add --all && git {identity} commit -qm Change && {push}", folder.root)


def replace(path, old, new):
    return f"text=$(cat {path}); printf '%s\\n' \"${{text/{old}/{new}}}\" > {path}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second_push", "further", "kept"),
    [
        (replace("docs/a.md", "night", "hour"), ["They run every hour."], ""),
        (replace("de/a.md", scramble("restore"), "holen"), [], "holen"),
        ("git rm -q docs/b.md de/b.md .dragoman/de/b.md.lock", [], ""),
        ("git mv docs/b.md docs/c.md", [], ""),
    ],
)
def test_overlapping_pushes_pay_for_nothing_twice(tmp_path, second_push, further, kept):
    assert WORKFLOW["concurrency"]
    project = Project(tmp_path)
    changes = replace("docs/a.md", "thirty", "seven"), replace("docs/b.md", "first", "last")
    first = project.push("; ".join(changes))
    second = project.run_job(first, meanwhile=lambda: project.push(second_push))
    project.run_job(second)
    project.run_job(project.clone())
    assert project.sent == ["They last seven days.", "Read this last.", *further]
    page = project.clone().read("de/a.md")
    assert scramble("seven") in page and kept in page


@pytest.mark.slow
def test_an_edit_of_the_very_line_that_a_job_translates_stands(tmp_path):
    project = Project(tmp_path)
    first = project.push(replace("docs/a.md", "thirty", "seven"))
    project.run_job(first, lambda: project.push(replace("de/a.md", scramble("thirty"), "sieben")))
    assert "sieben" in project.clone().read("de/a.md")
