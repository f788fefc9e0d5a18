"""Pages and redirects, for a browser that navigates and for the scripts that fetch."""

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from api.dashboard import blocks, labels, links, texts, wording
from api.dashboard.cookies import Notice, SignIn, delete_cookie, read_cookie, set_cookie
from api.operations.jobs import role_for, takes_locales
from dragoman.config.providers import DEFAULT_MODELS
from dragoman.model.doubts import describe_doubt
from dragoman.model.locales import hyphenated, language_name
from dragoman.service.forges.registry import FORGES
from dragoman.service.store.tokens import Role

_TEMPLATES = Environment(
    loader=PackageLoader("api.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {
    "default_model": DEFAULT_MODELS[0],
    "FORGES": list(FORGES),
    "link": links.link,
    "project_link": links.project_link,
    "role_for": role_for,
    "Role": Role,
    "takes_locales": takes_locales,
}
_TEMPLATES.filters |= {
    "ago": wording.ago,
    "counted": wording.counted,
    "detail": wording.detail,
    "dollars": wording.dollars,
    "doubt": describe_doubt,
    "elapsed": wording.elapsed,
    "label": labels.label_of,
    "number": wording.number,
    "sentence": wording.sentence,
    "words": wording.words,
    "block_name": blocks.block_name,
    "block_style": blocks.block_style,
    "rendered": blocks.rendered,
    "sentences": texts.shown_sentences,
    "changed_from": texts.changed_from,
    "direction": texts.direction,
    "language_tag": hyphenated,
    "forms": texts.ordered_forms,
    "with_placeholders": texts.with_placeholders,
    "language": language_name,
    "web_link": links.web_link,
}


def is_from_script(request: Request) -> bool:
    return request.headers.get("x-requested-with") == "fetch"


def render(request: Request, template: str, status: int = 200, /, **values: object) -> Response:
    sign_in = read_cookie(request, SignIn)
    # A page that updates itself in another tab must not use the notice up.
    notice = None if is_from_script(request) else read_cookie(request, Notice)
    shared = {
        "request": request,
        "origin": links.origin_of(request),
        # Within a macro, `caller` is Jinja's.
        "user": getattr(request.state, "caller", None),
        "csrf": sign_in.csrf if sign_in else "",
        "notice": notice,
        "project": None,
    }
    response = HTMLResponse(_TEMPLATES.get_template(template).render(shared | values), status)
    if notice:
        delete_cookie(response, Notice)
    return response


def redirect(request: Request, address: str, notice: Notice | None = None) -> Response:
    """A script would follow a redirect unseen, so it is only told where to take the browser."""
    response = (
        Response(status_code=204, headers={"Location": address})
        if is_from_script(request)
        else RedirectResponse(address, 303)
    )
    if notice:
        set_cookie(request, response, notice)
    return response
