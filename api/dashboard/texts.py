"""Cuts sources and translations into the pieces that a page marks. None of this makes HTML."""

import re
from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from dragoman.formats.branches import branch_sentences
from dragoman.formats.syntaxes.registry import guess_placeholders
from dragoman.model.locales import parse_locale
from dragoman.service.types.translations import Text, forms_of, text_of

# Comparing costs the square of this. A longer text is shown as replaced whole.
MOST_COMPARED_WORDS = 600
# Each different placeholder is looked for everywhere. A text with more is shown unmarked.
MOST_MARKED = 200
# The words, with the spaces between them, that a brief difference keeps beside each change.
NEAR_WORDS = 12

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_TAG = re.compile(r"</?\w[^<>]*>")
# Chinese and Japanese have no spaces, so there each character stands alone.
_WORD = re.compile(r"[^\s\u2e80-\u9fff.,;:!?]+|\s+|.")


class MarkedText(NamedTuple):
    text: str
    kind: Literal["plain", "placeholder", "added", "removed"] = "plain"


def direction(locale: str) -> str:
    return parse_locale(locale).text_direction


def ordered_forms(text: Text | None) -> list[tuple[str, str]]:
    """In CLDR's order, which the database does not keep."""
    ranks = {category: rank for rank, category in enumerate(_CATEGORIES)}
    return sorted(forms_of(text).items(), key=lambda form: (ranks.get(form[0], -1), form[0]))


def shown_sentences(text: Text | None) -> list[tuple[str, str]]:
    """An ICU message by its branches, since its braces are unreadable in right-to-left text."""
    return (branch_sentences(text) if isinstance(text, str) else []) or ordered_forms(text)


def typed_value(forms: Mapping[str, str], original: Text) -> Text:
    """A text box knows one kind of line break, so the original decides which is meant."""
    if any("\r\n" in text for text in forms_of(original).values()):
        forms = {category: text.replace("\n", "\r\n") for category, text in forms.items()}
    return text_of(forms)


def with_placeholders(text: str, known: Collection[str] = ()) -> list[MarkedText]:
    """`known` are those that the catalog has found. Without them, the text's looks decide."""
    wanted = {*known} or {*guess_placeholders(text), *_TAG.findall(text)}
    if not 0 < len(wanted) <= MOST_MARKED:
        return [MarkedText(text)]
    pattern = "|".join(map(re.escape, sorted(wanted, key=len, reverse=True)))
    parts = re.split(f"({pattern})", text)
    return [MarkedText(part, "placeholder" if n % 2 else "plain") for n, part in enumerate(parts)]


def changed_from(
    text: str, base: Text | None, category: str, is_brief: bool = False
) -> list[MarkedText]:
    """Word by word, against the same plural form of `base`. Brief, only near the changes."""
    before = forms_of(base).get(category)
    if before is None or before == text:
        return [MarkedText(text)]
    old, new = _WORD.findall(before), _WORD.findall(text)
    if max(len(old), len(new)) > MOST_COMPARED_WORDS:
        return [MarkedText(before, "removed"), MarkedText(text, "added")]
    pieces = []
    for change, old_from, old_to, new_from, new_to in SequenceMatcher(
        str.isspace, old, new
    ).get_opcodes():
        removed, added = "".join(old[old_from:old_to]), "".join(new[new_from:new_to])
        if change == "equal" and is_brief and new_to - new_from > 3 * NEAR_WORDS:
            before_gap = new[new_from : new_from + NEAR_WORDS] if new_from or old_from else []
            is_end = (old_to, new_to) == (len(old), len(new))
            after_gap = [] if is_end else new[new_to - NEAR_WORDS : new_to]
            pieces.append(MarkedText("".join([*before_gap, "…", *after_gap])))
        elif change == "equal":
            pieces.append(MarkedText(added))
        else:
            pieces += [MarkedText(removed, "removed"), MarkedText(added, "added")]
    return [piece for piece in pieces if piece.text]
