"""Compares models on a sample of a repository's human translations. Nothing is written."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dragoman.formats.tags import TAG
from dragoman.model.backoff import backoff, hinted_delay
from dragoman.model.batch import Batch, Brief, Outcome
from dragoman.model.digests import digest
from dragoman.model.failures import TRANSIENT_KINDS, Failure, FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.model.memory import MemoryPair
from dragoman.model.plans import Need, Plan
from dragoman.model.timing import Timing
from dragoman.model.usage import Usage
from dragoman.providers.credentials import Credential
from dragoman.providers.deepl_glossaries import TemporaryGlossary
from dragoman.providers.replies import ProviderError
from dragoman.repository.tree import Tree
from dragoman.sessions.preparing import brief_for
from dragoman.state.files import read_files
from dragoman.state.translated import translated_phrases
from dragoman.translation.batching import make_batches
from dragoman.translation.doubting import judge_for
from dragoman.translation.memory.examples import with_examples
from dragoman.translation.memory.files import MemoryKind, memory_files, pairs_in
from dragoman.translation.memory.search import Memory
from dragoman.translation.resending import follow_up
from dragoman.translation.sending import send_batch


class HeldOut(NamedTuple):
    item: Item
    need: Need
    # What a person wrote.
    reference: str


@dataclass(frozen=True)
class Sample:
    """Of one locale."""

    locale: str
    held_out: list[HeldOut]
    # All the rest. It has no text with the source of one that is held out.
    memory: Memory


@dataclass(frozen=True)
class Score:
    model: str
    locale: str
    with_memory: bool
    strings: int
    # From 0 to 100. None where the model could not be used, which `error` explains.
    chrf: float | None
    # Strings that a run would have written as doubted, and those it would not have written.
    doubts: int
    failed: int
    usage: Usage
    error: Failure | None


def hold_out(tree: Tree, items: Sequence[Item], size: int, seed: int) -> Iterator[Sample]:
    """For each locale that has human translations. The same seed gives the same sample."""
    by_locale = defaultdict(list)
    for item in items:
        by_locale[locale_key(item.locale)].append(item)
    for group in by_locale.values():
        pairs: list[MemoryPair] = []
        candidates: dict[str, HeldOut] = {}
        for item in group:
            with suppress(FileError):
                for need, pair in translated_phrases(read_files(tree, item)):
                    pairs.append(pair)
                    if pair.is_human and pair.is_exact:
                        candidates.setdefault(_folded(pair), HeldOut(item, need, pair.target))
        chosen = set(sorted(candidates, key=lambda text: digest(str(seed), text))[:size])
        if chosen:
            pairs += pairs_in(f for f in memory_files(tree, group) if f.kind is MemoryKind.TMX)
            memory = Memory(pair for pair in pairs if _folded(pair) not in chosen)
            yield Sample(
                group[0].locale, [candidates[t] for t in candidates if t in chosen], memory
            )


@dataclass
class Trial:
    """One model on one sample, with the batches, checks and resends of a session."""

    model: str
    credential: Credential
    timing: Timing
    concurrency: int
    batch_size: int | None
    with_memory: bool
    # After each reply: how many strings are translated, and what that took.
    on_progress: Callable[[int, Usage], None]
    _answers: dict[str, str] = field(default_factory=dict)
    _usage: Usage = field(default_factory=Usage)
    _error: Failure | None = None

    async def run(self, tree: Tree, sample: Sample) -> Score:
        held_out = [
            each._replace(need=replace(each.need, id=str(number)))
            for number, each in enumerate(sample.held_out)
        ]
        needs = defaultdict(list)
        for each in held_out:
            needs[replace(each.item, model=self.model, model_origin="")].append(each.need)
        memory = sample.memory if self.with_memory else Memory()
        slots = asyncio.Semaphore(self.concurrency)
        glossary = TemporaryGlossary(
            f"evaluate {os.getpid()}", list(needs), self.credential, self.timing
        )
        try:
            briefs = {item: brief_for(item, await glossary.id_for(item)) for item in needs}
            await asyncio.gather(
                *(
                    self._send(slots, briefs[item], batch, memory)
                    for item in needs
                    for batch in make_batches(
                        Plan(needs[item]), item, _source_text(tree, item), self.batch_size
                    )
                )
            )
        except ProviderError as error:
            self._error = error.failure
        finally:
            await glossary.delete()
        answers = [self._answers.get(each.need.id, "") for each in held_out]
        return Score(
            self.model,
            sample.locale,
            self.with_memory,
            len(held_out),
            None if self._error else _chrf(answers, [each.reference for each in held_out]),
            sum(map(_is_doubted, held_out, answers)),
            answers.count(""),
            self._usage,
            self._error,
        )

    async def _send(
        self, slots: asyncio.Semaphore, brief: Brief, batch: Batch, memory: Memory
    ) -> None:
        async with slots:
            if self._error:
                return
            outcome = await self._ask(brief, with_examples(brief, batch, memory))
            resends, failures = follow_up(batch, outcome, brief.unit_failure)
            about_strings = brief.unit_failure, FailureKind.PROVIDER_REPLY
            if outcome.failure and any(each.kind not in about_strings for each in failures):
                self._error = self._error or outcome.failure
        self._answers |= outcome.accepted
        self.on_progress(len(self._answers), self._usage)
        await asyncio.gather(*(self._send(slots, brief, each, memory) for each in resends))

    async def _ask(self, brief: Brief, batch: Batch) -> Outcome:
        """Waits out throttling and outages."""
        attempts = 0
        while True:
            outcome = await send_batch(brief, batch, self.credential, self.timing)
            self._usage += outcome.usage
            attempts += 1
            is_transient = outcome.failure is not None and outcome.failure.kind in TRANSIENT_KINDS
            if not is_transient or self._error or attempts >= self.timing.request_attempts:
                return outcome
            hint = hinted_delay(outcome.retry_after, self.timing)
            await asyncio.sleep(max(hint, backoff(attempts, self.timing)))


def _folded(pair: MemoryPair) -> str:
    """Sources that differ only in case or punctuation would give one another away."""
    return "".join(filter(str.isalnum, TAG.sub("", pair.source).casefold()))


def _source_text(tree: Tree, item: Item) -> str:
    return (tree.read(item.source) or b"").decode("utf-8-sig", "replace")


def _is_doubted(held_out: HeldOut, answer: str) -> bool:
    judge = judge_for(held_out.item)
    return bool(answer and judge and judge(held_out.need.phrase, answer))


def _chrf(answers: Sequence[str], references: Sequence[str]) -> float:
    """Without numbered tags, which every accepted answer has right."""
    from sacrebleu.metrics.chrf import CHRF

    plain = [[TAG.sub("", text) for text in texts] for texts in (answers, references)]
    return round(float(CHRF().corpus_score(plain[0], [plain[1]]).score), 1)
