"""Feature branches in the running service."""

import asyncio
from types import SimpleNamespace

import asyncpg
import pytest

from dragoman.model.options import SessionOptions
from dragoman.model.reports import Status
from dragoman.service.sessions import starting
from dragoman.service.store import branches, sessions
from dragoman.service.types.jobs import ProjectTask
from tests.support.catalog_projects import as_files, l10n
from tests.support.checkouts import BRANCH
from tests.support.dashboard import page_of
from tests.support.model import scramble
from tests.support.service import answer
from tests.support.waiting import wait_until

KEYS = {"open": "Open the file now."}
FILES = as_files({"L10N.md": l10n(), "en.json": KEYS})


def start(project, name, files):
    commit = project.remote.start_branch(name, as_files(files))
    answer(project.deliver(name), 202)
    return commit


async def memory_rows(service, project):
    connection = await asyncpg.connect(service.env["DRAGOMAN_DATABASE_URL"])
    query = "SELECT path, fingerprint, pairs FROM memory_files WHERE scope LIKE $1 ORDER BY path"
    try:
        return await connection.fetch(query, f"{project.slug}#%")
    finally:
        await connection.close()


async def test_a_branch_leaves_the_project_as_it_is_and_runs_nothing_of_its_own(
    service, model, visitor, tmp_path
):
    trace = tmp_path / "trace"
    files = {"L10N.md": l10n("validation: [sh, check.sh]"), "check.sh": f"echo main >> {trace}"}
    settings = {"cdn": True, "cdn_unmerged": True, "validation_allowed": True}
    project = service.create_project(FILES | files, model, branches=["*"], **settings)
    project.wait_for_session(status="succeeded")

    async def state():
        project.wait_for_jobs()
        served = answer(service.http.get(f"/cdn/{project.slug}/de/translations.json"))
        keys = project.get("/keys", locale="de")["items"]
        return served, keys, await memory_rows(service, project), project.remote.tip()

    before = await state()
    trace.unlink()
    own = {"L10N.md": l10n(f"validation: [touch, {trace}.own]"), "check.sh": f"touch {trace}.own"}
    commit = start(project, "topic", own | {"en.json": {"open": "Open it.", "quit": "Quit."}})
    # A fork's commits reach the repository as a pull request's ref, and are on no branch of it.
    project.remote.commit(as_files({"en.json": {"fork": "From a fork."}}))
    project.remote.git("push", "origin", "HEAD:refs/pull/7/head")
    session = project.wait_for_session(commit, "succeeded")
    answer(project.deliver("dragoman/branches/topic"), 202)

    assert await state() == before
    assert (trace.read_text(), tmp_path.joinpath("trace.own").exists()) == ("main\n", False)
    assert [each["branch"] for each in project.sessions()] == ["topic", None]
    assert project.remote.branches() == ["dragoman/branches/topic", BRANCH, "main", "topic"]
    assert "dragoman/branches/topic" in visitor.read(page_of(project))
    assert "on topic" in visitor.read(page_of(project, f"/sessions/{session['id']}"))

    project.patch(monthly_budget=project.get()["spent_this_month"])
    commit = start(project, "other", {"en.json": KEYS | {"undo": "Undo."}})
    assert project.wait_for_session(commit, "failed")["error"]["kind"] == "budget_reached"


@pytest.mark.parametrize("is_webhook_late", [False, True])
def test_branches_run_side_by_side_and_a_merge_wastes_no_reply(service, model, is_webhook_late):
    model.hold()
    project = service.create_project(FILES, model, branches=["feature/*"])
    model.wait_for(lambda: model.in_flight == 1)
    start(project, "feature/a", {"en.json": KEYS | {"quit": "Quit"}})
    model.wait_for(lambda: model.in_flight == 2)
    assert [each["status"] for each in project.sessions()] == ["running", "running"]
    assert answer(project.deliver("fix/b"))["status"] == "ignored"

    merged = project.remote.merge("squash", "feature/a")
    project.remote.delete_branch("feature/a")
    if is_webhook_late:
        model.release()
        project.wait_for_session(status="superseded", branch="feature/a")
    answer(project.deliver())
    model.release()

    project.wait_for_session(merged, "succeeded", branch="main")
    assert sorted(model.strings) == ["Open the file now.", "Quit"]
    assert scramble("Quit") in project.remote.read("de.json")
    assert project.remote.branches() == [BRANCH, "main"]


def test_a_poll_finds_pushes_and_deletions(service, model):
    project = service.create_project(FILES, model, branches=["feature/*"], poll_interval=1)
    try:
        project.wait_for_session(status="succeeded")
        commit = project.remote.start_branch("feature/a", as_files({"en.json": {"quit": "Quit"}}))
        project.wait_for_session(commit, "succeeded")
        project.remote.delete_branch("feature/a")
        wait_until(lambda: project.actions("FEATURE_DELETED"))
        assert project.remote.branches() == [BRANCH, "main"]
    finally:
        project.patch(poll_interval=0)


def test_the_settings_can_be_typed_and_a_session_asked_for(service, model, visitor):
    project = service.create_project(FILES, model, automatic_sessions=False)
    refusal = service.http.post(f"{project.path}/sessions", json={"branch": "fix/a"})
    assert "matches none" in refusal.text and refusal.is_client_error

    send = visitor.open_form(page_of(project, "/settings"))
    typed = {"branches": "feature/*, fix/*", "reviewers": "de: @anna, ben\r\npt-BR:acme/team\r\n"}
    assert send(pull_requests="per_locale", **typed).status_code == 303
    shown = project.get()
    assert (shown["branches"], shown["pull_requests"]) == (["feature/*", "fix/*"], "per_locale")
    assert shown["reviewers"] == {"de": ["anna", "ben"], "pt-BR": ["acme/team"]}
    assert send(reviewers="anna").is_client_error

    project.post("/sessions", branch="fix/a")
    assert "no branch fix/a" in project.wait_for_session(status="failed")["error"]["message"]


async def test_sessions_that_run_together_share_what_is_left_of_the_budget(bot):
    await bot.change(monthly_budget=6)
    for name in ("", "feature/a", "feature/b"):
        own = {"project_id": bot.project.id, "branch": name}
        await sessions.create_session(bot.database, f"of {name}", "docs", SessionOptions(), **own)
    assert (await (await bot.workspace()).allowance()).limit == 2


@pytest.mark.parametrize("limit", ["MOST_FEATURES", "MOST_FEATURE_SESSIONS"])
async def test_branches_past_a_limit_wait_for_their_turn(bot, monkeypatch, limit):
    monkeypatch.setattr(starting, limit, 1)
    await bot.change(branches=["feature/*"])
    for name in ("feature/a", "feature/b"):
        bot.remote.start_branch(name, {"code.txt": name})
    workflows = SimpleNamespace(launch_session=lambda *_: asyncio.sleep(0))
    context = SimpleNamespace(settings=bot.settings, database=bot.database, workflows=workflows)

    async def follow():
        await starting.ProjectTasks(context).run(bot.project, [ProjectTask.FOLLOW_BRANCHES])
        known = await branches.read_branches(bot.database, bot.project.id)
        active = {each.branch: each.id for each in await sessions.active_sessions(bot.database)}
        return active, [each.feature for each in known if known[each].waiting_for]

    active, waiting = await follow()
    assert (list(active), waiting) == (["", "feature/a"], ["feature/b"])
    await sessions.end_session(bot.database, active["feature/a"], Status.SUCCEEDED)
    active, waiting = await follow()
    assert (list(active), waiting) == (["", "feature/b"], [])


async def test_a_session_that_is_requested_while_a_push_is_followed_goes_first(bot, monkeypatch):
    launched, record_tip = [], branches.record_session_tip

    async def launch(_, session):
        launched.append((session.id, session.commit))

    async def request_meanwhile(*args):
        own = {"project_id": bot.project.id}
        await sessions.create_session(bot.database, "asked", "docs", SessionOptions(), **own)
        await record_tip(*args)

    monkeypatch.setattr(branches, "record_session_tip", request_meanwhile)
    workflows = SimpleNamespace(launch_session=launch)
    context = SimpleNamespace(settings=bot.settings, database=bot.database, workflows=workflows)
    for task in (ProjectTask.FOLLOW_BRANCHES, ProjectTask.START_REQUESTED_SESSION):
        await starting.ProjectTasks(context).run(bot.project, [task])
    assert launched == [("asked", bot.remote.tip("main"))]
