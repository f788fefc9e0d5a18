"""Those who act out the script on one project, through git and the API. They try again."""

import logging
from functools import partial

import httpx
from temporalio.client import Client
from temporalio.service import RPCError

from benchmarks.faults.catalogs import content_of
from benchmarks.faults.model import translation
from benchmarks.faults.script import FEATURES, L10N, LOCALES
from benchmarks.faults.steps import (
    Approval,
    Draft,
    Feature,
    Fix,
    Landing,
    Merge,
    Publication,
    Push,
    Rest,
)
from dragoman.repository.remotes import FEATURE_PREFIX
from tests.support.checkouts import BRANCH
from tests.support.gitea import GiteaRepository
from tests.support.service import answer
from tests.support.waiting import run_blocking, wait_until

PATIENCE = 300.0

logger = logging.getLogger(__name__)


class People:
    def __init__(self, stack, repository, first, model, **settings):
        self._stack = stack
        self._is_per_locale = settings.get("pull_requests") == "per_locale"
        self.retries = 0
        # The commits that brought a feature's page to main.
        self.landings = set()
        self.repository = repository
        self.head = repository.push(self._files(first.sources) | {"L10N.md": L10N})
        self.project = stack.service.create_project(
            repository, model, cdn=True, cdn_unmerged=True, branches=[FEATURES], **settings
        )

    def act(self, step):
        match step:
            case Push(sources):
                self.repository.switch("main")
                self.head = self.repository.push(self._files(sources))
            case Fix():
                branches = "main", self._branch_of(step.locale)
                self._wait_for_service(lambda: any(self._fix(step, each) for each in branches))
            case Approval():
                self._edit(step, "approved")
            case Draft():
                self._edit(step, "draft")
            case Publication(locale):
                self._call("POST", "/jobs", json={"type": "publish", "locale": locale})
            case Merge(locale, style, deletes_branch):
                branch = self._branch_of(locale)
                self._wait_for_service(lambda: self._merge(branch, style, deletes_branch))
            case Feature(branch, sources, fix):
                self.repository.start_branch(branch, self._files(sources))
                self._wait_for_service(lambda: self._fix(fix, FEATURE_PREFIX + branch), branch)
            case Landing():
                self._land(step)
            case Rest():
                self.settle()
        logger.info("%.300s (main is at %s)", step, self.head)

    def settle(self):
        """Waits until all is done. Only what shows as failed is ever asked for again."""
        self._wait(lambda: self._is_at_rest() and not self._retry_failures())
        logger.info("At rest")

    def merge_everything(self):
        self.settle()
        for branch in dict.fromkeys(map(self._branch_of, LOCALES)):
            if isinstance(self.repository, GiteaRepository):
                self._wait_for_service(partial(self._merge, branch, "squash", False))
            else:
                self.head = self.repository.merge("squash", branch)
            self.settle()

    def list_all(self, path, **query):
        items, cursor = [], {}
        while True:
            page = self._call("GET", path, params=query | cursor | {"limit": 1000})
            items += page["items"]
            if not page["next"]:
                return items
            cursor = {"cursor": page["next"]}

    def _files(self, sources):
        def content(path, texts):
            file = self.repository.folder / path
            return content_of(path, texts, file.read_text("utf-8") if file.exists() else None)

        return {path: texts and content(path, texts) for path, texts in sources.items()}

    def _branch_of(self, locale):
        return f"dragoman/locales/{locale}" if self._is_per_locale else BRANCH

    def _fix(self, fix, branch):
        """In the file that has the model's text, if there is one yet."""
        git, old = self.repository.git, translation(fix.locale, fix.source)
        self.repository.switch(branch)
        paths = (git("grep", "--files-with-matches", "-F", old, check=False) or "").splitlines()
        if not paths:
            return False
        folder = self.repository.folder
        fixed = {p: (folder / p).read_text("utf-8").replace(old, fix.value) for p in paths}
        commit = self.repository.commit(fixed, "Review")
        if git("push", "origin", f"HEAD:refs/heads/{branch}", check=False) is None:
            return False
        self.head = commit if branch == "main" else self.head
        return True

    def _merge(self, branch, style, deletes_branch):
        pulls = [pull for pull in self.repository.pull_requests() if pull["head"]["ref"] == branch]
        if not (pulls and self.repository.try_to_merge(pulls[0]["number"], style, deletes_branch)):
            return False
        self.head = self.repository.tip("main")
        return True

    def _land(self, landing):
        branch, repository = landing.feature.branch, self.repository
        if landing.merges_translations_first:
            ours = FEATURE_PREFIX + branch
            self._wait_for_service(lambda: self._merge(ours, "squash", False), branch)
        self.head = repository.merge(landing.style, branch)
        [page] = landing.feature.sources
        self.landings.add(repository.git("log", "-1", "--format=%H", self.head, "--", page).strip())
        repository.delete_branch(branch)

    def _edit(self, edit, state):
        [key] = self._wait(lambda: self.list_all("/keys", locale=edit.locale, q=edit.source))
        path = f"/keys/{key['id']}/translations/{edit.locale}"
        self._call("PUT", path, json={"value": edit.value, "state": state})

    def _is_at_rest(self):
        sessions = self.list_all("/sessions")
        return (
            [session["commit"] for session in sessions if not session["branch"]][:1] == [self.head]
            and all(session["finished_at"] for session in sessions)
            and self._is_temporal_idle()
            and all(job["finished_at"] for job in self.list_all("/jobs"))
        )

    def _is_temporal_idle(self):
        try:
            return run_blocking(self._ask_temporal_if_idle())
        except (RuntimeError, RPCError):
            # A kill can strike at any time. The first is what a failed connection raises.
            return False

    async def _ask_temporal_if_idle(self):
        client = await Client.connect(self._stack.temporal_address)
        query = "WorkflowType IN ('Session', 'Project') AND ExecutionStatus = 'Running'"
        async for workflow in client.list_workflows(query):
            state = (await client.get_workflow_handle(workflow.id).describe()).raw_description
            is_busy = state.pending_activities or state.HasField("pending_workflow_task")
            if workflow.workflow_type == "Session" or is_busy:
                return False
        return True

    def _retry_failures(self):
        publications = [job for job in self.list_all("/jobs") if job["type"] == "publish"]
        latest = {job["messages"][0]["locale"]: job["status"] for job in reversed(publications)}
        failed = [locale for locale in LOCALES if latest.get(locale) == "failed"]
        for locale in failed:
            self.act(Publication(locale))
        self.retries += len(failed)
        return self._retry_failed_session() or bool(failed)

    def _retry_failed_session(self, feature=""):
        commit = self.repository.tip(feature) if feature else self.head
        sessions = self._call("GET", "/sessions")["items"]
        newest = [session for session in sessions if (session["branch"] or "") == feature][:1]
        if not (newest and newest[0]["status"] == "failed" and newest[0]["commit"] == commit):
            return False
        self._call("POST", f"/sessions/{newest[0]['id']}/retry")
        self.retries += 1
        return True

    def _call(self, method, path, **options):
        def answered():
            try:
                response = self._stack.service.http.request(
                    method, self.project.path + path, **options
                )
            except httpx.TransportError:
                return None
            return response.status_code != 503 and response

        return answer(self._wait(answered))

    def _wait_for_service(self, attempt, feature=""):
        def is_done():
            if attempt():
                return True
            self._retry_failed_session(feature)
            return False

        self._wait(is_done)

    def _wait(self, condition):
        return wait_until(condition, PATIENCE, interval=0.5)
