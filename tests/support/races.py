"""For each form of the dashboard, what two people do with it at the same time."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import edit, key_of
from tests.support.model import unknown_model
from tests.support.service import answer
from tests.support.showcase import propose

GERMAN = {"trip": "Reise", "seat": "Platz"}
FILES = as_files(
    {
        "L10N.md": l10n(targets=["de", "fr"]),
        "en.json": {"trip": "Trip", "seat": "Seat"},
        "de.json": GERMAN,
    }
)
CONTEXT = "Product, readers and tone"


@dataclass(frozen=True)
class Act:
    button: str
    # By label: a text, True for a tick, or the bytes of a file.
    typed: dict = field(default_factory=dict)
    # Selectors: what is clicked to show the form, and what holds its fields and its button.
    opens: tuple = ()
    within: str = "main"
    # Below the project, if not the race's page.
    page: str | None = None


@dataclass(frozen=True)
class Race:
    """Both open their page and type. Then `first` is sent, and then `second`."""

    # That `second` is sent to, without the project's part.
    route: str
    page: str
    first: Act
    second: Act
    # What the second person reads afterwards, and whether that is a refusal. None for either.
    told: str
    is_refused: bool | None
    # Reads the work of both from the project, and what that has to be.
    read: Callable
    kept: object
    # Takes the project and its model, and may give values for the braces of pages and typed texts.
    prepare: Callable = lambda project, model: None


def _trip(project):
    key = key_of(project, "trip")
    return key["value"], key["state"]


def _comments(project):
    key = project.get(f"/keys/{key_of(project, 'trip')['id']}/translations/de")
    return [comment["text"] for comment in key["comments"]]


def _terms(project):
    return {row["source"]: row["translations"] for row in project.get("/glossary")["items"]}


def _context(project):
    return project.get("/context")["text"]


def _credentials(project):
    return {c["name"]: (c["fields"], c["base_url"]) for c in project.get("/credentials")["items"]}


def _statuses(project):
    return [each["finished_at"] and each["status"] for each in project.sessions()]


def _tokens(project):
    tokens = answer(project.service.http.get("/api/v1/tokens", params={"limit": 1000}))["items"]
    own = (token for token in tokens if token["account"] == project.account)
    return sorted(t["name"] for t in own if t["role"] == "translator" and not t["revoked_at"])


def _a_comment(project, model):
    project.post(f"/keys/{key_of(project, 'trip')['id']}/translations/de/comments", text="Old")


def _a_conflict(project, model):
    edit(project, "trip", "Fahrt")
    project.push(as_files({"de.json": GERMAN | {"trip": "Tour"}}))
    project.wait_for_jobs()


def _a_term(project, model):
    return {"term": project.post("/glossary", source="berth", translations={"de": "Platz"})["id"]}


def _an_import(project, model):
    answer(project.service.http.post(f"{project.path}/glossary.csv", content="en,de\nsea,See\n"))


def _proposals(project, model):
    propose(project, "berth", "A model's words.", "Platz")


def _a_token(project, model):
    token = {"name": "Old", "account": project.account, "role": "translator"}
    return {"before": answer(project.service.http.post("/api/v1/tokens", json=token))["id"] - 1}


def _a_model_at_work(project, model):
    model.hold()


def _a_failed_session(project, model):
    model.script(unknown_model())
    session = project.post("/sessions", locales=["fr"])["id"]
    project.wait_for_session(status="failed")
    model.hold()
    return {"session": session}


def _a_session_at_work(project, model):
    model.hold()
    session = project.post("/sessions")["id"]
    model.wait_for(lambda: model.in_flight)
    return {"session": session, "job": project.jobs()[0]["id"]}


_EDITOR, _ROW = "/editor?locale=de", ".key-name:text-is('trip')"
_KEY = "/editor/{locale}/keys/{key_id}"
_TERM, _TERM_FORM = "/glossary?edit={term}", "li form"
_DRAFT = Act("Save draft", {"Translation": "Ausflug"}, (_ROW,), page=_EDITOR)
_COMMENT = (_ROW, "text=Add a comment")
_MERGE = ("text=Write a merge",)
_IMPORT = ("text=Import CSV",)
_NEW_TERM = Act("Add the term", {"Term": "berth", "German": "Koje"}, within="#term")
_GERMAN_TERM = Act("Save the term", {"German": "Koje"}, within=_TERM_FORM)
_NEW_CONTEXT = Act("Save the context", {CONTEXT: "The first words."})
_ENDPOINT = "http://127.0.0.1:1/v1"
_NEW_KEY = Act("Store the key", {"API key": "sk-first", "Endpoint": _ENDPOINT})
_WEBHOOK = {"webhook": (["secret"], None)}
_OPENAI = _WEBHOOK | {"openai": (["key", "base_url"], _ENDPOINT)}
_FRENCH_SESSION = Act("Start", {"Languages": "fr"}, ("text=New session",), page="/sessions")
_CHANGED = "someone changed"

# fmt: off
RACES = {
    "one key": Race(
        _KEY, _EDITOR, _DRAFT, Act("Approve", {"Translation": "Tour"}, (_ROW,), ".key-form"),
        "Ausflug", True, _trip, ("Ausflug", "draft"),
    ),
    "a suggestion": Race(
        f"{_KEY}/suggestion", _EDITOR, _DRAFT, Act("Suggest", opens=(_ROW,)),
        "Suggestion", False, _trip, ("Ausflug", "draft"),
    ),
    "an approval": Race(
        "/editor/{locale}/approve", _EDITOR, _DRAFT, Act("Approve selected", {"Select trip": True}),
        "1 could not be approved", False, _trip, ("Ausflug", "draft"),
    ),
    "two comments": Race(
        f"{_KEY}/comments", _EDITOR,
        Act("Comment", {"Comment": "Formal?"}, _COMMENT),
        Act("Comment", {"Comment": "Plural?"}, _COMMENT),
        "Formal?", False, _comments, ["Formal?", "Plural?"],
    ),
    "resolving a comment": Race(
        f"{_KEY}/comments/{{comment_id}}/resolve", _EDITOR,
        Act("Comment", {"Comment": "Formal?"}, _COMMENT), Act("Resolve", opens=(_ROW,)),
        "Formal?", False, _comments, ["Formal?"], _a_comment,
    ),
    "two merges": Race(
        "/conflicts", "/conflicts",
        Act("Save the merge", {"Merged text": "Ausflug"}, _MERGE),
        Act("Save the merge", {"Merged text": "Rundreise"}, _MERGE),
        "Nothing was resolved", True, _trip, ("Ausflug", "approved"), _a_conflict,
    ),
    "a side of a conflict": Race(
        "/conflicts", "/conflicts", _DRAFT, Act("Keep the repository's trip"),
        "Nothing was resolved", True, _trip, ("Ausflug", "draft"), _a_conflict,
    ),
    "a publication": Race(
        "/jobs", _EDITOR, _DRAFT, Act("Publish 1 change"),
        "Steps", False, lambda p: p.wait_for_jobs() and _trip(p), ("Ausflug", "draft"),
        lambda p, _: edit(p, "trip", "Fahrt"),
    ),
    "a new term": Race(
        "/glossary", "/glossary", _NEW_TERM,
        Act("Add the term", {"Term": "Berth", "German": "Platz"}, within="#term"),
        "“Koje” would become “Platz”", True, _terms, {"berth": {"de": "Koje"}},
    ),
    "one language of a term": Race(
        "/glossary/{term_id}", _TERM, _GERMAN_TERM,
        Act("Save the term", {"German": "Bett"}, within=_TERM_FORM),
        "German is now: Koje", True, _terms, {"berth": {"de": "Koje"}}, _a_term,
    ),
    "deleting a term": Race(
        "/glossary/{term_id}/delete", _TERM, _GERMAN_TERM, Act("Delete"),
        "German: “Koje”", True, _terms, {"berth": {"de": "Koje"}}, _a_term,
    ),
    "an import": Race(
        "/glossary/import", "/glossary", _NEW_TERM,
        Act("Import", {"File": b"en,de\nsea,See\n", "Replace the glossary": True}, _IMPORT),
        "“Koje” goes", True, _terms, {"berth": {"de": "Koje"}},
    ),
    "undoing an import": Race(
        "/glossary/undo-import", "/glossary",
        Act("Import", {"File": b"en,de\nberth,Koje\n"}, _IMPORT), Act("Undo that"),
        "imported another file", True, _terms, {"berth": {"de": "Koje"}, "sea": {"de": "See"}},
        _an_import,
    ),
    "the context": Race(
        "/context", "/context", _NEW_CONTEXT, Act("Save the context", {CONTEXT: "Other words."}),
        "Context is now: The first words.", True, _context, "The first words.",
    ),
    "a proposed context": Race(
        "/proposals/accept", "/context", _NEW_CONTEXT, Act("Accept", {"Proposal": "Other words."}),
        "The first words.", True, _context, "The first words.", _proposals,
    ),
    "a proposal that was dismissed": Race(
        "/proposals/accept", "/context",
        Act("Dismiss"), Act("Accept", {"Proposal": "Other words."}),
        "Nothing was decided", True, _context, "", _proposals,
    ),
    "a proposed term": Race(
        "/proposals/accept", "/glossary", _NEW_TERM, Act("Accept", {"Select berth": True}),
        "Koje", False, _terms, {"berth": {"de": "Koje"}}, _proposals,
    ),
    "dismissing a proposal": Race(
        "/proposals/dismiss", "/context",
        Act("Accept", {"Proposal": "The first words."}), Act("Dismiss"),
        "Nothing was decided", True, _context, "The first words.", _proposals,
    ),
    "one setting": Race(
        "/settings", "/settings",
        Act("Save the settings", {"Reviewers": "de: ann ben"}),
        Act("Save the settings", {"Reviewers": "de: eve"}),
        "is now: de: ann ben", True, lambda p: p.get()["reviewers"], {"de": ["ann", "ben"]},
    ),
    "two settings": Race(
        "/settings", "/settings",
        Act("Save the settings", {"Monthly budget": "5", "Feature branches": "fix/*"}),
        Act("Save the settings", {"Website": "https://example.com"}),
        "are saved", False,
        lambda p: [p.get()[n] for n in ("monthly_budget", "branches", "website")],
        [5, ["fix/*"], "https://example.com"],
    ),
    "deleting the project": Race(
        "/settings/delete", "/settings", _DRAFT,
        Act("Delete the project", {"Type {slug} to confirm": "{slug}"}),
        "Nothing was deleted", True, _trip, ("Ausflug", "draft"),
    ),
    "the forge's credential": Race(
        "/credentials/forge", "/credentials",
        Act("Store the credential", {"Access token": "a", "User name": "ann"},
            ("text=A user name",)),
        Act("Store the credential", {"Access token": "b"}),
        _CHANGED, True, lambda p: _credentials(p)["forge"][0], ["token", "username"],
    ),
    "a provider's key": Race(
        "/credentials/provider", "/credentials", _NEW_KEY,
        Act("Store the key", {"Endpoint": "http://127.0.0.1:1/other"}),
        _CHANGED, True, _credentials, _OPENAI,
    ),
    "removing an endpoint": Race(
        "/credentials/provider/remove-endpoint", "/credentials", _NEW_KEY,
        Act("Remove the endpoint openai"), _CHANGED, True, _credentials, _OPENAI,
    ),
    "removing a credential": Race(
        "/credentials/remove", "/credentials", _NEW_KEY, Act("Remove openai"),
        _CHANGED, True, _credentials, _OPENAI,
    ),
    "the webhook's secret": Race(
        "/credentials/webhook", "/credentials", Act("Make a new secret"), Act("Make a new secret"),
        _CHANGED, True, lambda p: len(p.actions("CREDENTIAL_SAVED")), 1,
    ),
    "a session": Race(
        "/sessions", "", _FRENCH_SESSION, Act("Translate now"),
        "a session for French", True, _statuses, [None], _a_model_at_work,
    ),
    "a retry": Race(
        "/sessions/{session_id}/retry", "/sessions/{session}", _FRENCH_SESSION, Act("Retry"),
        "a session for French", True, _statuses, [None, "failed"], _a_failed_session,
    ),
    "cancelling a session": Race(
        "/sessions/{session_id}/cancel", "/sessions/{session}", _FRENCH_SESSION, Act("Cancel"),
        "", None, lambda p: _statuses(p)[0], None, _a_session_at_work,
    ),
    "cancelling a job": Race(
        "/jobs/{job_id}/cancel", "/jobs/{job}", _FRENCH_SESSION, Act("Cancel"),
        "", None, lambda p: _statuses(p)[0], None, _a_session_at_work,
    ),
    "one name for two projects": Race(
        "/connect", "/dashboard/connect",
        Act("Connect the project", {"Name": "{slug}-2", "Repository address": "{url}",
                                    "Monthly budget": "5"}),
        Act("Connect the project", {"Name": "{slug}-2", "Repository address": "{url}"}),
        "exists", True, lambda p: p.service.http.get(f"{p.path}-2").json()["monthly_budget"], 5,
    ),
    "one name for two tokens": Race(
        "/tokens", "/dashboard/tokens",
        Act("Issue the token", {"Name": "Ann", "Account": "{account}"}),
        Act("Issue the token", {"Name": "Ann", "Account": "{account}"}),
        "Copy the token", False, _tokens, ["Ann", "Ann"],
    ),
    "revoking a token": Race(
        "/tokens/{token_id}/revoke", "/dashboard/tokens?after={before}",
        Act("Issue the token", {"Name": "Old", "Account": "{account}"}),
        Act("Revoke Old"),
        "is revoked", False, _tokens, ["Old"], _a_token,
    ),
}
# fmt: on

# These store nothing that anybody else sees.
WRITES_NOTHING = {"/sign-in", "/sign-out", "/connect/test", "/credentials/test"}
