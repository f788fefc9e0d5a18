"""What to send next when a reply falls short. Workflows import this, so it stays pure.

Whatever a model does, a batch of n phrases ends within 6n requests.
"""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.batch import Batch, Outcome
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.plans import Need
from dragoman.translation.excerpts import latest_pairs

RESEND_LIMIT = 3


def follow_up(
    batch: Batch, outcome: Outcome, kind: FailureKind
) -> tuple[list[Batch], list[Failure]]:
    """The batches to send now, and the failures that are final. A rejected phrase is of `kind`.

    Waiting out throttling or an outage is the caller's job; here they would be final.
    """
    if outcome.failure is not None:
        batches = _after_failure(batch, outcome.failure, outcome.too_large)
        return batches, [] if batches else [_located(batch.needs[0], outcome.failure)]
    rejected = [(n, outcome.rejected[n.id]) for n in batch.needs if n.id in outcome.rejected]
    if batch.resends < RESEND_LIMIT:
        return [
            replace(
                _part(batch, [need]),
                phrase_fault=reason,
                resends=batch.resends + 1,
                doubted_answer=outcome.doubted.get(need.id, ""),
            )
            for need, reason in rejected
        ], []
    summary = f"the translation was rejected {RESEND_LIMIT + 1} times"
    return [], [_located(need, Failure(kind, f"{summary}: {reason}")) for need, reason in rejected]


def with_recent(batch: Batch, pairs: Sequence[tuple[str, str]]) -> Batch:
    """The batch with these newer (source, translation) pairs for reference, the latest last."""
    return replace(batch, recent=latest_pairs([*batch.recent, *pairs]))


def _after_failure(batch: Batch, failure: Failure, too_large: bool) -> list[Batch]:
    if failure.kind is not FailureKind.PROVIDER_REPLY and not too_large:
        return []
    if len(batch.needs) > 1 and (too_large or batch.retried):
        middle = len(batch.needs) // 2
        halves = batch.needs[:middle], batch.needs[middle:]
        # A half that fails is halved at once. Only a lone phrase is retried first.
        return [replace(_part(batch, half), retried=len(half) > 1) for half in halves]
    if batch.retried:
        return []
    if len(batch.needs) == 1:
        # What is too large, or was refused, may be the text around the phrase.
        return [replace(batch, context="", recent=[], retried=True)]
    return [replace(batch, retried=True)]


def _part(batch: Batch, needs: list[Need]) -> Batch:
    terms = TermMatcher(batch.terms).find(*(need.phrase.text for need in needs))
    return replace(batch, needs=needs, terms=terms)


def _located(need: Need, failure: Failure) -> Failure:
    return Failure(failure.kind, f'line {need.line}, "{need.label}": {failure.message}')
