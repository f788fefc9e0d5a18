from contextlib import suppress

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from api.dashboard.cookies import Notice
from api.dashboard.forms import Fields, parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Paging, Reader, Translator
from api.dashboard.wording import counted
from api.dependencies import PathId
from api.operations import glossary, proposals
from api.operations.glossary import NewTerm
from api.operations.overviews import known_locales
from dragoman.config.glossary.terms import standard_code
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.proposals import ProposalKind
from dragoman.service.types.refusals import InvalidError

router = APIRouter(prefix=f"{PROJECT_PAGE}/glossary")


@router.get("")
async def show_glossary(visit: Reader, page: Paging, q: str = "", edit: int = 0) -> Response:
    context, project = visit.context, visit.project
    terms = await glossary.list_terms(context, project, q, page)
    edited = next((term for term in terms.items if term.id == edit), None)
    locales = set(edited.translations if edited else ())
    for locale in await known_locales(context, project):
        with suppress(ValueError):
            locales.add(standard_code(locale))
    return visit.render(
        "glossary.html",
        page=terms,
        text=q,
        edited=edited,
        locales=sorted(locales),
        proposed=await proposals.list_proposals(context, project, ProposalKind.TERM, PageRequest()),
    )


@router.post("")
async def add_term(visit: Translator) -> Response:
    term = await glossary.add_term(visit.context, visit.project, visit.caller, _term(visit.form))
    return visit.go_to(visit.link("/glossary"), Notice(f"“{term.source}” is in the glossary."))


@router.get("/export")
async def export_glossary(visit: Reader) -> Response:
    content = await glossary.export_csv(visit.context, visit.project)
    headers = {"Content-Disposition": 'attachment; filename="glossary.csv"'}
    return Response(content, media_type="text/csv", headers=headers)


@router.post("/import")
async def import_glossary(visit: Translator) -> Response:
    file = visit.form.sent.get("file")
    if not isinstance(file, UploadFile):
        raise InvalidError("Choose a CSV file.")
    done = await glossary.import_csv(
        visit.context,
        visit.project,
        visit.caller,
        await file.read(),
        **visit.form.ticked("replace"),
    )
    return visit.go_to(visit.link("/glossary"), Notice(f"Imported {counted(done.terms, 'term')}."))


@router.post("/{term_id}")
async def change_term(visit: Translator, term_id: PathId) -> Response:
    new = _term(visit.form)
    await glossary.change_term(visit.context, visit.project, visit.caller, term_id, new)
    return visit.go_to(visit.link("/glossary"), Notice(f"“{new.source}” is saved."))


@router.post("/{term_id}/delete")
async def delete_term(visit: Translator, term_id: PathId) -> Response:
    await glossary.delete_term(visit.context, visit.project, visit.caller, term_id)
    return visit.go_to(visit.link("/glossary"), Notice("The term is deleted."))


def _term(form: Fields) -> NewTerm:
    rules = zip(form.all("locale"), form.all("translation"), strict=False)
    translations = {locale.strip(): text for locale, text in rules if text.strip()}
    return parse(NewTerm, {"source": form.text("source"), "translations": translations})
