"""Finding, reading, editing and approving the translations of keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import (
    Field,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from activities.context import Context
from api.operations.access import Caller
from api.operations.inputs import Id, Input
from dragoman.formats.branches import has_branches
from dragoman.formats.document import Block
from dragoman.model.locales import locale_key
from dragoman.model.units import Unit
from dragoman.service.store import key_lists, keys, review_counts
from dragoman.service.store.comments import KeyComment, read_comments
from dragoman.service.store.keys import (
    CatalogRow,
    FileKind,
    KeyFilter,
    KeyRow,
    Revision,
)
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.review_counts import FileReview, KeyCoverage, read_reviews
from dragoman.service.store.translations import load_translations
from dragoman.service.sync.checking import OpenFile, OpenPage, open_stored
from dragoman.service.sync.editing import Approvals, Translator, locate_key
from dragoman.service.sync.suggesting import Suggester
from dragoman.service.types.projects import Project
from dragoman.service.types.translations import REPOSITORY, State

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
    check_meaning: bool = False
    """For a program's text: refuse it if the checks of meaning would doubt it in a reply."""


class ReadKey(Input):
    id: Id
    version: int | None = None


class Approval(Input):
    locale: str
    keys: list[ReadKey] = Field(min_length=1, max_length=MAX_AT_ONCE)


class NewComment(Input):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
    for_model: bool = False
    """Whether the model is told it whenever it translates this key into this language."""


@dataclass(frozen=True)
class Form:
    # A CLDR plural category, or "" where the key has a single value.
    name: str
    source: str
    # What the model is told as well, such as the numbers that a plural form serves.
    note: str
    placeholders: list[str]
    # For an ICU message with plurals or selects: its source, with the branches of this language.
    branches: str | None


@dataclass(frozen=True)
class KeyDetail(KeyRow):
    note: str
    forms: list[Form]
    # Newest first, beginning with the present value.
    history: list[Revision]
    # The kind of doubt about the suggestion.
    suggestion_doubt: str | None
    # Why a value that came from the repository is only a draft.
    fault: str | None
    # Oldest first.
    comments: list[KeyComment]


async def search_keys(
    context: Context, project: Project, locale: str | None, wanted: KeyFilter, page: PageRequest
) -> ResultPage[KeyRow]:
    """In the project's first language if `locale` names none."""
    has_pages = wanted.kind is not FileKind.CATALOG or wanted.file is not None
    locale = locale or await _first_locale(context, project, with_pages=has_pages)
    return await key_lists.search_keys(context.database, project.id, locale, wanted, page)


async def read_queue(
    context: Context, project: Project, locale: str | None, wanted: KeyFilter, page: PageRequest
) -> ResultPage[KeyRow]:
    locale = locale or await _first_locale(context, project)
    return await key_lists.read_queue(context.database, project.id, locale, wanted, page)


async def list_pages(
    context: Context, project: Project, locale: str | None, page: PageRequest
) -> ResultPage[FileReview]:
    """By path."""
    locale = locale or await _first_locale(context, project)
    pages = [r for r in await read_reviews(context.database, project.id, locale) if r.is_page]
    start = page.after or 0
    end = start + page.limit
    return ResultPage(pages[start:end], str(end) if end < len(pages) else None)


async def read_context(context: Context, project: Project, block: KeyRow) -> Sequence[Block]:
    """All blocks of the page that has this one, those without prose too."""
    async with context.database.acquire() as connection:
        key = await locate_key(connection, project.id, block.id, block.locale)
        opened = await open_stored(connection, key.catalog_id, locale_key(block.locale))
    return opened.source.document.blocks if isinstance(opened, OpenPage) else ()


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
        comments = await read_comments(connection, key_id, locale_key(locale))
    doubt = held.suggestion_doubt if held.suggestion and held.suggestion_doubt else None
    message = opened.message(key.name)
    is_rejected = row.is_draft and held.author == REPOSITORY
    fault = opened.fault(key.name, held.value) if is_rejected and held.value else ""
    forms = [_form(opened, name, unit) for name, unit in message.forms.items()]
    return KeyDetail(
        **vars(row),
        note=message.note,
        forms=forms,
        history=history,
        suggestion_doubt=doubt,
        fault=fault.removeprefix(f"{key.name}: ") or None,
        comments=comments,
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
    return await translator.edit(
        key_id,
        locale,
        edit.value,
        State(edit.state),
        edit.version,
        checks_meaning=edit.check_meaning,
    )


async def approve_translations(
    context: Context, project: Project, caller: Caller, approval: Approval
) -> Approvals:
    project.reach.require_locales([approval.locale])
    translator = Translator(context.database, project.id, caller.name)
    return await translator.approve(approval.locale, {k.id: k.version for k in approval.keys})


async def suggest_translation(
    context: Context, project: Project, caller: Caller, key_id: int, locale: str
) -> KeyDetail:
    suggester = Suggester(context.database, context.settings, project)
    await suggester.suggest(key_id, locale, caller.name)
    return await read_key(context, project, key_id, locale)


async def add_comment(
    context: Context, project: Project, caller: Caller, key_id: int, locale: str, new: NewComment
) -> KeyDetail:
    translator = Translator(context.database, project.id, caller.name)
    await translator.comment(key_id, locale, new.text, for_model=new.for_model)
    return await read_key(context, project, key_id, locale)


async def remove_comment(
    context: Context, project: Project, caller: Caller, key_id: int, locale: str, comment_id: int
) -> None:
    translator = Translator(context.database, project.id, caller.name)
    await translator.remove_comment(key_id, locale, comment_id)


async def read_coverage(
    context: Context, project: Project, locale: str | None = None
) -> ResultPage[KeyCoverage]:
    found = await review_counts.read_coverage(context.database, project.id, locale)
    return ResultPage([each for each in found if project.reach.has_locale(each.locale)], None)


async def list_catalogs(context: Context, project: Project) -> ResultPage[CatalogRow]:
    found = await keys.list_catalogs(context.database, project.id, project.reach.locale_keys)
    return ResultPage(found, None)


async def list_locales(context: Context, project: Project, *, with_pages: bool = True) -> list[str]:
    locales = await keys.project_locales(context.database, project.id, with_pages=with_pages)
    return list(filter(project.reach.has_locale, locales))


async def _first_locale(context: Context, project: Project, *, with_pages: bool = True) -> str:
    return next(iter(await list_locales(context, project, with_pages=with_pages)), "")


def _form(opened: OpenFile, name: str, unit: Unit) -> Form:
    if isinstance(opened, OpenPage):
        protected = opened.source.document.blocks[int(unit.key)].protected
        return Form(name, unit.source, "", list(dict.fromkeys(protected)), None)
    placeholders = dict.fromkeys(text for phrase in unit.phrases for text in phrase.placeholders)
    note = "\n".join(dict.fromkeys(phrase.note for phrase in unit.phrases if phrase.note))
    if has_branches(unit):
        # The model gets a phrase for each branch, with stand-ins that only it needs.
        branches = opened.catalog.compose(unit, [phrase.text for phrase in unit.phrases])
        return Form(
            name, unit.source, note, [p for p in placeholders if p in unit.source], branches
        )
    return Form(name, unit.source, note, list(placeholders), None)
