"""What a page says is so."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import key_of, page_of
from tests.support.folders import l10n as l10n_for_pages
from tests.support.model import error, unknown_model
from tests.support.service import answer
from tests.support.waiting import wait_until

KEYS = {f"key{number:02}": f"Word {number}" for number in range(52)}


def pages(*names, **settings):
    files = {f"docs/{name}.md": f"The page about {name}.\n" for name in names}
    return {"L10N.md": l10n_for_pages(**settings)} | files


def start(service, model, files, **options):
    project = service.create_project(files, model, automatic_sessions=False)
    return project, project.post("/sessions", **options)["id"]


def test_a_file_with_broken_human_text_is_not_current_until_it_is_mended(service, model, visitor):
    files = {
        "L10N.md": l10n(sources={"en/*.json": "{locale}/*.json"}),
        "en/app.json": {"hi": "Hello {name}"},
        "de/app.json": {"hi": "Hallo {nmae}"},
        "en/mail.json": {"bye": "Bye"},
        "de/mail.json": {"bye": "Tschüss"},
    }
    project = service.create_project(as_files(files), model)
    project.wait_for_session()
    assert "1 of 2 current 50% current" in visitor.read(page_of(project))

    project.wait_for_session(project.push(as_files({"de/app.json": {"hi": "Hallo {name}"}})))
    assert "2 of 2 current 100% current" in visitor.read(page_of(project))


def test_a_budget_that_is_set_during_a_session_stops_it(service, model, visitor):
    model.hold()
    project, session = start(service, model, pages("cats", "dogs", "owls"), concurrency=1)
    model.wait_for(lambda: model.in_flight)
    project.patch(monthly_budget=1e-9)
    model.release()

    assert project.wait_for_session(status="failed")["error"]["kind"] == "budget_reached"
    assert len(model.requests) == 1
    shown = visitor.read(page_of(project, f"/sessions/{session}"))
    assert "The monthly budget of" in shown and "starts again on 1 " in shown
    assert "Go to Settings" in shown


def test_a_budget_that_is_raised_during_a_session_lets_it_go_on(service, model):
    model.hold()
    project = service.create_project(pages("cats", "dogs"), model, monthly_budget=1e-9)
    model.wait_for(lambda: model.in_flight)
    project.patch(monthly_budget=5)
    model.release()
    assert project.wait_for_session(status="succeeded")["usage"]["requests"] == 2


def test_a_cancelled_session_shows_what_is_translated_and_a_retry_buys_nothing_again(
    service, model, visitor
):
    model.hold(after=1)
    project, session = start(service, model, pages("cats", "dogs", "owls"))
    page = page_of(project, f"/sessions/{session}")
    model.wait_for(lambda: model.in_flight == 2 and len(model.requests) == 3)
    wait_until(lambda: "1 of 3 translated · 0 committed" in visitor.read(page), interval=0.5)
    project.post(f"/sessions/{session}/cancel")
    project.wait_for_session(status="cancelled")
    assert "Translated, not committed" in visitor.read(page)

    project.post(f"/sessions/{session}/retry")
    project.wait_for_session(status="running")
    model.release()

    assert len(project.wait_for_session(status="succeeded")["items"]) == 3
    assert len(model.requests) == 3


def test_a_failed_job_has_its_cause_and_a_retry_takes_the_corrected_model(service, model, visitor):
    model.script(unknown_model())
    project, session = start(service, model, pages("cats"))
    project.wait_for_session(status="failed")
    cause = wait_until(lambda: next(filter(None, (job["error"] for job in project.jobs())), None))
    assert cause["message"][1:60] in visitor.read(page_of(project, "/jobs"))

    project.patch(model="openai/gpt-4o")
    retried = project.post(f"/sessions/{session}/retry")["id"]

    project.wait_for_session(status="succeeded")
    assert model.requests[-1].body["model"] == "gpt-4o"
    assert "Model openai/gpt-4o " in visitor.read(page_of(project, f"/sessions/{retried}"))


def test_a_failure_stays_until_its_own_language_succeeds(service, model, visitor):
    model.fault = lambda asked: error(400, "bad", "No French.") if asked.locale == "fr" else None
    files = pages("cats", targets="[de, fr]")
    project = service.create_project(files, model, pull_requests="per_locale")
    project.wait_for_session(status="failed")
    project.patch(automatic_sessions=False)
    assert "/de · Only other languages failed" in visitor.read(page_of(project))
    model.fault = None
    for locale, is_shown in (("de", True), ("fr", False)):
        project.post("/sessions", locales=[locale])
        project.wait_for_session(status="succeeded")
        assert ("French: The provider refused" in visitor.read(page_of(project))) is is_shown


def test_a_cancelled_job_has_not_failed(service, closed_url, visitor):
    project = service.create_project(service.new_remote(), repository=f"{closed_url}/app.git")
    job = project.wait_for_job(project.jobs()[0]["id"], "waiting")
    assert project.post(f"/jobs/{job['id']}/cancel")["error"] is None
    shown = visitor.read(page_of(project, f"/jobs/{job['id']}"))
    assert "Cancelled" in shown and "will not be tried again" not in shown
    answer(service.http.delete(project.path))


@pytest.fixture(scope="module")
def disputed(shared_service):
    """Every key is in conflict, and a second catalog is broken."""
    sources = {"en.json": "{locale}.json", "more/en.json": "more/{locale}.json"}
    files = {"L10N.md": l10n(sources=sources), "en.json": KEYS, "de.json": KEYS}
    project = shared_service.create_project(as_files(files | {"more/en.json": "{"}))
    project.wait_for_jobs()
    token = shared_service.issue_token(project.account, "translator", "Tamara")
    rows = project.get("/keys", locale="de")["items"]
    with shared_service.client(token) as client:
        for row in rows:
            path = f"{project.path}/keys/{row['id']}/translations/de"
            answer(client.put(path, json={"value": "Hier", "state": "approved"}))
    theirs = dict.fromkeys(KEYS, "Dort")
    project.remote.commit(as_files({"de.json": theirs | {"key00": KEYS["key00"]}}))
    project.remote.git("commit", "--amend", "--no-edit", "--author", "Dev Eloper <d@example.com>")
    project.remote.git("push", "origin", "HEAD:main")
    project.last_commit = project.push(as_files({"de.json": theirs}))
    project.wait_for_jobs()
    return project


def test_a_job_that_left_something_undone_says_so_first(disputed, visitor):
    job = disputed.run_job("publish", locale="de")
    shown = visitor.read(page_of(disputed, f"/jobs/{job['id']}"))
    assert "Succeeded with problems Nothing went out: 52 keys are held back by a conflict" in shown
    assert "by administrator" in shown
    imported = disputed.jobs()[-1]
    assert [problem.split(":")[0] for problem in imported["problems"]] == ["more/en.json"]
    assert "Succeeded with problems" in visitor.read(page_of(disputed))


def test_activity_is_found_by_key_person_language_and_time(disputed, visitor):
    def found(**wanted):
        return disputed.get("/activity", **wanted)["items"]

    [by_git] = found(key="KEY51", person="eloper", locale="DE")
    assert (by_git["action"], len(by_git["details"]["keys"])) == ("CHANGED_IN_REPOSITORY", 51)
    [last] = [each for each in found(key="key00") if each["action"] == "CHANGED_IN_REPOSITORY"]
    assert last["details"]["commit"] == disputed.last_commit
    assert [each["action"] for each in found(key="key51", person="tam")] == ["TRANSLATION_EDITED"]
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    assert found(locale="fr") == found(since=tomorrow.isoformat()) == []

    shown = visitor.read(page_of(disputed, f"/activity?person=Eloper&until={tomorrow.date()}"))
    assert "author Dev Eloper" in shown and "key51" in shown and "Tamara" not in shown
    assert f"{datetime.fromisoformat(by_git['at']):%d %b %Y %H:%M:%S} UTC" in shown
    assert "No action matches" in visitor.read(page_of(disputed, "/activity?until=2001-01-01"))


def test_a_wrong_webhook_secret_is_shown_until_a_delivery_passes(disputed, visitor):
    answer(disputed.deliver(secret="wrong"), 401)
    for path in ("", "/credentials"):
        assert "A webhook delivery was refused" in visitor.read(page_of(disputed, path))
    answer(disputed.deliver(event="ping"))
    assert "delivery was refused" not in visitor.read(page_of(disputed))


def test_an_emptied_page_of_conflicts_leads_to_the_rest(disputed, visitor):
    conflicts = disputed.get("/conflicts")["items"]
    second = page_of(disputed, f"/conflicts?after={conflicts[-1]['id']}")
    assert "key00" in visitor.read(second) and "No conflicts" not in visitor.read(second)


def test_a_row_leads_to_its_conflict_on_whichever_page_that_is(disputed, visitor):
    last = disputed.get("/conflicts", limit=100)["items"][-1]
    row = visitor.get(page_of(disputed, f"/editor/de/keys/{last['key_id']}")).text
    address, anchor = re.search(r'href="([^"]+)#([^"]+)">the conflict', row).groups()
    assert f'id="{anchor}"' in visitor.get(address).text
    assert f'id="{anchor}"' not in visitor.get(page_of(disputed, "/conflicts")).text


def test_a_missing_key_leads_to_the_credentials(service, visitor):
    project = service.create_project(pages("cats"))
    project.post("/sessions", model="together/any")
    project.wait_for_session(status="failed")
    assert "Go to Credentials" in visitor.read(page_of(project))


def test_a_wrong_branch_leads_to_the_settings(service, visitor):
    project = service.create_project(pages("cats"), default_branch="trunk")
    [job] = project.wait_for_jobs()
    session = project.post("/sessions")["id"]
    project.wait_for_session(status="failed")
    for path in ("", f"/jobs/{job['id']}", f"/sessions/{session}"):
        page = visitor.get(page_of(project, path)).text
        banner = page.partition("banner danger")[2].partition('id="facts"')[0]
        assert "trunk" in banner
        assert page_of(project, "/settings") in banner, path
        assert page_of(project, "/credentials") not in banner
    project.patch(default_branch=None)
    project.post("/sessions", locales=["de"], model="together/any")
    project.wait_for_session(status="failed")
    assert "trunk" not in visitor.read(page_of(project)).partition("Recent jobs")[0]


def test_a_draft_that_the_repository_brought_says_what_is_wrong_with_it(service, visitor):
    files = {"L10N.md": l10n(), "en.json": {"hi": "Hi {{name}}"}, "de.json": {"hi": "Hallo"}}
    project = service.create_project(as_files(files))
    project.wait_for_jobs()
    row = visitor.read(page_of(project, f"/editor/de/keys/{key_of(project, 'hi')['id']}"))
    assert "it would break the app: it lost {{name}}" in row
