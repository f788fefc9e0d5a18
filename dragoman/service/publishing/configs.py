"""A project's configuration: the repository's L10N.md, within what the service allows and adds."""

import asyncio
from dataclasses import replace

from dragoman.config.glossary.joining import join_config
from dragoman.config.glossary.terms import by_locale
from dragoman.config.loading import load_config
from dragoman.model.cache import LruCache
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.items import Config, Item
from dragoman.model.options import SessionOptions
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.store.database import Database
from dragoman.service.store.glossary import read_context, read_entries, read_revision
from dragoman.service.types.projects import Project

_configs = LruCache[Config](64)
# Each with the configuration that it was made from, which keeps that one's id from being reused.
_joined = LruCache[tuple[Config, Config]](32)


def read_config(tree: CommitTree, project: Project, options: SessionOptions) -> Config:
    """Blocks. Every activity of a session asks, and a large tree takes a while to match."""
    model, locales = options.model or project.model, tuple(options.locales)
    return _configs.get(
        (tree.id, model, locales), lambda: load_config(tree, model=model, locales=locales)
    )


def usable_config(history: History, project: Project, commit: str) -> Config | None:
    try:
        return read_config(history.tree(commit), project, SessionOptions())
    except ConfigError:
        # The session of that commit reports it. The branch's files still have to be kept.
        return None


def items_at(history: History, project: Project, commit: str) -> list[Item]:
    config = usable_config(history, project, commit)
    return config.items if config else []


async def adapt_config(database: Database, project: Project, config: Config) -> Config:
    """The one place where what the service knows about a project joins its items."""
    config = await _with_glossary(database, project, config)
    return config if project.validation_allowed else _without_validation(config)


async def _with_glossary(database: Database, project: Project, config: Config) -> Config:
    """Only the revision is read each time, so a change counts at once on every worker."""
    revision = await read_revision(database, project.id)
    if revision is None:
        return config
    key = (revision, id(config))
    if known := _joined.find(key):
        return known[1]
    entries = await read_entries(database, project.id)
    context = await read_context(database, project.id)
    _, joined = await asyncio.to_thread(
        _joined.get, key, lambda: (config, join_config(config, by_locale(entries), context))
    )
    return joined


def _without_validation(config: Config) -> Config:
    documents = {item.validation.declared_in for item in config.items if item.validation}
    if not documents:
        return config
    message = "the validation command was not run: an administrator has not allowed it here"
    warnings = [
        Finding("validation-not-allowed", message, path, is_error=False)
        for path in sorted(documents)
    ]
    items = [replace(item, validation=None) for item in config.items]
    return replace(config, items=items, warnings=[*config.warnings, *warnings])
