"""What must be true of several branches. It uses no code of Dragoman's.

No two rewordings give the same version, on whatever branch. So a request can be held against all
that went before it, and a mark can be followed from the branch where it was made.
"""

from collections import Counter, defaultdict
from itertools import product
from typing import NamedTuple

from tests.support.histories import site
from tests.support.histories.branches.locales import LOCALES, as_german, locale_of, marks_of
from tests.support.histories.git import MAIN
from tests.support.histories.oracle import differences, require
from tests.support.histories.sentences import Model, marks_in, sources_in


class Request(NamedTuple):
    locale: str
    name: str
    version: str
    # Of the person's text that was to be updated.
    marks: frozenset


class Models:
    """One for each locale, which notes what it is asked."""

    def __init__(self):
        self.requests, self._model = [], Model()

    def into(self, locale):
        return _ModelFor(locale, self._model, self.requests)


class _ModelFor(NamedTuple):
    locale: str
    model: Model
    requests: list

    def answer(self, source, previous_human):
        text = self.model.answer(source, previous_human)
        self.requests.append(Request(self.locale, *sources_in(source)[0][:2], marks_in(text)))
        return text


class BranchOracle:
    def __init__(self):
        # By locale, sentence and version, the marks of each text that has been written for it.
        self._paid = defaultdict(list)
        # By locale and sentence, how many more requests are allowed.
        self._allowed = Counter()
        # By mark, its locale, its sentence, and the marks that its author saw.
        self._edits = {}
        # By branch, the marks that its translation must have.
        self._owed = defaultdict(set)
        self._reported = set()
        self._quotable = set()

    def note_edit(self, branch, locale, before, after):
        """A person changed one sentence's translation."""
        (mark,) = after.marks - before.marks
        self._edits[mark] = locale, after.name, after.marks
        self._owed[branch].add(mark)
        self._paid[locale, after.name, after.version].append(after.marks)

    def note_merge(self, branch, into):
        self._owed[into] |= self._owed.pop(branch, set())

    def note_copy(self, branch, into, marks):
        """Another branch took in its files, which had these marks."""
        self._owed[into] |= self._owed[branch] & marks

    def note_lost(self, sides, files):
        """People settled a conflict, or dropped a commit. What they took away is not owed."""
        for side, locale in product(sides, LOCALES):
            then, now = as_german(locale, side), as_german(locale, files)
            for name, (_, source) in site.todays_sentences(files).items():
                old, new = (_translation(one, name) for one in (then, now))
                if old and old != new and (old.version == source.version or old.marks):
                    self._allowed[locale, name] += 1
        self.release(frozenset().union(*map(marks_of, sides)) - marks_of(files))

    def note_report(self, text):
        self._reported |= marks_in(text)

    def release(self, marks):
        for owed in self._owed.values():
            owed -= marks

    def forget(self, branch):
        """Gives the marks that it was owed."""
        return self._owed.pop(branch, set())

    def allow_paying(self, name, unless_human=False):
        """Once more in each locale."""
        self._allowed.update((locale, name) for locale in LOCALES)

    def allow_quoting(self, marks):
        """These may stand in a report instead of their file."""
        self._quotable |= marks

    def judge_requests(self, requests):
        for one in requests:
            paid = self._paid[one.locale, one.name, one.version]
            if any(one.marks <= marks for marks in paid):
                require(self._allowed[one.locale, one.name], "paid twice", one)
                self._allowed[one.locale, one.name] -= 1
            paid.append(one.marks)

    def judge_default(self, files):
        """The default branch, with its pull requests merged."""
        for locale, path in product(LOCALES, site.source_paths(files)):
            seen = as_german(locale, files)
            for kind, name in differences(seen, path):
                require(False, kind, f"{name} in {locale}:\n{seen.get(site.target_of(path))}")
        self._judge_marks(MAIN, files, self._owed[MAIN])
        self.judge_apart("the default branch", repr(marks_of(files)))

    def judge_feature(self, branch, files, proposed, known, requests):
        """`known` are the default branch's files, at the fork and now."""
        old = [units_in(one) for one in known]
        changed = {unit[2:] for unit in units_in(files).difference(*old)}
        sent = [one for one in requests if (one.name, one.version) not in changed]
        require(not sent, "a feature sends what it did not change", sent)
        new = {name for name, _ in changed - {unit[2:] for one in old for unit in one}}
        # What is left to do in the other files, the default branch's own pull request does.
        own = [path for path in site.source_paths(files) if files[path] != known[0].get(path)]
        for locale, path in product(LOCALES, own):
            seen = as_german(locale, proposed)
            for kind, name in differences(seen, path):
                where = f"{name} in {locale} of {branch}:\n{seen.get(site.target_of(path))}"
                require(name not in new, f"{kind} on a feature", where)
        foreign = [path for path in changed_paths(files, proposed) if not locale_of(path)]
        require(not foreign, "a pull request changes other files", foreign)
        today, inherited = site.todays_sentences(files), set()
        for mark in marks_of(files):
            locale, name, _ = self._edits[mark]
            is_own = name in today and today[name][0] in own
            if is_own or _translation(as_german(locale, files), name):
                inherited.add(mark)
        self._judge_marks(branch, proposed, self._owed[branch] | inherited)

    def judge_apart(self, where, text):
        """Of what follows the default branch alone."""
        features = [owed for branch, owed in self._owed.items() if branch != MAIN]
        early = marks_in(text) & set().union(*features) - self._owed[MAIN]
        require(not early, "a feature's text is out", f"{early} in {where}")

    def judge_quoted(self, marks, kept):
        """These went with a deleted feature, unless the files of another branch have them."""
        silent = marks.difference(self._reported, *map(marks_of, kept))
        require(not silent, "human text is discarded in silence", silent)

    def _judge_marks(self, branch, files, marks):
        for mark in sorted(marks):
            locale, name, _ = self._edits[mark]
            found = _translation(as_german(locale, files), name)
            if name not in site.todays_sentences(files):
                self._owed[branch].discard(mark)
            elif not found or mark not in found.marks:
                may_go = mark in self._quotable or self._is_contested(mark)
                is_quoted = may_go and mark in self._reported
                require(is_quoted, "human text lost", f"{mark} in {locale} of {branch}: {found}")
                self._owed[branch].discard(mark)

    def _is_contested(self, mark):
        """Whether somebody edited the same text without having seen this mark."""
        locale, name, seen = self._edits[mark]
        return any(
            (one[:2] == (locale, name) and mark not in one[2] and other not in seen)
            for other, one in self._edits.items()
        )


def changed_paths(before, after):
    return sorted({path for path, _ in before.items() ^ after.items()})


def _translation(files, name):
    return (site.translation_of(files, name) or (None, None))[1]


def units_in(files):
    """A sentence in another file, or under another key, is another unit."""
    return {
        (path, place, one.name, one.version)
        for path in site.source_paths(files)
        for place, found in site.places(path, files[path], sources_in).items()
        for one in found
    }
