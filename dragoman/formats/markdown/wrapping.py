"""Soft line breaks. A model sees flowing text, and its reply is wrapped as the source was."""

import re
from dataclasses import dataclass
from itertools import chain, repeat

from dragoman.formats.markdown.pieces import has_letters
from dragoman.formats.tags import TAG

_GAP = re.compile(r"[ \t\n]+")
_SENTENCE_ENDS = (".", "!", "?", ":")
# A line may begin with these in any dialect.
_SAFE_LINE_START = re.compile(r"""[^\W\d_]|\d++(?![.)])|["'(]|[^\x00-\x7f\s]|<g\d""")


@dataclass(frozen=True)
class Wrapping:
    # How many gaps between words the source has, and which of them wrap a sentence.
    gaps: int = 0
    wraps: tuple[int, ...] = ()
    # Its line breaks, each with the white space around it.
    newlines: tuple[str, ...] = ()

    def rewrap(self, translation: str, is_multiline: bool) -> str:
        """Break lines where the translation does, and about where the source was wrapped."""
        if not self.wraps and "\n" not in translation:
            return translation
        words, gaps = _GAP.split(translation), _GAP.findall(translation)
        # Text with far fewer gaps is in a script that does not put spaces between words.
        is_spaced = 2 * len(gaps) >= self.gaps
        wraps = {wrap * len(gaps) // self.gaps for wrap in self.wraps if is_spaced}
        newlines = chain(self.newlines, repeat(self.newlines[-1] if self.newlines else "\n"))
        # A line of nothing but markup could be a block of its own.
        line_has_words = False
        for index, gap in enumerate(gaps):
            line_has_words = line_has_words or has_letters(TAG.sub("", words[index]))
            if index in wraps or "\n" in gap:
                is_safe = line_has_words and _SAFE_LINE_START.match(words[index + 1])
                gaps[index] = next(newlines) if is_multiline and is_safe else " "
                line_has_words = line_has_words and gaps[index] == " "
        return _joined(words, gaps)


_UNWRAPPED = Wrapping()


def unwrap(text: str) -> tuple[str, Wrapping]:
    """Join wrapped lines. A break after a sentence stays, since authors often mean those."""
    if "\n" not in text:
        return text, _UNWRAPPED
    words, gaps = _GAP.split(text), _GAP.findall(text)
    wraps, newlines = [], []
    for index, gap in enumerate(gaps):
        if "\n" in gap:
            newlines.append(gap[: gap.index("\n")][-1:] + gap[gap.rindex("\n") :])
            gaps[index] = "\n" if words[index].endswith(_SENTENCE_ENDS) else " "
            if gaps[index] == " ":
                wraps.append(index)
    return _joined(words, gaps), Wrapping(len(gaps), tuple(wraps), tuple(newlines))


def _joined(words: list[str], gaps: list[str]) -> str:
    return "".join(word + gap for word, gap in zip(words, [*gaps, ""], strict=True))
