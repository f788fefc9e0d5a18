"""Cuts a phrase into what a small model can translate, and puts its answers back together.

The model drops all but the first sentence of a paragraph, mangles tags, and cannot spell some
characters. So it gets one sentence at a time, with `[1]`, `[2]` and so on for what must stay.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from dragoman.formats.syntaxes.registry import wraps_lines
from dragoman.formats.tags import TAG
from dragoman.model.units import Phrase
from dragoman.providers.masking import split_protected

_MASK = re.compile(r"\[ ?(\d+) ?\]")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|Mrs?|Ms|Dr|No|[A-Z]))\.$")
_SENTENCE_END = re.compile(r"[.!?][\"')”’]?$")
# The model was trained on sentences, and skips parts of anything much longer.
_MOST_WORDS = 60
_NO_WORD = r"[^\s<>]{80,}"
_OPENING_BEFORE_SPACE = re.compile(r"((?:<g\d+>)+) ")
_CLOSING_AFTER_SPACE = re.compile(r" ((?:</g\d+>)+)")


@dataclass(frozen=True)
class Kept:
    """Text that does not go to the model."""

    text: str


Piece = str | Kept


@dataclass(frozen=True)
class Sentence:
    pieces: Sequence[Piece]

    @property
    def masked(self) -> str:
        numbers = iter(range(1, len(self.pieces) + 1))
        return "".join(p if isinstance(p, str) else f"[{next(numbers)}]" for p in self.pieces)

    def unmask(self, answer: str) -> str | None:
        """None unless each mask came back once, in its place among the others, around its words."""
        kept = [piece.text for piece in self.pieces if isinstance(piece, Kept)]
        parts = _MASK.split(answer)
        if parts[1::2] != [str(number + 1) for number in range(len(kept))]:
            return None
        parts[2::2] = [re.sub(r"^ (?=[,.)](?:\s|$))", "", part) for part in parts[2::2]]
        parts[1::2] = kept
        text = "".join(parts)
        return None if not text.strip() or re.search(r"<g(\d+)>\s*</g\1>", text) else text

    def fragments(self) -> list["Sentence | Kept"]:
        """The prose between the masks, each part on its own: clumsy, but nothing can get lost."""
        return [part for piece in self.pieces for part in _trimmed([piece])]


def cut(phrase: Phrase, can_spell: Callable[[str], bool]) -> list[Sentence | Kept]:
    # A word with a character that the model lacks stays as it is, whole.
    unknown = "".join(c for c in sorted(set(phrase.text)) if not c.isspace() and not can_spell(c))
    letters = re.escape("".join(filter(str.isalpha, unknown)))
    patterns = [_MASK.pattern, r"\n\s*\n", r"https?://[^\s<]*[\w/]", _NO_WORD]
    patterns += [rf"\b\w*[{letters}]\w*"] if letters else []
    patterns += [f"[{re.escape(unknown)}]"] if unknown else []
    # In a catalog, every line break is meant; in a page, one alone is only wrapping.
    patterns += [] if wraps_lines(phrase.syntax) else [r"[\n\t]"]
    pieces = split_protected(phrase, *patterns)
    return [part for sentence in _sentences(pieces) for part in _trimmed(sentence)]


def join(parts: Iterable[str]) -> str:
    """Emphasis does not render with a space on its inner side, where the model likes one."""
    text = _OPENING_BEFORE_SPACE.sub(r" \1", "".join(parts))
    text = _CLOSING_AFTER_SPACE.sub(r"\1 ", text)
    return re.sub(r"(?<=\S)  (?=<g\d+>)|(?<=\d>)  (?=\S)", " ", text)


def _sentences(pieces: Sequence[str]) -> Iterator[list[Piece]]:
    sentence: list[Piece] = []
    last_word, words = "", 0
    for index, piece in enumerate(pieces):
        if index % 2:
            sentence.append(Kept(piece))
            # A full stop may stand inside emphasis, but not before code or a placeholder.
            last_word = last_word if piece.startswith("</") else ""
            words += 1
            if piece.isspace() or words >= _MOST_WORDS:
                yield sentence
                sentence, words = [], 0
            continue
        for token in re.findall(r"\s+|\S+", piece):
            if not token.isspace():
                sentence.append(token)
                last_word, words = token, words + 1
                continue
            sentence.append(" ")
            is_end = _SENTENCE_END.search(last_word) and not _ABBREVIATION.search(last_word)
            if is_end or words >= _MOST_WORDS:
                yield sentence
                sentence, last_word, words = [], "", 0
    yield sentence


def _trimmed(pieces: Sequence[Piece]) -> list[Sentence | Kept]:
    """The sentence without its outer spaces and tags. Given no words, the model invents some."""
    merged: list[Piece] = []
    for piece in pieces:
        if merged and isinstance(piece, str) and isinstance(merged[-1], str):
            merged[-1] += piece
        else:
            merged.append(piece)
    if not any(isinstance(piece, str) and re.search(r"[^\W\d_]{2}", piece) for piece in merged):
        return [Kept("".join(piece if isinstance(piece, str) else piece.text for piece in merged))]
    first, last = merged[0], merged[-1]
    if isinstance(first, str) and first.startswith(" "):
        return [Kept(" "), *_trimmed([*filter(None, [first.lstrip()]), *merged[1:]])]
    if isinstance(last, str) and last.endswith(" "):
        return [*_trimmed([*merged[:-1], *filter(None, [last.rstrip()])]), Kept(" ")]
    if isinstance(last, Kept) and last.text.isspace():
        return [*_trimmed(merged[:-1]), last]
    if isinstance(first, Kept) and isinstance(last, Kept) and _is_pair(first.text, last.text):
        return [first, *_trimmed(merged[1:-1]), last]
    return [Sentence(merged)]


def _is_pair(opening: str, closing: str) -> bool:
    return bool(TAG.fullmatch(opening)) and closing == f"</{opening[1:]}"
