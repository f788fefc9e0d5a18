"""Which commits get a session, and what starting, cancelling and retrying do."""

from dragoman.model.timing import Timing
from tests.support.checkouts import BRANCH
from tests.support.folders import l10n
from tests.support.model import bad_key, outage, scramble
from tests.support.service import answer
from tests.support.waiting import wait_until


def pages(*names):
    return {"L10N.md": l10n()} | {f"docs/{name}.md": f"The page about {name}.\n" for name in names}


def test_setting_a_project_up_translates_it_and_a_push_only_what_changed(service, model):
    project = service.create_project(pages("cats"), model)
    first = project.wait_for_session(status="succeeded")
    assert first["commit"] == project.remote.tip("main")
    assert first["engine"].startswith("code-")
    assert first["usage"]["requests"] == 1
    assert [(item["target"], item["status"]) for item in first["items"]] == [
        ("de/cats.md", "translated")
    ]
    steps = ["SESSION_QUEUED", "SESSION_STARTED", "ITEMS_SURVEYED", "ITEMS_SAVED"]
    wait_until(lambda: project.actions(session=first["id"]) == [*steps, "SESSION_SUCCEEDED"])

    commit = project.push({"docs/cats.md": "The page about cats.\n\nThey purr.\n"})
    project.wait_for_session(commit, "succeeded")

    assert model.strings == ["The page about cats.", "They purr."]
    assert project.remote.read("de/cats.md") == scramble("The page about cats.\n\nThey purr.\n")


def test_a_burst_of_pushes_ends_in_one_session_that_inherits_finished_work(service, model):
    model.hold(after=1)
    project = service.create_project(pages("cats", "dogs"), model)
    wait_until(lambda: project.sessions() and project.sessions()[0]["usage"]["requests"])
    finished = model.requests[0].strings[0]

    commits = [project.remote.push({"docs/birds.md": f"Birds, take {n}.\n"}) for n in range(4)]
    for _ in commits:
        answer(project.deliver(), 202)
    wait_until(lambda: len(project.actions("SESSION_STARTED")) == 2)
    model.release()
    project.wait_for_session(commits[-1], "succeeded")

    assert [session["status"] for session in project.sessions()] == ["succeeded", "superseded"]
    assert model.strings.count(finished) == 1
    assert {"SESSION_SUPERSEDED", "PROGRESS_INHERITED"} <= set(project.actions())
    assert project.remote.read("de/birds.md") == scramble("Birds, take 3.\n")


def test_a_session_for_one_locale_leaves_the_others_to_an_automatic_one(service, model):
    model.hold()
    project = service.create_project(pages("cats") | {"L10N.md": l10n(targets=["de", "fr"])}, model)
    model.wait_for(lambda: model.in_flight == 2)
    project.post("/sessions", locales=["de"])
    wait_until(lambda: project.sessions()[0]["status"] == "running")
    model.release()

    statuses = ["succeeded", "succeeded", "superseded"]
    wait_until(lambda: [session["status"] for session in project.sessions()] == statuses)
    assert project.remote.read("fr/cats.md") == scramble("The page about cats.\n")
    assert len(model.requests) == 2


def test_neither_a_poll_nor_a_redelivery_revives_a_cancelled_session(service, model):
    model.hold()
    project = service.create_project(pages("cats"), model)
    running = project.wait_for_session(status="running")
    project.post(f"/sessions/{running['id']}/cancel")
    model.release()
    project.wait_for_session(status="cancelled")

    answer(project.deliver(), 202)
    project.patch(poll_interval=1)
    wait_until(lambda: "POLL_FOUND_COMMIT" in project.actions())
    project.wait_for_jobs()
    assert [session["status"] for session in project.sessions()] == ["cancelled"]
    assert {"SESSION_CANCEL_REQUESTED", "SESSION_CANCELLED"} <= set(project.actions())

    unannounced = project.remote.push({"docs/dogs.md": "Dogs bark.\n"})
    project.wait_for_session(unannounced, "succeeded")
    project.patch(poll_interval=0)
    assert len(project.sessions()) == 2


def test_a_failed_session_is_retried_as_its_continuation(service, model):
    model.fault = bad_key()
    project = service.create_project(pages("cats"), model)
    failed = project.wait_for_session(status="failed")
    assert failed["error"]["kind"] == "credentials_rejected"

    model.fault = None
    project.post(f"/sessions/{failed['id']}/retry")
    retried = project.wait_for_session(status="succeeded")

    assert retried["continues"] == failed["id"]
    assert [each["status"] for each in retried["lineage"]] == ["failed", "succeeded"]
    for verb in ("retry", "cancel"):
        answer(service.http.post(f"{project.path}/sessions/{retried['id']}/{verb}"), 409)


def test_the_log_tells_of_a_continuation_and_of_repairs_that_failed(service, model):
    files = pages("cats") | {"L10N.md": l10n('validation: ["false"]')}
    model.script(*[outage()] * Timing().request_attempts)
    project = service.create_project(files, model, validation_allowed=True)

    wait_until(lambda: project.actions().count("SESSION_FAILED") == 2)
    last, first = (project.actions(session=each["id"]) for each in project.sessions())
    assert "CONTINUATION_SCHEDULED" in first
    assert last[-4:] == ["REPAIR_STARTED", "REPAIR_STARTED", "ITEM_FAILED", "SESSION_FAILED"]


def test_without_automatic_sessions_only_a_request_starts_one(service, model):
    project = service.create_project(pages("cats"), model, automatic_sessions=False)
    commit = project.push({"docs/dogs.md": "Dogs bark.\n"})
    project.wait_for_jobs()
    assert project.sessions() == []

    started = answer(service.http.post(f"{project.path}/sessions"), 202)
    session = project.wait_for_session(commit, "succeeded")
    [job] = (job for job in project.wait_for_jobs() if job["session"])

    assert session["id"] == started["id"] == job["session"]
    assert (job["type"], job["status"]) == ("bulk_translate", "succeeded")


def test_the_monthly_budget_stops_requests_until_it_is_raised(service, model):
    project = service.create_project(pages("cats"), model, monthly_budget=0)
    stopped = project.wait_for_session(status="failed")
    assert stopped["error"]["kind"] == "budget_reached"
    assert model.requests == []

    project.patch(monthly_budget=5)
    project.post(f"/sessions/{stopped['id']}/retry")
    cost = project.wait_for_session(status="succeeded")["usage"]["cost"]
    assert project.get()["spent_this_month"] == cost > 0

    project.patch(monthly_budget=cost)
    commit = project.push({"docs/dogs.md": "Dogs bark.\n"})
    assert project.wait_for_session(commit, "failed")["error"]["kind"] == "budget_reached"
    assert len(model.requests) == 1


def test_a_requested_session_fails_with_the_cause_if_there_is_nothing_to_read(service):
    project = service.create_project(service.new_remote())
    job = project.run_job("bulk_translate")
    assert job["status"] == "failed"
    assert "no commit" in job["error"]["message"]
    assert job["error"] == project.get(f"/sessions/{job['session']}")["error"]


def test_a_requested_session_waits_for_git_and_can_be_cancelled_meanwhile(service, closed_url):
    project = service.create_project(pages("cats"), repository=f"{closed_url}/docs.git")
    started = project.post("/sessions")
    waiting = project.wait_for_session(status="waiting")
    assert waiting["waiting_for"] == project.get()["repository_error"]

    assert project.post(f"/sessions/{started['id']}/cancel")["status"] == "cancelled"
    project.patch(repository=project.remote.url, automatic_sessions=True)

    project.wait_for_session(project.remote.tip("main"), "cancelled")
    assert len(project.sessions()) == 1
    assert project.get()["repository_error"] is None


def test_a_review_of_a_unit_that_is_being_updated_strands_nothing(service, model):
    project = service.create_project(pages("cats"), model)
    project.wait_for_session(status="succeeded")
    model.hold()
    commit = project.push({"docs/cats.md": "The page about all cats.\n"})
    model.wait_for(lambda: model.in_flight)

    project.remote.push({"de/cats.md": "Über Katzen.\n"}, BRANCH)
    model.release()

    project.wait_for_session(commit, "succeeded")
    assert (len(project.sessions()), len(model.requests)) == (2, 3)
    assert project.remote.read("de/cats.md") == scramble("The page about all cats.\n")


def test_a_reviewer_who_mends_a_failed_file_starts_a_session(service, model):
    config = l10n(sources={"en.json": "{locale}.json"})
    project = service.create_project({"L10N.md": config, "en.json": '{"a": "Cats"}'}, model)
    project.wait_for_session(status="succeeded")
    project.remote.push({"de.json": "{"}, BRANCH)
    commit = project.push({"en.json": '{"a": "Cats", "b": "Dogs"}'})
    project.wait_for_session(commit, "failed")

    project.push({"de.json": '{"a": "Katzen"}'}, BRANCH)

    wait_until(lambda: scramble("Dogs") in project.remote.read("de.json"))
    assert len(project.sessions()) == 3


def test_a_link_follows_its_page_into_the_locale(service, model):
    source = {"docs/cats.md": "Unlike [dogs](dogs.md).\n", "docs/dogs.md": "They bark.\n"}
    project = service.create_project(source | {"L10N.md": l10n("exclude: [docs/dogs.md]")}, model)
    project.wait_for_session(status="succeeded")
    assert "(../docs/dogs.md)" in project.remote.read("de/cats.md")

    session = project.wait_for_session(project.push({"L10N.md": l10n()}), "succeeded")
    assert "(dogs.md)" in project.remote.read("de/cats.md")
    assert [item["status"] for item in session["items"]] == ["translated", "translated"]
    assert len(model.strings) == 2
