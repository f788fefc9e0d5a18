"""A git checkout in which `translate` and `check` run with neither a model nor a server."""

import itertools
import json
import re

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.repository.tree import AmendedTree
from dragoman.repository.working_tree import WorkingTree
from dragoman.state.checkouts import survey_checkout
from tests.support.checkouts import git
from tests.support.trees import carry_out, l10n

TEXTS = {
    "night": "The tool copies your files every night.",
    "pick": "Pick a snapshot and press the button.",
    "old": "Old snapshots are *always* deleted after thirty days.",
    "help": "Write to the team if anything goes wrong.",
}
# By a file that may have them. Each has a "v1" for a later commit to change.
LINKS = [
    ("a.md", "[this](/v1/x)"),
    ("a.md", "[this](/x/v1)"),
    ("a.md", "[this](https://example.org/v1)"),
    ("a.md", "<https://example.org/v1>"),
    ("a.json", "https://example.org/v1"),
    ("a.json", '<a href="/v1">this</a>'),
]


def content(name, texts):
    """The texts as a catalog or as a page, by the file's name."""
    if name.endswith(".json"):
        return json.dumps(texts, indent=2) + "\n"
    return "\n\n".join(texts.values()) + "\n"


class WorkingCopy:
    """Its model puts a number before the source, and so never words a text the same way twice."""

    def __init__(self, root, files=None, settings=""):
        self.root, self._numbers = root, itertools.count(1)
        if files is not None:
            root.mkdir(exist_ok=True)
            self.git("init", "--initial-branch=main")
            self.commit({"L10N.md": l10n(settings, targets="[de]"), **files})

    def __getitem__(self, path):
        return (self.root / path).read_text()

    def git(self, *arguments, check=True):
        return git(self.root, *arguments, check=check)

    def write(self, files):
        changes = {path: text if text is None else text.encode() for path, text in files.items()}
        WorkingTree(self.root).apply(changes)

    def edit(self, path, pattern, new):
        text, count = re.subn(pattern, new, self[path], count=1)
        assert count, f"{pattern!r} is not in {path}:\n{self[path]}"
        self.write({path: text})

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Step")

    def clone(self, folder, *options):
        self.git("clone", *options, f"file://{self.root}", folder)
        return WorkingCopy(folder)

    def survey(self, redo=Redo.NOTHING):
        tree = WorkingTree(self.root)
        return tree, *survey_checkout(tree, load_config(tree), redo)

    def translate(self, redo=Redo.NOTHING, *, commit=True, model=None):
        tree, _, found, lockfiles = self.survey(redo)
        tree.apply(lockfiles)
        run = carry_out(tree, found, redo, model or (lambda s: f"DE{next(self._numbers)} {s}"))
        if commit:
            self.commit()
        return run

    def check(self):
        """The codes of all findings, and whether it passed."""
        tree, config, _, lockfiles = self.survey()
        check = check_repository(AmendedTree(tree, lockfiles), config)
        findings = [*config.warnings, *(one for item in check.items for one in item.findings)]
        return [finding.code for finding in findings], check.has_passed
