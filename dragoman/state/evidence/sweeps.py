"""A sweep is a search and replace over a source and its translations, say of a name or markup.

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
    old_text, new_text, old_source, new_source = map(without_destinations, (*texts, *sources))
    if old_text == new_text:
        return old_source != new_source
    if all_words(old_text) == all_words(new_text):
        return any(Change.between(*sources))
    text, source = Change.between(*texts), Change.between(*sources)
    return was_stale and text.echoes(source) and text != source
