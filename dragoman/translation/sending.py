"""Sends one batch to its provider and checks what comes back."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from dragoman.config.providers import split_model
from dragoman.formats.checks import check_phrase, fit_phrase
from dragoman.model.batch import Batch, Brief, Outcome
from dragoman.model.doubts import DoubtKind
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.timing import Timing
from dragoman.model.units import Phrase
from dragoman.model.usage import Usage
from dragoman.providers import deepl, pseudo
from dragoman.providers.chat import OutputSize, ask
from dragoman.providers.credentials import Credential
from dragoman.providers.replies import ProviderError, Reply, unusable
from dragoman.translation import prompt
from dragoman.translation.doubting import doubts_of_reply
from dragoman.translation.estimates import usage_of
from dragoman.translation.memory.examples import COPIED, is_copied
from dragoman.translation.resending import RESEND_LIMIT

# Tokens for a model to reason in. A lone string's last try gets plenty.
_REASONING_TOKENS = 2048
_LAST_TRY_REASONING_TOKENS = 8192
# For the reply's other field, and the line breaks around even the shortest answer.
_FRAME_TOKENS = 48
# Times the answer. Some scripts take several times the tokens that are expected.
_SPARE_ANSWERS = 4
# They mostly wait for the checks of meaning, and would otherwise take every thread of the loop.
_checking = ThreadPoolExecutor(2, "reply checks")


async def send_batch(
    brief: Brief,
    batch: Batch,
    credential: Credential,
    timing: Timing,
    on_reply: Callable[[], None] = lambda: None,
) -> Outcome:
    """One request. Whatever the provider does wrong is in the outcome, and is not raised."""
    try:
        reply = await _translate(brief, batch, credential, timing)
        if len(reply.translations) != len(batch.needs):
            counts = f"{len(reply.translations)} translations for {len(batch.needs)} strings"
            raise unusable(f"the model's reply has {counts}", reply.tokens)
    except ProviderError as error:
        usage = Usage(requests=1)
        if error.tokens is not None:
            usage = await asyncio.to_thread(usage_of, brief.model, error.tokens)
        if batch.doubted_answer and error.kind is FailureKind.PROVIDER_REPLY:
            return Outcome({batch.needs[0].id: batch.doubted_answer}, usage=usage)
        failure = error.failure
        if error.too_large and error.kind is FailureKind.PROVIDER_OUTAGE and len(batch.needs) > 1:
            # The server ran out of room. Halves may fit at once; a lone string has to wait.
            failure = Failure(FailureKind.PROVIDER_REQUEST, failure.message)
        return Outcome(
            failure=failure,
            retry_after=error.retry_after,
            too_large=error.too_large,
            usage=usage,
        )
    on_reply()
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_checking, _check_reply, brief, batch, reply)


async def _translate(brief: Brief, batch: Batch, credential: Credential, timing: Timing) -> Reply:
    provider, _ = split_model(brief.model)
    match provider.api:
        case "pseudo":
            return Reply([pseudo.accent(need.phrase) for need in batch.needs])
        case "local":
            # Its libraries are an optional extra.
            from dragoman.providers.local import t5

            return await t5.translate(brief, batch)
        case "deepl":
            return await deepl.translate(brief, batch, credential, timing.request_timeout)
        case _:
            return await _ask_chat_model(brief, batch, credential, timing)


async def _ask_chat_model(
    brief: Brief, batch: Batch, credential: Credential, timing: Timing
) -> Reply:
    is_last_try = batch.retried and len(batch.needs) == 1
    answer = prompt.expected_reply_tokens(batch) + _FRAME_TOKENS
    reasoning = _LAST_TRY_REASONING_TOKENS if is_last_try else _REASONING_TOKENS
    reply = await ask(
        brief.model,
        credential,
        prompt.instructions(brief),
        prompt.message(brief, batch),
        prompt.reply_schema(brief, batch),
        timing.request_timeout,
        example=prompt.example(brief, batch),
        size=OutputSize(answer, reasoning, _SPARE_ANSWERS * answer),
        model_origin=brief.model_origin,
    )
    translations = reply.value.get("translations")
    if not isinstance(translations, list) or not all(isinstance(t, str) for t in translations):
        raise unusable("the model's reply has no list of strings in `translations`", reply.tokens)
    return Reply(translations, reply.tokens)


def _check_reply(brief: Brief, batch: Batch, reply: Reply) -> Outcome:
    outcome = check_translations(brief, batch, reply.translations)
    return replace(outcome, usage=usage_of(brief.model, reply.tokens))


def check_translations(brief: Brief, batch: Batch, translations: Sequence[str]) -> Outcome:
    """A text that is merely doubted is asked for once more, and never makes its item fail."""
    outcome = Outcome()
    answers = zip(batch.needs, translations, strict=True)
    texts = [fit_phrase(need.phrase, text) for need, text in answers]
    is_last_word = bool(batch.doubted_answer) or batch.resends >= RESEND_LIMIT
    doubts = doubts_of_reply(brief, batch, texts)
    for need, text, doubt in zip(batch.needs, texts, doubts, strict=True):
        fault = _garbled(need.phrase, text) or check_phrase(need.phrase, text)
        if not fault and brief.checks_meaning and is_copied(need, text, batch):
            fault = COPIED
        if not fault and doubt and doubt.is_certain:
            fault = doubt.reason
        if fault and batch.doubted_answer:
            outcome.accepted[need.id] = batch.doubted_answer
        elif fault:
            outcome.rejected[need.id] = fault
        elif doubt and not is_last_word:
            outcome.rejected[need.id] = doubt.reason
            # A neighbour's translation is nothing to fall back on.
            if doubt.kind is not DoubtKind.MISPLACED:
                outcome.doubted[need.id] = text
        else:
            outcome.accepted[need.id] = text
    return outcome


def _garbled(phrase: Phrase, translation: str) -> str | None:
    if "\ufffd" in translation and "\ufffd" not in phrase.text:
        return "part of it is garbled"
    if translation.strip() in ("…", "...") and any(map(str.isalpha, phrase.text)):
        return "it is only an ellipsis"
    return None
