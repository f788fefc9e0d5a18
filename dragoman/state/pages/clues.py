"""What a text shares with its translation, whatever the two languages are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log, sqrt

from dragoman.formats.wording import address_name, is_local
from dragoman.model.cache import LruCache
from dragoman.state.alignment import HEADING
from dragoman.state.pages.rows import Row

_ANCHOR = re.compile(
    r"""[{\[](?:/\*|:)?\s*+\#([^\s{}\[\]*]++)[^{}\[\]]*+[}\]]|\b(?:id|name)=["']([^"']++)"""
)
_NOT_SHOWN = re.compile(r"\]\([^()]*+\)|<[^<>`]*+>(?!`)")
_WORD = re.compile(r"[a-z][a-z0-9]{2,}+")
_NUMBER = re.compile(r"\d++(?:[.,]\d++)*+")
_ACCENT = re.compile("[\u0300-\u036f]")
# A link is led into the reader's language by a part of its path or host, and by its fragment.
_LOCALE_IN_LINK = re.compile(
    r"(?<=/)[a-z]{2}(?:[-_][A-Za-z]{2,4})?[/.]|(?<=.)#.*|\.(?:mdx?|html)\b"
)
_LINK = re.compile(r"[\w+.-]*+:?[./][^\s]*+")
_FILE = re.compile(r"[\w-]++\.[\w.-]++(?:#\S*+)?")
_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#\s|//\s|/?\*+\s|<!--).*")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")
_TRAITS = {
    "colon": re.compile(r"[:：]\Z"),
    "question": re.compile(r"[?？؟]"),
    "bold": re.compile(r"\*\*"),
    "code": re.compile("`"),
    "link": re.compile(r"\][(\[]"),
}
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_SYLLABLE = re.compile("[\u3040-\u30ff\uac00-\ud7af]")

# Related words, such as "configuration" and "Konfiguration", mostly begin or go on alike.
_STEM = 5
_KEPT_WEIGHT, _WORD_WEIGHT = 2.0, 1.0
# Short texts vary more in length, so each counts as this much longer.
_LENGTH_ALLOWANCE = 20
_MOST_LENGTH_PENALTY = 3.0


@dataclass(frozen=True)
class Clues:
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
    traits: frozenset[str] = frozenset()

    @classmethod
    def of(cls, row: Row) -> "Clues":
        key = tuple((c.block.kind, c.block.content, c.block.protected) for c in row.cells)
        has_prose = tuple(cell.block.unit is not None for cell in row.cells)
        return _clues.get((key, has_prose), lambda: cls._read(row), len(row.text) + 50)

    @classmethod
    def _read(cls, row: Row) -> "Clues":
        kept: set[str] = set()
        prose = []
        for block in (cell.block for cell in row.cells):
            kept.update(map(_without_locale, block.protected))
            if block.unit:
                prose += [re.sub(r"</?\w+/?>", " ", phrase.text) for phrase in block.unit.phrases]
            elif not block.protected:
                lines = (_gist(line) for line in block.content.split("\n"))
                kept.update(filter(_WORD.search, lines))
        text, content = " ".join(prose), " ".join(cell.block.content for cell in row.cells)
        numbers = frozenset(map(_digits, _NUMBER.findall(text)))
        anchors = anchors_of(content) if row.family == HEADING else frozenset()
        kept.update(numbers, _EMOJI.findall(text))
        traits = frozenset(
            name for name, trait in _TRAITS.items() if text and trait.search(content)
        )
        return cls(frozenset(kept), _stems(content), numbers, anchors, _length(text), traits)

    @classmethod
    def of_all(cls, parts: Sequence["Clues"]) -> "Clues":
        """Of a section, which goes by the anchors of its first row."""
        return cls(
            frozenset(clue for part in parts for clue in part.kept),
            frozenset(word for part in parts for word in part.words),
            frozenset(number for part in parts for number in part.numbers),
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
        self._uses = in_ours | in_theirs
        # One of these that only one of a pair has shows that its partner is elsewhere.
        self._telling = {clue for clue in in_ours & in_theirs if self._uses[clue] == 1}

    def evidence(self, one: Clues, other: Clues) -> float:
        """Above 0 where more speaks for the pair than against it. One code span gives about 1."""
        uses = self._uses
        shared = _KEPT_WEIGHT * sum(uses[clue] ** -0.5 for clue in one.kept & other.kept)
        shared += _WORD_WEIGHT * sum(1 / uses[word] for word in one.words & other.words)
        lost = _KEPT_WEIGHT / 2 * sum(uses[clue] ** -0.5 for clue in one.kept ^ other.kept)
        lost += _KEPT_WEIGHT / 4 * len((one.kept ^ other.kept) & self._telling)
        lost += _WORD_WEIGHT / 3 * len((one.words ^ other.words) & self._telling)
        return (shared - lost) / sqrt(shared + lost + 1)


def length_penalty(one: Clues, other: Clues) -> float:
    """About 1 where one is twice as long as the other."""
    ratio = (one.length + _LENGTH_ALLOWANCE) / (other.length + _LENGTH_ALLOWANCE)
    return min(2.5 * log(ratio) ** 2, _MOST_LENGTH_PENALTY)


def _uses(all_clues: Iterable[Clues]) -> Counter[str]:
    return Counter(clue for clues in all_clues for clue in clues.kept | clues.words)


def _without_locale(kept: str) -> str:
    if not (_LINK.fullmatch(kept) or _FILE.fullmatch(kept)):
        return kept
    # From another folder, the same file is reached by another path.
    if is_local(kept) and (name := address_name(kept)):
        return name
    return _LOCALE_IN_LINK.sub("", kept).strip("./")


def _gist(code: str) -> str:
    return _LOCALE_IN_LINK.sub("", _COMMENT.sub("", code)).strip(" \t-")


def _digits(number: str) -> str:
    return "".join(str(int(character)) for character in number if character.isdecimal())


def _stems(text: str) -> frozenset[str]:
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.lower())).replace("k", "c")
    return frozenset(word[:_STEM] for word in _WORD.findall(plain))


def anchors_of(heading: str) -> frozenset[str]:
    explicit = [braced or quoted for braced, quoted in _ANCHOR.findall(heading)]
    names = [*explicit, _NOT_SHOWN.sub("", _ANCHOR.sub("", heading))]
    return frozenset(filter(None, (re.sub(r"[\W_]+", "", name.lower()) for name in names)))


def _length(text: str) -> float:
    return len(text) + 2.0 * len(_IDEOGRAPH.findall(text)) + 0.8 * len(_SYLLABLE.findall(text))
