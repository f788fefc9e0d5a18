"""Adds a project's own terms and context to what its repository configures."""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.config.glossary.spellings import held_spellings
from dragoman.config.glossary.terms import Glossary, terms_for
from dragoman.model.items import Config, Item, Term


def join_config(config: Config, own: Glossary, context: str) -> Config:
    """The context is the most general guidance, so it comes first."""
    joined = {
        _glossary_key(item): _join_terms(item.glossary, terms_for(own, item.locale))
        for item in one_per_glossary(config.items)
    }
    items = [
        replace(
            item,
            glossary=joined[_glossary_key(item)],
            guidance="\n\n".join(filter(None, [context, item.guidance])),
        )
        for item in config.items
    ]
    return replace(config, items=items)


def _join_terms(repository: Sequence[Term], own: Sequence[Term]) -> tuple[Term, ...]:
    """Where both have a term, also in another letter case, the project's wins."""
    ours, theirs = ({t.source: {"": t.target} for t in terms} for terms in (own, repository))
    outranked = set(held_spellings(ours, theirs).values())
    terms = {term.source: term for term in (*repository, *own) if term.source not in outranked}
    return tuple(terms[source] for source in sorted(terms))


def one_per_glossary(items: Sequence[Item]) -> list[Item]:
    """Thousands of items may share a few large glossaries."""
    return list({_glossary_key(item): item for item in items}.values())


def _glossary_key(item: Item) -> tuple[str, str, int]:
    # Items that share a glossary share one tuple, and hashing it would read every term.
    return item.source_locale, item.locale, id(item.glossary)
