"""An ICU message as one unit: its branches are the phrases, and code writes the skeleton."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dragoman.formats.plurals import CATEGORIES, Numbers, can_stand_for, describe_form, plural_forms
from dragoman.formats.syntaxes.addresses import find_addresses
from dragoman.formats.syntaxes.icu.checks import FLUTTER_SYNONYMS, Dialect, message_faults
from dragoman.formats.syntaxes.icu.parser import (
    Argument,
    Branch,
    LiteralText,
    Parts,
    Selector,
    walk,
)
from dragoman.formats.syntaxes.icu.phrases import ICU_NAME, curl_apostrophes, split_translation
from dragoman.formats.syntaxes.markup import find_tags
from dragoman.formats.syntaxes.syntax import LETTER, MessageSyntaxError
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.units import Phrase

# Every phrase carries this much of the whole message, so cost stays linear in its size.
_CONTEXT_LENGTH = 600
# Nested plurals multiply: each level has up to six forms.
_MAX_BRANCHES = 2000


@dataclass(frozen=True)
class _Body:
    """The message or one of its branches, with the branches that the locale needs below it."""

    parts: Parts
    # None where there are no words around the arguments.
    phrase: Phrase | None
    # By the placeholder that stands for each in the phrase.
    choices: dict[str, tuple[Selector, list[tuple[Branch, "_Body"]]]]


class IcuPattern:
    """Raises `MessageSyntaxError` where the source is not a valid message."""

    def __init__(self, item: Item, source: str, note: str, dialect: Dialect) -> None:
        self._item = item
        self._dialect = dialect
        self._source = source
        self._doubles_apostrophes = dialect.is_flutter or "''" in source
        self._parts = dialect.parse(source)
        if any(isinstance(part, Selector) for part in self._parts):
            note = f"{note} Translate only this part of the message: {source[:_CONTEXT_LENGTH]}"
        self._phrases: list[Phrase] = []
        self._branches = 0
        self.fits_every_locale = True
        self._body = self._plan(self._parts, note.strip(), ())
        self.phrases = tuple(self._phrases)

    def compose(self, translations: Sequence[str]) -> str:
        return self._render(self._body, iter(translations), ())

    def check(self, value: str, locale: str, strict: bool) -> Iterator[Finding]:
        return message_faults(self._source, value, locale, self._dialect, strict)

    def _plan(self, parts: Parts, note: str, optional: tuple[str, ...]) -> _Body:
        self._branches += 1
        if self._branches > _MAX_BRANCHES:
            raise MessageSyntaxError(f"it needs more than the limit of {_MAX_BRANCHES} branches")
        pieces, stand_ins = _spell(parts, self._dialect.quoting)
        phrase = None
        if any(isinstance(part, LiteralText) and LETTER.search(part.raw) for part in parts):
            text = "".join(pieces)
            spelled = [
                p
                for p, part in zip(pieces, parts, strict=True)
                if not isinstance(part, LiteralText)
            ]
            spelled += (tag.text for tag in find_tags(text))
            spelled += [a for a in find_addresses(text) if not any(a in each for each in spelled)]
            placeholders = tuple(dict.fromkeys(spelled))
            aside = "".join(
                f" {name} stands for words translated separately." for name in stand_ins
            )
            extra = tuple(sorted(set(optional) - set(placeholders)))
            phrase = Phrase(text, ICU_NAME, note + aside, placeholders, extra)
            self._phrases.append(phrase)
        choices = {
            stand_in: (choice, self._plan_choice(choice, note))
            for stand_in, choice in stand_ins.items()
        }
        return _Body(parts, phrase, choices)

    def _plan_choice(self, choice: Selector, note: str) -> list[tuple[Branch, _Body]]:
        if choice.kind == "select":
            return [
                (branch, self._plan(branch.parts, f"For {choice.name} = {selector}. {note}", ()))
                for selector, branch in choice.branches.items()
            ]
        self.fits_every_locale = False
        ordinal = choice.kind == "selectordinal"
        forms = plural_forms(self._item.locale, ordinal)
        available = tuple(sorted(_arguments(choice.branches["other"].parts)))
        planned = []
        for branch in self._plural_branches(choice):
            if branch.selector in forms:
                use = describe_form(forms[branch.selector], ordinal)
            else:
                use = f"Form for exactly {branch.selector.lstrip('=')}."
            planned.append((branch, self._plan(branch.parts, f"{use} {note}", available)))
        return planned

    def _plural_branches(self, choice: Selector) -> list[Branch]:
        """The source's exact numbers, and each category of the locale."""
        ordinal = choice.kind == "selectordinal"
        wanted = plural_forms(self._item.locale, ordinal)
        own = plural_forms(self._item.source_locale, ordinal)
        other = choice.branches["other"]
        branches = {
            selector: branch
            for selector, branch in choice.branches.items()
            if selector not in CATEGORIES
            or (self._dialect.is_flutter and selector in ("zero", "two") and selector not in own)
        }
        for category, numbers in wanted.items():
            exact = {f"={number + choice.offset}" for number in numbers}
            base = choice.branches.get(category)
            if base is None and len(exact) == 1 and exact <= choice.branches.keys():
                if wanted.keys() == own.keys():
                    continue
                base = choice.branches[exact.pop()]
            elif base is None or not can_stand_for(
                own.get(category, (0,) if category == "zero" else ()),
                numbers,
                shows_all=_filled_in(base.parts) >= _filled_in(other.parts),
            ):
                base = other
            space = base.space if category in choice.branches else other.space
            branches[category] = replace(base, selector=category, space=space)
        if self._dialect.is_flutter:
            _drop_synonyms(branches, wanted)
        if branches.keys() == choice.branches.keys():
            return [branches[selector] for selector in choice.branches]
        return list(branches.values())

    def _render(self, body: _Body, translations: Iterator[str], within: tuple[str, ...]) -> str:
        """`within` has the kinds of the choices around this body."""
        translation = next(translations) if body.phrase else ""
        rendered = {}
        for stand_in, (choice, branches) in body.choices.items():
            pieces = [choice.head]
            for branch, inner in branches:
                text = self._render(inner, translations, (*within, choice.kind))
                pieces.append(f"{branch.space}{branch.selector}{branch.gap}{{{text}}}")
            rendered[stand_in] = "".join([*pieces, choice.tail])
        if body.phrase is None or translation == body.phrase.text:
            choices = iter(rendered.values())
            return "".join(next(choices) if isinstance(p, Selector) else p.raw for p in body.parts)
        return self._fill(body.phrase, translation, rendered, within)

    def _fill(
        self, phrase: Phrase, translation: str, choices: dict[str, str], within: tuple[str, ...]
    ) -> str:
        """The translation with its choices written out, and its words unable to pass for syntax."""
        if not any(placeholder.startswith("'") for placeholder in phrase.placeholders):
            translation = curl_apostrophes(translation)
        runs = list(split_translation(phrase, translation))
        pieces: list[str] = []
        for index, (text, is_placeholder) in enumerate(runs):
            if is_placeholder:
                pieces.append(choices.get(text, text))
                continue
            # An apostrophe at an edge would join the syntax beside it.
            if within or index + 1 < len(runs):
                text = re.sub(r"(?<!')'++\Z", "’", text)
            if pieces and pieces[-1].endswith("'"):
                text = re.sub(r"\A'+", "’", text)
            pieces.append(self._escape(text, counts=within[-1:] not in ((), ("select",))))
        return "".join(pieces)

    def _escape(self, text: str, counts: bool) -> str:
        """Text that reads as itself. `counts` says that a bare `#` would be the number."""
        text = curl_apostrophes(re.sub("'{2,}", "'", text))
        if not self._dialect.quoting:
            return text.translate({ord("{"): "｛", ord("}"): "｝"})
        text = re.sub(r"(?<=[{}#])'", "’", text)
        if self._doubles_apostrophes:
            text = text.replace("'", "''")
        return re.sub("[{}#]+" if counts else "[{}]+", r"'\g<0>'", text)


def _drop_synonyms(branches: dict[str, Branch], forms: Mapping[str, Numbers]) -> None:
    """Flutter has one branch for `=1` and `one`. It must be `one` where that also serves 21."""
    exact = {
        int(selector[1:])
        for selector, category in FLUTTER_SYNONYMS.items()
        if selector in branches or category in branches
    }
    for selector, category in FLUTTER_SYNONYMS.items():
        if selector in branches and category in branches:
            serves_more = not exact.issuperset(forms.get(category, ()))
            del branches[selector if serves_more else category]


def _spell(parts: Parts, quoting: bool) -> tuple[list[str], dict[str, Selector]]:
    """Each part as a model sees it, where a choice looks like a simple argument."""
    taken = {part.raw for part in parts if isinstance(part, Argument)}
    pieces: list[str] = []
    stand_ins: dict[str, Selector] = {}
    for part in parts:
        if isinstance(part, Selector):
            piece = f"{{{part.name}_{part.kind}}}"
            if piece in taken or piece in stand_ins:
                piece = f"{{{part.name}_{part.kind}_{len(pieces)}}}"
            stand_ins[piece] = part
        else:
            piece = "'" if quoting and part.raw == "''" else part.raw
        pieces.append(piece)
    return pieces, stand_ins


def _arguments(parts: Parts) -> set[str]:
    return {part.raw for part in walk(parts) if isinstance(part, Argument) and part.name}


def _filled_in(parts: Parts) -> set[str]:
    """Angular shows a count by an empty element."""
    text = "".join(part.raw for part in walk(parts) if isinstance(part, LiteralText))
    return _arguments(parts) | {tag.text for tag in find_tags(text) if tag.text.endswith('"/>')}
