"""A team that runs `dragoman translate` and `dragoman check` in a checkout."""

import os
from pathlib import Path
from unittest.mock import patch

from cli.selecting import Scope
from cli.translating import translate_tree
from dragoman.check.repository import check_repository
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Redo
from dragoman.repository.tree import AmendedTree
from dragoman.repository.working_tree import WorkingTree
from tests.support.histories import site
from tests.support.histories.git import MAIN, Git
from tests.support.histories.oracle import require
from tests.support.histories.sentences import marks_in, sources_in
from tests.support.histories.session import Sessions
from tests.support.histories.team import RefusedError, Team, given


def verdicts(check):
    """A warning counts only if it says that the text may be stale."""
    return {
        item.target: (
            item.status == "current",
            " ".join(one.message for one in item.findings if one.code == "unconfirmed"),
        )
        for item in check.items
    }


class CommandLineTeam(Team):
    def __init__(self, folder, runner):
        super().__init__(Git(folder, bare=False))
        self._runner, self._sessions = runner, Sessions(self.model)
        self._checked = None, None
        self._judged = None
        # The targets that runs have left alone, and said so.
        self._kept = set()
        # The folder's files that git has or would add.
        self._on_disk = {}

    def translate(self, when="committed"):
        """With the latest change `committed`, or still `uncommitted`."""
        self._set_up()
        if when == "committed":
            self._commit()
        if self._judged != (self.git.tip(), self.files):
            self.oracle.judge_check(self.files, verdicts(self._check()))
            self._judge(self._run())

    def force(self, name):
        """`translate --force` for one file."""
        self.translate()
        path, _ = self._source(name)
        self.oracle.release(marks_in(self.files[site.target_of(path)]))
        for one in sources_in(self.files[path]):
            self.oracle.allow_paying(one.name)
        self._judge(self._run(Redo.FORCE, [site.target_of(path)]))

    def restore(self):
        """A run, and `git restore` of its targets but not of its lockfiles."""
        given(self._has_dragoman)
        self._commit()
        before = self.files
        self._run()
        run = self.files
        self.files = run | {path: before[path] for path in site.target_paths(before)}
        self.oracle.note(run, self.files)

    def clone(self):
        """Work goes on in a fresh clone, which lacks what git ignores."""
        self._commit()
        self._check_out()
        for path in self._folder_files().keys() - self.files.keys():
            (self.git.folder / path).unlink()

    def merge_branches(self, ours, theirs, new, targets, lockfiles):
        """Each of two branches rewords a sentence and is translated; one also adds a sentence.

        Targets and lockfiles are each resolved as `ours`, `theirs` or, line by line, `both`.
        """
        self.translate()
        fork, files = self.git.tip(), self.files
        changes = self._reworded(files, theirs)
        changes |= self._inserted(files | changes, theirs, new)
        our_changes = self._reworded(files, ours)
        self._change("their change", changes)
        self.translate()
        other, their_files = self.git.tip(), self.files
        self.git.point(MAIN, fork)
        self.oracle.note(self.files, files)
        self.files = files
        self._change("our change", our_changes)
        self.translate()
        merged = given(self.git.merged(self.git.tip(), other, "ours"))
        union = self.git.merged(self.git.tip(), other, "union")
        for path in merged:
            side = lockfiles if path.endswith(".lock") else targets
            if path.endswith(".lock") or path in site.target_paths(merged):
                both = union if path.endswith(".lock") else merged
                chosen = {"ours": self.files, "theirs": their_files, "both": both}[side]
                merged[path] = chosen.get(path, merged[path])
        given(site.is_well_formed(merged))
        self._replace("merge", merged)
        self._commit(merging=other)

    def finish(self):
        self.translate()
        self.clone()
        files = self.files
        self._run()
        require(self.files == files, "a second run changes files", _changed(files, self.files))

    def _judge(self, report):
        for item in report.items:
            if item.error and item.target == self._may_be_refused:
                raise RefusedError
            require(not item.error, "a run fails", item.error)
        self.oracle.judge_files(self.files)
        self._commit()
        # A run for one path says nothing of the others.
        self._kept -= {item.target for item in report.items}
        self._kept |= {item.target for item in report.items if item.status == "skipped"}
        for item in self._check().items:
            is_agreed = item.status == "current" or item.target in self._kept
            require(is_agreed, "check fails what is up to date", item.findings)
        self._judged = self.git.tip(), self.files

    def _run_unjudged(self):
        self._commit()
        self._run()

    def _run(self, redo=Redo.NOTHING, paths=()):
        def session(settings, workspace, options, models):
            return self._runner.run(self._sessions.run(workspace, options))

        self._check_out()
        asked = len(self.model.asked)
        with patch("cli.local_session.run_session", session):
            report = translate_tree(Scope(self.git.folder, paths), SessionOptions(redo=redo))
        self.oracle.note_report(repr(report))
        self.oracle.judge_requests(self.model.asked[asked:])
        repository = self.git.repository
        repository.index.read()
        self._on_disk = {
            path: file.read_text()
            for path, file in self._folder_files().items()
            if path in repository.index or not repository.path_is_ignored(path)
        }
        if self._on_disk != self.files:
            self.files, self._message = dict(self._on_disk), self._message or "translate"
        return report

    def _check(self):
        if self._checked[0] != (state := (self.git.tip(), self.files)):
            self._check_out()
            tree = WorkingTree(self.git.folder)
            config, _, lockfiles = Scope(tree.root).survey(tree)
            self._checked = state, check_repository(AmendedTree(tree, lockfiles), config)
        return self._checked[1]

    def _check_out(self):
        for path in self._on_disk.keys() - self.files.keys():
            (self.git.folder / path).unlink()
        for path, text in self.files.items() - self._on_disk.items():
            (self.git.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.git.folder / path).write_text(text)
        self._on_disk = dict(self.files)
        index = self.git.repository.index
        index.read_tree(self.git.repository[self.git.tip()].tree)
        index.write()

    def _folder_files(self):
        found = {}
        for folder, folders, names in os.walk(self.git.folder):
            folders[:] = set(folders) - {".git"}
            files = (Path(folder, name) for name in names)
            found |= {str(file.relative_to(self.git.folder)): file for file in files}
        return found


def _changed(before, after):
    return sorted({path for path, _ in before.items() ^ after.items()})
