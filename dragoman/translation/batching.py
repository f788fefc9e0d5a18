"""Divides an item's needs into requests."""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil

from dragoman.config.glossary.matching import TermMatcher
from dragoman.formats.registry import format_of
from dragoman.formats.wording import unescaped
from dragoman.model.batch import Batch
from dragoman.model.items import Item
from dragoman.model.plans import Need, Plan
from dragoman.translation.excerpts import Surroundings, latest_pairs, size_of

BATCH_BYTES = 8000
CONTEXT_BYTES = 2000
_DEEPL_BATCH_SIZE = 50
# Ollama's default context is 4,096 tokens, which the reply has to fit into as well.
_OLLAMA_BATCH_BYTES = 3000
_RECENT_CANDIDATES = 20
_FILL_STEPS = 40


def make_batches(plan: Plan, item: Item, source_text: str, batch_size: int | None) -> list[Batch]:
    """In the file's order. `batch_size` is for catalogs, and `source_text` for documents."""
    matcher = TermMatcher(item.glossary)
    file_format = format_of(item.source)
    limit = batch_size if batch_size and file_format.has_keys else file_format.batch_size
    if item.model.startswith("deepl/"):
        limit = min(limit, _DEEPL_BATCH_SIZE)
    room = _OLLAMA_BATCH_BYTES if item.model.startswith("ollama/") else BATCH_BYTES
    groups = _even_groups(plan.needs, limit, room)
    terms = [matcher.find(*(need.phrase.text for need in group)) for group in groups]
    if not file_format.needs_context:
        return [Batch(group, found) for group, found in zip(groups, terms, strict=True)]
    settled = sorted(plan.settled)
    unit_lines = [need.line for need in plan.needs] + [line for line, _, _ in settled]
    surroundings = Surroundings(source_text, unit_lines)
    return [
        Batch(
            group,
            found,
            context=surroundings.around((need.line for need in group), _context_size(group)),
            recent=_nearest_pairs(settled, group[0].line),
        )
        for group, found in zip(groups, terms, strict=True)
    ]


def _even_groups(needs: Sequence[Need], limit: int, room: int) -> list[list[Need]]:
    """As few groups as the limits allow, filled alike so that none keeps the file waiting."""
    sizes = [_size(need) for need in needs]

    def pack(step: int) -> list[list[Need]]:
        fill = step / _FILL_STEPS
        return _pack(needs, sizes, ceil(limit * fill), room * fill)

    fewest = len(pack(_FILL_STEPS))
    return pack(bisect_left(range(_FILL_STEPS), True, 1, key=lambda s: len(pack(s)) <= fewest))


def _size(need: Need) -> int:
    told = [need.previous, need.previous_source, need.references, *need.forms.values()]
    return size_of("".join([need.phrase.text, need.phrase.note, *told]))


def _pack(needs: Sequence[Need], sizes: Sequence[int], count: int, room: float) -> list[list[Need]]:
    groups: list[list[Need]] = []
    used = 0
    for need, size in zip(needs, sizes, strict=True):
        if not groups or len(groups[-1]) >= count or used + size > room:
            groups.append([])
            used = 0
        groups[-1].append(need)
        used += size
    return groups


def _context_size(needs: Sequence[Need]) -> int:
    """Less where previous translations go along, since they already show the wording."""
    told = sum(_size(need) for need in needs if need.previous)
    return max(CONTEXT_BYTES - told, CONTEXT_BYTES // 4)


def _nearest_pairs(settled: Sequence[tuple[int, str, str]], line: int) -> list[tuple[str, str]]:
    """Those just above the line; at the top of a file, those just below it."""
    index = bisect_left(settled, (line,))
    above = settled[max(0, index - _RECENT_CANDIDATES) : index]
    below = settled[index : index + _RECENT_CANDIDATES]
    nearest_last = [*reversed(below), *above]
    return latest_pairs([(unescaped(source), unescaped(text)) for _, source, text in nearest_last])
