"""A team with feature branches and two languages, whose repository is a project of the service."""

import json
from contextlib import contextmanager, suppress

from tests.support.histories import site
from tests.support.histories.branches.locales import (
    L10N,
    LOCALES,
    as_german,
    locale_of,
    marks_of,
)
from tests.support.histories.branches.merging import replay, settled, with_sides_taken
from tests.support.histories.branches.oracle import BranchOracle, Models, changed_paths, units_in
from tests.support.histories.git import MAIN, Git
from tests.support.histories.oracle import require
from tests.support.histories.sentences import marks_in, sentence, translations_in, with_words
from tests.support.histories.team import InapplicableError, Team, given

_SHARED = "dragoman/translations"
_OF_LOCALES = {locale: f"dragoman/locales/{locale}" for locale in LOCALES}
_OF_FEATURE = "dragoman/branches/"


class BranchingTeam(Team):
    """The service hears of pushes only at `translate`, as when several come close together.

    A step names a feature by a word. On a feature, `own` is a sentence that it has changed.
    """

    def __init__(self, folder, open_project):
        super().__init__(Git(folder / "remote.git", bare=True))
        self.oracle, self.model = BranchOracle(), Models()
        self._project = open_project(self.git, self.model)
        self._is_per_locale = False
        # The branch that `files` shows.
        self._branch = MAIN
        # By its word, the branch of each feature that has been started.
        self._features = {}
        # Features that were merged, and by branch the marks that went with a deleted one.
        self._shipped, self._discarded = set(), {}
        self._brought = []
        # By feature branch, where it stood at its last session.
        self._translated = {}
        # Translation branches' commits that have been merged.
        self._merged = set()
        self._sides, self._stacked = None, set()

    # The service.

    def translate(self, feature=None):
        """Every branch that has moved, or only this feature, ahead of the default branch."""
        self._set_up()
        self._commit()
        self._note_redone_features()
        branches = [self._open(feature)] if feature else list(self._features.values())
        if feature:
            self._project.sync()
            self._project.tidy()
        else:
            self._hear()
        self._translate_features(b for b in branches if self.git.tip(b) != self._translated.get(b))
        self._judge_ended()

    def settle(self):
        """A run, and every pull request for the default branch is merged."""
        self.translate()
        for branch in self._open_pull_requests():
            self._merge_translations(branch, MAIN, "squash", "deleted")

    def switch(self):
        """`pull_requests` gets its other value."""
        self._is_per_locale = not self._is_per_locale
        if self._has_dragoman:
            self._configure()

    # The default branch.

    def merge(self, locale, style, then):
        """The pull request with this locale. Its branch is then `kept` or `deleted`."""
        self._merge_translations(self._pull_request(MAIN, locale), MAIN, style, then)

    def publish(self, locale, name):
        """A translator improves a value in the dashboard, and publishes it."""
        path, _ = self._source(name)
        given(not site.is_page(path))
        self.translate()
        (key,) = (key for key, value in self._keys(path).items() if name in value)
        given(all(conflict["key"] != key for conflict in self._project.conflicts()))
        _, found = site.translation_of(as_german(locale, self._proposed(MAIN)), name)
        value = with_words(found.text, mark := next(self._marks))
        self._project.edit(key, value, "approved", locale)
        self._project.publish(locale)
        self.oracle.note_edit(MAIN, locale, found, *translations_in(value))
        served = marks_in(repr(self._project.served(locale)))
        require(mark in served, "a publication is not served", mark)

    # Any branch.

    def add_file(self, new):
        if not (pages := list(filter(site.is_page, self._sources()))):
            return self.add_catalog(new)
        path = f"{pages[0].partition('/')[0]}/{new.lower()}.md"
        return self._change_source("add", {path: f"{sentence(new)}.\n"})

    def fix(self, locale, name, how):
        """On the branch itself. It overlooks that the source may have changed."""
        self._replace("fix", self._edited(self._branch, self.files, locale, name, how))

    def review(self, feature, locale, name, how):
        """A fix in the pull request for a feature, or for `main`."""
        base = self._base(feature)
        branch = self._pull_request(base, locale)
        files = self.git.files(self.git.tip(branch))
        self.git.commit(self._edited(base, files, locale, name, how), "review", branch)

    # Features.

    def on(self, feature, step, *arguments):
        """Takes the step on the feature's branch, which the first one starts."""
        given(self._has_dragoman)
        self._commit()
        if feature not in self._features:
            self._features[feature] = f"feature/{feature}"
            self.git.point(self._features[feature], self.git.tip())
        with self._checked_out(self._open(feature)):
            getattr(self, step)(*arguments)

    def stack(self, feature, parent):
        """Starts a feature from another."""
        given(feature not in self._features)
        tip = self.git.tip(self._open(parent))
        self._features[feature] = f"feature/{feature}"
        self._stacked.add(self._features[feature])
        self.git.point(self._features[feature], tip)

    def fold(self, feature, parent, style):
        """It is merged into another feature, and deleted."""
        branch, base = self._open(feature), self._open(parent)
        self._bring(self.git.tip(branch), base, style, self._settled(branch, base, is_merged=True))
        self.oracle.note_merge(branch, base)
        self.git.point(branch, None)

    def prefer(self, target, lockfile):
        """How translations that conflict are settled from now on. No text may be lost by it."""
        self._sides = target, lockfile

    def amend(self, feature, name):
        """Its last commit also rewords the sentence, and is pushed by force."""
        branch = self._open(feature)
        tip = self._last_change(branch)
        name = self._named(branch, name)
        files = self.git.files(tip) | self._reworded(self.git.files(tip), name)
        self.git.point(branch, self.git.parent(tip))
        self.git.commit(files, "source: amended", branch, picking=tip)

    def reset(self, feature):
        """Its last commit is dropped. A wording that comes back may be paid for again."""
        branch = self._open(feature)
        tip = self._last_change(branch)
        self.git.point(branch, self.git.parent(tip))
        then, now = (site.todays_sentences(self.git.files(c)) for c in (tip, self.git.tip(branch)))
        for name in (name for name in now if now[name] != then.get(name)):
            self.oracle.allow_paying(name)

    def rebase(self, feature, onto=MAIN):
        branch, base = self._open(feature), self._base(onto)
        tip, files = self.git.tip(branch), self._settled(branch, base)
        may_squash = not self._has_untraceable_fix(branch)
        self.git.point(branch, self.git.tip(base))
        replay(self.git, tip, branch, files, may_squash)
        self._note_taken_in(branch, base)

    def catch_up(self, feature, other=MAIN):
        """The default branch, or another feature, is merged into it."""
        branch, base = self._open(feature), self._base(other)
        files = self._settled(branch, base)
        self.git.commit(files, "catch up", branch, merging=self.git.tip(base))
        self._note_taken_in(branch, base)

    def rename(self, feature):
        old = self._open(feature)
        self._excuse_if_unrecognisable(old)
        new = self._features[feature] = f"{old}-next"
        self.git.point(new, self.git.tip(old))
        self.git.point(old, None)
        self.oracle.note_merge(old, new)
        self.translate(feature)

    def accept(self, feature, style, then):
        """Its translations are merged into it."""
        base = self._open(feature)
        self._merge_translations(self._pull_request(base), base, style, then)

    def ship(self, feature, style, then):
        """It is merged into the default branch, by `merge`, `squash` or `rebase`."""
        branch = self._open(feature)
        given(self._fork(branch) != self._at(branch))
        if then == "deleted":
            self._excuse_if_unrecognisable(branch)
        style = "merge" if self._has_untraceable_fix(branch) else style
        files, self._brought = self._settled(branch, is_merged=True), self._new_sentences(branch)
        self._bring(self.git.tip(branch), MAIN, style, files)
        self._shipped.add(branch)
        self.oracle.note_merge(branch, MAIN)
        if then == "deleted":
            self.git.point(branch, None)

    def revise(self):
        """The default branch rewords what the latest merged feature brought."""
        for name in given(self._brought):
            self.reword(name)

    def drop(self, feature):
        """Its branch is deleted, merged or not."""
        branch = given(self._features.get(feature))
        given(self.git.tip(branch))
        if branch in self._shipped:
            self._excuse_if_unrecognisable(branch)
        self._discarded[branch] = self.oracle.forget(branch) & self._reviewed(branch)
        self.git.point(branch, None)

    def finish(self):
        for feature in self._features:
            with suppress(InapplicableError):
                self.drop(feature)
        self.settle()
        self.translate()
        more = changed_paths(self.files, self._proposed(MAIN))
        require(not more, "a merged branch proposes more", more)
        for locale in LOCALES:
            files, served = as_german(locale, self.files), json.dumps(self._project.served(locale))
            for path in (path for path in self._sources() if not site.is_page(path)):
                held = json.loads(files.get(site.target_of(path), "{}"))
                absent = [held[k] for k in self._keys(path) if json.dumps(held[k]) not in served]
                require(not absent, "the CDN differs from git", f"{absent} are not in {served}")

    def _note_redone_features(self):
        """The default branch has made just the same changes, which is what a squash does."""
        for branch in filter(self.git.tip, set(self._features.values()) - self._shipped):
            own = self._at(branch)
            changed = changed_paths(self._fork(branch), own)
            if changed and all(own.get(path) == self.files.get(path) for path in changed):
                self._shipped.add(branch)
                self.oracle.note_merge(branch, MAIN)

    def _hear(self):
        """The service sees every branch, and has yet to translate a feature."""
        self._project.sync()
        self._project.tidy()
        self._translate_default()

    def _translate_default(self):
        self._run_session(MAIN)
        self._project.sync()
        wanted = _OF_LOCALES.values() if self._is_per_locale else [_SHARED]
        left = [b for b in (_SHARED, *_OF_LOCALES.values()) if self.git.tip(b) and b not in wanted]
        require(not left, "a branch of the other setting is left", left)
        files = self._proposed(MAIN)
        self._note_reports()
        self.oracle.judge_default(files)
        today = site.todays_sentences(files)
        for rows, served in self._published():
            self.oracle.judge_apart("the keys or the CDN", repr((rows, served)))
            current = (row for row in rows if row["state"] in ("approved", "machine"))
            for row, one in ((r, one) for r in current for one in translations_in(r["value"])):
                # The keys of a catalog that went missing are kept.
                is_right = one.name not in today or one.version == today[one.name][1].version
                require(is_right, "stale text is current in the database", row)

    def _translate_features(self, branches):
        if not (branches := list(filter(self.git.tip, branches))):
            return
        self._project.sync()
        before = self._published(), self._default_tips()
        for branch in branches:
            requests = self._run_session(branch)
            self._translated[branch] = self.git.tip(branch)
            if branch in self._shipped:
                require(not requests, "a merged feature is translated", requests)
            else:
                self._note_reports()
                known, proposed = (self._fork(branch), self.files), self._proposed(branch)
                self.oracle.judge_feature(branch, self._at(branch), proposed, known, requests)
        self._project.sync()
        after = self._published(), self._default_tips()
        require(before == after, "a feature changes the default branch's", f"{before}\n{after}")

    def _judge_ended(self):
        """Nothing is left of a feature that was merged or deleted."""
        going_on = {b for b in self._features.values() if self.git.tip(b)}
        ours = [b.removeprefix(_OF_FEATURE) for b in self.git.tips() if b.startswith(_OF_FEATURE)]
        left = set(ours) - (going_on - self._shipped)
        left |= {one["base"] for one in self._project.branches() if one["is_feature"]} - going_on
        require(not left, "a translation branch is left", left)
        while self._discarded:
            self._note_reports()
            branch, marks = self._discarded.popitem()
            kept = [self.git.files(tip) for tip in self._default_tips()]
            leaked = marks & frozenset().union(*map(marks_of, kept))
            is_abandoned = branch in self._stacked - self._shipped
            require(not (is_abandoned and leaked), "a feature's text is out", leaked)
            self.oracle.judge_quoted(marks, kept)

    def _run_session(self, branch):
        asked = len(self.model.requests)
        items, told = self._project.run_session(feature="" if branch == MAIN else branch)
        errors = [item["error"] for item in items if item["error"]]
        require(not errors, "a run fails", errors)
        self.oracle.note_report(repr((items, told)))
        self.oracle.judge_requests(self.model.requests[asked:])
        return self.model.requests[asked:]

    def _note_reports(self):
        self.oracle.note_report(repr((self._project.conflicts(), self._project.activity())))

    def _published(self):
        """The keys and the CDN of each locale."""
        return [(self._project.rows(one), self._project.served(one)) for one in LOCALES]

    def _default_tips(self):
        return list(map(self.git.tip, (MAIN, _SHARED, *_OF_LOCALES.values())))

    def _set_up(self):
        if not self._has_dragoman:
            self._change("set up", {"L10N.md": L10N})
            self._commit()
            self._has_dragoman = True
            self._project.sync()
            self._configure()

    def _configure(self):
        setting = "per_locale" if self._is_per_locale else "one"
        self._project.change(branches=["feature/*"], pull_requests=setting)

    def _open_pull_requests(self, base=MAIN):
        names = [_SHARED, *_OF_LOCALES.values()] if base == MAIN else [_OF_FEATURE + base]
        return [name for name in names if self.git.tip(name) not in {None, *self._merged}]

    def _pull_request(self, base, locale=None):
        self._commit()
        others = {name for one, name in _OF_LOCALES.items() if one != locale}
        branch = given([one for one in self._open_pull_requests(base) if one not in others])[0]
        given(self.git.merged(self.git.tip(base), self.git.tip(branch)) != self._at(base))
        return branch

    def _proposed(self, base):
        """With its pull requests merged. They change different files, so any order will do."""
        files = start = self._at(base)
        for branch in self._open_pull_requests(base):
            merged = self.git.merged(self.git.tip(base), self.git.tip(branch))
            require(merged, "a pull request cannot be merged", branch)
            paths = changed_paths(start, merged)
            if branch in _OF_LOCALES.values():
                others = [path for path in paths if _OF_LOCALES.get(locale_of(path)) != branch]
                require(not others, "a language's pull request changes other files", others)
            files = {path: text for path, text in files.items() if path not in paths}
            files |= {path: merged[path] for path in paths if path in merged}
        return files

    def _merge_translations(self, branch, base, style, then):
        """A forge offers that only without a conflict."""
        self._commit()
        tip = self.git.tip(branch)
        files = given(self.git.merged(self.git.tip(base), tip))
        if files != self._at(base):
            self._bring(tip, base, style, files)
        self._merged.add(tip)
        if then == "deleted":
            self.git.point(branch, None)

    def _bring(self, tip, base, style, files):
        if style == "rebase":
            replay(self.git, tip, base, files)
        else:
            self.git.commit(files, style, base, merging=tip if style == "merge" else None)
        self.files = self._at(MAIN)

    def _settled(self, branch, base=MAIN, is_merged=False):
        """The feature and the base together. For `prefer`, any base is `main`."""
        self._commit()
        given(is_merged or self._fork(branch, base) != self._at(base))
        tips = self.git.tip(base), self.git.tip(branch)
        files = settled(self.git, *tips)
        if self._sides:
            return with_sides_taken(self.git, *tips, files, *self._sides)
        if self.git.merged(*tips) is None:
            self.oracle.note_lost((self._at(base), self._at(branch)), files)
        return files

    def _note_taken_in(self, branch, base):
        if base != MAIN:
            self.oracle.note_copy(base, branch, marks_of(self._at(base)))

    def _edited(self, base, files, locale, name, how):
        name, before = self._named(base, name), as_german(locale, files)
        after = before | self._fixed(before, name, how)
        old, new = (site.translation_of(one, name)[1] for one in (before, after))
        self.oracle.note_edit(base, locale, old, new)
        return as_german(locale, after)

    def _named(self, branch, name):
        return given(self._new_sentences(branch))[0] if name == "own" else name

    def _new_sentences(self, branch):
        old = {one[:2] for _, one in site.todays_sentences(self._fork(branch)).values()}
        today = site.todays_sentences(self._at(branch))
        return [name for name, (_, one) in today.items() if one[:2] not in old]

    def _reviewed(self, branch):
        return marks_of(self._at(_OF_FEATURE + branch)) - marks_of(self._at(branch))

    def _excuse_if_unrecognisable(self, branch):
        """With none of the new texts of its last session, it might be any other branch."""
        seen, new = self.git.files(self._translated.get(branch)), self._new_sentences(branch)
        is_known = any(unit[2] in new for unit in units_in(seen) & units_in(self._at(branch)))
        if not is_known and self.git.tip(branch) != self._translated.get(branch):
            self.oracle.allow_quoting(self._reviewed(branch))

    def _has_untraceable_fix(self, branch):
        """Of a stale text, with no run on the branch. Squashed, it looks just like an update."""
        for locale in LOCALES:
            then, now = (as_german(locale, one) for one in (self._fork(branch), self._at(branch)))
            today = site.todays_sentences(now)
            # Also in a target that has yet to follow its source.
            for target in site.target_paths(now):
                lockfile = f".dragoman/{target}.lock"
                new = (one for one in translations_in(now[target]) if one.marks - marks_of(then))
                stale = (
                    o for o in new if o.name in today and o.version != today[o.name][1].version
                )
                if any(stale) and then.get(lockfile) == now.get(lockfile):
                    return True
        return False

    def _base(self, name):
        return MAIN if name == MAIN else self._open(name)

    def _open(self, feature):
        """Its branch, unless it has been merged or deleted."""
        branch = given(self._features.get(feature))
        given(self.git.tip(branch) and branch not in self._shipped)
        return branch

    def _last_change(self, branch):
        """Its tip, if that is its own and changes sources."""
        tip = self.git.tip(branch)
        given(tip != self.git.repository.merge_base(tip, self.git.tip()))
        given(self.git.repository[tip].message.startswith("source"))
        return tip

    def _at(self, branch):
        return self.git.files(self.git.tip(branch))

    def _fork(self, branch, base=MAIN):
        return self.git.files(self.git.repository.merge_base(*map(self.git.tip, (base, branch))))

    @contextmanager
    def _checked_out(self, branch):
        self._branch, self.files = branch, self._at(branch)
        try:
            yield
        finally:
            self._branch, self.files = MAIN, self._at(MAIN)

    def _replace(self, message, files):
        """Every change is committed at once."""
        given(files != self.files)
        self._commit()
        self.files, self._message = files, message
        self._commit(self._branch)
