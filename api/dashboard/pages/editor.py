"""The list of keys is a page. A key's row, open or closed, is a part that scripts swap in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from fastapi import APIRouter, Response

from api.dashboard.blocks import with_context
from api.dashboard.cookies import Notice
from api.dashboard.forms import parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.responses import is_from_script
from api.dashboard.texts import typed_value
from api.dashboard.visits import Paging, ProjectVisit, Reader, Translator
from api.dashboard.wording import counted
from api.dependencies import PathId
from api.gate import keeps_to_reach
from api.operations import keys
from api.operations.glossary import glossary_hints
from api.operations.keys import Approval, KeyDetail, NewComment, TranslationEdit
from api.operations.memory import find_matches
from dragoman.model.digests import digest
from dragoman.model.locales import locale_key
from dragoman.service.store.keys import FileKind, KeyFilter, KeyRow
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.review_counts import (
    FileReview,
    ReviewCounts,
    count_matches,
    read_reviews,
)
from dragoman.service.sync.editing import Approvals
from dragoman.service.types.refusals import ConflictError, InvalidError, NotFoundError
from dragoman.service.types.translations import State, forms_of

# A notice travels in a cookie, which has little room.
REFUSALS_NAMED = 3
REFUSAL_LENGTH = 160
# Most pages have fewer, and so are read in one piece.
BLOCKS_SHOWN = 200
PAGES_FOUND = 10

router = APIRouter(prefix=f"{PROJECT_PAGE}/editor")

_KEY = "/{locale}/keys/{key_id}"
_KINDS = {"queue": None, "keys": FileKind.CATALOG, "pages": FileKind.PAGE}


class _Listing(NamedTuple):
    pages: Sequence[FileReview]
    # With the code that stands between the blocks of a page.
    rows: Sequence[KeyRow | str]
    next: str | None


@router.get("")
@keeps_to_reach
async def show_editor(
    visit: Reader,
    page: Paging,
    locale: str = "",
    view: Literal["", "queue", "keys", "pages"] = "",
    q: str = "",
    state: State | Literal["", "doubted", "commented"] = "",
    file: str = "",
) -> Response:
    database, project = visit.context.database, visit.project
    locales = await keys.list_locales(visit.context, project)
    spelled = {locale_key(code): code for code in locales}
    if locale and locales and locale_key(locale) not in spelled:
        raise NotFoundError(f"{project.slug} has no keys in the language {locale}")
    locale = spelled.get(locale_key(locale)) or next(iter(locales), "")
    files = await read_reviews(database, project.id, locale)
    problems = [{"problems": [each.problem]} for each in files if each.problem]
    of_pages = ReviewCounts.sum([each.counts for each in files if each.is_page])
    of_keys = ReviewCounts.sum([each.counts for each in files if not each.is_page])
    if not (of_pages.total or of_keys.total):
        return visit.render("editor_empty.html", catalogs=problems)
    is_page = any(each.is_page and each.file == file for each in files)
    view = view or ("pages" if is_page or not of_keys.total else "keys")
    wanted = KeyFilter(
        q,
        state if isinstance(state, State) else None,
        file or None,
        only_doubted=state == "doubted",
        kind=_KINDS[view],
        only_commented=state == "commented",
    )
    listing = await _listing(visit, locale, wanted, page, files)
    return visit.render(
        "editor.html",
        **listing._asdict(),
        locale=locale,
        locales=locales,
        view=view,
        wanted=wanted,
        chosen_state=state or None,
        counts=await count_matches(database, project.id, locale, wanted),
        of_keys=of_keys,
        of_pages=of_pages,
        whole=ReviewCounts.sum([of_keys, of_pages]),
        catalogs=[each.file for each in files if not each.is_page],
        problems=problems,
    )


async def _listing(
    visit: ProjectVisit,
    locale: str,
    wanted: KeyFilter,
    page: PageRequest,
    files: Sequence[FileReview],
) -> _Listing:
    context, project = visit.context, visit.project
    is_whole = wanted == KeyFilter(file=wanted.file, kind=FileKind.PAGE)
    if is_whole and not wanted.file:
        listed = await keys.list_pages(context, project, locale, page)
        return _Listing(listed.items, [], listed.next)
    if is_whole:
        page = replace(page, limit=BLOCKS_SHOWN)
    search = keys.read_queue if wanted.kind is None else keys.search_keys
    found = await search(context, project, locale, wanted, page)
    if is_whole and found.items:
        blocks = await keys.read_context(context, project, found.items[0])
        rows = list(with_context(found.items, blocks, is_last=found.next is None))
        return _Listing([], rows, found.next)
    text = wanted.text.strip().lower()
    is_for_paths = text and wanted.kind is FileKind.PAGE and not (wanted.file or page.after)
    pages = [each for each in files if is_for_paths and each.is_page and text in each.file.lower()]
    return _Listing(pages[:PAGES_FOUND], found.items, found.next)


@router.get(_KEY)
async def open_key(visit: Reader, locale: str, key_id: PathId) -> Response:
    key = await keys.read_key(visit.context, visit.project, key_id, locale)
    return await _open_row(visit, key)


@router.get(f"{_KEY}/matches")
async def show_matches(visit: Reader, locale: str, key_id: PathId) -> Response:
    """Apart from the row, which must not wait while a large memory is loaded."""
    key = await keys.read_key(visit.context, visit.project, key_id, locale)
    found = await find_matches(visit.context, visit.project, key)
    return visit.render("parts/key_matches.html", matches=found.items, locale=key.locale)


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
        changed = [part for part, now in _seen(newer).items() if visit.form.text(part) != now]
        return await _open_row(visit, newer, changed or ["seen_value"])
    except InvalidError as error:
        raise InvalidError(f"Not saved. {error}") from error
    return visit.render("parts/key_row.html", row=row)


@router.post(f"{_KEY}/suggestion")
async def suggest(visit: Translator, locale: str, key_id: PathId) -> Response:
    key = await keys.suggest_translation(visit.context, visit.project, visit.caller, key_id, locale)
    return await _open_row(visit, key)


@router.post(f"{_KEY}/comments")
async def comment(visit: Translator, locale: str, key_id: PathId) -> Response:
    if not visit.form.text("comment"):
        raise InvalidError("Write the comment first.")
    new = parse(NewComment, {"text": visit.form.text("comment"), **visit.form.ticked("for_model")})
    key = await keys.add_comment(visit.context, visit.project, visit.caller, key_id, locale, new)
    return await _open_row(visit, key)


@router.post(f"{_KEY}/comments/{{comment_id}}/resolve")
async def resolve_comment(
    visit: Translator, locale: str, key_id: PathId, comment_id: PathId
) -> Response:
    context, project = visit.context, visit.project
    await keys.remove_comment(context, project, visit.caller, key_id, locale, comment_id)
    return await _open_row(visit, await keys.read_key(context, project, key_id, locale))


@router.post("/{locale}/approve")
async def approve(visit: Translator, locale: str) -> Response:
    ticked = [text.partition(":") for text in visit.form.all("key")]
    if not ticked:
        raise InvalidError("Select the keys to approve.")
    read = [{"id": key_id, "version": version} for key_id, _, version in ticked]
    approval = parse(Approval, {"locale": locale, "keys": read})
    done = await keys.approve_translations(visit.context, visit.project, visit.caller, approval)
    if is_from_script(visit.request):
        return visit.render("parts/approval.html", outcome=_report(done))
    return visit.go_back(_report(done))


async def _open_row(visit: ProjectVisit, key: KeyDetail, changed: Sequence[str] = ()) -> Response:
    """What was typed stays in the boxes. `changed` names what overtook an edit."""
    sources = [form.source for form in key.forms]
    return visit.render(
        "parts/key_editor.html",
        409 if changed else 200,
        key=key,
        saved=forms_of(key.value),
        typed=visit.form.forms() or forms_of(key.value),
        terms=await glossary_hints(visit.context, visit.project, key.locale, sources),
        seen=_seen(key),
        changed=changed,
    )


def _seen(key: KeyDetail) -> dict[str, str]:
    """A version grows with the source and with the value. These tell which of them changed."""
    written = key.history[0].at if key.history else None
    return {"seen_source": digest(repr(key.source)), "seen_value": digest(str(written))}


def _report(done: Approvals) -> Notice:
    approved = f"Approved {counted(len(done.approved), 'translation')}."
    if not done.refused:
        return Notice(approved)
    causes = "\n".join(each.cause[:REFUSAL_LENGTH] for each in done.refused[:REFUSALS_NAMED])
    return Notice(f"{approved} {len(done.refused)} could not be approved:\n{causes}", "warning")
