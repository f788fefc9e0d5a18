"""Tells when two spellings are one term."""

from dragoman.config.glossary.matching import is_name
from dragoman.config.glossary.terms import GlossaryRows
from dragoman.model.items import Term


def held_spellings(new: GlossaryRows, held: GlossaryRows) -> dict[str, str]:
    """For each new term that `held` has only in another letter case, that spelling.

    A name is a term of its own, and so is each spelling of a glossary that has both.
    """
    others = {source.casefold(): source for source in held if source not in new}
    spellings = {}
    for source in (source for source in new if source not in held):
        other = others.get(source.casefold())
        if other and not (_is_name(source, new) or _is_name(other, held)):
            spellings[source] = others.pop(source.casefold())
    return spellings


def in_held_spelling(new: GlossaryRows, held: GlossaryRows) -> GlossaryRows:
    spellings = held_spellings(new, held)
    return {spellings.get(source, source): rules for source, rules in new.items()}


def _is_name(source: str, rows: GlossaryRows) -> bool:
    return any(is_name(Term(source, target)) for target in rows[source].values())
