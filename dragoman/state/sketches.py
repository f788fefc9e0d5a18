"""Fingerprints that tell whether two texts are alike, without keeping either of them."""

import re
from binascii import hexlify
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from itertools import pairwise, product
from zlib import crc32

# Sorted hashes in a row, as a lockfile spells them. Most are never compared.
Sketch = str

SIMILAR = 0.5
_UNRELATED = 1 / 3

# Pieces of words, so that another ending changes little. An ideograph is a word by itself.
_PIECE = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]{1,4}")
_WORD = re.compile(rb"\w+|[\x80-\xff]{1,6}")
_TEXT_HASHES, _FILE_HASHES = 8, 24
_FILE_SAMPLE = 50_000
# A file is still found in one that is this many times its size, if this share of it is there.
_GROWTH, _KEPT = 8, 0.75
_HASH_WIDTH = 3
_SPELLINGS = list(map("".join, product("0123456789abcdef", repeat=_HASH_WIDTH)))
_HASH = re.compile("." * _HASH_WIDTH)
# A hash that more texts share than this says nothing about any of them.
_COMMON = 50


# The versions of a page share most of their blocks.
@lru_cache(maxsize=2048)
def sketch_text(text: str) -> Sketch:
    return _smallest(map(str.encode, set(_PIECE.findall(text.casefold()))), _TEXT_HASHES)


def are_alike(text: str, other: str) -> bool:
    """By all their words. Sketches have so few that unrelated texts can share most by chance."""
    one, another = (frozenset(_PIECE.findall(each.casefold())) for each in (text, other))
    return overlap(one, another) >= SIMILAR


def are_unrelated(text: str, other: str) -> bool:
    """Never short ones, such as headings, whose every word can change while they say the same."""
    one, another = (frozenset(_PIECE.findall(each.casefold())) for each in (text, other))
    return min(len(one), len(another)) >= _TEXT_HASHES and overlap(one, another) < _UNRELATED


@lru_cache(maxsize=1)
def sketch_file(data: bytes, size: int = _FILE_HASHES) -> Sketch:
    """Of pairs of words, since any two pages on one subject share most single words."""
    pairs = pairwise(_WORD.findall(data[:_FILE_SAMPLE]))
    return _smallest(map(hexlify, map(b" ".join, pairs)), size)


@lru_cache(maxsize=2048)
def hashes_in(sketch: Sketch) -> frozenset[str]:
    return frozenset(_HASH.findall(sketch))


def similarity(one: Sketch, other: Sketch) -> float:
    return overlap(hashes_in(one), hashes_in(other))


def overlap(one: Set[str], other: Set[str]) -> float:
    """From 0 to 1."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def most_alike(
    old: Mapping[int, Sketch], new: Mapping[int, Sketch], least: float
) -> list[tuple[int, int]]:
    """The (old, new) pairs that are at least this similar, the likeliest first."""
    if not (old and new):
        return []
    holders, known = defaultdict(list), {index: hashes_in(old[index]) for index in old}
    for index, hashes in known.items():
        for value in hashes:
            holders[value].append(index)
    found = []
    for index, sketch in new.items():
        hashes = hashes_in(sketch)
        telling = (holders[value] for value in hashes if len(holders[value]) <= _COMMON)
        for candidate, shared in Counter(one for some in telling for one in some).items():
            if shared > 1 and (score := overlap(known[candidate], hashes)) >= least:
                found.append((-score, candidate, index))
    return [(candidate, index) for _, candidate, index in sorted(found)]


def grown_from(old: Mapping[int, Sketch], new: Mapping[int, bytes]) -> list[tuple[int, int]]:
    """The (old, new) pairs of files where the new one holds most of the old one, and more."""
    wide = {index: sketch_file(data, _GROWTH * _FILE_HASHES) for index, data in new.items()}
    kept = _KEPT * _FILE_HASHES
    pairs = most_alike(old, wide, 0.0)
    return [(i, j) for i, j in pairs if len(hashes_in(old[i]) & hashes_in(wide[j])) >= kept]


def _smallest(pieces: Iterable[bytes], count: int) -> Sketch:
    hashes = sorted(set(map(crc32, pieces)))[:count]
    return "".join(sorted({_SPELLINGS[value % len(_SPELLINGS)] for value in hashes}))
