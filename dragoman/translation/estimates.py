"""What requests have cost, or would cost."""

from collections.abc import Iterable

from dragoman.config.providers import split_model
from dragoman.model.batch import Batch, Brief
from dragoman.model.usage import Usage
from dragoman.providers.http import compact_json
from dragoman.providers.prices import cost_of, count_tokens
from dragoman.providers.replies import Tokens
from dragoman.translation import prompt
from dragoman.translation.excerpts import RECENT_BYTES


def usage_of(model: str, tokens: Tokens) -> Usage:
    """One request with these tokens."""
    cost = cost_of(model, tokens)
    return Usage(1, tokens.input, tokens.output, cost or 0.0, unpriced_requests=int(cost is None))


def estimate(brief: Brief, batches: Iterable[Batch]) -> Usage:
    """Without calling a model. Resends, reasoning and prompt caches are left out."""
    total = Usage()
    for batch in batches:
        total += usage_of(brief.model, _expected_tokens(brief, batch, is_first=not total.requests))
    return total


def _expected_tokens(brief: Brief, batch: Batch, *, is_first: bool) -> Tokens:
    provider, _ = split_model(brief.model)
    if not provider.is_chat:
        return Tokens()
    sent = prompt.instructions(brief) + compact_json(prompt.reply_schema(brief, batch))
    sent += "".join(prompt.example(brief, batch) or ()) + prompt.message(brief, batch)
    if brief.needs_context and not is_first and not batch.recent:
        # Translations of the earlier batches will have been added by then.
        sent += " " * RECENT_BYTES
    return Tokens(count_tokens(sent), prompt.expected_reply_tokens(batch))
