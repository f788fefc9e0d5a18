"""Each file's versions up to some commit, kept on disk so that a walk over history can leap.

A commit's id names all that came before it, so a saved log never goes out of date. It is only a
cache: one that cannot be read is made again, and one that cannot be written is left out.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pygit2

from dragoman.model.digests import digest
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.file_versions import FileVersion, Track, Waiting, ancestry
from dragoman.repository.history import Past

# Logs are saved as they were so many commits ago, which other branches are likely to share.
_COMMITS_BEHIND = 100

_Known = dict[tuple[str, Track], FileVersion]


class _SavedVersion(NamedTuple):
    track: Sequence[str]
    commit: str
    # The ids of the commit's tree, and of its parents' trees.
    trees: Sequence[str]
    # Places in the log, which begins with the latest version.
    parents: Sequence[int]
    is_cut_off: bool


class SavedLogs:
    """For one walk. Without a folder, or in a short history, it does nothing."""

    def __init__(self, past: Past, folder: Path | None) -> None:
        self._objects = past.history.objects
        self._commit = past.history.ancestor(past.heads[0], _COMMITS_BEHIND) if folder else None
        self._folder = folder if self._commit else None
        # By the commit that has them.
        self._saved: defaultdict[str, dict[Track, list[_SavedVersion]]] = defaultdict(dict)
        self._to_save: dict[Track, list[FileVersion]] = {}

    def load(self, track: Track) -> None:
        if self._folder is None:
            return
        with suppress(OSError, ValueError, TypeError):
            seal, _, text = (self._folder / _name(track)).read_text("ascii").partition(" ")
            if seal == digest(text):
                commit, versions = json.loads(text)
                self._saved[commit][track] = [_SavedVersion(*one) for one in versions]

    def reach(self, commit: str, waiting: Waiting, known: _Known) -> list[tuple[str, Waiting]]:
        """Takes out the tracks that have a log, and returns them with the commits to leap to.

        A log is restored at its latest version, so that those of a merge come in the usual order.
        """
        saved, leaps = self._saved.get(commit, {}), []
        if commit == self._commit:
            for track in waiting.keys() - saved.keys():
                waiting[track].append(self._to_save.setdefault(track, []))
        for track in [one for one in saved if one in waiting]:
            log, lists = saved[track], waiting.pop(track)
            if log and log[0].commit != commit:
                self._saved[log[0].commit][track] = log
                leaps.append((log[0].commit, {track: lists}))
            elif log:
                latest = self._restored(log, known)
                for versions in lists:
                    versions += [] if latest in versions else [latest]
        return leaps

    def save(self) -> None:
        if self._folder is None:
            return
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            for track, latest in self._to_save.items():
                text = json.dumps([self._commit, _flattened(latest)], separators=(",", ":"))
                (self._folder / _name(track)).write_text(f"{digest(text)} {text}", "ascii")

    def _restored(self, log: Sequence[_SavedVersion], known: _Known) -> FileVersion:
        """Another line of history may have led to some of its versions already."""
        versions, new = [], []
        for saved in log:
            track = Track(*saved.track)
            if (saved.commit, track) not in known:
                tree, *before = (CommitTree(self._objects, pygit2.Oid(hex=t)) for t in saved.trees)
                version = FileVersion(track, saved.commit, tree, before, [], saved.is_cut_off)
                known[saved.commit, track] = version
                new.append((version, saved.parents))
            versions.append(known[saved.commit, track])
        for version, parents in new:
            version.parents += [versions[place] for place in parents]
        return versions[0]


def _flattened(latest: Sequence[FileVersion]) -> list[_SavedVersion]:
    places = {version: place for place, version in enumerate(ancestry(latest))}
    return [
        _SavedVersion(
            one.track,
            one.commit,
            [str(tree.id) for tree in (one.tree, *one.before)],
            [places[parent] for parent in one.parents],
            one.is_cut_off,
        )
        for one in places
    ]


def _name(track: Track) -> str:
    return digest(*track)
