"""Follows a source that went from file to file, where a person may have edited its text."""

from collections.abc import Sequence
from contextlib import suppress

from dragoman.model.failures import FileError
from dragoman.repository.history import Past
from dragoman.state.evidence.departures import Departure
from dragoman.state.evidence.texts import mentions

# A source that has left more places than this is a common phrase, and has not travelled.
_MOST_STOPS = 30


def without_overtaken(past: Past, offers: Sequence[Departure]) -> list[Departure]:
    """Of one source's texts, drops each that went on to a file which later lost another."""
    if len(offers) > _MOST_STOPS:
        return list(offers)
    left = [old for old in offers if not any(_overtakes(past, one, old) for one in offers)]
    return left or list(offers)


def _overtakes(past: Past, later: Departure, old: Departure) -> bool:
    if later.item == old.item or later.text == old.text or not later.record.is_human:
        return False
    if later.record.source != old.record.source or not past.heads:
        return False
    if later.commit and not (old.commit and past.history.contains(later.commit, old.commit)):
        return False
    # A file that had this source all along has a translation of its own.
    with suppress(FileError):
        before = past.history.tree(
            past.history.ancestor(old.commit, 1) if old.commit else past.heads[0]
        )
        lock = before.read(past.prefix + later.item.lockfile) or b""
        return not mentions(lock, [old.record.source])
    return False
