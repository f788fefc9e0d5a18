"""A made-up product with something to show on every page of the dashboard."""

from dragoman.service.store.database import open_database
from dragoman.service.store.projects import find_project
from dragoman.service.store.proposals import Proposal, ProposalKind, replace_proposals
from dragoman.service.types.jobs import JobType
from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import edit
from tests.support.waiting import run_blocking

# By key: the source, and its German.
PEOPLES = {
    "home.welcome": ("Welcome back, {{name}}", "Willkommen zurück, {{name}}"),
    "trips.title": ("Your trips", "Deine Reisen"),
    "trips.invite": (
        "{{name}} invited you to the itinerary for {{city}}.",
        "{{name}} hat dich zur Reiseroute für {{city}} eingeladen.",
    ),
    "trips.nights_one": ("{{count}} night", "{{count}} Nacht"),
    "trips.nights_other": ("{{count}} nights", "{{count}} Nächte"),
    "booking.cancel": ("Cancel booking", "Buchung abbrechen"),
    "booking.refund": ("Refunds take three days.", "Erstattungen dauern drei Tage."),
    "booking.terms": ("I accept the <a>terms</a>.", "Ich akzeptiere die <a>Bedingungen</a>."),
}
MODELS = {
    "booking.seat": ("Choose a seat", "Sitzplatz wählen"),
    "checkout.pay": ("Pay {{amount}} now", "Jetzt {{amount}} bezahlen"),
    "checkout.receipt": ("We sent a receipt to {{email}}.", "Der Beleg ging an {{email}}."),
}
ARABIC = {"home.welcome": "مرحبًا بعودتك يا {{name}}!", "trips.title": "رحلاتك"}
GUIDE = """\
# Planning a trip

Pick a city, and **invite your friends**. Everyone sees the same itinerary.

```sh
wayfarer plan --city Lisbon --nights 3
```

## Paying

You can cancel within three days. See the [refund policy](https://wayfarer.example/refunds).

- Split the bill with `--share`.
- Receipts arrive by email.
"""
# As the model is sent them.
PHRASES = {
    "Planning a trip": "Eine Reise planen",
    "Pick a city, and <g1>invite your friends</g1>. Everyone sees the same itinerary.": (
        "Wähle eine Stadt und <g1>lade deine Freunde ein</g1>. Alle sehen denselben Reiseplan."
    ),
    "Paying": "Bezahlen",
    "You can cancel within three days. See the <g1>refund policy</g1>.": (
        "Du kannst innerhalb von drei Tagen stornieren. Siehe <g1>Erstattungen</g1>."
    ),
    "Split the bill with <g1/>.": "Teile die Rechnung mit <g1/>.",
    "Receipts arrive by email.": "Belege kommen per E-Mail.",
}


def build_showcase(service, model, slug=None, **settings):
    """It has had one session, and has keys in every state, conflicts, terms and proposals."""
    texts = PEOPLES | MODELS
    source = {key: english for key, (english, _) in texts.items()}
    german = {key: text for key, (_, text) in PEOPLES.items()}
    model.translate = lambda text: (dict(texts.values()) | PHRASES).get(text, text)
    sources = {"locales/en.json": "locales/{locale}.json", "docs/*.md": "{locale}/{relpath}"}
    files = {
        "L10N.md": l10n(sources=sources, targets=["de", "ar", "fr"]),
        "docs/planning.md": GUIDE,
        "locales/en.json": source,
        "locales/de.json": german,
        "locales/ar.json": ARABIC,
    }
    settings = {"cdn": True, "monthly_budget": 25, "automatic_sessions": False, **settings}
    project = service.create_project(as_files(files), model, slug, **settings)
    project.post("/sessions", locales=["de"])
    project.wait_for_session(status="succeeded")
    project.wait_for_jobs()
    _edit_both_sides(project, source, german)
    project.post("/glossary", source="itinerary", translations={"de": "Reiseplan"})
    project.post("/glossary", source="Wayfarer", translations={"de": "Wayfarer", "ar": "ويفارر"})
    propose(project, "travel pass", "Wayfarer plans trips for groups. Address readers informally.")
    project.wait_for_jobs()
    return project


def _edit_both_sides(project, source, german):
    token = project.service.issue_token(project.account, "translator", "Translator")
    invitation = "{{name}} hat dich zum Reiseplan für {{city}} eingeladen."
    edit(project, "trips.invite", invitation, "draft", token=token)
    edit(project, "booking.seat", "Sitzplatz auswählen", token=token)
    edit(project, "booking.cancel", "Buchung stornieren", token=token)
    edit(project, "trips.title", "Meine Reisen", token=token)
    source = source | {"booking.refund": "Refunds take five days.", "checkout.save": "Save card"}
    german = german | {"booking.cancel": "Reservierung abbrechen", "trips.title": "Ihre Reisen"}
    title, _, _, refund, *_ = project.get("/keys", locale="de", kind="page")["items"]
    project.post("/keys/approve", locale="de", keys=[{"id": title["id"]}])
    note = "Say “stornieren” for a booking, never “abbrechen”."
    with project.service.client(token) as client:
        comments = f"{project.path}/keys/{refund['id']}/translations/de/comments"
        client.post(comments, json={"text": note, "for_model": True}).raise_for_status()
    guide = GUIDE.replace("three days", "five days")
    changed = {"locales/en.json": source, "locales/de.json": german, "docs/planning.md": guide}
    project.push(as_files(changed))
    project.wait_for_jobs()


def propose(project, term, context, german=None):
    """As the two analyses would."""
    found = {
        JobType.REPO_ANALYSIS: Proposal(
            ProposalKind.TERM, term, {"de": german or term}, "In 4 messages"
        ),
        JobType.CONTEXT_ANALYSIS: Proposal(ProposalKind.CONTEXT, context, {}, ""),
    }

    async def store():
        async with open_database(project.service.env["DRAGOMAN_DATABASE_URL"]) as database:
            stored = await find_project(database, *project.slug.split("/"))
            async with database.acquire() as connection:
                for origin, proposal in found.items():
                    await replace_proposals(connection, stored.id, origin, [proposal])

    run_blocking(store())
