"""From a project's remote to the means of talking to it: git, and the forge's API."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from dragoman.model.failures import RefusedError
from dragoman.repository.clones import in_thread
from dragoman.repository.remotes import Head, Login, Remote, parse_address
from dragoman.repository.transport import Transport
from dragoman.service.forges.forge import ForgeClient
from dragoman.service.forges.registry import FORGES

T = TypeVar("T")


async def use_git(remote: Remote, work: Callable[[Transport], Awaitable[T]]) -> T:
    """After a refusal, `work` runs once more if the forge has a newer token to give."""
    forge = FORGES[remote.forge]

    async def attempt(token: str) -> T:
        login = Login(remote.credential.username or forge.git_username, token) if token else None
        try:
            return await work(Transport(remote, login))
        except RefusedError as error:
            if remedy := forge.remedy(str(error)):
                raise RefusedError(f"{remedy} {error}") from error
            raise

    token = await forge.token(remote, "")
    try:
        return await attempt(token)
    except RefusedError:
        if (newer := await forge.token(remote, token)) == token:
            raise
    return await attempt(newer)


def open_forge(remote: Remote) -> ForgeClient | None:
    """None for plain git, which has a branch and nothing else."""
    forge = FORGES[remote.forge]
    if forge.client is None:
        return None
    if parse_address(remote.url).scheme == "file" and not remote.api_url:
        raise RefusedError('A local path has no pull requests. Set the project\'s forge to "git".')
    return forge.client(remote, partial(forge.token, remote))


async def remote_head(remote: Remote) -> Head | None:
    """Without cloning. None where the repository has no commits."""
    return (await use_git(remote, lambda git: in_thread(git.list_refs))).head


async def check_connection(remote: Remote) -> list[str]:
    """Raises unless the repository can be read and pushed to. Changes nothing; gives warnings."""
    head = await remote_head(remote)
    await use_git(remote, lambda git: in_thread(git.check_push_access))
    if head is None:
        return [*credential_warnings(remote), "The repository has no commits yet."]
    if forge := open_forge(remote):
        await forge.find_pull_request()
    return credential_warnings(remote)


def credential_warnings(remote: Remote) -> list[str]:
    return FORGES[remote.forge].credential_warnings(remote.credential)
