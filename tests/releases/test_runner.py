from dragoman.model.options import SessionOptions
from dragoman.service.store.projects import find_project
from dragoman.service.store.sessions import create_session
from tests.support.kubernetes import A
from tests.support.processes import DRAGOMAN, background, run_dragoman
from tests.support.releases import SITE
from tests.support.service import run_service


async def test_an_evicted_runner_hands_its_session_to_the_next_pod(
    servers_env, database, model, tmp_path
):
    env = servers_env | {"DRAGOMAN_IMAGE": f"dragoman@{A}"}
    with run_service(servers_env, tmp_path, "api") as api:
        project = api.create_project(SITE, model, slug="acme/docs")
        await create_session(
            database,
            "5e55",
            project.slug,
            SessionOptions(model=model.name, concurrency=1),
            project_id=(await find_project(database, "acme", "docs")).id,
            commit=project.remote.tip("main"),
        )
        model.hold()
        with background([DRAGOMAN, "runner", "5e55"], log=tmp_path / "log", env=env) as evicted:
            await model.until(lambda: model.in_flight)
            evicted.terminate()
            model.release()
            assert evicted.wait(90) == 1
            assert "it goes on in the next Pod" in evicted.output()

        assert run_dragoman("runner", "5e55", env=env).returncode == 0

        assert project.wait_for_session(status="succeeded")["engine"] == A
        assert len(model.strings) == len(set(model.strings)) == 3
