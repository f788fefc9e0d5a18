"""Briefs, needs and batches, built without a file."""

from dragoman.model.batch import Batch, Brief
from dragoman.model.plans import Need
from dragoman.model.units import Phrase


def brief(model, locale="de", **fields):
    defaults = {"language": "German", "guidance": "", "path": "docs/a.md", "needs_context": True}
    return Brief(model, "en", locale, **{**defaults, **fields})


def need(phrase, line=1, **fields):
    phrase = Phrase(phrase) if isinstance(phrase, str) else phrase
    return Need(phrase.text, phrase, phrase.text[:20], line, **fields)


def batch(*phrases, **fields):
    return Batch([need(phrase, line) for line, phrase in enumerate(phrases, 1)], **fields)
