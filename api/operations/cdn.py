"""Reading the files that a project has made public."""

import logging
import re

from activities.context import Context
from dragoman.model.failures import DragomanError, UnavailableError
from dragoman.model.locales import locale_key
from dragoman.service.cdn.storage import open_storage
from dragoman.service.store.projects import find_project
from dragoman.service.types.refusals import NotFoundError

_PATH = re.compile(r"([A-Za-z0-9_-]{2,100}/)?[\w.-]{1,62}\.json")

logger = logging.getLogger(__name__)


async def read_cdn_file(context: Context, account: str, name: str, path: str) -> bytes:
    """A project whose CDN is off looks like no project at all."""
    project = await find_project(context.database, account, name)
    is_public = project is not None and project.cdn and _PATH.fullmatch(path)
    content = await _read(context, f"{account}/{name}", _respelled(path)) if is_public else None
    if content is None:
        raise NotFoundError("the CDN has no such file")
    return content


def _respelled(path: str) -> str:
    """A locale may be asked for in any letter case, with either separator."""
    locale, slash, name = path.rpartition("/")
    return f"{locale_key(locale)}{slash}{name}"


async def _read(context: Context, slug: str, path: str) -> bytes | None:
    try:
        return await open_storage(context.settings).read(slug, path)
    except DragomanError as error:
        # The cause names the store's address, which is not for the public.
        logger.warning("Cannot serve %s/%s: %s", slug, path, error)
        raise UnavailableError("the CDN is not available") from error
