"""Which of two branches' translations of one unit is to stay."""

from dataclasses import dataclass, field

from dragoman.model.records import UNCONFIRMED, Author, Record

_RANK = {Author.HUMAN: 3, Author.REVISED: 2, Author.MACHINE: 1, Author.COPY: 0}


@dataclass(frozen=True)
class Version:
    """A text's digest, that of the source it was written for, and how human it is."""

    target: str
    source: str
    rank: int
    # A model's update has that of the person's text which it was made from.
    origin: str = field(default="", compare=False)

    @classmethod
    def of(cls, *records: Record) -> "Version":
        return cls(
            " ".join(record.target for record in records),
            " ".join(record.written_for for record in records),
            max(_RANK[record.author] for record in records),
            " ".join(record.origin for record in records),
        )

    def updates(self, other: "Version", source: str) -> bool:
        """Whether a model made it from that very text, for a source that the other is not for."""
        is_made_from = self.rank == _RANK[Author.REVISED] and self.origin == other.origin
        return is_made_from and self.source == source != other.source

    def claim(self, source: str) -> tuple[int, bool]:
        is_current = self.source == source
        # What a person deleted was the block as it read then.
        return self.rank if is_current or self.target.strip() else -1, is_current


def theirs_wins(base: Version | None, ours: Version, theirs: Version, source: str) -> bool:
    """`source` is the digest of the unit's source on the default branch."""
    if theirs in (base, ours):
        return False
    if ours.target == theirs.target and ours.source == UNCONFIRMED:
        # The text came from the translation branch without its record.
        return True
    if base and theirs.target == base.target != ours.target and ours.rank == _RANK[Author.HUMAN]:
        # The branch has only confirmed the text that a person went on to edit.
        return not ours.target.strip() and ours.source != source
    is_human = theirs.rank == _RANK[Author.HUMAN]
    if ours == base:
        is_for_another = theirs.source not in (source, base.source)
        if is_for_another and ours.rank >= _RANK[Author.REVISED] > theirs.rank:
            # The branch's text took the place of a person's, but its own source has not stayed.
            return False
        return is_human or theirs.source == source or ours.source != source
    is_update = theirs.rank == _RANK[Author.REVISED]
    if is_update and base and ours.target == base.target and ours.source == UNCONFIRMED:
        # A model has been asked about this very text already, if only for another wording.
        return theirs.source == source or base.source != source
    for update, other in ((ours, theirs), (theirs, ours)):
        if update.updates(other, source):
            return update is theirs
    our_claim, their_claim = ours.claim(source), theirs.claim(source)
    # Between two people the reviewer wins: that shows in the pull request, and can be undone.
    return their_claim > our_claim or (their_claim == our_claim and is_human)
