"""Picks the pages that a few new texts may have a match in, so that a small run parses few."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import log1p, sqrt
from string import punctuation

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.plans import Redo, Work
from dragoman.model.units import Phrase
from dragoman.repository.tree import Tree
from dragoman.state.planning import plan_item
from dragoman.state.survey import is_current
from dragoman.translation.memory.files import MemoryFile, MemoryKind
from dragoman.translation.memory.reuse import is_sentence
from dragoman.translation.memory.search import word_stems

# In bytes of sources. So few pages are simply read, and so they are for so much work.
FEW_PAGES, MUCH_WORK = 100_000, 300_000
_MOST_PHRASES = 100
# More than a request shows, since a passage only roughly predicts its pair's rank.
_PAGES_FOR_A_PHRASE = 4
# A paragraph ends at a blank line, and so does an item of a list or a row of a table at the next.
_PASSAGE_END = re.compile(r"\n[ \t>]*(?:\r?\n|(?=[-*+] |\d+\. |\|))")
_WITHOUT_PUNCTUATION = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))


def worth_reading(
    tree: Tree,
    items: Iterable[Item],
    selected: Iterable[Item],
    redo: Redo,
    files: Sequence[MemoryFile],
) -> Sequence[MemoryFile]:
    """Without the pages that have nothing for the stale ones among the `selected` items."""
    pages = {file.path for file in files if file.kind is MemoryKind.PAGE}
    if sum(file.size for file in files if file.path in pages) <= FEW_PAGES:
        return files
    if redo is not Redo.NOTHING or (phrases := _few_phrases(tree, selected)) is None:
        return files
    sources = {item.target: _read(tree, item.source) for item in items if item.target in pages}
    near = _near(phrases, sources)
    return [file for file in files if file.path not in pages or file.path in near]


def _few_phrases(tree: Tree, items: Iterable[Item]) -> list[Phrase] | None:
    """All that a run will ask for, or None if that is much."""
    stale = [item for item in items if not is_current(tree, item)]
    if sum(len(_read(tree, item.source)) for item in stale) > MUCH_WORK:
        return None
    phrases = []
    for item in stale:
        with suppress(FileError):
            phrases += [need.phrase for need in plan_item(tree, Work(item, 0), Redo.NOTHING).needs]
        if len(phrases) > _MOST_PHRASES:
            return None
    return phrases


def _read(tree: Tree, path: str) -> bytes:
    with suppress(FileError):
        return tree.read(path) or b""
    return b""


def _near(phrases: Sequence[Phrase], sources: Mapping[str, bytes]) -> set[str]:
    wanted = [word_stems(phrase.text) for phrase in phrases]
    passages = _Passages(sources, {stem for stems in wanted for stem in stems})
    found: set[str] = set()
    for phrase, stems in zip(phrases, wanted, strict=True):
        found.update(passages.nearest_pages(stems)[:_PAGES_FOR_A_PHRASE])
        # Whether a sentence is reused depends on every translation that it has.
        found.update(passages.pages_with_all(stems) if is_sentence(phrase) else ())
    return found


class _Passages:
    """Of unparsed pages, indexed by some stems alone."""

    def __init__(self, sources: Mapping[str, bytes], stems: set[str]) -> None:
        self._pages: list[str] = []
        self._lengths: list[int] = []
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        stems_of: dict[bytes, set[str]] = {}
        seen: set[bytes] = set()
        for index, (page, words) in enumerate(_words_of_passages(sources)):
            self._pages.append(page)
            self._lengths.append(len(words))
            for word in words - seen:
                seen.add(word)
                if own := word_stems(word.decode()) & stems:
                    stems_of[word] = own
            for word in words & stems_of.keys():
                for stem in stems_of[word]:
                    self._holders[stem].add(index)

    def nearest_pages(self, stems: set[str]) -> list[str]:
        """Rare words count most, as in the memory's own search."""
        scores: defaultdict[int, float] = defaultdict(float)
        for stem in sorted(stems & self._holders.keys()):
            weight = log1p(len(self._pages) / len(self._holders[stem])) ** 2
            for index in self._holders[stem]:
                scores[index] += weight
        ranked = sorted(scores, key=lambda one: (-scores[one] / sqrt(self._lengths[one]), one))
        return list(dict.fromkeys(self._pages[one] for one in ranked))

    def pages_with_all(self, stems: set[str]) -> set[str]:
        holders = [self._holders.get(stem, set()) for stem in stems]
        return {self._pages[one] for one in set.intersection(*holders)} if holders else set()


def _words_of_passages(sources: Mapping[str, bytes]) -> Iterator[tuple[str, set[bytes]]]:
    for page, data in sources.items():
        for passage in _PASSAGE_END.split(data.decode(errors="replace").lower()):
            yield page, set(passage.encode().translate(_WITHOUT_PUNCTUATION).split())
