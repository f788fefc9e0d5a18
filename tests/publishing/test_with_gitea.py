"""From a push to a pull request, with the real service and a real Gitea."""

import json
import signal
import threading

from temporalio.client import Client

from tests.support.checkouts import BRANCH
from tests.support.folders import l10n
from tests.support.forges import StandInForge
from tests.support.gitea import REVIEWER
from tests.support.model import scramble
from tests.support.processes import free_port
from tests.support.projects import L10N, page
from tests.support.service import WEBHOOK_SECRET, ProjectClient, run_service
from tests.support.string_catalogs import localizations, xcstrings
from tests.support.waiting import wait_until

PAGE = {"L10N.md": L10N, "docs/a.md": page("The first one.", "The second one.", "The third one.")}


def set_up(service, repository, model, **settings):
    login = {"token": repository.token}
    return service.create_project(
        repository, model, forge="gitea", forge_credential=login, **settings
    )


def numbers(repository):
    return [pull["number"] for pull in repository.pull_requests()]


def test_the_life_of_a_pull_request(service, gitea_repository, model):
    repository = gitea_repository
    project = set_up(service, repository, model)
    repository.add_webhook(project.webhook_url, WEBHOOK_SECRET, "form")

    def translated_for(commit):
        """What the model was sent, once the webhook's session has succeeded."""
        project.wait_for_session(commit, "succeeded")
        sent = model.strings
        model.requests.clear()
        return sent

    first = repository.push(PAGE)
    assert len(translated_for(first)) == 3
    [pull] = repository.pull_requests()
    assert "100%" in pull["body"]
    assert repository.statuses(first) == ["pending", "success"]

    repository.edit("de/a.md", scramble("The first one."), "Der erste.", BRANCH)
    second = repository.edit("docs/a.md", "third", "last")
    assert translated_for(second) == ["The last one."]
    assert numbers(repository) == [1]
    assert repository.authors() == ["Dragoman", "Developer", "Dragoman"]

    tip, merged = repository.tip(), repository.merge_pull_request(1, "squash")
    assert translated_for(merged) == []
    assert (repository.tip(), numbers(repository)) == (tip, [])
    expected = page("Der erste.", scramble("The second one."), scramble("The last one."))
    assert repository.read("de/a.md", "main") == expected

    third = repository.edit("docs/a.md", "second", "middle")
    assert translated_for(third) == ["The middle one."]
    assert (numbers(repository), repository.authors()) == ([2], ["Dragoman"])

    repository.close_pull_request(2)
    repository.delete_branch()
    fourth = repository.push({"docs/b.md": page("Another page.")})
    assert translated_for(fourth) == ["Another page."]
    assert numbers(repository) == [3]
    assert scramble("The middle one.") in repository.read("de/a.md")

    # Neither Dragoman's pushes, nor the reviewer's, nor the closing started a session.
    commits = [session["commit"] for session in reversed(project.sessions())]
    assert commits == [first, second, merged, third, fourth]


def pulls_by_head(repository):
    return {pull["head"]["ref"]: pull for pull in repository.pull_requests()}


def test_a_feature_from_its_first_push_to_its_merge(service, gitea_repository, model):
    repository, feature, ours = gitea_repository, "feature/a", "dragoman/branches/feature/a"
    first = repository.push(PAGE)
    project = set_up(service, repository, model, branches=["feature/*"])
    project.wait_for_session(first, "succeeded")
    repository.add_webhook(project.webhook_url, WEBHOOK_SECRET)

    dropped = repository.start_branch("feature/b", {"docs/c.md": page("It is given up.")})
    commit = repository.start_branch(feature, {"docs/b.md": page("A new page.", "It is short.")})
    project.wait_for_session(dropped, "succeeded", branch="feature/b")
    project.wait_for_session(commit, "succeeded", branch=feature)
    assert sorted(model.strings[3:]) == ["A new page.", "It is given up.", "It is short."]
    assert pulls_by_head(repository)[ours]["base"]["ref"] == feature
    assert repository.statuses(commit) == ["pending", "success"]

    repository.delete_branch("feature/b")
    wait_until(lambda: project.actions("FEATURE_DELETED"))
    assert pulls_by_head(repository).keys() == {BRANCH, ours}

    repository.edit("de/b.md", scramble("A new page."), "Eine neue Seite.", ours)
    pull = repository.call("POST", "/pulls", head=feature, base="main", title="Add a page")
    merged = repository.merge_pull_request(pull["number"], "squash", delete_branch=True)
    project.wait_for_session(merged, "succeeded", branch="main")
    assert pulls_by_head(repository).keys() == {BRANCH}
    assert repository.branches() == [BRANCH, "main"]

    repository.merge_pull_request(1)
    assert repository.read("de/b.md", "main") == page("Eine neue Seite.", scramble("It is short."))
    assert len(model.strings) == 6


def test_a_pull_request_for_each_language(service, gitea_repository, model):
    repository, german, french = gitea_repository, "dragoman/locales/de", "dragoman/locales/fr"
    catalog, sources = "Localizable.xcstrings", {"docs/*.md": "{locale}/{relpath}"}
    files = {"L10N.md": l10n(targets=["de", "fr"], sources=sources | {catalog: catalog})}
    first = repository.push(PAGE | files | {catalog: xcstrings({"Close": {}})})
    repository.call("PUT", f"/collaborators/{REVIEWER}", permission="write")
    project = set_up(service, repository, model)
    project.wait_for_session(first, "succeeded")
    repository.edit("fr/a.md", scramble("The first one."), "Le premier.", BRANCH)
    repository.add_webhook(project.webhook_url, WEBHOOK_SECRET)
    paid = len(model.requests)

    project.patch(pull_requests="per_locale", reviewers={"de": ["nobody", f"@{REVIEWER}"]})

    wait_until(lambda: project.actions("BRANCH_REMOVED"))
    assert repository.branches() == [german, french, "main"]
    pulls = pulls_by_head(repository)
    assert {head: pull["title"] for head, pull in pulls.items()} == {
        german: "Update translations (de)",
        french: "Update translations (fr)",
    }
    assert [user["login"] for user in pulls[german]["requested_reviewers"]] == [REVIEWER]
    assert "nobody could not be asked" in pulls[german]["body"]
    assert not pulls[french]["requested_reviewers"] and "`de`" not in pulls[french]["body"]
    assert all(f"Requests: {paid // 2}." in pull["body"] for pull in pulls.values())
    listed = {
        each["name"]: each["pull_request"]["url"] for each in project.get("/branches")["items"]
    }
    assert listed == {head: pull["html_url"] for head, pull in pulls.items()}

    for head in (french, german):
        merged = repository.merge_pull_request(pulls[head]["number"])
        project.wait_for_session(merged, "succeeded")
    assert repository.pull_requests() == [] and len(model.requests) == paid
    assert repository.read("fr/a.md", "main").startswith("Le premier.")
    for locale in ("de", "fr"):
        assert localizations(repository.read(catalog, "main"), locale) == {
            "Close": scramble("Close")
        }


def test_sixty_files_make_three_commits(service, gitea_repository, model):
    pages = {f"docs/{number}.md": page(f"This is page {number}.") for number in range(60)}
    commit = gitea_repository.push({"L10N.md": L10N, **pages})
    set_up(service, gitea_repository, model).wait_for_session(commit, "succeeded")

    assert gitea_repository.authors() == ["Dragoman"] * 3
    assert len(gitea_repository.proposed_paths()) == 120
    assert numbers(gitea_repository) == [1]


def test_a_protected_branch_fails_the_session_and_a_retry_is_free(service, gitea_repository, model):
    commit = gitea_repository.push(PAGE)
    gitea_repository.protect()
    project = set_up(service, gitea_repository, model)
    failed = project.wait_for_session(commit, "failed")
    assert failed["error"]["kind"] == "publication"
    assert "Not allowed to push to protected branch" in failed["error"]["message"]
    assert gitea_repository.statuses(commit)[-1] == "failure"

    gitea_repository.unprotect()
    project.post(f"/sessions/{failed['id']}/retry")
    project.wait_for_session(commit, "succeeded")
    assert len(model.requests) == 1
    assert numbers(gitea_repository) == [1]


async def test_a_session_that_was_terminated_leaves_no_pending_status(
    service, gitea_repository, model
):
    first = gitea_repository.push(PAGE)
    model.hold()
    project = set_up(service, gitea_repository, model)
    await model.until(lambda: model.in_flight)
    address, namespace = service.env["TEMPORAL_ADDRESS"], service.env["TEMPORAL_NAMESPACE"]
    temporal = await Client.connect(address, namespace=namespace)

    async def terminate(commit):
        wait_until(lambda: gitea_repository.statuses(commit) == ["pending"])
        workflow_id = project.wait_for_session(commit, "running")["workflow_id"]
        await temporal.get_workflow_handle(workflow_id).terminate()

    await terminate(first)
    commit = project.push({"docs/b.md": page("Another one.")})
    await terminate(commit)
    assert gitea_repository.statuses(first) == ["pending", "success"]
    await temporal.get_schedule_handle("maintenance").trigger()

    assert project.wait_for_session(commit, "failed")["error"]["kind"] == "interrupted"
    wait_until(lambda: gitea_repository.statuses(commit) == ["pending", "failure"])


class Gate(StandInForge):
    """In front of Gitea's API. The first request to open a pull request never gets through."""

    def __init__(self, gitea):
        super().__init__()
        self.gitea, self.reached, self.opened = gitea, threading.Event(), threading.Event()

    def serve(self, method, target, headers, body):
        if method == "POST" and target.endswith("/pulls") and not self.reached.is_set():
            self.reached.set()
            self.opened.wait(120)
            return 502, {}
        path = target.removeprefix("/api/v1")
        response = self.gitea.api.request(method, path, json=json.loads(body or "null"))
        return response.status_code, response.json()


def test_a_worker_killed_between_push_and_pull_request(
    servers_env, gitea, gitea_repository, model, tmp_path
):
    commit, port = gitea_repository.push(PAGE), free_port()
    env = servers_env | {"DRAGOMAN_TIMING": json.dumps({"heartbeat_timeout": 4})}
    with Gate(gitea) as gate:
        with run_service(env, tmp_path, port=port) as service:
            slug = set_up(service, gitea_repository, model, forge_api=f"{gate.origin}/api/v1").slug
            wait_until(gate.reached.is_set)
            service.process.signal_group(signal.SIGKILL)
        gate.opened.set()
        tip = gitea_repository.tip()
        assert tip and numbers(gitea_repository) == []

        with run_service(env, tmp_path, port=port) as service:
            ProjectClient(service, slug, gitea_repository).wait_for_session(commit, "succeeded")
    assert gitea_repository.tip() == tip
    assert len(gitea_repository.pull_requests("all")) == len(model.requests) == 1
