"""A team whose bare repository is a project of the service."""

import json
from contextlib import suppress

from tests.support.checkouts import BRANCH
from tests.support.histories import site
from tests.support.histories.git import Git
from tests.support.histories.oracle import require
from tests.support.histories.sentences import marks_in, translations_in, with_words
from tests.support.histories.team import InapplicableError, RefusedError, Team, given


class ServiceTeam(Team):
    """The service hears of pushes only at `translate`, as when several come close together."""

    def __init__(self, folder, open_project):
        super().__init__(Git(folder / "remote.git", bare=True))
        self._project = open_project(self.git, self.model)
        # Publications outlive the branch. Some went with it, and have yet to be sent again.
        self._published, self._unsent = set(), set()
        self._merged_tip = None
        self._told = ""
        self._has_unheard_revert = False
        # The catalogs' values on the default branch, at the last run.
        self._merged_values = set()

    def translate(self):
        self._set_up()
        self._judge(self._run())

    def merge(self, style, then):
        """The pull request, by `squash` or `merge`. Its branch is then `kept` or `deleted`."""
        self._commit()
        given(self.git.tip(BRANCH))
        if not self._proposed():
            self.translate()
        if (style, then) == ("squash", "deleted"):
            self._hear_of_revert()
        files, tip = self._proposed(), self.git.tip(BRANCH)
        if files != self.files:
            self.files, self._message = files, "translations"
            self._commit(merging=tip if style == "merge" else None)
        self._merged_tip = tip
        if then == "deleted":
            self.git.point(BRANCH, None)

    def close(self):
        """The branch is deleted unmerged. On plain git, what only it held goes with it."""
        self._commit()
        proposed = self.git.files(given(self.git.tip(BRANCH)))
        self._hear_of_revert()
        self.git.point(BRANCH, None)
        gone = _marks(proposed) - _marks(self.files)
        self._unsent |= gone & self._published
        self.oracle.release(gone - self._published)
        self.oracle.allow_paying_all()

    def review(self, name, how):
        """A fix on the translation branch."""
        given(self._proposed() != self.files)
        files = self._branch()
        fixed = files | self._fixed(files, name, how)
        self.oracle.note(files, fixed)
        if self._source(name, files)[0] not in self.files:
            self.oracle.contest(_marks(fixed) - _marks(files))
        self.git.commit(fixed, "review", BRANCH)

    def review_during_session(self, name):
        given(self._proposed() != self.files and site.translation_of(self._branch(), name))

        def review():
            with suppress(InapplicableError):
                before = self._branch()
                self.review(name, "lightly")
                # The session has already translated it for another page and another wording.
                (path, then), (today, now) = self._source(name, before), self._source(name)
                if path != today and then.version != now.version:
                    self.oracle.contest(_marks(self._branch()) - _marks(before))

        self._judge(self._run(review))

    def review_and_revert(self, name, how):
        """A reviewer's commit is taken back. One that is `broken` spoils a placeholder."""
        self.translate()
        files = self._branch()
        given(self._proposed() != self.files)
        ((path, text),) = self._fixed(files, name, "lightly").items()
        mark = marks_in(text) - marks_in(files[path])
        self.git.commit(
            files | {path: _spoilt(text, *mark) if how == "broken" else text}, "review", BRANCH
        )
        self._project.sync()
        if how == "broken":
            self._project.publish()
            require(not marks_in(repr(self._served())) & mark, "a broken value is served", mark)
        self.git.commit(self._branch() | {path: files[path]}, "revert", BRANCH)
        self._has_unheard_revert = True
        self.oracle.withdrawn |= mark
        self.oracle.allow_paying(name)

    def publish(self, name):
        """A translator improves a value in the dashboard, and publishes it."""
        self.translate()
        before = self._proposed()
        after = before | self._edit(name, "approved")
        self._project.publish()
        self.oracle.note(before, after)
        mark = _marks(after) - _marks(before)
        self._published |= mark
        require(mark <= marks_in(repr(self._served())), "a publication is not served", mark)
        return mark

    def draft(self, name):
        self.translate()
        before = self._proposed()
        self.oracle.withdrawn |= _marks(self._edit(name, "draft")) - _marks(before)

    def publish_and_revert(self, name):
        self.translate()
        self._merge_all()
        before, mark = self.files, self.publish(name)
        self._merge_all()
        self._replace("revert", before)
        self.oracle.withdrawn |= mark

    def finish(self):
        self.translate()
        self._project.publish()
        self._merge_all()
        self.translate()
        require(self._proposed() == self.files, "a merged branch proposes more", self._proposed())
        served = self._served()
        for path in self._sources():
            if not site.is_page(path):
                held = json.loads(self.files.get(site.target_of(path), "{}"))
                values = [held[key] for key in self._keys(path)]
                absent = [value for value in values if json.dumps(value) not in json.dumps(served)]
                require(not absent, "the CDN differs from git", f"{absent} are not in {served}")

    def _hear_of_revert(self):
        """A commit that is deleted with its branch before any fetch leaves no trace."""
        if self._has_unheard_revert:
            self._has_unheard_revert = False
            self._project.sync()

    def _merge_all(self):
        if self.git.tip(BRANCH):
            self.merge("squash", "deleted")
        self._project.sync()

    def _edit(self, name, state):
        """Gives the target as it would be with the edit."""
        path, _ = self._source(name)
        given(not site.is_page(path))
        (key,) = (key for key, value in self._keys(path).items() if name in value)
        given(all(conflict["key"] != key for conflict in self._project.conflicts()))
        files = self._proposed()
        target, found = site.translation_of(files, name)
        value = with_words(found.text, next(self._marks))
        self._project.edit(key, value, state)
        return {target: files[target].replace(found.text, value)}

    def _judge(self, items):
        for item in items:
            if item["error"] and item["target"] == self._may_be_refused:
                raise RefusedError
            require(not item["error"], "a run fails", item["error"])
        require(self._proposed(), "the branch cannot be merged", self._told)
        rows = self._project.rows()
        # What is a draft or outdated by now may not be sent again, and waits in the database.
        waiting = [row["value"] for row in rows if row["state"] in ("draft", "outdated")]
        self.oracle.release(self._unsent & marks_in(repr(waiting)))
        self._unsent = set()
        self.oracle.judge_files(self._proposed())
        today = site.todays_sentences(self.files)
        for row in rows:
            is_current = row["state"] in ("approved", "machine")
            for one in translations_in(row["value"] or "") if is_current else ():
                # The keys of a catalog that went missing are kept.
                wanted = today[one.name][1] if one.name in today else one
                is_right = one.name.lower() in row["key"] and one.version == wanted.version
                require(is_right, "stale text is current in the database", row)

    def _settle(self):
        self.translate()
        self._merge_all()

    def _run_unjudged(self):
        self._run()

    def _run(self, before_saving=lambda: None):
        self._commit()
        asked, served = len(self.model.asked), self._served()
        self._project.sync()
        items, self._told = self._project.run_session(before_saving)
        self._project.sync()
        self.oracle.note_report(repr((items, self._told, self._project.conflicts())))
        # An edit that is in conflict waits in the database for a person's decision.
        self.oracle.contest(marks_in(repr(self._project.conflicts())))
        self.oracle.judge_requests(self.model.asked[asked:])
        self._judge_cdn(served, self._served())
        return items

    def _judge_cdn(self, before, after):
        """An app that reads a key finds it for as long as the source and the target have it.

        Only for a reworded sentence may a new or unmerged value be held back, as it may be stale.
        """
        # A catalog that was emptied, or that L10N.md has yet to follow, is served as it was.
        sentences = site.todays_sentences(self.files).items()
        today = {n for n, (p, _) in sentences if f'"{p.split("/")[0]}/' in self.files["L10N.md"]}
        texts = (one.text for one in translations_in(repr(after)) if one.name in today)
        self.oracle.judge_withdrawn("the CDN", " ".join(texts))
        values = set()
        for path in self._sources():
            if not site.is_page(path):
                held = json.loads(self.files.get(site.target_of(path), "{}"))
                lost = (self._keys(path).keys() & held.keys() & before.keys()) - after.keys()
                new = {key for key in lost if held[key] not in self._merged_values & {before[key]}}
                lost -= {
                    k for k in new for s in translations_in(held[k]) if self._rewordings[s.name]
                }
                values.update(held.values())
                require(not lost, "keys leave the CDN", f"{lost} are not in {after}")
        self._merged_values = values

    def _served(self):
        return self._project.served()

    def _branch(self):
        return self.git.files(self.git.tip(BRANCH))

    def _proposed(self):
        """The default branch once the pull request is merged, or None for a conflict."""
        self._commit()
        tip = self.git.tip(BRANCH)
        is_merged = not tip or tip == self._merged_tip
        return self.files if is_merged else self.git.merged(self.git.tip(), tip)


def _marks(files):
    return marks_in(" ".join(files[path] for path in site.target_paths(files)))


def _spoilt(text, mark):
    return text.replace(mark, f"{mark} {{unknown}}")
