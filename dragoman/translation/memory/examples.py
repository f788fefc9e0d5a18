"""The pairs that go along with a request, so that a model keeps to the project's own words."""

from collections.abc import Collection
from dataclasses import replace
from itertools import zip_longest

from dragoman.config.providers import split_model
from dragoman.model.batch import Batch, Brief
from dragoman.translation.excerpts import size_of
from dragoman.translation.memory.search import Memory

# For each string of a catalog, and for all of a request's.
STRING_BYTES = 400
CATALOG_BYTES = 1600
# A page's requests already show its own translations. This keeps them within 1.2 times its size.
PAGE_BYTES = 800
_MATCHES = 3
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
    # A lone string's last try goes without, since they may be what was too large or refused.
    if not memory or not reads_examples(brief.model) or (batch.retried and len(batch.needs) == 1):
        return batch
    room = PAGE_BYTES if brief.needs_context else CATALOG_BYTES
    if not brief.needs_context:
        longest = max(size_of(need.phrase.text) for need in batch.needs)
        room = min(room, STRING_BYTES * len(batch.needs) + 3 * longest)
    found = [memory.nearest(need.phrase.text, _MATCHES) for need in batch.needs]
    told = {*batch.recent}
    examples: dict[str, str] = {}
    for tier in zip_longest(*found):
        for match in sorted(filter(None, tier), key=lambda match: -match.similarity):
            pair = match.pair.source, match.pair.target
            size = size_of(pair[0] + pair[1]) + _FRAME_BYTES
            is_new = pair not in told and pair[0] not in examples
            if is_new and pair[1] not in withheld and size <= room:
                examples[pair[0]] = pair[1]
                room -= size
    return replace(batch, examples=[*reversed(examples.items())])
