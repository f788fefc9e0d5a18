"""Editing a project's glossary and context."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, field_validator

from activities.context import Context
from api.operations.access import Caller
from api.operations.inputs import Input
from api.operations.jobs import queue_job
from dragoman.config.glossary.csv import read_glossary, write_glossary
from dragoman.config.glossary.joining import one_per_glossary
from dragoman.config.glossary.matching import TermMatcher
from dragoman.config.glossary.terms import (
    by_locale,
    by_source,
    normal_term,
    standard_code,
    terms_for,
)
from dragoman.model.failures import DragomanError
from dragoman.model.items import Config, Term
from dragoman.model.locales import same_locale
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store import glossary
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.glossary import TermRow, changing_glossary
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.types.actions import GlossaryAction
from dragoman.service.types.jobs import JobType, Trigger
from dragoman.service.types.projects import Project

# Every request carries the context, and pays for it.
CONTEXT_LIMIT = 8000

ContextText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=CONTEXT_LIMIT)]
_TermText = Annotated[str, AfterValidator(normal_term)]


class NewTerm(Input):
    source: _TermText
    translations: dict[Annotated[str, AfterValidator(standard_code)], _TermText] = Field(
        max_length=500
    )
    """By locale. The term itself means: leave it untranslated. An empty one means no rule."""

    @field_validator("source")
    @classmethod
    def _not_blank(cls, source: str) -> str:
        if not source:
            raise ValueError("a term cannot be blank")
        return source

    @field_validator("translations")
    @classmethod
    def _has_rule(cls, translations: dict[str, str]) -> dict[str, str]:
        if rules := {locale: text for locale, text in translations.items() if text}:
            return rules
        raise ValueError("a term needs a translation for at least one locale")


class ProjectContext(Input):
    text: ContextText
    """What the model is told about the project, before the guidance in L10N.md."""


@dataclass(frozen=True)
class GlossaryImport:
    terms: int
    locales: list[str]


async def list_terms(
    context: Context, project: Project, text: str, page: PageRequest
) -> ResultPage[TermRow]:
    return await glossary.list_terms(context.database, project.id, text.strip(), page)


async def add_term(context: Context, project: Project, caller: Caller, new: NewTerm) -> TermRow:
    """If the term exists, its translations into other locales stay."""
    async with changing_glossary(context.database, project.id) as connection:
        [row] = await glossary.merge_entries(connection, project.id, {new.source: new.translations})
        log = ActivityLog(connection, project.id)
        await log.record(GlossaryAction.TERM_SAVED, term=row.source, by=caller.name)
    await start_sync(context, project)
    return row


async def change_term(
    context: Context, project: Project, caller: Caller, term_id: int, new: NewTerm
) -> TermRow:
    async with changing_glossary(context.database, project.id) as connection:
        changed = TermRow(term_id, new.source, new.translations)
        row = await glossary.replace_term(connection, project.id, changed)
        log = ActivityLog(connection, project.id)
        await log.record(GlossaryAction.TERM_SAVED, term=row.source, by=caller.name)
    await start_sync(context, project)
    return row


async def delete_term(context: Context, project: Project, caller: Caller, term_id: int) -> None:
    async with changing_glossary(context.database, project.id) as connection:
        row = await glossary.delete_term(connection, project.id, term_id)
        log = ActivityLog(connection, project.id)
        await log.record(GlossaryAction.TERM_REMOVED, term=row.source, by=caller.name)
    await start_sync(context, project)


async def import_csv(
    context: Context, project: Project, caller: Caller, data: bytes, *, replace: bool = False
) -> GlossaryImport:
    """All of the file or nothing. With `replace`, the terms that it lacks are removed."""
    source_locale = (await _known_config(context, project)).source_locale
    read = await asyncio.to_thread(read_glossary, "CSV", data, source_locale)
    entries = by_source(read)
    async with changing_glossary(context.database, project.id) as connection:
        if replace:
            await glossary.delete_all_terms(connection, project.id)
        await glossary.merge_entries(connection, project.id, entries)
        await ActivityLog(connection, project.id).record(
            GlossaryAction.GLOSSARY_IMPORTED, count=len(entries), replace=replace, by=caller.name
        )
    await start_sync(context, project)
    return GlossaryImport(len(entries), sorted(map(standard_code, read)))


async def export_csv(context: Context, project: Project) -> bytes:
    """The project's own terms. Every target has a column, so an empty glossary is a template."""
    config = await _known_config(context, project)
    columns = by_locale(await glossary.read_entries(context.database, project.id))
    for locale in sorted({item.locale for item in config.items}):
        with suppress(ValueError):
            columns.setdefault(standard_code(locale), ())
    source = config.source_locale
    targets = {code: terms for code, terms in columns.items() if not same_locale(code, source)}
    return await asyncio.to_thread(write_glossary, targets, source)


async def read_context(context: Context, project: Project) -> ProjectContext:
    return ProjectContext(text=await glossary.read_context(context.database, project.id))


async def change_context(
    context: Context, project: Project, caller: Caller, new: ProjectContext
) -> ProjectContext:
    async with changing_glossary(context.database, project.id) as connection:
        await glossary.write_context(connection, project.id, new.text)
        log = ActivityLog(connection, project.id)
        await log.record(GlossaryAction.CONTEXT_CHANGED, length=len(new.text), by=caller.name)
    return new


async def glossary_hints(
    context: Context, project: Project, locale: str, texts: Sequence[str]
) -> list[Term]:
    """The terms that occur in these source texts, the repository's among them if it can be read."""
    try:
        items = one_per_glossary((await _known_config(context, project)).items)
        terms = [t for item in items if same_locale(item.locale, locale) for t in item.glossary]
    except DragomanError:
        own = by_locale(await glossary.read_entries(context.database, project.id))
        terms = list(terms_for(own, locale))
    return await asyncio.to_thread(lambda: TermMatcher(terms).find(*texts))


async def start_sync(context: Context, project: Project) -> None:
    await queue_job(context, project, JobType.GLOSSARY_SYNC, trigger=Trigger.SETTINGS)


async def _known_config(context: Context, project: Project) -> Config:
    """At the head that was seen last, which takes no fetch once this process has a clone."""
    repository = ProjectRepository(context.database, context.settings, project)
    return await repository.config((await repository.last_seen()).head)
