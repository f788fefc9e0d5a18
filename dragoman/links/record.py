"""What a lockfile remembers of a page's links, and whether that still holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import quote, unquote

from dragoman.links.lookup import Lookups
from dragoman.model.digests import digest
from dragoman.model.items import Item
from dragoman.model.sites import Site
from dragoman.repository.tree import Tree

_HASH_WIDTH = 4


@dataclass(frozen=True)
class LinkRecord:
    # Digest of the settings, and of the answers to the questions.
    state: str = ""
    questions: Sequence[str] = ()
    # Destinations of the source, each with what was written for it in the target.
    adjusted: Sequence[tuple[str, str]] = ()
    # A hash of each destination that the source had.
    known: str = ""
    # The anchors that the source links to, and those of its own that a person's headings lack.
    linked: Sequence[str] = ()
    unpinned: Sequence[str] = ()

    @classmethod
    def read(cls, text: str) -> "LinkRecord":
        state, questions, adjusted, known, linked, unpinned = _parts(text)
        words = _words(adjusted)
        pairs = list(zip(words[::2], words[1::2], strict=False))
        return cls(state, _words(questions), pairs, known, _words(linked), _words(unpinned))

    def __str__(self) -> str:
        pairs = [text for pair in self.adjusted for text in pair]
        parts = self.state, _line(self.questions), _line(pairs), self.known
        return "|".join((*parts, _line(self.linked), _line(self.unpinned))).rstrip("|")

    def knowing(self, other: "LinkRecord") -> "LinkRecord":
        """With the destinations that another version of the source had."""
        both = self.known + other.known
        hashes = {both[at : at + _HASH_WIDTH] for at in range(0, len(both), _HASH_WIDTH)}
        return replace(self, known="".join(sorted(hashes)))

    def had(self, destination: str) -> bool:
        """Whether the source had it, or one that it was written for."""
        return self.knows(destination) or any(each == destination for _, each in self.adjusted)

    def knows(self, destination: str) -> bool:
        """Whether the source had it."""
        starts = range(0, len(self.known), _HASH_WIDTH)
        wanted = destination_hash(destination)
        return any(self.known.startswith(wanted, start) for start in starts)


def with_stale_links(tree: Tree, records: Iterable[tuple[Item, str]]) -> Iterator[Item]:
    """From their records alone, so that no page is parsed."""
    lookups = Lookups(tree)
    pages = [(item, _parts(record)) for item, record in records if item.site]
    linked: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for item, (*_, anchors, _) in pages:
        linked[item.locale].update(anchors.split())
    for item, (state, questions, *_, anchors, unpinned) in pages:
        answers = lookups.of(item).answers(_words(questions)) if questions else ""
        # A page's own links may have the translated slugs, and were judged when it was written.
        own = set(anchors.split()) if unpinned else set()
        lacks_anchor = any(linked[item.locale][each] > (each in own) for each in unpinned.split())
        if lacks_anchor or state != link_state(item, answers):
            yield item


def link_state(item: Item, answers: str) -> str:
    settings = _settings(item.site, item.localize_links, item.pin_anchors, item.pin_unlinked)
    return digest(f"{settings}\n{item.target}\n{answers}", length=8)


def destination_hash(destination: str) -> str:
    return digest(destination, length=_HASH_WIDTH)


@lru_cache(maxsize=64)
def _settings(site: Site | None, *flags: bool) -> str:
    values = (value for value in (vars(site).values() if site else ()) if value != ())
    return " ".join(map(str, (*values, *flags)))


def _line(words: Sequence[str]) -> str:
    # The repository's root has an empty path.
    return " ".join(quote(word, safe="/#@?=") or "%" for word in words)


def _words(line: str) -> list[str]:
    if "%" not in line:
        return line.split()
    return ["" if word == "%" else unquote(word) for word in line.split()]


def _parts(record: str) -> list[str]:
    return f"{record}|||||".split("|")[:6]
