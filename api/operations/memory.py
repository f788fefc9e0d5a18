"""The translation memory: its matches for a key, and TMX in and out."""

import asyncio
from dataclasses import dataclass, replace

from activities.context import Context
from api.operations.keys import KeyDetail
from dragoman.formats.tags import TAG
from dragoman.formats.tmx import write_tmx
from dragoman.model.failures import ConfigError
from dragoman.model.items import Config
from dragoman.model.locales import same_locale
from dragoman.model.memory import MemoryMatch
from dragoman.service.memory import account_memory, account_pairs, upload_tmx
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.catalogs import read_source_locale
from dragoman.service.store.memory import MemoryOwner, remove_uploads
from dragoman.service.store.paging import ResultPage
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import InvalidError, NotFoundError
from dragoman.service.types.translations import Text, forms_of, text_of
from dragoman.service.workspace import ProjectWorkspace

MATCHES_SHOWN = 5
# A model learns a term from a less similar text, but a person would only have more to read.
LEAST_SIMILARITY = 0.45


@dataclass(frozen=True)
class KeyMatch:
    source: str
    # Its translation, under the name of the key's plural form that it is a match for.
    value: Text
    # How alike the sources are. 100 means equal.
    percent: int
    is_human: bool
    # A file, after the project's name where that is another project.
    origin: str


@dataclass(frozen=True)
class MemoryImport:
    # By locale.
    pairs: dict[str, int]


async def find_matches(context: Context, project: Project, key: KeyDetail) -> ResultPage[KeyMatch]:
    source_locale = await read_source_locale(context.database, project.id) or ""
    memory = await account_memory(context.database, project, source_locale, key.locale)
    own = {text.strip() for text in forms_of(key.value).values()}
    found: dict[tuple[str, str], KeyMatch] = {}
    for form in key.forms:
        for match in memory.nearest(form.source, 2 * MATCHES_SHOWN):
            if match.similarity >= LEAST_SIMILARITY and match.pair.target not in own:
                found.setdefault(match.pair[:2], _shown(match, form.name))
    return ResultPage(sorted(found.values(), key=lambda m: -m.percent)[:MATCHES_SHOWN], None)


async def export_tmx(context: Context, project: Project, locale: str | None) -> bytes:
    _, config = await _open(context, project)
    locales = [
        item.locale for item in config.items if same_locale(locale or item.locale, item.locale)
    ]
    if locale and not locales:
        raise NotFoundError(f"{project.slug} is not translated into {locale}")
    pairs = {
        code: await account_pairs(
            context.database, project.id, config.source_locale, code, are_own=True
        )
        for code in dict.fromkeys(locales)
    }
    return await asyncio.to_thread(write_tmx, config.source_locale, pairs)


async def import_tmx(context: Context, project: Project, data: bytes) -> MemoryImport:
    owner, config = await _open(context, project)
    try:
        return MemoryImport(await upload_tmx(context.database, owner, config, data))
    except ConfigError as error:
        raise InvalidError(str(error)) from error


async def remove_imports(context: Context, project: Project) -> None:
    await remove_uploads(context.database, project.id)


async def _open(context: Context, project: Project) -> tuple[MemoryOwner, Config]:
    repository = ProjectRepository(context.database, context.settings, project)
    head = (await repository.last_seen()).head
    owner = MemoryOwner(ProjectWorkspace(repository, head).scope, project.id)
    config = await repository.config(head)
    items = [item for item in config.items if project.reach.has_locale(item.locale)]
    return owner, replace(config, items=items)


def _shown(match: MemoryMatch, form: str) -> KeyMatch:
    pair = match.pair
    source, target = (TAG.sub(lambda tag: "…" if tag["empty"] else "", each) for each in pair[:2])
    percent = int(match.similarity * 100)
    return KeyMatch(source, text_of({form: target}), percent, pair.is_human, pair.origin)
