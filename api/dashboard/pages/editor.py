"""The list of keys is a page. A key's row, open or closed, is a part that scripts swap in."""

from typing import Literal

from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.texts import typed_value
from api.dashboard.visits import Paging, ProjectVisit, Reader, Translator
from api.dashboard.wording import counted
from api.dependencies import PathId
from api.operations import keys
from api.operations.glossary import glossary_hints
from api.operations.keys import Approval, KeyDetail, TranslationEdit
from api.operations.memory import find_matches
from dragoman.service.store.keys import KeyFilter, project_locales
from dragoman.service.sync.editing import Approvals
from dragoman.service.types.refusals import ConflictError, InvalidError, NotFoundError
from dragoman.service.types.translations import State, forms_of

# A notice travels in a cookie, which has little room.
REFUSALS_NAMED = 3
REFUSAL_LENGTH = 160

router = APIRouter(prefix=f"{PROJECT_PAGE}/editor")

_KEY = "/{locale}/keys/{key_id}"


@router.get("")
async def show_editor(
    visit: Reader,
    page: Paging,
    locale: str = "",
    q: str = "",
    state: State | Literal["", "doubted"] = "",
    file: str = "",
) -> Response:
    context, project = visit.context, visit.project
    catalogs = (await keys.list_catalogs(context, project)).items
    locales = await project_locales(context.database, project.id)
    if not any(catalog.keys for catalog in catalogs):
        return visit.render("editor_empty.html", catalogs=catalogs)
    locale = locale or locales[0]
    coverage = next(iter((await keys.read_coverage(context, project, locale)).items), None)
    if coverage is None:
        raise NotFoundError(f"{project.slug} has no keys in the language {locale}")
    stored = state if isinstance(state, State) else None
    wanted = KeyFilter(q, stored, file or None, only_doubted=state == "doubted")
    return visit.render(
        "editor.html",
        page=await keys.search_keys(context, project, coverage.locale, wanted, page),
        wanted=wanted,
        chosen_state=state or None,
        coverage=coverage,
        locales=locales,
        catalogs=catalogs,
    )


@router.get(_KEY)
async def open_key(visit: Reader, locale: str, key_id: PathId) -> Response:
    key = await keys.read_key(visit.context, visit.project, key_id, locale)
    return await _open_row(visit, key)


@router.post(_KEY)
async def save_key(visit: Translator, locale: str, key_id: PathId) -> Response:
    context, project = visit.context, visit.project
    key = await keys.read_key(context, project, key_id, locale)
    value = typed_value(visit.form.forms(), key.source)
    edit = parse(TranslationEdit, {**visit.form.filled("state", "version"), "value": value})
    try:
        row = await keys.edit_translation(context, project, visit.caller, key_id, locale, edit)
    except ConflictError:
        newer = await keys.read_key(context, project, key_id, locale)
        return await _open_row(visit, newer, is_overtaken=True)
    except InvalidError as error:
        raise InvalidError(f"Not saved. {error}") from error
    return visit.render("parts/key_row.html", row=row)


@router.post(f"{_KEY}/suggestion")
async def suggest(visit: Translator, locale: str, key_id: PathId) -> Response:
    key = await keys.suggest_translation(visit.context, visit.project, visit.caller, key_id, locale)
    is_overtaken = visit.form.text("version") != str(key.version)
    return await _open_row(visit, key, is_overtaken=is_overtaken)


@router.post("/{locale}/approve")
async def approve(visit: Translator, locale: str) -> Response:
    ticked = [text.partition(":") for text in visit.form.all("key")]
    if not ticked:
        raise InvalidError("Select the keys to approve.")
    read = [{"id": key_id, "version": version} for key_id, _, version in ticked]
    approval = parse(Approval, {"locale": locale, "keys": read})
    done = await keys.approve_translations(visit.context, visit.project, visit.caller, approval)
    return visit.go_back(_report(done))


async def _open_row(visit: ProjectVisit, key: KeyDetail, *, is_overtaken: bool = False) -> Response:
    """What was typed stays in the boxes. An overtaken edit is shown beside the newer value."""
    sources = [form.source for form in key.forms]
    return visit.render(
        "parts/key_editor.html",
        409 if is_overtaken else 200,
        key=key,
        saved=forms_of(key.value),
        typed=visit.form.forms() or forms_of(key.value),
        terms=await glossary_hints(visit.context, visit.project, key.locale, sources),
        matches=(await find_matches(visit.context, visit.project, key)).items,
        is_overtaken=is_overtaken,
    )


def _report(done: Approvals) -> Notice:
    approved = f"Approved {counted(len(done.approved), 'translation')}."
    if not done.refused:
        return Notice(approved)
    causes = "\n".join(each.cause[:REFUSAL_LENGTH] for each in done.refused[:REFUSALS_NAMED])
    return Notice(f"{approved} {len(done.refused)} could not be approved:\n{causes}", "warning")
