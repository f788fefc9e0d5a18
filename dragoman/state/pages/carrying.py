"""Carries a translation over to a source that changed in nothing but addresses, code or tags.

A lockfile has only the digest of the earlier source. But the translation still has that source's
literals, and where today's source has that digest with them put back, nothing else has changed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, product, takewhile
from operator import eq

from dragoman.formats.document import Literal
from dragoman.formats.text import Edit, splice
from dragoman.formats.wording import is_local
from dragoman.links.record import LinkRecord
from dragoman.model.items import Item
from dragoman.model.records import Record
from dragoman.state.alignment import HEADING
from dragoman.state.pages.own_markup import split_anchor, with_anchor
from dragoman.state.pages.rows import Cell, Page, family_of
from dragoman.state.recasing import earlier_casings

# Past these, the block goes to the model.
_MOST_LITERALS, _MOST_GUESSES = 60, 400
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?[/.]")

# For literals of today's source, what the earlier one had in their place.
_Guess = Mapping[Literal, str]


class Carrier:
    def __init__(self, item: Item, source: Page, target: Page, links: str) -> None:
        """`links` is the lockfile's record of them."""
        self._source, self._target = source.document, target.document
        self._origins = defaultdict(list)
        for origin, written in LinkRecord.read(links).adjusted:
            self._origins[written].append(origin)
        self._locale = re.compile(rf"(?i)/{re.escape(item.locale)}(?=/)")
        self._source_locale = item.source_locale

    def carried(self, source: Cell, target: Cell, record: Record, earlier: str = "") -> str | None:
        """The target's text for today's source. None if the words of that have changed.

        Only the `earlier` source itself shows what a person's own address stands for.
        """
        text = self._with_literals(source, target, record, earlier)
        return text or _with_anchor(source, target, record) or _recased(source, target, record)

    def has_own_address(self, source: Cell, target: Cell) -> bool:
        """Whether each of the two has a destination that the other lacks."""
        wanted = self._source.destinations_in(source.block.kind, source.block.content)
        return all(self._unpaired([one.text for one in wanted], target))

    def _unpaired(self, wanted: Sequence[str], target: Cell) -> tuple[list[str], list[str]]:
        lacking, own = list(wanted[:_MOST_LITERALS]), []
        for one in self._target.destinations_in(target.block.kind, target.block.content):
            known = self._origins.get(one.text, [one.text])
            if origin := next((text for text in known if text in lacking), None):
                lacking.remove(origin)
            else:
                own.append(one.text)
        return lacking, own

    def _with_literals(
        self, source: Cell, target: Cell, record: Record, earlier: str
    ) -> str | None:
        wanted, held = self._source.literals(source.index), self._target.literals(target.index)
        fragments = {"".join(one.text.partition("#")[1:]) for one in wanted if one.is_destination}
        if len(fragments) > _MOST_LITERALS:
            return None
        spellings = {one: self._spellings(one, fragments) for one in held}
        guesses = _guesses(self._options(wanted, spellings))
        if earlier:
            then = [one.text for one in self._source.destinations_in(source.block.kind, earlier)]
            exchanged = _exchanged(*self._unpaired(then, target))
            spellings |= {one: [exchanged[one.text]] for one in held if one.text in exchanged}
            known = dict(zip((one for one in wanted if one.is_destination), then, strict=False))
            guesses = chain([known], _guesses(self._options(wanted, spellings)))
        for guess in islice(guesses, _MOST_GUESSES):
            edits = (Edit(one.start, one.end, guess[one]) for one in sorted(guess))
            if _digest(source, splice(source.block.content, edits)) == record.written_for:
                return _replaced(target.block.content, spellings, wanted, guess)
        return None

    def _spellings(self, literal: Literal, fragments: set[str]) -> list[str]:
        """What the source may have had for it. Destinations are adjusted, also by people."""
        if not literal.is_destination:
            return [literal.text]
        if origins := self._origins.get(literal.text):
            return [*origins, literal.text]
        found = [literal.text]
        found += [self._locale.sub(one, literal.text, 1) for one in ("", f"/{self._source_locale}")]
        # Another site's fragment is a person's own find, and must not go unreported.
        if "#" in literal.text and is_local(literal.text):
            found += [one.partition("#")[0] + end for one in found for end in sorted(fragments)]
        return list(dict.fromkeys(found))

    def _options(
        self, wanted: Sequence[Literal], spellings: Mapping[Literal, Sequence[str]]
    ) -> dict[Literal, list[str]]:
        """The source's literals that the target lacks, each with those that it has instead."""
        lacking, spare = Counter(one.text for one in wanted), []
        for one, texts in spellings.items():
            known = self._origins.get(one.text, [one.text])
            if match := next((text for text in known if lacking[text] > 0), None):
                lacking[match] -= 1
            else:
                spare += [(one.sort, text) for text in texts]
        suspects = [one for one in wanted if lacking[one.text] > 0]
        if len(suspects) > _MOST_LITERALS:
            return {}
        options = {
            one: list(dict.fromkeys(text for sort, text in spare if sort == one.sort))
            for one in suspects
        }
        return {one: texts for one, texts in options.items() if texts}


def _exchanged(lacking: list[str], own: Sequence[str]) -> dict[str, str]:
    """By a person's address, the source's that it is most like."""
    found: dict[str, str] = {}
    pairs = product(own, lacking) if len(own) == len(lacking) else ()
    for theirs, ours in sorted(pairs, key=lambda pair: -_shared(*pair)):
        if theirs not in found and ours in lacking:
            found[theirs] = ours
            lacking.remove(ours)
    return found


def _guesses(options: Mapping[Literal, Sequence[str]]) -> Iterator[_Guess]:
    """That each was changed a little, as when a site moves; then the fewest changes first."""
    if not options:
        return
    yield {one: max(texts, key=lambda t: _shared(t, one.text)) for one, texts in options.items()}
    sizes = range(1, len(options) + 1)
    for changed in chain.from_iterable(combinations(options, size) for size in sizes):
        for texts in product(*(options[one] for one in changed)):
            yield dict(zip(changed, texts, strict=True))


def _shared(one: str, other: str) -> int:
    return _same_start(one, other) + _same_start(one[::-1], other[::-1])


def _same_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _replaced(
    text: str,
    spellings: Mapping[Literal, Sequence[str]],
    wanted: Sequence[Literal],
    guess: _Guess,
) -> str | None:
    """None where equal literals went different ways: a translation may have them in any order."""
    successors = defaultdict(set)
    for one in wanted:
        successors[one.sort, guess.get(one, one.text)].add(one.text)
    changed = {(one.sort, old) for one, old in guess.items() if old != one.text}
    edits = []
    for one, texts in spellings.items():
        origins = [key for old in texts if (key := (one.sort, old)) in successors]
        # One that has its source's very spelling stands for no other.
        origins = origins[:1] if origins[:1] == [(one.sort, one.text)] else origins
        if not changed.isdisjoint(origins):
            new = set().union(*(successors[key] for key in origins))
            if len(new) > 1:
                return None
            edits.append(Edit(one.start, one.end, _localized(one, origins[0][1], new.pop())))
    return splice(text, edits) if edits else None


def _localized(own: Literal, old: str, new: str) -> str:
    """Where a person had linked to another site's page in their language, the new link does too."""
    shared = old[: _same_start(own.text, old)]
    language = _LANGUAGE.match(own.text, max(shared.rfind("/"), shared.rfind(".")) + 1)
    if not (own.is_destination and language) or is_local(old):
        return new
    head, tail = own.text[: language.start()], own.text[language.end() :]
    replaced = old.removeprefix(head).removesuffix(tail)
    is_only_change = old == head + replaced + tail and (
        not replaced or _LANGUAGE.fullmatch(replaced)
    )
    is_same_site = old.split("/")[:3] == new.split("/")[:3] and new.startswith(head + replaced)
    if is_only_change and is_same_site:
        return head + language[0] + new.removeprefix(head + replaced)
    return new


def _with_anchor(source: Cell, target: Cell, record: Record) -> str | None:
    """For a heading that was given an anchor, or lost it."""
    if family_of(source.block.kind) != HEADING:
        return None
    (title, anchor), (words, own) = (split_anchor(one.block.content) for one in (source, target))
    if not anchor:
        return words if own and _digest(source, title + own) == record.written_for else None
    is_free = own in ("", anchor) or not record.is_human
    if is_free and _digest(source, title) == record.written_for:
        return with_anchor(words, anchor)
    return None


def _recased(source: Cell, target: Cell, record: Record) -> str | None:
    """A person's heading as it is, where the source only went to or from Title Case."""
    if family_of(source.block.kind) != HEADING or not record.is_human:
        return None
    text = target.block.content
    digests = (_digest(source, each) for each in earlier_casings(source.block.content, text))
    return text if record.written_for in digests else None


def _digest(cell: Cell, content: str) -> str:
    return replace(cell, block=replace(cell.block, content=content)).digest
