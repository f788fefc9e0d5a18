"""Real processes are killed in the middle of a file, and the result is an undisturbed run's."""

import json
import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from temporalio.client import Client

from tests.support import model as replies
from tests.support.folders import Folder, l10n, page
from tests.support.processes import DRAGOMAN, background
from tests.support.trees import MemoryTree, translate_tree
from tests.support.waiting import run_blocking, wait_until

pytestmark = pytest.mark.slow

FILES = {"L10N.md": l10n("model: openai/gpt-4o-mini"), "docs/a.md": page("a", 240)}
FILES["docs/b.md"] = page("b", 80)
REQUESTS = 8
CONCURRENCY = 2


@contextmanager
def translating(folder, environment, name="translate"):
    command = [DRAGOMAN, "translate", folder.root, "--concurrency", CONCURRENCY]
    with background(command, log=folder.root.with_name(f"{name}.log"), env=environment) as process:
        yield process


def reach_mid_file(process, model):
    """Three requests are answered and recorded, and two more are in flight."""
    process.wait_until(lambda: len(model.requests) == 3 + CONCURRENCY)


def assert_undisturbed(folder, model):
    reference = MemoryTree(FILES)
    translate_tree(reference)
    assert folder.files() == {path: reference.read(path) for path in reference.paths()}
    assert len(model.requests) <= REQUESTS + CONCURRENCY


@pytest.fixture
def embedded(folder, model, tmp_path):
    folder.write(FILES)
    model.hold(after=3)
    return model.environment | {"DRAGOMAN_HOME": tmp_path / "home"}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_the_next_run_takes_up_a_stopped_one_even_after_an_upgrade(folder, model, embedded, how):
    with translating(folder, embedded, "stopped") as stopped:
        reach_mid_file(stopped, model)
        stopped.signal_group(how)
        if how == signal.SIGINT:
            stopped.wait_until(lambda: "Ctrl-C again" in stopped.output())
            stopped.signal_group(how)
        assert stopped.wait(25) == (130 if how == signal.SIGINT else -how)
        assert "Traceback" not in stopped.output()
        assert "temporalio_sdk_core" not in stopped.output()
    assert folder.read("de/a.md") is None
    model.release()
    if how == signal.SIGINT:
        # As a CI system's cache brings it to the next runner.
        home = embedded["DRAGOMAN_HOME"]
        archive = shutil.make_archive(f"{home}-cache", "tar", home)
        shutil.rmtree(home)
        home.mkdir()
        subprocess.run(["tar", "-xf", archive, "-C", home], check=True)
    with translating(folder, embedded | {"DRAGOMAN_IMAGE": f"new@sha256:{'b' * 64}"}) as following:
        assert following.wait(120) == 0
    assert_undisturbed(folder, model)


def test_ctrl_c_waits_for_the_replies_in_flight(folder, model, servers_env, translate):
    folder.write(FILES)
    model.hold(after=3)
    with translating(folder, servers_env | model.environment) as stopped:
        reach_mid_file(stopped, model)
        stopped.signal_group(signal.SIGINT)
        stopped.wait_until(lambda: "Ctrl-C again" in stopped.output())
        # Long enough for a session that does not wait to have ended.
        time.sleep(1)
        model.release()
        assert stopped.wait(25) == 130
        assert f"{3 + CONCURRENCY} requests" in stopped.output().split("Stopped:")[1]
    assert translate("--model", "openai/gpt-4o-mini").code == 0
    assert_undisturbed(folder, model)
    assert len(model.requests) == REQUESTS


def test_a_workflow_that_somebody_terminates_fails_and_loses_no_reply(
    folder, model, servers_env, translate
):
    def terminate():
        model.wait_for(lambda: len(model.requests) == 3 + CONCURRENCY)
        server = {name: servers_env[name] for name in ("TEMPORAL_ADDRESS", "TEMPORAL_NAMESPACE")}
        run_blocking(terminate_all(*server.values()))
        # Until a heartbeat has told the requests that their workflow is gone.
        time.sleep(2)
        model.release()

    folder.write(FILES)
    model.hold(after=3)
    with ThreadPoolExecutor() as other_user:
        terminating = other_user.submit(terminate)
        stopped = translate("--concurrency", CONCURRENCY)
        terminating.result()
    assert (stopped.code, stopped.json["error"]["kind"]) == (1, "interrupted")
    assert "its workflow ended as terminated" in stopped.stderr
    assert translate().code == 0
    assert_undisturbed(folder, model)
    assert len(model.requests) == REQUESTS


async def terminate_all(address, namespace):
    client = await Client.connect(address, namespace=namespace)
    async for each in client.list_workflows("ExecutionStatus = 'Running'"):
        if each.id.startswith("session/repository/"):
            await client.get_workflow_handle(each.id).terminate()


@pytest.mark.parametrize("server", ["temporal", "postgres"])
def test_a_session_outlasts_a_killed_server(folder, model, embedded, server):
    with translating(folder, embedded) as process:
        reach_mid_file(process, model)
        pid = int((embedded["DRAGOMAN_HOME"] / server / "running.lock").read_text())
        os.kill(pid, signal.SIGKILL)
        model.release()
        assert process.wait(120) == 0
        assert "Traceback" not in process.output()
    assert_undisturbed(folder, model)


def test_a_second_command_in_one_repository_waits_and_pays_nothing(folder, model, servers_env):
    folder.write(FILES)
    model.hold(after=3)
    with translating(folder, servers_env | model.environment, "first") as first:
        reach_mid_file(first, model)
        with translating(folder, servers_env | model.environment, "second") as second:
            second.wait_until(lambda: "Waiting for another" in second.output())
            model.release()
            assert (first.wait(120), second.wait(120)) == (0, 0)
            assert "Nothing to do" in second.output()
    assert len(model.requests) == REQUESTS


def test_a_cooldown_silences_every_process_with_that_key_and_no_other(model, servers_env, tmp_path):
    def requests_of(name):
        return [request for request in model.requests if f"of {name}." in request.strings[0]]

    def start(name, key):
        folder = Folder(tmp_path / name).write(
            {"L10N.md": FILES["L10N.md"], "docs/a.md": page(name, 2)}
        )
        environment = servers_env | model.environment | {"OPENAI_API_KEY": key}
        environment["DRAGOMAN_TIMING"] = json.dumps({"hint_limit": 3600})
        return stack.enter_context(translating(folder, environment, name))

    model.script(replies.throttled(retry_after=3600))
    with ExitStack() as stack:
        throttled = start("throttled", "sk-shared")
        throttled.wait_until(lambda: "Waiting 3" in throttled.output())
        sharing, other = start("sharing", "sk-shared"), start("other", "sk-other")
        assert other.wait(120) == 0
        wait_until(lambda: "the shared rate limit" in sharing.output())
        assert [len(requests_of(name)) for name in ("throttled", "sharing", "other")] == [1, 0, 1]
