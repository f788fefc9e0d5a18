"""What developers and translators do to a repository. Each public method is a step of a script.

A step names a sentence, and means the file that has it. One that does not apply does nothing.
"""

import itertools
import json
import re
from collections import Counter

from tests.support.histories import site
from tests.support.histories.git import MAIN
from tests.support.histories.oracle import Oracle, require
from tests.support.histories.sentences import (
    Model,
    letters,
    rewritten,
    sentence,
    sources_in,
    translated,
    translations_in,
    version_of,
    with_words,
)

_FIX_BRANCH = "fix"


class InapplicableError(Exception):
    pass


class RefusedError(Exception):
    """Dragoman left a page alone and said so, where it may. That ends the history."""


def given(value):
    if not value:
        raise InapplicableError
    return value


class Team:
    """A change stays uncommitted until the next step, so that a run may meet it that way."""

    def __init__(self, git):
        self.git, self.oracle, self.model = git, Oracle(), Model()
        self.files = dict(site.FIRST_FILES)
        self._message, self._source_commits = "start", []
        self._marks = (f"MARK{letters(number).upper()}" for number in itertools.count())
        self._rewordings = Counter()
        self._is_fix_a_rewrite = False
        self._has_dragoman = False
        # A page that came without its history may be refused rather than matched.
        self._may_be_refused = None

    # How a history starts.

    def only(self, kind):
        """The repository has just `pages` or just `catalogs`, which is quicker to play."""
        given(not self.git.tip())
        self.files = site.first_files(kind)

    def adopt(self):
        """People have translated everything, and Dragoman has yet to be set up."""
        given(not self._has_dragoman and not site.target_paths(self.files))
        self._change("translate by hand", self._translated_by_hand(self.files))
        self.oracle.note_existing(self.files)

    def unpack(self, name, heading, paragraph):
        """The same in a first commit, with one page translated before it traded a section."""
        given(not self.git.tip())
        before, (path, _) = self.files, self._source(name)
        gone = self._section(name)
        text = site.tidy(f"{before[path].replace(gone, '')}\n{site.section(heading, paragraph)}")
        self.files = before | {path: text} | self._translated_by_hand(before)
        self.oracle.note(before, self.files)
        self.oracle.additions = {one.name for one in sources_in(gone)}
        self._may_be_refused = site.target_of(path)

    # Developers.

    def reword(self, name):
        self._change_source("reword", self._reworded(self.files, name))

    def insert(self, name, new):
        self._change_source("insert", self._inserted(self.files, name, new))

    def delete(self, name):
        path, _ = self._source(name)
        if site.is_page(path):
            text = site.tidy(self.files[path].replace(self._block(name), ""))
        else:
            text = site.as_json({k: v for k, v in self._keys(path).items() if name not in v})
        self._change_source("delete", {path: text})

    def reorder(self, name):
        """Its block, section or key goes to the end."""
        path, _ = self._source(name)
        if site.is_page(path):
            block = self._block(name)
            given(block[0] not in "-|")
            text = site.tidy(f"{self.files[path].replace(block, '')}\n{block}")
        else:
            text = site.as_json(
                dict(sorted(self._keys(path).items(), key=lambda kv: name in kv[1]))
            )
        self._change_source("reorder", {path: text})

    def trade(self, name, heading, paragraph):
        """The page loses a section and gains another."""
        path, _ = self._source(name)
        rest = self.files[path].replace(self._section(name), "")
        self._change_source(
            "trade", {path: site.tidy(f"{rest}\n{site.section(heading, paragraph)}")}
        )

    def empty(self, name):
        path, _ = self._source(name)
        self._change_source("empty", {path: "" if site.is_page(path) else "{}\n"})

    def remove(self, name):
        path, _ = self._source(name)
        given(sum(site.is_page(one) == site.is_page(path) for one in self._sources()) > 1)
        self._change_source("remove", {path: None})

    def split(self, name):
        """A section becomes a page of its own."""
        path, _ = self._source(name)
        section, new = self._section(name), f"{path.partition('/')[0]}/{name.lower()}.md"
        given(new not in self.files)
        rest = site.tidy(self.files[path].replace(section, ""))
        self._change_source("split", {path: rest, new: site.tidy(section)})
        for one in sources_in(section):
            self.oracle.allow_paying(one.name, unless_human=True)

    def revert(self):
        """`git revert` of the latest change to the sources."""
        self._commit()
        commit = given(self._source_commits).pop()
        files = given(self.git.merged(self.git.tip(), self.git.parent(commit), base=commit))
        then, now = site.todays_sentences(self.files), site.todays_sentences(files)
        given(sum(len(sources_in(files[path])) for path in site.source_paths(files)) == len(now))
        folders = {path.partition("/")[0] for path in site.source_paths(files)}
        given(all(f'"{folder}/' in files.get("L10N.md", site.L10N) for folder in folders))
        given(site.is_well_formed(files))
        self._replace("revert", files)
        for name in then.keys() & now.keys():
            if then[name][0] != now[name][0]:
                self.oracle.allow_paying(name, unless_human=True)

    def rename_key(self, name):
        path, _ = self._source(name)
        given(not site.is_page(path))
        keys = {f"{k}_new" if name in v else k: v for k, v in self._keys(path).items()}
        self._change_source("rename key", {path: site.as_json(keys)})

    def add_catalog(self, new):
        path = given([path for path in self._sources() if not site.is_page(path)])[0]
        catalog = site.as_json({new.lower(): sentence(new)})
        self._change_source("add", {f"{path.rpartition('/')[0]}/{new.lower()}.json": catalog})

    def move(self, name, along):
        """`along` is the last of source, target and lockfile that is moved."""
        path, _ = self._source(name)
        target = site.target_of(path)
        paths = [path, target, f".dragoman/{target}.lock"]
        paths = paths[: ["source", "target", "lockfile"].index(along) + 1]
        moves = {old: re.sub(r"(\.md|\.json)", r"-moved\1", old) for old in paths}
        self._change("move", self._moved(moves))

    def rename_folder(self, name, when):
        """L10N.md follows in the same commit, or `later`, after a run."""
        given("L10N.md" in self.files)
        old = self._source(name)[0].partition("/")[0]
        new, paths = site.OTHER_FOLDER[old], (p for p in self.files if p.startswith(f"{old}/"))
        changes = self._moved({path: path.replace(old, new, 1) for path in paths})
        settings = {"L10N.md": self.files["L10N.md"].replace(f'"{old}/', f'"{new}/')}
        if when == "later":
            self._change("rename folder", changes)
            self._run_unjudged()
            changes = {}
        self._change("rename folder", changes | settings)

    def delete_lockfiles(self):
        self._change(
            "delete lockfiles", {p: None for p in self.files if p.startswith(".dragoman/")}
        )

    def ignore_lockfiles(self):
        self._change("ignore lockfiles", {".gitignore": "*.lock\n"})

    # Translators.

    def fix(self, name, how):
        """Improves the wording, and overlooks that the source may have changed.

        Until Dragoman is set up, nothing tells that from an update, so the text must be current.
        """
        given(self._has_dragoman or self._is_current(name))
        self._change("fix", self._fixed(self.files, name, how))

    def update(self, name):
        """Brings a stale text up to date."""
        given(not self._is_current(name))
        self._change("update", self._updated(self.files, name))

    def reword_both(self, name):
        """Source and translation in one commit."""
        given(self._is_current(name))
        source = self._reworded(self.files, name)
        self._change("reword both", source | self._updated(self.files | source, name))

    def anchor(self, name):
        given(self._has_dragoman or self._is_current(name))
        path, found = given(site.translation_of(self.files, name))
        given(f"# {found.text}\n" in self.files[path] and "{#" not in found.text)
        text = f"{found.text} {{#{next(self._marks).lower()}}}"
        self._change("anchor", {path: self.files[path].replace(found.text, text)})

    def reverse_front_matter(self, name):
        path = self._target(name)
        self._change("reverse", {path: site.with_front_matter_reversed(self.files[path])})

    def format(self, name, style):
        path = self._target(name)
        self._change("format", {path: site.formatted(path, self.files[path], style)})

    def save_buffer(self, name, age, edited=None):
        """An earlier version of the target comes back, perhaps with a fix."""
        self._commit()
        given(self._has_dragoman)
        path = self._target(name)
        texts = (self.git.files(one).get(path) for one in self.git.first_parents(self.git.tip()))
        versions = given(list(dict.fromkeys(filter(None, texts)))[1:])
        old = {path: versions[min(int(age), len(versions)) - 1]}
        if edited:
            given(self._target(edited) == path)
            # Otherwise it is the very commit of one who fixes a block, and deletes or moves others.
            later = [self.files[path], *versions[: versions.index(old[path])]]
            given(not (site.is_page(path) and any(_is_cut_from(old[path], one) for one in later)))
            old = self._fixed(self.files | old, edited, "lightly")
        self._change("save buffer", old)

    def branch_fix(self, name, how):
        """A fix on a branch, which `land` brings in later."""
        self._commit()
        given(not self.git.tip(_FIX_BRANCH) and (self._has_dragoman or self._is_current(name)))
        fixed = self.files | self._fixed(self.files, name, how)
        self.git.point(_FIX_BRANCH, self.git.tip())
        self.git.commit(fixed, "fix", _FIX_BRANCH)
        self._is_fix_a_rewrite = how == "wholly"

    def land(self, how):
        """By `merge`, `squash` or `pick`. In a conflict, the translator's side is taken.

        A squash keeps no trace of when a wholly new text was written that overwrites an update, so
        nothing could tell it from a fix for today's source. Before Dragoman, only a merge tells.
        """
        self._commit()
        ours, theirs = self.git.tip(), given(self.git.tip(_FIX_BRANCH))
        self.git.point(_FIX_BRANCH, None)
        given(how == "merge" or self._has_dragoman)
        may_overwrite = how != "squash" or not self._is_fix_a_rewrite
        files = given(self.git.merged(ours, theirs, "theirs" if may_overwrite else "normal"))
        given(site.is_well_formed(files))
        # To drop a block that the translator's own page had is to delete it.
        fixed = self.git.files(theirs)
        for name in site.todays_sentences(files):
            is_dropped = site.translation_of(self.files, name) and not site.translation_of(
                files, name
            )
            given(not (is_dropped and site.translation_of(fixed, name)))
        self._replace(how, files)
        self._commit(**{"merge": {"merging": theirs}, "pick": {"picking": theirs}}.get(how, {}))

    # Runs that meet trouble.

    def stumble(self, name, then="stay"):
        """The model fails on a new wording, and so its file fails. It is reworded once more.

        In between, the source may `stay` or `move`.
        """
        given(self._has_dragoman)
        self.reword(name)
        asked, self.model.stumbling_block = len(self.model.asked), name
        self._run_unjudged()
        self.oracle.note_answers(self.model.asked[asked:])
        self.model.stumbling_block = None
        if then == "move":
            self.move(name, "source")
        self.reword(name)
        self.translate()

    def pad_tables(self, name):
        """A formatter goes over a source and its target, and a run must leave that alone."""
        self._settle()
        paths = self._source(name)[0], self._target(name)
        self._change("pad", {path: site.with_tables_padded(self.files[path]) for path in paths})
        padded = self.files[paths[1]]
        self._settle()
        require(self.files[paths[1]] == padded, "padding is undone", self.files[paths[1]])

    # What subclasses share.

    def translate(self):
        raise NotImplementedError

    def _settle(self):
        """Afterwards the default branch is up to date."""
        self.translate()

    def _run_unjudged(self):
        """A run that cannot finish. What it costs and destroys shows afterwards."""
        raise NotImplementedError

    def _set_up(self):
        if not self._has_dragoman:
            self._change("set up", {"L10N.md": site.L10N})
            self._has_dragoman = True

    def _change_source(self, message, changes):
        self._change(f"source: {message}", changes)

    def _change(self, message, changes):
        files = {path: text for path, text in (self.files | changes).items() if text is not None}
        self._replace(message, files)

    def _replace(self, message, files):
        given(files != self.files)
        self._commit()
        self.oracle.note(self.files, files)
        self.files, self._message = files, message

    def _commit(self, branch=MAIN, **how):
        if self._message:
            commit = self.git.commit(self.files, self._message, branch, **how)
            if self._message.startswith("source"):
                self._source_commits.append(commit)
            self._message = None

    def _sources(self):
        return site.source_paths(self.files)

    def _source(self, name, files=None):
        return given(site.todays_sentences(files or self.files).get(name))

    def _target(self, name):
        path = site.target_of(self._source(name)[0])
        given(self.files.get(path))
        return path

    def _keys(self, path):
        return json.loads(self.files[path])

    def _block(self, name):
        return given(site.block_of(self.files[self._source(name)[0]], name))

    def _section(self, name):
        """The one that the sentence heads or lies in."""
        sections = re.findall(r"(?ms)^## .*?(?=^## |\Z)", self.files[self._source(name)[0]])
        return given([section for section in sections if name in section])[0]

    def _is_current(self, name):
        _, found = given(site.translation_of(self.files, name))
        return found.version == self._source(name)[1].version

    def _moved(self, moves):
        moves = {old: new for old, new in moves.items() if old in self.files}
        given(self.files.keys().isdisjoint(moves.values()))
        return dict.fromkeys(moves) | {new: self.files[old] for old, new in moves.items()}

    def _reworded(self, files, name):
        path, source = self._source(name, files)
        self._rewordings[name] += 1
        text = source.text.removesuffix(source.version) + version_of(name, self._rewordings[name])
        return {path: files[path].replace(source.text, text)}

    def _inserted(self, files, name, new):
        path, source = self._source(name, files)
        if site.is_page(path):
            given(site.block_of(files[path], name))
            block = re.search(rf"{name}.*\n(?:.+\n)*", files[path])[0]
            return {path: files[path].replace(block, f"{block}\n{sentence(new)}.\n")}
        added = f'{source.text}",\n  "{new.lower()}": "{sentence(new)}'
        return {path: files[path].replace(source.text, added)}

    def _fixed(self, files, name, how):
        path, found = given(site.translation_of(files, name))
        text = rewritten(found.text) if how == "wholly" else found.text
        return {path: files[path].replace(found.text, with_words(text, next(self._marks)))}

    def _updated(self, files, name):
        path, found = given(site.translation_of(files, name))
        text = found.text.replace(f"{found.version}o", f"{self._source(name, files)[1].version}o")
        return {path: files[path].replace(found.text, with_words(text, next(self._marks)))}

    def _translated_by_hand(self, files):
        targets = {}
        for path in site.source_paths(files):
            text = files[path]
            for one in sources_in(text):
                text = text.replace(one.text, translated(one.text, next(self._marks)))
            targets[site.target_of(path)] = text
        return targets


def _is_cut_from(page, other):
    """Whether deleting or moving some of the other's blocks would give it."""
    own, theirs = ([(s.name, s.gist) for s in translations_in(text)] for text in (page, other))
    return own != theirs and set(own) <= set(theirs)
