"""Asks the project's model for one key. The answer is a suggestion, and replaces nothing."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dragoman.formats.catalog import Key
from dragoman.formats.wording import unescaped
from dragoman.model.batch import Batch, Brief, Outcome
from dragoman.model.failures import TRANSIENT_KINDS, FileError, UnavailableError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.model.plans import Need, Plan
from dragoman.model.usage import Usage
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.credentials import provider_credential
from dragoman.service.glossary.deepl import glossary_id_for
from dragoman.service.memory import account_memory
from dragoman.service.metering import MeteredModel
from dragoman.service.publishing.layout import BranchLayout
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.catalogs import changing_keys
from dragoman.service.store.comments import read_model_notes
from dragoman.service.store.database import Database
from dragoman.service.store.keys import Located
from dragoman.service.store.tokens import projects_shared_with
from dragoman.service.store.translations import load_translations, save_translations
from dragoman.service.sync.checking import OpenCatalog, open_stored
from dragoman.service.sync.editing import locate_key
from dragoman.service.sync.reading import synced_items
from dragoman.service.types.actions import SyncAction
from dragoman.service.types.projects import Project
from dragoman.service.types.reach import Reach
from dragoman.service.types.refusals import ConflictError, InvalidError, NotFoundError
from dragoman.service.types.translations import Translation, forms_of, text_of
from dragoman.sessions.preparing import brief_for, require_model
from dragoman.settings import Settings
from dragoman.state.editing import compose_block
from dragoman.translation.batching import make_batches
from dragoman.translation.doubting import judge_for
from dragoman.translation.memory.examples import with_examples
from dragoman.translation.notes import with_notes
from dragoman.translation.resending import follow_up
from dragoman.translation.sending import send_batch

# In seconds. A person is waiting.
PATIENCE = 60


@dataclass(frozen=True)
class Suggester:
    database: Database
    settings: Settings
    project: Project

    async def suggest(self, key_id: int, code: str, author: str) -> None:
        locale = locale_key(code)
        async with self.database.acquire() as connection:
            key = await locate_key(connection, self.project.id, key_id, code)
            opened = await open_stored(connection, key.catalog_id, locale)
            [before] = (await load_translations(connection, locale, [key_id])).values()
        message = opened.message(key.name)
        notes = await read_model_notes(self.database, self.project.id, key.file, locale)
        previous = forms_of(before.value) if before.is_outdated else {}
        if not isinstance(opened, OpenCatalog):
            previous = {form: unescaped(text) for form, text in previous.items()}
        needs = _needs(message, key.label, previous, before.is_human, notes.get(key.name, ()))
        plan = Plan([need for group in needs.values() for need in group])
        try:
            async with asyncio.timeout(PATIENCE):
                repository = ProjectRepository(self.database, self.settings, self.project)
                snapshot = await repository.fetch_commits()
                item = await _item(repository, snapshot, key, locale)
                glossary_id = await glossary_id_for(repository, snapshot.head, item)
                answers, usage = await self._translate(item, plan, glossary_id, before)
        except TimeoutError:
            raise UnavailableError(f"no suggestion came within {PATIENCE} seconds") from None
        replies = {form: [answers[need.id] for need in group] for form, group in needs.items()}
        if isinstance(opened, OpenCatalog):
            suggestion = text_of(
                {f: opened.catalog.compose(unit, replies[f]) for f, unit in message.forms.items()}
            )
        else:
            tree = await BranchLayout(repository).proposed_tree(snapshot)
            suggestion = await asyncio.to_thread(_block, tree, item, key, replies[""])
        doubt = await asyncio.to_thread(_doubt, item, plan, answers)
        async with changing_keys(self.database, self.project.id) as connection:
            [held] = (await load_translations(connection, locale, [key_id])).values()
            if held.source_digest != before.source_digest:
                raise ConflictError(f"the source of {key.label} changed while the model answered")
            suggested = held._replace(suggestion=suggestion, suggestion_doubt=doubt)
            await save_translations(connection, locale, {key_id: suggested})
            await ActivityLog(connection, self.project.id).record(
                SyncAction.SUGGESTION_MADE,
                key=key.label,
                locale=code,
                author=author,
                requests=usage.requests,
                cost=usage.cost,
            )

    async def _translate(
        self, item: Item, plan: Plan, glossary_id: str, held: Translation
    ) -> tuple[dict[str, str], Usage]:
        database, settings, project = self.database, self.settings, self.project
        credential = await provider_credential(database, settings, project, item.model)
        model = MeteredModel(database, settings, project, item.model, credential)
        answers: dict[str, str] = {}
        usage = Usage()
        brief = brief_for(item, glossary_id)
        batches = make_batches(plan, item, "", None)
        # Whoever asks for it, every token of the project can read the suggestion.
        shared = await projects_shared_with(database, project.id, item.locale)
        shown = project if shared is None else replace(project, reach=Reach(shared))
        memory = await account_memory(database, shown, item.source_locale, item.locale)
        # Shown the key's own value, a model would only suggest that again.
        own = {text.strip() for text in forms_of(held.value).values()}
        while batches:
            batch = batches.pop()
            outcome = await _send(model, brief, with_examples(brief, batch, memory, own))
            answers |= outcome.accepted
            usage += outcome.usage
            further, failures = follow_up(batch, outcome, brief.unit_failure)
            if failures:
                raise InvalidError(f"{model.name} made no suggestion: {failures[0].message}")
            batches += further
        return answers, usage


async def _item(
    repository: ProjectRepository, snapshot: Snapshot, key: Located, locale: str
) -> Item:
    """With the model, guidance and glossary that a session would use now."""
    items = synced_items((await repository.config(snapshot.head)).items)
    if item := items.get((key.file, locale)):
        require_model(item)
        return item
    raise NotFoundError(f"L10N.md no longer has {key.file} translated into this language")


def _block(tree: Tree, item: Item, key: Located, replies: list[str]) -> str:
    try:
        text = compose_block(tree, item, key.name, replies)
    except FileError as error:
        raise InvalidError(f"the suggestion does not fit the page: {error.cause}") from error
    if text is None:
        raise ConflictError(f"the source of {key.label} has changed in the repository")
    return text


async def _send(model: MeteredModel, brief: Brief, batch: Batch) -> Outcome:
    await model.before_request()
    outcome = await send_batch(brief, batch, model.credential, model.settings.timing)
    wait = await model.after_request(outcome)
    if outcome.failure and outcome.failure.kind in TRANSIENT_KINDS:
        raise UnavailableError(outcome.failure.message, wait or None)
    return outcome


def _doubt(item: Item, plan: Plan, answers: dict[str, str]) -> str:
    judge = judge_for(item)
    doubts = (judge(need.phrase, answers[need.id]) for need in plan.needs) if judge else ()
    return next((doubt.kind.value for doubt in doubts if doubt), "")


def _needs(
    message: Key, label: str, previous: Mapping[str, str], is_human: bool, notes: Sequence[str]
) -> dict[str, list[Need]]:
    """By form. An outdated value goes along, so that the model changes no more than it must."""
    return {
        form: [
            Need(
                f"{form}/{number}",
                with_notes(phrase, notes),
                label,
                unit.line,
                previous.get(form, ""),
                is_human and form in previous,
            )
            for number, phrase in enumerate(unit.phrases)
        ]
        for form, unit in message.forms.items()
    }
