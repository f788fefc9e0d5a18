"""Findings about single units, which a session and `dragoman check` word in the same way."""

from collections.abc import Iterator

from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.doubts import DOUBTED, describe_doubt
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.records import UNKNOWN_SOURCE
from dragoman.state.item_state import UnitState, first_words
from dragoman.state.source_sentences import has_source_sentence


def outdated_text(item: Item, unit: UnitState) -> Finding:
    is_doubtful = unit.written_for == UNKNOWN_SOURCE
    if is_doubtful and has_source_sentence(item, unit.source, unit.text or ""):
        cause = "has a sentence that is not translated"
    else:
        cause = "changed since a person translated it"
    message = f"“{unit.label}” {cause} in {item.shown_target}"
    return Finding("outdated", message, item.source, unit.line, is_error=False)


def doubted_text(item: Item, unit: UnitState, reason: str = "") -> Finding:
    """A lockfile holds only the kind of doubt. The run that wrote the text has a fuller reason."""
    message = (
        f"“{unit.label}” is doubted in {item.shown_target}, since "
        f"{reason or describe_doubt(unit.doubt)}: {first_words(unit.text or '')}"
    )
    return Finding(DOUBTED, message, item.source, unit.line, is_error=False)


def unconfirmed_text(item: Item, unit: UnitState) -> Finding:
    if unit.record and unit.record.is_unpaired:
        doubt = f"may have another element's text, since {item.shown_target} lacked some"
    else:
        doubt = (
            f"changed, and a person's edit in {item.shown_target} may be for its earlier wording"
        )
    message = f"“{unit.label}” {doubt}; `dragoman translate` confirms or updates it"
    return Finding("unconfirmed", message, item.source, unit.line, is_error=False)


def removed_text(item: Item, text: str) -> Finding:
    message = f"the source has no place for this human text any more: {text}"
    return Finding("human-text-removed", message, item.target, is_error=False)


def kept_addition(item: Item, text: str, more: int) -> Finding:
    rest = f" (and the next {more:,})" if more else ""
    message = f"taken for an addition, not for a translation{rest}: {first_words(text)}"
    return Finding("addition-kept", message, item.target, is_error=False)


def broken_terms(
    item: Item, matcher: TermMatcher, unit: UnitState, source: str, translation: str
) -> Iterator[Finding]:
    for term in matcher.violations(source, translation):
        rule = "stay as it is" if term.source == term.target else f"be “{term.target}”"
        message = f"the term “{term.source}” should {rule} in {item.shown_target}: {unit.label}"
        yield Finding("glossary", message, item.source, unit.line, is_error=False)
