from collections.abc import Sequence
from contextlib import suppress

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile

from api.dashboard.cookies import Notice
from api.dashboard.forms import Fields, parse
from api.dashboard.links import PROJECT_PAGE, own_page, without
from api.dashboard.visits import Paging, ProjectVisit, Reader, Translator
from api.dashboard.wording import counted
from api.dependencies import PathId
from api.gate import keeps_to_reach
from api.operations import glossary, glossary_files, proposals
from api.operations.glossary import NewTerm
from api.operations.glossary_files import GlossaryImport
from api.operations.overviews import known_locales
from dragoman.config.glossary.terms import GlossaryRows, standard_code
from dragoman.model.failures import DragomanError
from dragoman.service.store.glossary import count_terms
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.proposals import ProposalKind
from dragoman.service.types.refusals import InvalidError

# Of the columns and rows that an import ignored. A notice has to fit a cookie.
IGNORED_NAMED = 10

router = APIRouter(prefix=f"{PROJECT_PAGE}/glossary")


@router.get("")
@keeps_to_reach
async def show_glossary(visit: Reader, page: Paging, q: str = "", edit: int = 0) -> Response:
    context, project = visit.context, visit.project
    terms = await glossary.list_terms(context, project, q, page)
    if page.after and not terms.items:
        return RedirectResponse(visit.link("/glossary", q=q), 303)
    in_repository: GlossaryRows = {}
    # The overview says why L10N.md cannot be read.
    with suppress(DragomanError):
        in_repository = await glossary.repository_terms(context, project, q)
    locales = set()
    for locale in await known_locales(context, project):
        with suppress(ValueError):
            locales.add(standard_code(locale))
    return visit.render(
        "glossary.html",
        page=terms,
        text=q,
        total=await count_terms(context.database, project.id, q.strip(), project.reach.locale_keys),
        edit=edit,
        in_repository=in_repository,
        latest_import=await glossary_files.latest_import(context, project),
        locales=sorted(locales),
        proposed=await proposals.list_proposals(context, project, ProposalKind.TERM, PageRequest()),
    )


@router.post("")
@keeps_to_reach
async def add_term(visit: Translator) -> Response:
    term = await glossary.add_term(visit.context, visit.project, visit.caller, _term(visit.form))
    return visit.go_back(Notice(f"“{term.source}” is in the glossary."))


@router.get("/export")
@keeps_to_reach
async def export_glossary(visit: Reader) -> Response:
    content = await glossary_files.export_csv(visit.context, visit.project)
    headers = {"Content-Disposition": 'attachment; filename="glossary.csv"'}
    return Response(content, media_type="text/csv", headers=headers)


@router.post("/import")
@keeps_to_reach
async def import_glossary(visit: Translator) -> Response:
    file = visit.form.sent.get("file")
    if not isinstance(file, UploadFile):
        raise InvalidError("Choose a CSV file.")
    data, replace = await file.read(), "replace" in visit.form.sent
    done = await glossary_files.import_csv(
        visit.context, visit.project, visit.caller, data, replace, visit.form.version
    )
    return visit.go_to(visit.link("/glossary"), _describe_import(done))


@router.post("/undo-import")
async def undo_import(visit: Translator) -> Response:
    await glossary_files.undo_import(visit.context, visit.project, visit.caller, visit.form.version)
    return visit.go_back(Notice("The import is undone."))


@router.post("/{term_id}")
@keeps_to_reach
async def change_term(visit: Translator, term_id: PathId) -> Response:
    new = _term(visit.form)
    term = await glossary.change_term(visit.context, visit.project, visit.caller, term_id, new)
    return _close_form(visit, Notice(f"“{term.source}” is saved."))


@router.post("/{term_id}/delete")
@keeps_to_reach
async def delete_term(visit: Translator, term_id: PathId) -> Response:
    version = visit.form.version
    await glossary.delete_term(visit.context, visit.project, visit.caller, term_id, version)
    return _close_form(visit, Notice("The term is deleted."))


def _term(form: Fields) -> NewTerm:
    rules = zip(form.all("locale"), form.all("translation"), strict=False)
    translations = {locale.strip(): text for locale, text in rules if text.strip()}
    given = {"source": form.text("source"), "translations": translations, "version": form.version}
    return parse(NewTerm, given)


def _close_form(visit: ProjectVisit, notice: Notice) -> Response:
    return visit.go_to(without(own_page(visit.request.headers.get("referer", "")), "edit"), notice)


def _describe_import(done: GlossaryImport) -> Notice:
    lines = [f"Imported {counted(done.terms, 'term')}."]
    if done.ignored_columns:
        lines.append(f"Ignored columns, which name no language: {_some(done.ignored_columns)}")
    if done.ignored_lines:
        lines.append(
            f"Ignored lines, which lack a term or translation: {_some(done.ignored_lines)}"
        )
    return Notice("\n".join(lines), "warning" if lines[1:] else "success")


def _some(names: Sequence[object]) -> str:
    shown, rest = names[:IGNORED_NAMED], len(names) - IGNORED_NAMED
    return ", ".join(str(name)[:40] for name in shown) + (f" and {rest:,} more" if rest > 0 else "")
