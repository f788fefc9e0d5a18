"""From a stale item to the requests that it still needs."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType

from dragoman.config.layers import DOCUMENT_NAME
from dragoman.config.providers import DEFAULT_MODELS
from dragoman.formats.registry import format_of
from dragoman.model.batch import Batch, Brief
from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError
from dragoman.model.items import Item
from dragoman.model.locales import language_name
from dragoman.model.memory import MemoryPair
from dragoman.model.plans import Plan, Redo
from dragoman.model.progress import ItemProgress
from dragoman.providers.credentials import Credential
from dragoman.providers.prices import has_price
from dragoman.repository.tree import Tree
from dragoman.sessions.inbox import AGENT
from dragoman.sessions.refiling import refiled
from dragoman.translation.batching import make_batches
from dragoman.translation.memory.reuse import reusable
from dragoman.translation.memory.search import Memory


def require_model(item: Item) -> str:
    if not item.model:
        raise ConfigError(
            f"{DOCUMENT_NAME}: no `model` is set for {item.source} in {item.locale}. Add one, such "
            f"as `model: {DEFAULT_MODELS[0]}`, or pass --model."
        )
    return item.model


def require_price(model: str) -> None:
    if not has_price(model):
        raise ConfigError(f"A budget cannot be kept, because the price of {model} is not known.")


def brief_for(item: Item, glossary_id: str = "") -> Brief:
    file_format = format_of(item.source)
    return Brief(
        model=item.model,
        model_origin=item.model_origin,
        source_locale=item.source_locale,
        locale=item.locale,
        language=item.language or language_name(item.locale),
        guidance=item.guidance,
        path=item.source,
        needs_context=file_format.needs_context,
        unit_failure=file_format.unit_failure,
        glossary_id=glossary_id,
        checks_meaning=item.checks_meaning,
    )


def resume(
    tree: Tree, item: Item, scope: str, credential: Credential, known: ItemProgress | None
) -> ItemProgress:
    """The known progress if its settings still hold, or else a fresh start.

    Each translation is filed under its own phrase, so the rest of the source may change.
    """
    settings = (
        item.source_locale,
        item.locale,
        item.language,
        item.recipe,
        credential.fingerprint(item.model),
    )
    basis = digest(scope, *settings)
    # Stored histories also hold progress whose basis takes in the whole source.
    if known and known.basis in (basis, digest(scope, tree.read(item.source) or b"", *settings)):
        return known
    return ItemProgress(basis, time.time(), recipe=item.recipe)


def memory_for(pairs: Iterable[MemoryPair], redo: Redo) -> Memory:
    """The machine text that a refresh is to replace would only lead the model back to it."""
    return Memory(pair for pair in pairs if pair.is_human or redo is Redo.NOTHING)


def with_reused(
    memory: Memory,
    item: Item,
    plan: Plan,
    progress: ItemProgress,
    redo: Redo,
    handed_in: Mapping[str, str] = MappingProxyType({}),
) -> tuple[ItemProgress, ItemProgress]:
    """The progress with what the memory, an agent or a refiling answers, and the patch for that.

    What is to be redone goes to the model, and so does what a rejected file had.
    """
    may_reuse = redo is Redo.NOTHING and not progress.rejection
    moved = refiled(plan, progress)
    if may_reuse and (ids := handed_in.keys() & {need.id for need in plan.needs}):
        moved |= {name: handed_in[name] for name in ids - progress.validated.keys()}
        progress = replace(progress, recipe=replace(item, model=AGENT).recipe)
    progress = progress.patch({**progress.translations, **moved})
    done = progress.validated
    reused = reusable(memory, item, plan, done) if may_reuse else {}
    # Some that were reused earlier may have been withdrawn since, or have lost their source.
    left = sum(need.id in done and bool(memory.equal(need.phrase.text)) for need in plan.needs)
    progress = replace(progress, reused=min(progress.reused, left) + len(reused))
    return progress.patch({**progress.translations, **reused}), progress.patch(moved | reused)


def with_past_sources(plan: Plan, sources: Mapping[str, str]) -> Plan:
    """`sources` are by digest."""
    needs = [
        replace(need, previous_source=past)
        if (past := sources.get(plan.written_for.get(need.id, "")))
        else need
        for need in plan.needs
    ]
    return replace(plan, needs=needs)


def remaining_batches(
    tree: Tree, item: Item, plan: Plan, progress: ItemProgress, batch_size: int | None
) -> list[Batch]:
    done = progress.validated
    finished = [
        (need.line, need.phrase.text, done[need.id]) for need in plan.needs if need.id in done
    ]
    missing = [need for need in plan.needs if need.id not in done]
    if not missing:
        return []
    remainder = replace(plan, needs=missing, settled=plan.settled + finished)
    source = (tree.read(item.source) or b"").decode("utf-8-sig", "replace")
    batches = make_batches(remainder, item, source, batch_size)
    return [replace(batch, rejection=progress.rejection) for batch in batches]
