"""A project on a real repository and database, whose messages are handled without Temporal."""

import json
import uuid
from functools import partial

from activities.context import Context
from api.operations import conflicts, keys
from api.operations.access import Caller
from dragoman.service.cdn.storage import open_storage
from dragoman.service.jobs.handlers import HANDLERS
from dragoman.service.messages import Message
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.project import open_project_repository
from dragoman.service.store.activity import ActivityLog, list_activity
from dragoman.service.store.keys import KeyFilter
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.projects import create_project, update_project
from dragoman.service.store.tokens import Role
from dragoman.service.types.jobs import JobType, MessageType
from dragoman.settings import Settings
from dragoman.state.editing import write_texts
from tests.support import folders
from tests.support.checkouts import BRANCH, new_remote

TRANSLATOR = Caller("Tamara", "acme", Role.TRANSLATOR)
EVERYTHING = PageRequest(limit=1000)

l10n = partial(folders.l10n, sources={"en.json": "{locale}.json"})


def as_files(files):
    """A dictionary stands for a JSON file."""
    return {
        path: json.dumps(content, indent=2, ensure_ascii=False) + "\n"
        if isinstance(content, dict)
        else content
        for path, content in files.items()
    }


def catalog_remote(folder, files):
    """Unless it is empty, it has an L10N.md."""
    return new_remote(folder, files and as_files({"L10N.md": l10n(), **files}))


class CatalogProject:
    def __init__(self, context, project, checkout):
        self.context = context
        self.database = context.database
        self.project = project
        self.checkout = checkout

    @classmethod
    async def create(cls, database, folder, name, files, **fields):
        checkout = catalog_remote(folder / name, files)
        settings = Settings(home=folder / "home", cache=folder / "cache", share_credentials=True)
        fields = {"cdn": True, "trusted_addresses": [checkout.url], **fields}
        project = await create_project(database, "acme", name, checkout.url, **fields)
        return cls(Context(settings, database, None, "test"), project, checkout)

    async def change(self, **fields):
        self.project = await update_project(self.database, self.project.id, **fields)

    async def deliver(self, kind, locale=None, message_id=None, pull_request=False):
        """Gives the details of each action that the message has recorded, in their order."""
        message_id = message_id or uuid.uuid4().hex
        log = ActivityLog(self.database, self.project.id, message_id=message_id)
        kind = MessageType(kind)
        job = JobType.FULL_SYNC
        await HANDLERS[kind](
            self.context, Message(message_id, kind, locale, job, self.project, log, pull_request)
        )
        return {e.action: e.details for e in await self.activity(message_id=message_id)}

    async def activity(self, action=None, **owner):
        page = await list_activity(self.database, self.project.id, EVERYTHING, **owner)
        return [entry for entry in reversed(page.items) if action in (None, entry.action)]

    async def sync(self):
        actions = await self.deliver("REPO_PUSH_SYNC")
        await self.deliver("CDN_MERGE")
        return actions

    async def push(self, files, branch="main"):
        self.checkout.push(as_files(files), branch)
        return await self.sync()

    async def merge(self, style="squash"):
        self.checkout.merge(style)
        return await self.sync()

    async def publish(self, locale="de"):
        return await self.deliver("PUBLISH_BATCH", locale)

    async def translate(self, values):
        """Pushes a model's text to the translation branch, as a session does."""
        settings = self.context.settings
        repository = await open_project_repository(self.database, settings, self.project.id)
        item = (await repository.config((await repository.fetch()).head)).items[0]
        await TranslationBranch(repository).save(
            lambda tree: write_texts(tree, item, values, human=False)
        )
        await self.sync()

    async def keys(self, locale="de", **wanted):
        found = KeyFilter(**wanted)
        page = await keys.search_keys(self.context, self.project, locale, found, EVERYTHING)
        return {row.key: row for row in page.items}

    async def values(self, locale="de"):
        return {name: (row.value, row.state) for name, row in (await self.keys(locale)).items()}

    async def key(self, name, locale="de"):
        row = (await self.keys(locale))[name]
        return await keys.read_key(self.context, self.project, row.id, locale)

    async def edit(self, name, value, state="approved", locale="de", version=None):
        key_id = (await self.keys(locale))[name].id
        edit = keys.TranslationEdit(value=value, state=state, version=version)
        return await keys.edit_translation(
            self.context, self.project, TRANSLATOR, key_id, locale, edit
        )

    async def conflicts(self):
        page = await conflicts.list_conflicts(self.context, self.project, None, EVERYTHING)
        return {row.key: row for row in page.items}

    async def resolve(self, ids, choice, value=None):
        resolution = conflicts.Resolution(ids=ids, choice=choice, value=value)
        return await conflicts.resolve_conflicts(self.context, self.project, TRANSLATOR, resolution)

    async def cdn(self, path="de/translations.json"):
        content = await open_storage(self.context.settings).read(self.project.slug, path)
        return content and json.loads(content)

    async def cdn_paths(self):
        return await open_storage(self.context.settings).paths(self.project.slug)

    def in_git(self, branch=BRANCH, path="de.json"):
        content = self.checkout.read(path, branch)
        return content and json.loads(content)
