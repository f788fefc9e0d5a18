"""Two ways to reach the service. Both give plain data, as its API does."""

import json
import uuid
from collections import defaultdict
from dataclasses import asdict
from types import SimpleNamespace

from api.operations.branches import list_branches
from dragoman.model.options import SessionOptions
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.project import open_project_repository
from dragoman.service.sessions.tidying import Tidying
from dragoman.service.store.projects import create_project
from dragoman.service.workspace import open_project_workspace
from dragoman.settings import Settings
from tests.support.catalog_projects import CatalogProject
from tests.support.histories.git import MAIN
from tests.support.histories.session import Sessions
from tests.support.model import completion
from tests.support.service import answer
from tests.support.waiting import wait_until


class DirectProject:
    """The service's message handlers and a session's steps, called in turn on a real PostgreSQL."""

    def __init__(self, runner, database, git, model):
        self._wait, self._git = runner.run, git
        self._sessions = defaultdict(lambda: Sessions(model))
        folder, url = git.folder.parent, str(git.folder)
        settings = Settings(home=folder / "home", cache=folder / "cache", share_credentials=True)
        name = uuid.uuid4().hex
        project = self._wait(
            create_project(database, "acme", name, url, cdn=True, trusted_addresses=[url])
        )
        workflows = SimpleNamespace(notify=_ignore)
        context = SimpleNamespace(settings=settings, database=database, workflows=workflows)
        self._project = CatalogProject(context, project, None)
        self._synced = None

    def sync(self):
        if self._synced != (tips := self._git.tips()):
            self._wait(self._project.sync())
            self._synced = tips

    def change(self, **settings):
        self._wait(self._project.change(**settings))

    def tidy(self):
        """What comes before the sessions of a project with more than one translation branch."""
        context = self._project.context
        where = context.database, context.settings, self._project.project.id
        self._wait(Tidying(context, self._wait(open_project_repository(*where))).run())

    def run_session(self, before_saving=lambda: None, feature=""):
        """Gives the items' reports, and all else that the service told people."""
        return self._wait(self._session(before_saving, feature))

    def publish(self, locale="de"):
        self._wait(self._project.publish(locale))
        self._synced = None

    def edit(self, key, value, state, locale="de"):
        self._wait(self._project.edit(key, value, state, locale))

    def rows(self, locale="de"):
        return [vars(row) for row in self._wait(self._project.keys(locale)).values()]

    def branches(self):
        found = self._wait(list_branches(self._project.context, self._project.project))
        return list(map(vars, found.items))

    def activity(self):
        return list(map(vars, self._wait(self._project.activity())))

    def conflicts(self):
        return [vars(row) for row in self._wait(self._project.conflicts()).values()]

    def served(self, locale="de"):
        return self._wait(self._project.cdn(f"{locale}/translations.json")) or {}

    async def _session(self, before_saving, feature):
        project, database = self._project.project, self._project.database
        where = self._project.context.settings, project.id, str(self._git.tip(feature or MAIN))
        workspace = await open_project_workspace(database, *where, feature)
        report = await self._sessions[feature].run(workspace, SessionOptions(), before_saving)
        # A pull request would quote these at once. On plain git, the next session does.
        notes = await TranslationBranch(workspace.repository).notes()
        return list(map(asdict, report.items)), repr((report.warnings, notes.overruled))


class ServedProject:
    """A project of `dragoman serve`: webhooks, the API, Temporal, and a model behind HTTP."""

    def __init__(self, service, stand_in, git, model):
        self._service, self._git, self._model = service, git, model
        self._stand_in, self._client, self._synced = stand_in, None, None
        self._on_request = []
        stand_in.fault = self._answer

    def sync(self):
        if self._client is None:
            remote = SimpleNamespace(url=str(self._git.folder))
            self._client = self._service.create_project(
                remote, self._stand_in, cdn=True, automatic_sessions=False
            )
        elif self._synced != self._git.tips():
            answer(self._client.deliver(), 202)
        self._synced = self._git.tips()
        self._client.wait_for_jobs()

    def change(self, **settings):
        self._client.patch(**settings)

    def tidy(self):
        """The service does that itself."""

    def run_session(self, before_saving=lambda: None, feature=""):
        self._on_request, named = [before_saving], {"branch": feature} if feature else {}
        path = f"/sessions/{self._client.post('/sessions', **named)['id']}"
        session = wait_until(lambda: (one := self._client.get(path))["finished_at"] and one)
        assert not session["error"], session
        self._client.wait_for_jobs()
        return session["items"], json.dumps(session)

    def publish(self, locale="de"):
        self._client.run_job("publish", locale=locale)
        self._synced = None

    def edit(self, key, value, state, locale="de"):
        (row,) = (row for row in self.rows(locale) if row["key"] == key)
        self._client.put(f"/keys/{row['id']}/translations/{locale}", value=value, state=state)
        self._client.wait_for_jobs()

    def rows(self, locale="de"):
        return self._client.get("/keys", locale=locale, limit=1000)["items"]

    def branches(self):
        return self._client.get("/branches")["items"]

    def activity(self):
        return self._client.get("/activity", limit=1000)["items"]

    def conflicts(self):
        return self._client.get("/conflicts")["items"]

    def served(self, locale="de"):
        if self._client is None:
            return {}
        response = self._service.http.get(f"/cdn/{self._client.slug}/{locale}/translations.json")
        return {} if response.status_code == 404 else answer(response)

    def _answer(self, request):
        waiting, self._on_request = self._on_request, []
        for act in waiting:
            act()
        human = request.message.get("previous_human", {})
        model = self._model.into(request.locale)
        texts = [model.answer(s, human.get(str(n), "")) for n, s in enumerate(request.strings)]
        return completion({"translations": texts}, request=request)


async def _ignore(*_):
    return None
