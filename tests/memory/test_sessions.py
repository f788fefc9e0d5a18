"""The memory from end to end, through real servers."""

import json
import uuid

from dragoman.formats.tmx import read_tmx, write_tmx
from dragoman.model.memory import MemoryPair
from dragoman.model.memos import LEAST_BYTES
from tests.support.checkouts import BRANCH, git
from tests.support.model import scramble
from tests.support.service import answer
from tests.support.trees import l10n
from tests.support.waiting import wait_until

SENTENCE, GERMAN = "Your changes have been saved.", "Deine Änderungen sind gespeichert."
PAGE, GERMAN_PAGE = "Every workspace has an owner.", "Jeder Arbeitsbereich gehört jemandem."
IMPORTED = MemoryPair("This cannot be undone.", "Das ist endgültig.")
HUMAN = {
    "L10N.md": l10n(),
    "en/app.json": json.dumps({"saved": SENTENCE, "open": "Open"}),
    "de/app.json": json.dumps({"saved": GERMAN, "open": "Öffnen"}),
    "en/page.md": f"{PAGE}\n",
    "de/page.md": f"{GERMAN_PAGE}\n",
}
NEW = {"a": SENTENCE, "b": PAGE, "c": IMPORTED.source, "d": "Open", "e": "New workspace"}
EXPECTED = [GERMAN, GERMAN_PAGE, IMPORTED.target, scramble("Open"), scramble("New workspace")]


def commit(folder, files):
    folder.write(files)
    git(folder.root, "add", "--all")
    git(folder.root, "commit", "--message", "Change files")


def test_the_command_reuses_sentences_and_shows_the_rest(folder, model, translate, dragoman):
    tmx = write_tmx("en", {"de": [IMPORTED]})
    # The pairs of a large file take another way than the rest.
    large = HUMAN["en/app.json"] + " " * LEAST_BYTES
    files = {"en/app.json": large, "en/new.json": json.dumps(NEW)}
    commit(folder, {**HUMAN, ".dragoman/memory/old.tmx": tmx, **files})

    forecast = dragoman("translate", folder.root, "--dry-run", "--model", model.name)
    assert "; 3 strings reused from the memory." in forecast.stdout
    result = translate()

    reused = {item["target"]: item["reused"] for item in result.json["items"] if item["reused"]}
    assert (result.code, reused) == (0, {"de/new.json": 3})
    [request] = model.requests
    assert request.strings == ["Open", "New workspace"]
    assert request.examples == {PAGE: GERMAN_PAGE, "Open": "Öffnen"}
    assert list(json.loads(folder.read("de/new.json")).values()) == EXPECTED

    commit(folder, {})
    commit(folder, {"en/page.md": PAGE.replace("an owner", "two owners") + "\n"})
    assert translate().code == 0
    assert model.requests[-1].message["previous_source"] == {"0": PAGE}

    model.requests.clear()
    assert translate("--force").code == 0
    assert model.strings.count(SENTENCE) == 2
    assert not any(each.examples for each in model.requests)


def test_projects_share_a_memory_within_their_account_only(service, model):
    account = f"account-{uuid.uuid4().hex[:8]}"
    first = service.create_project(HUMAN, slug=f"{account}/first")
    first.wait_for_jobs()
    address, tmx = f"{first.path}/memory.tmx", write_tmx("en-US", {"de-DE": [IMPORTED]})
    assert answer(service.http.post(address, content=tmx)) == {"pairs": {"de": 1}}
    assert "not valid XML" in answer(service.http.post(address, content=b"<tmx>"), 422)["detail"]

    files = {"L10N.md": l10n(), "en/new.json": json.dumps(NEW)}
    second = service.create_project(files, model, slug=f"{account}/second")
    assert second.wait_for_session()["status"] == "succeeded"
    assert model.strings == ["Open", "New workspace"]
    assert list(json.loads(second.remote.read("de/new.json", BRANCH)).values()) == EXPECTED

    model.requests.clear()
    stranger = service.create_project(files, model)
    stranger.wait_for_session()
    [request] = model.requests
    assert (request.strings, request.examples) == ([*NEW.values()], {})

    def matches(project):
        [key] = wait_until(lambda: project.get("/keys", q="Open", state="machine")["items"])
        return project.get(f"/keys/{key['id']}/translations/de/matches")["items"]

    human = {"source": "Open", "value": "Öffnen", "percent": 100, "is_human": True}
    assert matches(second) == [human | {"origin": "first: de/app.json"}]
    assert matches(stranger) == []

    model.requests.clear()
    formal = {"L10N.md": l10n(body="Say Sie."), "en/new.json": json.dumps({"a": SENTENCE})}
    first.push({"L10N.md": l10n(body="Say du.")})
    first.wait_for_jobs()
    service.create_project(formal, model, slug=f"{account}/third").wait_for_session()
    [request] = model.requests
    assert request.examples[SENTENCE] == GERMAN

    def is_shown_to_the_model():
        """In a suggestion, and in a session that nobody started."""
        model.requests.clear()
        key = second.get("/keys", q="Open")["items"][0]
        second.post(f"/keys/{key['id']}/translations/de/suggestion")
        second.push({"en/new.json": json.dumps(NEW | {uuid.uuid4().hex: f"Open {next(ends)}"})})
        model.wait_for(lambda: len(model.requests) == 2)
        second.wait_for_session()
        return ["Öffnen" in each.examples.values() for each in model.requests]

    def issue(role, *projects, **limits):
        limits |= {"account": account, "role": role, "projects": [each.slug for each in projects]}
        answer(service.http.post("/api/v1/tokens", json={"name": "kenji", **limits}), 201)

    ends = iter(["it", "up"])
    issue("reader", second)
    issue("translator", second, locales=["fr"])
    issue("administrator", first, second)
    assert is_shown_to_the_model() == [True, True]
    issue("translator", second, locales=["de"])
    assert is_shown_to_the_model() == [False, False]

    def exported():
        pairs = read_tmx("out.tmx", service.http.get(address).content).pairs("en", "de")
        return {pair.target for pair in pairs}

    assert exported() == {GERMAN, "Öffnen", GERMAN_PAGE, IMPORTED.target}
    answer(service.http.delete(address), 204)
    first.push({"en/page.md": None, "de/page.md": None})
    first.wait_for_jobs()
    assert exported() == {GERMAN, "Öffnen"}
