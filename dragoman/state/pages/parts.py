"""Phrases that go to the model without the rest of their block, which is translated already."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from dragoman.model.records import Record
from dragoman.model.units import Phrase, Unit
from dragoman.state.item_state import UnitState
from dragoman.state.pages.rows import Cell
from dragoman.state.pages.state import PageState
from dragoman.state.pages.verbatim import merge_lines


class Part(NamedTuple):
    phrases: tuple[Phrase, ...]
    # Gives the whole block's text, for a translation of each.
    compose: Callable[[Sequence[str]], str]


def reworded_parts(state: PageState, unit: UnitState, record: Record) -> Part | None:
    """Of code that a person edited: a new title, and the comments that took the place of theirs."""
    text, prose = unit.text or "", unit.prose
    merged = merge_lines(record.lines, text, unit.source)
    comments = [Phrase(words, note="a comment in code") for words, _ in merged.comments]
    new_lines = "\n".join(set(merged.lines) - set(text.split("\n")))
    titles = [
        phrase
        for phrase in (prose.phrases if prose else ())
        if phrase.text in new_lines and phrase.text not in text
    ]

    def compose(replies: Sequence[str]) -> str:
        lines = merged.lines
        if prose and titles:
            titled = state.compose(prose, _filled(prose, titles, replies[len(comments) :]))
            changes = dict(zip(unit.source.split("\n"), titled.split("\n"), strict=False))
            lines = [changes.get(line, line) for line in lines]
        return replace(merged, lines=lines).translated(replies[: len(comments)])

    return Part((*comments, *titles), compose) if comments or titles else None


def unread_parts(state: PageState, source: Cell, target: Cell, reading: int) -> Part | None:
    """Of a text from an earlier reading: what was not taken for prose then."""
    theirs, ours = target.block.unit, source.block.unit
    late = [phrase for phrase in ours.phrases if phrase.since > reading] if ours else []
    if not (theirs and (left := [phrase for phrase in theirs.phrases if phrase in late])):
        return None
    document = state.target.document
    return Part(
        tuple(left), lambda replies: document.compose(theirs, _filled(theirs, left, replies))
    )


def _filled(unit: Unit, sent: Sequence[Phrase], replies: Sequence[str]) -> list[str]:
    """For each of the unit's phrases a reply, or else its own text."""
    answers = dict(zip(sent, replies, strict=True))
    return [answers.get(phrase, phrase.text) for phrase in unit.phrases]
