"""The words of a phrase and of its translation, without what a translator only carries over."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from dragoman.formats.tags import TAG
from dragoman.model.items import Term
from dragoman.model.units import Phrase

# Stands where a placeholder, a tag or an address was.
GAP = "\ufffc"
_LITERAL = regex.compile(
    r"<\w[^<>=]*+=[^<>]*+>|https?://[!-~]++|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]++|&#?\w{2,8};",
    regex.ASCII,
)
_CODE_SPAN = re.compile(r"`[^`\n]{1,200}+`")
_NUMBERED = re.compile(r"%\d++\$[-+.\d]*+[a-zA-Z@]+|\{\d+\}")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
# A Latin word ends where another script begins, as in "PDF를" or "导出PDF".
_WORD = regex.compile(
    r"\p{Latin}[\p{Latin}\p{M}]*+(?:['’]\p{Latin}++)?|[\p{L}--\p{Latin}][[\p{L}\p{M}]--\p{Latin}]*+",
    regex.V1,
)
_HAS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}++[\"'”’»)]*+(?=\s|$)|[。！？]++")
_TRAILING = regex.compile(rf"(?r)[\s{GAP}\p{{Pe}}\p{{Pf}}\p{{Pi}}\p{{Cf}}\"'*_]*+\Z")
# How many Latin letters it takes to say what one character of these scripts says.
_WEIGHTS = [
    (regex.compile(r"\p{Han}"), 2.9),
    (regex.compile(r"\p{Hangul}|\p{Ethiopic}"), 2.05),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}ー]"), 1.1),
    (regex.compile(r"\p{Hebrew}"), 1.3),
    (regex.compile(r"\p{Arabic}"), 1.15),
]
# Soft hyphens, ligatures, and the Italian ending for any gender.
_TYPOGRAPHY = {"\u00ad": "", "ĳ": "ij", "Ĳ": "IJ", "ﬁ": "fi", "ﬂ": "fl", "\u01dd": "e"}
# Latin, Greek and Cyrillic letters come before these.
_WEIGHED = re.compile("[\u0590-\U0010ffff]")
_UNCOUNTED = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_COUNTED = regex.compile(r"[\p{L}\p{M}\p{N}]")


@dataclass(frozen=True)
class Prose:
    text: str

    @cached_property
    def words(self) -> list[str]:
        """In a script without spaces, a whole run of letters is one word."""
        return _WORD.findall(self.text)

    @cached_property
    def folded(self) -> list[str]:
        return " ".join(self.words).casefold().replace("’", "'").split()

    @cached_property
    def letters(self) -> str:
        """And digits."""
        return _UNCOUNTED.sub("", self.text)

    @cached_property
    def size(self) -> float:
        """Its length in Latin letters, which is comparable between scripts."""
        size = float(len(self.letters))
        if self.text.isascii() or not _WEIGHED.search(self.letters):
            return size
        return size + sum(len(each.findall(self.text)) * (weight - 1) for each, weight in _WEIGHTS)

    @cached_property
    def has_spaces(self) -> bool:
        """Whether its script puts spaces between words."""
        return not (_WEIGHED.search(self.letters) and _HAS_UNSPACED.search(self.letters))

    @cached_property
    def ending(self) -> str:
        """Its closing punctuation as one of `.?!:…`, or ""."""
        trailing = _TRAILING.search(self.text)
        text = self.text[: trailing.start()] if trailing else self.text
        last = unicodedata.normalize("NFKC", text[-3:])
        if last.endswith(".."):
            return "…"
        if last.endswith(("?", "؟")):
            return "?"
        if last.endswith(("!", ":")):
            return last[-1]
        return "." if _SENTENCE_END.fullmatch(last[-1:]) else ""

    @cached_property
    def sentences(self) -> int:
        return sum(1 for part in _SENTENCE_END.split(self.text) if _COUNTED.search(part))


@dataclass(frozen=True)
class Pair:
    source: Prose
    translation: Prose
    # Folded words that the glossary prescribes or people keep, which are right in any language.
    prescribed: frozenset[str] = frozenset()

    @cached_property
    def own_words(self) -> list[str]:
        """The translation's words that come neither from the source nor from the glossary."""
        given = {*self.source.folded, *self.prescribed}
        both = zip(self.translation.words, self.translation.folded, strict=True)
        return [word for word, folded in both if folded not in given]

    @cached_property
    def new_words(self) -> list[str]:
        """Its own words, without the source's in another number, or joined or split anew."""
        letters = "".join(self.source.folded)
        return [
            w for w in self.own_words if len(w) < 4 or w.casefold().removesuffix("s") not in letters
        ]


def pair_of(phrase: Phrase, translation: str, terms: Sequence[Term] = ()) -> Pair:
    prescribed = frozenset(word for term in terms for word in Prose(term.target).folded)
    prescribed |= frozenset(phrase.kept_words)
    return Pair(_prose(phrase, phrase.text), _prose(phrase, translation), prescribed)


def _prose(phrase: Phrase, text: str) -> Prose:
    kept = {*phrase.placeholders, *phrase.optional}
    text = TAG.sub(GAP, text)
    for placeholder in sorted(filter(None, kept), key=len, reverse=True):
        text = text.replace(placeholder, GAP)
    if "`" in phrase.text:
        text = _CODE_SPAN.sub(GAP, text)
    # Numbering a placeholder is a translator's right.
    text = _NUMBERED.sub(GAP, text)
    if any(sign in text for sign in ("<", "//", "@", "&")):
        text = _LITERAL.sub(GAP, text)
    for letter, plain in _TYPOGRAPHY.items():
        text = text.replace(letter, plain)
    return Prose(unicodedata.normalize("NFC", text))
