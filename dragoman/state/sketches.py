"""Fingerprints that tell whether two texts are alike, without keeping either of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

Sketch = frozenset[str]

SIMILAR = 0.5

# Pieces of words, so that another ending changes little. An ideograph is a word by itself.
_PIECE = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]{1,4}")
_WORD = re.compile(rb"\w+|[\x80-\xff]{1,6}")
_TEXT_HASHES, _FILE_HASHES = 8, 24
_FILE_SAMPLE = 50_000
# A file is still found in one that is this many times its size, if this share of it is there.
_GROWTH, _KEPT = 8, 0.75
HASH_WIDTH = 3
# A hash that more texts share than this says nothing about any of them.
_COMMON = 50


# The versions of a page share most of their blocks.
@lru_cache(maxsize=2048)
def sketch_text(text: str) -> Sketch:
    return _smallest(_PIECE.findall(text.casefold()), _TEXT_HASHES)


def are_alike(text: str, other: str) -> bool:
    """By all their words. Sketches have so few that unrelated texts can share most by chance."""
    one, another = (frozenset(_PIECE.findall(each.casefold())) for each in (text, other))
    return similarity(one, another) >= SIMILAR


def sketch_file(data: bytes, size: int = _FILE_HASHES) -> Sketch:
    """Of pairs of words, since any two pages on one subject share most single words."""
    pairs = pairwise(_WORD.findall(data[:_FILE_SAMPLE]))
    return _smallest((b" ".join(pair).hex() for pair in pairs), size)


def similarity(one: Sketch, other: Sketch) -> float:
    """From 0 to 1."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def most_alike(
    old: Mapping[int, Sketch], new: Mapping[int, Sketch], least: float
) -> list[tuple[int, int]]:
    """The (old, new) pairs that are at least this similar, the likeliest first."""
    holders = defaultdict(list)
    for index, sketch in old.items():
        for value in sketch:
            holders[value].append(index)
    found = []
    for index, sketch in new.items():
        telling = (holders[value] for value in sketch if len(holders[value]) <= _COMMON)
        for candidate, shared in Counter(one for some in telling for one in some).items():
            if shared > 1 and (score := similarity(old[candidate], sketch)) >= least:
                found.append((-score, candidate, index))
    return [(candidate, index) for _, candidate, index in sorted(found)]


def grown_from(old: Mapping[int, Sketch], new: Mapping[int, bytes]) -> list[tuple[int, int]]:
    """The (old, new) pairs of files where the new one holds most of the old one, and more."""
    wide = {index: sketch_file(data, _GROWTH * _FILE_HASHES) for index, data in new.items()}
    kept = _KEPT * _FILE_HASHES
    return [(i, j) for i, j in most_alike(old, wide, 0.0) if len(old[i] & wide[j]) >= kept]


def _smallest(pieces: Iterable[str], count: int) -> Sketch:
    hashes = sorted({crc32(piece.encode("utf-8", "surrogatepass")) for piece in set(pieces)})
    return frozenset(f"{value:08x}"[-HASH_WIDTH:] for value in hashes[:count])
