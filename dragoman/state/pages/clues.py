"""What a text shares with its translation, whatever the two languages are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from math import log, sqrt
from typing import NamedTuple

from dragoman.formats.wording import address_name, is_local
from dragoman.model.cache import LruCache
from dragoman.state.alignment import HEADING
from dragoman.state.pages.rows import Row

_ANCHOR = re.compile(
    r"""[{\[](?:/\*|:)?\s*+\#([^\s{}\[\]*]++)[^{}\[\]]*+[}\]]|(?:\b(?:id|name)=["']|:id=)([^"']++)"""
)
_NOT_SHOWN = re.compile(r"\]\([^()]*+\)|<[^<>`]*+>(?!`)")
_WORD = re.compile(r"[a-z][a-z0-9]{2,}+")
# Related words, such as "configuration" and "Konfiguration", mostly begin or go on alike.
_STEM = re.compile(r"([a-z][a-z0-9]{2,4})[a-z0-9]*+")
_NUMBER = re.compile(r"\d++(?:[.,]\d++)*+")
_ACCENT = re.compile("[\u0300-\u036f]")
# A link is led into the reader's language by a part of its path or host, and by its fragment.
_LOCALE_IN_LINK = re.compile(
    r"(?<=/)[a-z]{2}(?:[-_][A-Za-z]{2,4})?[/.]|(?<=.)#.*|\.(?:mdx?|html)\b"
)
_LINK = re.compile(r"[\w+.@~-]*+:?[./][^\s]*+")
_FILE = re.compile(r"[\w-]++\.[\w.-]++(?:#\S*+)?")
_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#\s|//\s|/?\*+\s|<!--).*")
# A code span with what a user says or reads, which a translator may well translate.
_QUOTED_WORDS = re.compile(r"""`["“「](?=[^`]*?(?:\w \w|[^\0-\x7f]{2}))[^`]++(?<=["”」])`""")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")
_TAG = re.compile(r"</?\w+/?>")
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_SYLLABLE = re.compile("[\u3040-\u30ff\uac00-\ud7af]")

_KEPT_WEIGHT, _WORD_WEIGHT = 2.0, 1.0
# Short texts vary more in length, so each counts as this much longer.
_LENGTH_ALLOWANCE = 20
_MOST_LENGTH_PENALTY = 3.0
_NONE: frozenset[str] = frozenset()


class Clues(NamedTuple):
    # What a translation keeps, so that its absence tells too: code, links, tags and numbers.
    kept: frozenset[str]
    # Names and related words, which tell only where they are shared.
    words: frozenset[str]
    numbers: frozenset[str]
    # What links may call a heading: its explicit anchors, and its words as a slug has them.
    anchors: frozenset[str]
    # Of the prose, in Latin letters.
    length: float
    # What translators mostly keep: emphasis, the mark at the end, and that there is code or a link.
    traits: frozenset[str] = _NONE

    @classmethod
    def of(cls, row: Row) -> "Clues":
        blocks = [cell.block for cell in row.cells]
        key = tuple([(one.kind, one.content, one.protected, not one.unit) for one in blocks])
        return _clues.get(key, lambda: cls._read(row), len(row.text) + 50)

    @classmethod
    def _read(cls, row: Row) -> "Clues":
        kept: set[str] = set()
        quoted: set[str] = set()
        prose = []
        for block in (cell.block for cell in row.cells):
            kept.update(map(_without_locale, block.protected))
            quoted.update(filter(_QUOTED_WORDS.fullmatch, block.protected) if block.unit else ())
            if block.unit and not block.is_code:
                prose += [_TAG.sub(" ", phrase.text) for phrase in block.unit.phrases]
            elif not block.protected:
                lines = (gist(line) for line in block.content.split("\n"))
                kept.update(filter(_WORD.search, lines))
        text, content = " ".join(prose), " ".join(cell.block.content for cell in row.cells)
        numbers = frozenset(map(_digits, _NUMBER.findall(text))) or _NONE
        anchors = anchors_of(content) if row.family == HEADING else _NONE
        kept.update(numbers, () if text.isascii() else _EMOJI.findall(text))
        traits = _traits(content) if text else _NONE
        words = _stems(content) | quoted
        return cls(
            frozenset(kept - quoted) or _NONE, words, numbers, anchors, _length(text), traits
        )

    @classmethod
    def of_all(cls, parts: Sequence["Clues"]) -> "Clues":
        """Of a section, which goes by the anchors of its first row."""
        return cls(
            _NONE.union(*[part.kept for part in parts]),
            _NONE.union(*[part.words for part in parts]),
            _NONE.union(*[part.numbers for part in parts]),
            parts[0].anchors,
            sum(part.length for part in parts),
        )

    def contradicts(self, other: "Clues") -> bool:
        """One may spell a number out, but two different figures are two different statements."""
        return bool(self.numbers - other.numbers and other.numbers - self.numbers)


# A translation is compared with several versions of its source. In characters.
_clues = LruCache[Clues](250_000)


class Scales:
    """Weighs clues among some rows or sections: the more of them have one, the less it tells."""

    def __init__(self, ours: Iterable[Clues], theirs: Iterable[Clues]) -> None:
        in_ours, in_theirs = _uses(ours), _uses(theirs)
        common = in_ours.keys() & in_theirs.keys()
        self._uses = {**in_ours, **in_theirs}
        self._uses.update((clue, max(in_ours[clue], in_theirs[clue])) for clue in common)
        # One of these that only one of a pair has shows that its partner is elsewhere.
        self._telling = frozenset(clue for clue in common if self._uses[clue] == 1)

    def evidence(self, one: Clues, other: Clues) -> float:
        """Above 0 where more speaks for the pair than against it. One code span gives about 1."""
        uses, telling = self._uses, self._telling
        shared = lost = 0.0
        if kept := one.kept & other.kept:
            shared += _KEPT_WEIGHT * sum([uses[clue] ** -0.5 for clue in kept])
        if words := one.words & other.words:
            shared += _WORD_WEIGHT * sum([1 / uses[word] for word in words])
        if unshared := one.kept ^ other.kept:
            lost += _KEPT_WEIGHT / 2 * sum([uses[clue] ** -0.5 for clue in unshared])
            lost += _KEPT_WEIGHT / 4 * len(unshared & telling)
        lost += _WORD_WEIGHT / 3 * len((one.words & telling) ^ (other.words & telling))
        return (shared - lost) / sqrt(shared + lost + 1)


def length_penalty(one: Clues, other: Clues) -> float:
    """About 1 where one is twice as long as the other."""
    ratio = (one.length + _LENGTH_ALLOWANCE) / (other.length + _LENGTH_ALLOWANCE)
    return min(2.5 * log(ratio) ** 2, _MOST_LENGTH_PENALTY)


def _uses(all_clues: Iterable[Clues]) -> Counter[str]:
    return Counter(chain.from_iterable(clues.kept | clues.words for clues in all_clues))


def _traits(content: str) -> frozenset[str]:
    return _named_traits(
        colon=content.endswith((":", "：")),
        question="?" in content or "？" in content or "؟" in content,
        bold="**" in content,
        code="`" in content,
        link="](" in content or "][" in content,
    )


@lru_cache
def _named_traits(**traits: bool) -> frozenset[str]:
    return frozenset(name for name, is_there in traits.items() if is_there)


@lru_cache(maxsize=1024)
def _without_locale(kept: str) -> str:
    if not (_LINK.fullmatch(kept) or _FILE.fullmatch(kept)):
        return kept
    # From another folder, the same file is reached by another path.
    if is_local(kept) and (name := address_name(kept)):
        return name
    return _LOCALE_IN_LINK.sub("", kept).strip("./")


def gist(code: str) -> str:
    """A line without what translators usually change in it."""
    return _LOCALE_IN_LINK.sub("", _COMMENT.sub("", code)).strip(" \t-")


def _digits(number: str) -> str:
    if number.isascii():
        return number.replace(".", "").replace(",", "")
    return "".join(str(int(character)) for character in number if character.isdecimal())


def _stems(text: str) -> frozenset[str]:
    plain = text.lower()
    if not plain.isascii():
        plain = _ACCENT.sub("", unicodedata.normalize("NFKD", plain))
    return frozenset(_STEM.findall(plain.replace("k", "c")))


def anchors_of(heading: str) -> frozenset[str]:
    explicit = [braced or quoted for braced, quoted in _ANCHOR.findall(heading)]
    names = [*explicit, _NOT_SHOWN.sub("", _ANCHOR.sub("", heading))]
    return frozenset(filter(None, (re.sub(r"[\W_]+", "", name.lower()) for name in names)))


def _length(text: str) -> float:
    if text.isascii():
        return len(text)
    return len(text) + 2.0 * len(_IDEOGRAPH.findall(text)) + 0.8 * len(_SYLLABLE.findall(text))
