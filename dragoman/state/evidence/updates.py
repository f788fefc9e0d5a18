"""Tells whether a model's update of human text holds more of a person's work than an older text."""

from functools import cache, cached_property, partial

from dragoman.model.records import Author, Record
from dragoman.repository.file_versions import ancestry
from dragoman.state.evidence.departures import Departure
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.tracing import Tracer
from dragoman.state.lockfile import read_lockfile

# Across more versions of a target, the update is taken to hold more.
_MOST_VERSIONS = 50


class Updates:
    """Those of one target."""

    def __init__(self, now: Revision) -> None:
        self._now = now
        self._human_texts = cache(partial(_human_texts, Tracer(now)))

    def stems_from(self, update: Record, old: Departure) -> bool:
        """Whether only models have been at work between the text that left and this update."""
        digest = update.target.encode()
        if digest in old.next_lock:
            return True
        if (start := self._revisions.get(old.commit)) is None:
            return False
        if any(digest in (one.lock or b"") for one in start.parents):
            return False
        # The text left another file in the commit that brought its update to this one.
        if digest in (start.lock or b""):
            return True
        earlier = set(ancestry(start.parents))
        later = [one for one in self._revisions.values() if one not in earlier]
        if len(later) > _MOST_VERSIONS:
            return False
        accounted = self._human_texts(self._now).union(*map(self._human_texts, start.parents))
        return all(self._human_texts(one) <= accounted for one in later)

    @cached_property
    def _revisions(self) -> dict[str, Revision]:
        return {one.commit: one for one in self._now.ancestors()}


def _human_texts(tracer: Tracer, revision: Revision) -> set[str]:
    lock = read_lockfile(revision.track.companion, tracer.known_lock(revision) or b"")
    return {one.target for one in lock.records if one.author is Author.HUMAN}
