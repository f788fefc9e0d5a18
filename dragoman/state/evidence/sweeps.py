"""A sweep is a search and replace over a source and its translations, say of a name or a link.

It takes no translator, so it leaves a text as old as it was.
"""

from collections import Counter
from typing import NamedTuple

from dragoman.formats.wording import without_destinations
from dragoman.state.evidence.texts import all_words


class Change(NamedTuple):
    """The words that a text lost and gained. Where its links lead does not count."""

    lost: frozenset[str]
    gained: frozenset[str]

    @classmethod
    def between(cls, old: str, new: str) -> "Change":
        # Counted, since a text may lose a "2" and still have another.
        before, after = (Counter(all_words(without_destinations(text))) for text in (old, new))
        return cls(frozenset(before - after), frozenset(after - before))

    def echoes(self, source: "Change") -> bool:
        """Whether each of its words is one that the source lost or gained too."""
        return self.lost <= source.lost and self.gained <= source.gained


def is_left_stale(texts: tuple[str, str], sources: tuple[str, str], was_stale: bool) -> bool:
    """Whether a commit has only swept over a text whose source is reworded. Pairs are old and new.

    `was_stale` says that the source had changed before, and did so again in that commit. If not,
    whoever changed a word of the text meant to bring it up to date.
    """
    if without_destinations(texts[0]) == without_destinations(texts[1]):
        return without_destinations(sources[0]) != without_destinations(sources[1])
    text, source = Change.between(*texts), Change.between(*sources)
    return was_stale and text.echoes(source) and text != source
