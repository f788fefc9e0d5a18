"""Freezes what this commit stores, as a folder that every later commit must open.

    RELEASE=1.2.0 pytest tests/released/freeze.py

Run it once for each release. A folder that exists is never made again or edited.
"""

import gzip
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.released import needs
from tests.released.frozen import MODEL_PORT, REPOSITORY, SLUG
from tests.released.interface import interface
from tests.support.checkouts import BRANCH
from tests.support.model import StandInModel, outage, scramble
from tests.support.processes import clean_env
from tests.support.programs import program
from tests.support.service import QUICK_TIMING, run_service
from tests.support.trees import MemoryTree
from tests.support.waiting import wait_until

FOLDER = Path(__file__).parent / os.environ["RELEASE"]
WORKFLOWS = ("Project", "Poll", "Sweep", "ProjectRemoval", "Maintenance", "Runner", "Recovery")

SOURCES = {
    "L10N.md": """---
source_language: en
model: openai/gpt-4o-mini
targets: [de, pl]
meaning_checks: false
sources:
  "docs/*.md": "{locale}/{relpath}"
  "docs/*.mdx": "{locale}/{relpath}"
  "web/en.json": "web/{locale}.json"
  "mobile/app_en.arb": "mobile/app_{locale}.arb"
  "rails/en.yml": "rails/{locale}.yml"
  "po/messages.pot": "po/{locale}.po"
---
Address the reader informally.
""",
    "docs/guide.md": """---
title: Guide
---

# Getting started

Welcome to the shop.

Read [the terms](terms.mdx "Our terms") and run `shop init` **once**.

- Pick a product
- Pay at the till

```sh
shop init
```

| Plan | Price |
|---|---|
| Small | Free of charge |

Returns take a week.
""",
    "docs/terms.mdx": """import Note from "./note";

# Terms

<Note title="Please note">Prices include tax.</Note>

We ship worldwide.
""",
    "web/en.json": """{
  "cart": {
    "add": "Add to cart",
    "empty": "Your cart is empty",
    "item_one": "{{count}} item",
    "item_other": "{{count}} items"
  },
  "steps": ["Choose a size", "Choose a colour"],
  "save": "Save for later",
  "close": "Close the window",
  "help": "Get help",
  "limit": 10
}
""",
    "mobile/app_en.arb": """{
  "@@locale": "en",
  "greeting": "Hello {name}",
  "@greeting": {"description": "On the home screen"},
  "orders": "{count, plural, one {# order} other {# orders}}",
  "signOut": "Sign out"
}
""",
    "rails/en.yml": """en:
  # Mail
  subject: Your receipt
  thanks: "Thank you, %{name}"
  parcels:
    one: One parcel
    other: "%{count} parcels"
""",
    "po/messages.pot": r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"

msgctxt "menu"
msgid "Open"
msgstr ""

msgid "Print the invoice"
msgstr ""

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
""",
}
# The target, the source of a unit in it, and what a person writes for that.
HUMAN_EDITS = [
    ("de/guide.md", "Welcome to the shop.", "Willkommen im Laden."),
    ("de/terms.mdx", "We ship worldwide.", "Wir liefern weltweit."),
    ("web/de.json", "Add to cart", "In den Warenkorb"),
    ("mobile/app_de.arb", "Sign out", "Abmelden"),
    ("rails/de.yml", "Your receipt", "Deine Quittung"),
    ("po/de.po", "Print the invoice", "Rechnung drucken"),
]


def write(name, data):
    path = FOLDER / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def write_json(name, value):
    write(name, json.dumps(value, ensure_ascii=False, indent=1).encode() + b"\n")


def test_freeze_the_commands_and_routes():
    write_json("interface.json.gz", interface())


def test_freeze_the_ids_of_needs():
    plans = needs.plans(MemoryTree(needs.SOURCES))
    texts = {item.source: {n.id: n.phrase.text for n in plan.needs} for item, plan in plans}
    write_json("needs.json", {"sources": needs.SOURCES, "needs": texts})


def test_freeze_a_working_tree(folder, translate):
    def change(path, old, new):
        assert old in folder.read(path)
        folder.write({path: folder.read(path).replace(old, new)})

    folder.write(SOURCES)
    assert translate().code == 0
    for target, source, text in HUMAN_EDITS:
        change(target, scramble(source), text)
    change("de/guide.md", scramble("Returns take a week."), "Retouren dauern eine Woche.")
    change("de/terms.mdx", "Wir liefern weltweit.", "Wir liefern weltweit.\n\nNur hier: Pfand.")
    assert translate().code == 0
    change("docs/guide.md", "a week", "two weeks")
    assert translate().code == 0
    for path, data in folder.files().items():
        write(f"tree/{path}", data)
    write_json("human-edits.json", HUMAN_EDITS)


def test_freeze_a_service(servers_env, gitea_repository, tmp_path):
    remote, address = gitea_repository, gitea_repository.url.removesuffix(".git")
    remote.push(SOURCES)
    timing = QUICK_TIMING | {"request_attempts": 2, "continuations": 1, "history_events": 400}
    env = servers_env | {"DRAGOMAN_TIMING": json.dumps(timing), "DRAGOMAN_TEMPORAL_UI_URL": ""}
    with StandInModel(MODEL_PORT) as model, run_service(env, tmp_path) as service:
        options = {"cdn": True, "automatic_sessions": False, "poll_interval": 86400}
        options |= {"forge": "gitea", "forge_credential": {"token": remote.token}}
        project = service.create_project(remote, model, SLUG, **options)
        translate_and_review(project)
        paid = leave_unsaved_progress(project, model)
        run_periodic_workflows(service, project)
        token = service.issue_token(project.account, "translator")
        secrets = {"translator_token": token, "model_key": model.key, "forge_token": remote.token}
        write_json(
            "service.json", secrets | {"secret_key": env["DRAGOMAN_SECRET_KEY"], "paid": paid}
        )
        answers = json.dumps(read_routes(project)).replace(address, REPOSITORY)
        write_json("answers.json.gz", json.loads(answers))
        save_histories(env)
    command = [program("pg_dump"), "--no-owner", env["DRAGOMAN_DATABASE_URL"]]
    dump = subprocess.run(command, check=True, capture_output=True).stdout
    write("database.sql.gz", dump.replace(address.encode(), REPOSITORY.encode()))
    remote.tip()
    write(
        "repository.fast-export.gz",
        remote.git("fast-export", "origin/main", f"origin/{BRANCH}").encode(),
    )
    shutil.copytree(Path(env["DRAGOMAN_HOME"]) / "cdn", FOLDER / "cdn")


def run_session(project, status, **options):
    project.post("/sessions", **options)
    project.wait_for_jobs()
    assert project.sessions()[0]["status"] == status


def translate_and_review(project):
    """Leaves values in every state, a conflict, and a pull request that replaces human text."""

    def edit(key, value, state, locale="de"):
        (found,) = [each for each in project.get("/keys")["items"] if each["key"] == key]
        project.put(f"/keys/{found['id']}/translations/{locale}", value=value, state=state)

    remote = project.remote
    project.post("/glossary", source="cart", translations={"de": "Warenkorb", "pl": "koszyk"})
    project.put("/context", text="A shop for hats.")
    run_session(project, "succeeded")
    remote.merge_pull_request(remote.pull_requests()[0]["number"], delete_branch=True)
    for target, source, text in HUMAN_EDITS:
        remote.edit(target, scramble(source), text)
    remote.edit("docs/guide.md", "Welcome to the shop.", "Welcome to our shop.")
    run_session(project, "succeeded")
    edit("cart.empty", "Dein Korb ist leer", "draft")
    edit("cart.empty", "Dein Warenkorb ist leer", "approved")
    assert project.run_job("publish", locale="de")["status"] == "succeeded"
    edit("save", "Für später merken", "approved")
    edit("close", "Fenster zu?", "draft")
    edit("help", "Hilfe holen", "approved")
    remote.edit("web/de.json", scramble("Get help"), "Hilfe anfordern")
    project.run_job("incremental_sync")
    project.wait_for_jobs()
    assert remote.tip(BRANCH) and project.get("/conflicts")["items"]


def leave_unsaved_progress(project, model):
    """Each session and continuation gets further. Gives what each has paid for."""
    filler = " ".join(["Every hat is made by hand, and none is like another."] * 30)
    # Long, so that the progress outgrows a history and is kept in the database.
    page = [f"Part {number}. {filler}" for number in range(21)]
    keys = {"new": "New arrivals", "never": "Never answered."}
    catalog = json.loads(project.remote.read("web/en.json", "main")) | keys
    project.remote.push(
        {"docs/hats.md": "\n\n".join(page) + "\n", "web/en.json": json.dumps(catalog, indent=2)}
    )
    answered = {}

    def fault(request):
        sessions = project.sessions()
        attempt = len(sessions) - earlier
        if set(request.strings) & {"Never answered.", *page[min(9 + 3 * attempt, 18) :]}:
            return outage()
        paid = answered.setdefault(sessions[0]["id"], [])
        paid += [[request.locale, text[:40]] for text in request.strings]
        return None

    earlier, model.fault = len(project.sessions()), fault
    run_session(project, "failed", batch_size=1)
    run_session(project, "failed", batch_size=1)
    return answered


def temporal(env, *arguments):
    server = {name: env[name] for name in ("TEMPORAL_ADDRESS", "TEMPORAL_NAMESPACE")}
    command = [program("temporal"), *arguments, "--output", "json"]
    done = subprocess.run(command, env=clean_env(server), check=True, capture_output=True)
    return done.stdout.decode()


def run_periodic_workflows(service, project):
    removed = service.create_project({"README.md": "Soon gone.\n"}, slug="acme/gone")
    removed.wait_for_jobs()
    service.http.delete(removed.path).raise_for_status()
    for schedule in (f"poll/{SLUG}/1", "maintenance", "recovery"):
        temporal(service.env, "schedule", "trigger", "--schedule-id", schedule)
    runner = ["--type", "Runner", "--task-queue", "control", "--workflow-id", "runner/acme/gone/1"]
    temporal(service.env, "workflow", "execute", *runner, "--input", '"session/acme/gone/1"')
    wait_until(
        lambda: {kind for kind, *_ in closed_runs(service.env)} >= set(WORKFLOWS), interval=1
    )
    project.wait_for_jobs()


def closed_runs(env):
    listed = json.loads(
        temporal(env, "workflow", "list", "--query", "ExecutionStatus != 'Running'")
    )
    return [
        (run["type"]["name"], run["execution"]["workflowId"], run["execution"]["runId"])
        for run in sorted(listed, key=lambda run: run["startTime"])
    ]


def save_histories(env):
    """The first run of each upgrading workflow, and the sessions that left progress."""
    runs = closed_runs(env)
    wanted = {kind: run for kind, *run in reversed(runs) if kind in WORKFLOWS}
    sessions = [run for kind, *run in runs if kind == "Session"][2:]
    wanted |= {f"Session-{number}": run for number, run in enumerate(sessions, 1)}
    for name, (workflow_id, run_id) in wanted.items():
        shown = temporal(env, "workflow", "show", "--workflow-id", workflow_id, "--run-id", run_id)
        # Workers are named after their machine, and stack traces hold its paths.
        history = json.loads(re.sub(r'"[^"\s]+@[^"\s]+"', '"worker"', shown), object_hook=_untraced)
        write(f"histories/{name}.json.gz", json.dumps(history).encode())


def _untraced(value):
    return {name: part for name, part in value.items() if name != "stackTrace"}


def read_routes(project):
    paths = ["", "/sessions", "/jobs", "/activity?limit=1000", "/conflicts", "/coverage"]
    paths += ["/catalogs", "/glossary", "/context", "/keys?locale=de", "/keys?locale=pl"]
    paths += [f"/sessions/{session['id']}" for session in project.sessions()]
    paths += [f"/jobs/{job['id']}" for job in project.jobs()]
    paths += [f"/keys/{key['id']}/translations/de" for key in project.get("/keys")["items"]]
    http = project.service.http
    return {path: http.get(project.path + path).raise_for_status().json() for path in paths}
