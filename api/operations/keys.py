"""Finding, reading, editing and approving the translations of keys."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from activities.context import Context
from api.operations.access import Caller
from api.operations.inputs import Id, Input
from dragoman.model.locales import locale_key
from dragoman.model.units import Unit
from dragoman.service.store import keys
from dragoman.service.store.keys import CatalogRow, KeyCoverage, KeyFilter, KeyRow, Revision
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.translations import load_translations
from dragoman.service.sync.checking import open_stored
from dragoman.service.sync.editing import Approvals, Translator, locate_key
from dragoman.service.sync.suggesting import Suggester
from dragoman.service.types.projects import Project
from dragoman.service.types.translations import State

MAX_VALUE_LENGTH = 100_000
MAX_AT_ONCE = 1000


def _one_message(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Left alone, Pydantic complains once for each member of the union."""
    try:
        return validate(value)
    except ValidationError:
        raise ValueError(
            "must be a string, or an object with a string for each plural form, "
            f"of at most {MAX_VALUE_LENGTH:,} characters"
        ) from None


_Form = Annotated[str, Field(max_length=MAX_VALUE_LENGTH)]
Value = Annotated[_Form | dict[str, _Form], WrapValidator(_one_message)]


class TranslationEdit(Input):
    value: Value
    """A string, or for a plural key an object with a string for each of the language's forms."""
    state: Literal["draft", "approved"] = "draft"
    version: int | None = None
    """The version that was read. The edit is refused if there is a newer one."""


class ReadKey(Input):
    id: Id
    version: int | None = None


class Approval(Input):
    locale: str
    keys: list[ReadKey] = Field(min_length=1, max_length=MAX_AT_ONCE)


@dataclass(frozen=True)
class Form:
    # A CLDR plural category, or "" where the key has a single value.
    name: str
    source: str
    # What the model is told as well, such as the numbers that a plural form serves.
    note: str
    placeholders: list[str]


@dataclass(frozen=True)
class KeyDetail(KeyRow):
    note: str
    forms: list[Form]
    # Newest first, beginning with the present value.
    history: list[Revision]
    # The kind of doubt about the suggestion.
    suggestion_doubt: str | None


async def search_keys(
    context: Context, project: Project, locale: str | None, wanted: KeyFilter, page: PageRequest
) -> ResultPage[KeyRow]:
    """In the project's first language if `locale` names none."""
    locale = locale or next(iter(await keys.project_locales(context.database, project.id)), "")
    return await keys.search_keys(context.database, project.id, locale, wanted, page)


async def read_key(context: Context, project: Project, key_id: int, locale: str) -> KeyDetail:
    async with (
        context.database.acquire() as connection,
        connection.transaction(isolation="repeatable_read", readonly=True),
    ):
        key = await locate_key(connection, project.id, key_id, locale)
        opened = await open_stored(connection, key.catalog_id, locale_key(locale))
        row = await keys.read_key_row(connection, key_id, locale_key(locale))
        history = await keys.read_history(connection, key_id, locale_key(locale))
        [held] = (await load_translations(connection, locale_key(locale), [key_id])).values()
    doubt = held.suggestion_doubt if held.suggestion and held.suggestion_doubt else None
    message = opened.message(key.name)
    forms = [_form(name, unit) for name, unit in message.forms.items()]
    return KeyDetail(
        **vars(row), note=message.note, forms=forms, history=history, suggestion_doubt=doubt
    )


async def edit_translation(
    context: Context,
    project: Project,
    caller: Caller,
    key_id: int,
    locale: str,
    edit: TranslationEdit,
) -> KeyRow:
    translator = Translator(context.database, project.id, caller.name)
    return await translator.edit(key_id, locale, edit.value, State(edit.state), edit.version)


async def approve_translations(
    context: Context, project: Project, caller: Caller, approval: Approval
) -> Approvals:
    translator = Translator(context.database, project.id, caller.name)
    return await translator.approve(approval.locale, {k.id: k.version for k in approval.keys})


async def suggest_translation(
    context: Context, project: Project, caller: Caller, key_id: int, locale: str
) -> KeyDetail:
    suggester = Suggester(context.database, context.settings, project)
    await suggester.suggest(key_id, locale, caller.name)
    return await read_key(context, project, key_id, locale)


async def read_coverage(
    context: Context, project: Project, locale: str | None = None
) -> ResultPage[KeyCoverage]:
    return ResultPage(await keys.read_coverage(context.database, project.id, locale), None)


async def list_catalogs(context: Context, project: Project) -> ResultPage[CatalogRow]:
    return ResultPage(await keys.list_catalogs(context.database, project.id), None)


def _form(name: str, unit: Unit) -> Form:
    notes = dict.fromkeys(phrase.note for phrase in unit.phrases if phrase.note)
    placeholders = dict.fromkeys(text for phrase in unit.phrases for text in phrase.placeholders)
    return Form(name, unit.source, "\n".join(notes), list(placeholders))
