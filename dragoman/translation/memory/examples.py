"""The pairs that go along with a request, so that a model keeps to the project's own words."""

from collections.abc import Collection
from dataclasses import replace
from itertools import zip_longest

from dragoman.config.providers import split_model
from dragoman.model.batch import Batch, Brief
from dragoman.model.plans import Need
from dragoman.translation.excerpts import size_of
from dragoman.translation.memory.search import Memory, word_stems

# For each string of a catalog, and for all of a request's.
STRING_BYTES = 400
CATALOG_BYTES = 1600
# A page's requests already show its own translations. This keeps them within 1.2 times its size.
PAGE_BYTES = 800
COPIED = "it is the translation of another text"
_MATCHES = 3
# For a string's second and third pair. Its first shows the house style however far off it is.
_LEAST_NEARNESS = 0.45
# Short labels often share a translation, as "Remove" and "Delete" do.
_COPIED_WORDS = 3
# The JSON around a pair.
_FRAME_BYTES = 6


def reads_examples(model: str) -> bool:
    return split_model(model)[0].is_chat


def with_examples(
    brief: Brief, batch: Batch, memory: Memory, withheld: Collection[str] = ()
) -> Batch:
    """Every string gets its nearest pair before any gets a second. The nearest come last.

    No pair is shown whose target is `withheld`.
    """
    if not memory or not reads_examples(brief.model) or _may_have_been_misled(batch):
        return batch
    room = PAGE_BYTES if brief.needs_context else CATALOG_BYTES
    if not brief.needs_context:
        longest = max(size_of(need.phrase.text) for need in batch.needs)
        room = min(room, STRING_BYTES * len(batch.needs) + 3 * longest)
    found = [memory.nearest(need.phrase.text, _MATCHES) for need in batch.needs]
    found = [
        [*matches[:1], *(match for match in matches[1:] if match.nearness >= _LEAST_NEARNESS)]
        for matches in found
    ]
    examples: list[tuple[str, str]] = []
    for tier in zip_longest(*found):
        for match in sorted(filter(None, tier), key=lambda match: -match.similarity):
            pair = match.pair.source, match.pair.target
            size = size_of(pair[0] + pair[1]) + _FRAME_BYTES
            is_new = pair not in batch.recent and pair not in examples
            if is_new and pair[1] not in withheld and size <= room:
                examples.append(pair)
                room -= size
    return replace(batch, examples=examples[::-1])


def is_copied(need: Need, translation: str, batch: Batch) -> bool:
    """Whether a model has answered with an example that says something else.

    That is fluent text of the right length, which no other check would doubt.
    """
    text = translation.strip()
    sources = [word_stems(source) for source, target in batch.examples if target == text]
    if not sources or text == need.previous.strip() or len(word_stems(text)) < _COPIED_WORDS:
        return False
    return word_stems(need.phrase.text) not in sources


def _may_have_been_misled(batch: Batch) -> bool:
    """The examples may be what made a reply unusable, or a string fail twice."""
    return batch.retried or batch.resends > 1 or batch.phrase_fault == COPIED
