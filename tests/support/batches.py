"""Briefs, needs and batches, built and sent without a file or a workflow."""

from dragoman.model.batch import Batch, Brief
from dragoman.model.failures import FailureKind
from dragoman.model.plans import Need
from dragoman.model.timing import Timing
from dragoman.model.units import Phrase
from dragoman.providers.credentials import Credential
from dragoman.translation.memory.examples import with_examples
from dragoman.translation.resending import follow_up
from dragoman.translation.sending import send_batch


def brief(model, locale="de", **fields):
    defaults = {"language": "German", "guidance": "", "path": "docs/a.md", "needs_context": True}
    defaults |= {"source_locale": "en", "checks_meaning": False}
    return Brief(model, locale=locale, **{**defaults, **fields})


def need(phrase, line=1, **fields):
    phrase = Phrase(phrase) if isinstance(phrase, str) else phrase
    return Need(phrase.text, phrase, phrase.text[:20], line, **fields)


def batch(*phrases, **fields):
    return Batch([need(phrase, line) for line, phrase in enumerate(phrases, 1)], **fields)


async def send_until_settled(model, first, kind=FailureKind.MARKDOWN_UNIT, memory=None, **fields):
    """The accepted translations and the final failures, once nothing is left to send."""
    accepted, failures, queue = {}, [], [first]
    while queue:
        sent = queue.pop(0)
        credential = Credential(model.key, model.url)
        told = brief(model.name, **fields)
        outcome = await send_batch(told, with_examples(told, sent, memory), credential, Timing())
        again, final = follow_up(sent, outcome, kind)
        accepted |= outcome.accepted
        queue += again
        failures += final
    return accepted, failures
