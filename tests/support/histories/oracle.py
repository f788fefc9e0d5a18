"""What must be true of a history, known from what people did. It uses no code of Dragoman's."""

from collections import defaultdict

from tests.support.histories import site
from tests.support.histories.sentences import marks_in, sources_in, translations_in


class WrongError(Exception):
    """`kind` stays the same while a history is shrunk."""

    def __init__(self, kind, detail):
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def require(is_true, kind, detail):
    if not is_true:
        raise WrongError(kind, detail)


class Oracle:
    def __init__(self):
        # By sentence, the marks that its translation must have whenever the source has it.
        self._owed = defaultdict(set)
        # Owed marks that a report may quote instead: two people edited one text unaware of each
        # other, or one edited a text whose source had left that file.
        self._contested = set()
        self._reported, self._last_report = set(), ""
        # Marks that must not be seen again: reverted text, and what was never to be published.
        self.withdrawn = set()
        # By sentence and version, translations that exist, and whether a person had a hand in it.
        self._paid = {}
        # Sentences that a translator's page has and its source never had.
        self.additions = set()

    def note(self, before, after):
        """People changed the files. Only they can take a mark away."""
        old, new = _translations(before), _translations(after)
        then, today = site.todays_sentences(before), site.todays_sentences(after)
        for name in old.keys() | new.keys():
            if name in today and len(new[name]) > 1:
                # A late fix is in the page that its block has left, and the block was reworded.
                stale = {gist for gist in new[name] if gist[0] != today[name][1].version}
                found = site.translation_of(after, name)
                self._contested |= _marks(stale) - (found[1].marks if found else set())
            if old[name] != new[name]:
                self._note_marks(name, _marks(old[name]), _marks(new[name]), bool(old[name]))
                if not site.translation_of(after, name):
                    self._contested |= _marks(new[name]) - _marks(old[name])
                # Two pages have it, and each with an edit that the other lacks.
                if all(_marks([gist]) != _marks(new[name]) for gist in new[name]):
                    self._contested |= _marks(new[name])
                # An edit of an unconfirmed text is as unconfirmed, and goes to the model once.
                was_paid = name in then and (name, then[name][1].version) in self._paid
                self.allow_paying(name)
                is_edit = was_paid and _marks(new[name]) > _marks(old[name])
                if is_edit and _is_for(old[name], then, name) and _is_for(new[name], today, name):
                    self._paid[name, today[name][1].version] = True
        self._paid = {
            (name, version): is_human
            for (name, version), is_human in self._paid.items()
            if is_human or (name in today and today[name][1].version == version)
        }

    def note_existing(self, files):
        """These translations are finished work."""
        for name, (_, source) in site.todays_sentences(files).items():
            found = site.translation_of(files, name)
            if found and found[1].version == source.version:
                self._paid[name, source.version] = bool(found[1].marks)

    def note_answers(self, asked):
        """These are finished work too, though their file could not be written."""
        self._paid |= dict.fromkeys(((one.name, one.version) for one in asked), False)

    def note_report(self, text):
        self._reported |= marks_in(text)
        self._last_report = text

    def contest(self, marks):
        self._contested |= marks

    def release(self, marks):
        for owed in self._owed.values():
            owed -= marks

    def allow_paying(self, name, unless_human=False):
        self._paid = {
            key: is_human
            for key, is_human in self._paid.items()
            if key[0] != name or (unless_human and is_human)
        }

    def allow_paying_all(self):
        self._paid = {}

    def judge_requests(self, asked):
        twice = [one.text for one in asked if (one.name, one.version) in self._paid]
        require(not twice, "paid twice", twice)

    def judge_files(self, files):
        """After a run, every target has today's sentences, in their places, with their marks."""
        for path in site.source_paths(files):
            target = site.target_of(path)
            for kind, name in differences(files, path, self.additions):
                raise WrongError(kind, f"{name} in {target}:\n{files.get(target)}")
            self.judge_withdrawn(target, files.get(target, ""))
        # A file whose source is gone is reported whole, and stays.
        left = set(site.target_paths(files)) - set(map(site.target_of, site.source_paths(files)))
        self._reported |= marks_in(" ".join(files[p] for p in left if p in self._last_report))
        for name, (_, source) in site.todays_sentences(files).items():
            target, found = site.translation_of(files, name)
            require(found.links == source.links, "wrong link", f"{found.text} in {target}")
            lost = self._owed[name] - found.marks - (self._contested & self._reported)
            require(not lost, "human text lost", f"{lost} of {name} in {target}:\n{files[target]}")
            self._owed[name] &= found.marks
        self.note_existing(files)

    def judge_withdrawn(self, where, text):
        back = marks_in(text) & self.withdrawn
        require(not back, "withdrawn text is back", f"{back} in {where}")

    def judge_check(self, files, verdicts):
        """`verdicts` has, by target, whether `check` passed it and what it warned of."""
        for path in site.source_paths(files):
            target = site.target_of(path)
            has_passed, warnings = verdicts[target]
            found = list(differences(files, path, self.additions)) if has_passed else []
            named = {kind for kind, name in found if name.lower() in warnings.lower()}
            for kind, name in found:
                # A warning names the source that a left-over text stands in for.
                stands_in = kind == "left-over text" and "missing text" in named
                is_reported = stands_in or name.lower() in warnings.lower()
                require(is_reported, f"check passes {kind}", f"{name} in {target}")

    def _note_marks(self, name, old, new, had_text):
        owed = self._owed[name]
        owed -= (old if had_text else owed) - new
        if new - old and owed - new:
            self._contested |= owed | new
        owed |= new - old
        self.withdrawn -= new - old


def differences(files, path, additions=()):
    """Between a source and its target: the kind of each, and the sentence's name."""
    wanted = site.places(path, files[path], sources_in)
    held = site.places(path, files.get(site.target_of(path), ""), translations_in)
    for place, sources in wanted.items():
        found = [one for one in held.get(place, ()) if one.name not in additions]
        versions = {one.name: one.version for one in found}
        names = [one.name for one in sources]
        for one in sources:
            if one.name not in versions:
                yield "missing text", one.name
            elif versions[one.name] != one.version:
                yield "stale text", one.name
        yield from (("left-over text", one.name) for one in found if one.name not in names)
        if versions.keys() == set(names):
            pairs = zip(found, [*names, *[""] * len(found)], strict=False)
            yield from (("misplaced text", one.name) for one, at in pairs if one.name != at)


def _translations(files):
    found = defaultdict(set)
    for path in site.target_paths(files):
        for one in translations_in(files[path]):
            found[one.name].add(one.gist)
    return found


def _marks(gists):
    return {mark for _, marks, _ in gists for mark in marks}


def _is_for(gists, sentences, name):
    return name in sentences and [gist[0] for gist in gists] == [sentences[name][1].version]
