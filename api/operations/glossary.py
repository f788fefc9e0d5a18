"""Editing a project's glossary and context."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, field_validator

from activities.context import Context
from api.operations.access import Caller
from api.operations.announcing import or_leave_to_sweep
from api.operations.inputs import Input
from api.operations.versions import Version, require_seen, touched, version_of
from api.operations.views import view_of
from dragoman.config.glossary.joining import one_per_glossary
from dragoman.config.glossary.matching import TermMatcher
from dragoman.config.glossary.spellings import in_held_spelling
from dragoman.config.glossary.terms import (
    GlossaryRows,
    by_locale,
    normal_term,
    standard_code,
    terms_for,
)
from dragoman.model.failures import DragomanError
from dragoman.model.items import Config, Term
from dragoman.model.locales import language_name, same_locale
from dragoman.model.options import SessionOptions
from dragoman.service.credentials import has_credential
from dragoman.service.glossary.deepl import MODEL
from dragoman.service.publishing.configs import read_config
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store import glossary
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.branches import read_snapshot
from dragoman.service.store.database import Connection, transaction
from dragoman.service.store.glossary import TermRow, changing_glossary
from dragoman.service.store.jobs import queue_once
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.types.actions import GlossaryAction
from dragoman.service.types.jobs import JobType, Trigger
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import InvalidError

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
    version: Version = None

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
    version: Version = None


@dataclass(frozen=True)
class TermView(TermRow):
    version: str


async def list_terms(
    context: Context, project: Project, text: str, page: PageRequest
) -> ResultPage[TermView]:
    found = await glossary.list_terms(
        context.database, project.id, text.strip(), page, project.reach.locale_keys
    )
    return ResultPage([_view(project, term) for term in found.items], found.next)


async def repository_terms(context: Context, project: Project, text: str) -> GlossaryRows:
    """In alphabetical order, those of the repository's files that have `text`."""
    snapshot = await read_snapshot(context.database, project.id)
    if snapshot is None:
        return {}
    tree = await ProjectRepository(context.database, context.settings, project).tree(snapshot.head)
    config = await asyncio.to_thread(read_config, tree, project, SessionOptions())
    rows: GlossaryRows = {}
    for item in one_per_glossary(config.items):
        for term in item.glossary if project.reach.has_locale(item.locale) else ():
            rows.setdefault(term.source, {})[item.locale] = term.target
    wanted = text.strip().casefold()
    return {
        source: rows[source]
        for source in sorted(rows, key=str.casefold)
        if any(wanted in each.casefold() for each in (source, *rows[source].values()))
    }


async def add_term(context: Context, project: Project, caller: Caller, new: NewTerm) -> TermView:
    """If the term exists, its translations into other locales stay."""
    project.reach.require_locales(new.translations)
    async with changing_glossary(context.database, project.id) as connection:
        held = await glossary.read_entries(connection, project.id)
        given = {new.source: new.translations}
        [source] = given if new.version is None else in_held_spelling(given, held)
        rules = held.get(source, {})
        if replaced := [
            f"{language_name(locale)}: “{text}” would become “{new.translations[locale]}”"
            for locale, text in rules.items()
            if new.translations.get(locale, text) != text
        ]:
            question = "\n".join([f"the glossary has “{source}” already.", *replaced])
            require_seen({"replaced": question}, new.version, question)
        entry = {source: rules | new.translations}
        [row] = await glossary.write_entries(connection, project.id, entry)
        log = ActivityLog(connection, project.id)
        await log.record(GlossaryAction.TERM_SAVED, term=row.source, by=caller.name)
    await start_sync(context, project)
    return _view(project, row)


async def change_term(
    context: Context, project: Project, caller: Caller, term_id: int, new: NewTerm
) -> TermView:
    project.reach.require_locales(new.translations)
    async with changing_glossary(context.database, project.id) as connection:
        term, others = await _read_term(connection, project, term_id)
        held = _fields(term)
        given = dict.fromkeys(held, None) | _fields(new)
        merged = held | touched(given, held, new.version)
        rules = {name: text for name, text in merged.items() if text}
        source = rules.pop("source")
        if not rules:
            raise InvalidError("someone removed the term's other translations, and it needs one")
        if others and source != term.source:
            project.reach.require_every_locale("the term's own spelling")
        changed = TermRow(term_id, source, others | rules)
        row = await glossary.replace_term(connection, project.id, changed)
        log = ActivityLog(connection, project.id)
        await log.record(GlossaryAction.TERM_SAVED, term=row.source, by=caller.name)
    await start_sync(context, project)
    return _view(project, row)


async def delete_term(
    context: Context, project: Project, caller: Caller, term_id: int, version: Version
) -> None:
    async with changing_glossary(context.database, project.id) as connection:
        row, others = await _read_term(connection, project, term_id)
        rules = [f"{language_name(code)}: “{text}”" for code, text in row.translations.items()]
        refusal = f"“{row.source}” was not deleted, because someone changed it meanwhile."
        require_seen(_fields(row), version, "\n".join([refusal, *rules]))
        await glossary.write_entries(connection, project.id, {row.source: others})
        log = ActivityLog(connection, project.id)
        await log.record(GlossaryAction.TERM_REMOVED, term=row.source, by=caller.name)
    await start_sync(context, project)


async def read_context(context: Context, project: Project) -> ProjectContext:
    return _context_view(await glossary.read_context(context.database, project.id))


async def change_context(
    context: Context, project: Project, caller: Caller, new: ProjectContext
) -> ProjectContext:
    async with changing_glossary(context.database, project.id) as connection:
        held = {"text": await glossary.read_context(connection, project.id)}
        text = (held | touched({"text": new.text}, held, new.version))["text"]
        await glossary.write_context(connection, project.id, text)
        log = ActivityLog(connection, project.id)
        await log.record(GlossaryAction.CONTEXT_CHANGED, length=len(text), by=caller.name)
    return _context_view(text)


async def glossary_hints(
    context: Context, project: Project, locale: str, texts: Sequence[str]
) -> list[Term]:
    """The terms that occur in these source texts, the repository's among them if it can be read."""
    try:
        items = one_per_glossary((await known_config(context, project)).items)
        terms = [t for item in items if same_locale(item.locale, locale) for t in item.glossary]
    except DragomanError:
        own = by_locale(await glossary.read_entries(context.database, project.id))
        terms = list(terms_for(own, locale))
    return await asyncio.to_thread(lambda: TermMatcher(terms).find(*texts))


async def start_sync(context: Context, project: Project) -> None:
    """Only DeepL keeps a copy, and a sync that has not begun serves any number of changes."""
    if await has_credential(context.database, context.settings, project, MODEL):
        async with transaction(context.database) as connection:
            await queue_once(connection, project.id, JobType.GLOSSARY_SYNC, Trigger.SETTINGS)
        with or_leave_to_sweep():
            await context.workflows.notify(project)


async def known_config(context: Context, project: Project) -> Config:
    """At the head that was seen last, which takes no fetch once this process has a clone."""
    repository = ProjectRepository(context.database, context.settings, project)
    return await repository.config((await repository.last_seen()).head)


def _fields(term: TermRow | NewTerm) -> dict[str, str]:
    return {"source": term.source, **term.translations}


async def _read_term(
    connection: Connection, project: Project, term_id: int
) -> tuple[TermRow, dict[str, str]]:
    """As the caller sees it, and the translations that are beyond their reach."""
    term = await glossary.read_term(connection, project.id, term_id)
    seen = project.reach.of_locales(term.translations)
    if not seen:
        project.reach.require_every_locale("this term")
    others = {code: text for code, text in term.translations.items() if code not in seen}
    return replace(term, translations=seen), others


def _view(project: Project, whole: TermRow) -> TermView:
    term = replace(whole, translations=project.reach.of_locales(whole.translations))
    return view_of(term, TermView, version=version_of(_fields(term)))


def _context_view(text: str) -> ProjectContext:
    return ProjectContext(text=text, version=version_of({"text": text}))
