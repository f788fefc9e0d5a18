"""From a project's remote to the means of talking to it: git, and the forge's API."""

from dragoman.repository.clones import in_thread
from dragoman.repository.remotes import ForgeKind, Head, Login, RefusedError, Remote, parse_address
from dragoman.repository.transport import Transport
from dragoman.service.forges.api import Api, locate
from dragoman.service.forges.forge import Forge
from dragoman.service.forges.gitea import Gitea
from dragoman.service.forges.github import HEADERS, GitHub, locate_github
from dragoman.service.forges.github_app import installation_token
from dragoman.service.forges.gitlab import GitLab

INSTALLATION_TOKEN_WARNING = (
    "The forge token is a GitHub installation token, such as the default token of Actions. It "
    "expires within hours, and pushes made with the default token start no checks. Use a GitHub "
    "App or a personal access token."
)


async def open_transport(remote: Remote) -> Transport:
    token = await _token(remote)
    usual_name = "oauth2" if remote.forge is ForgeKind.GITLAB else "x-access-token"
    login = Login(remote.credential.username or usual_name, token) if token else None
    return Transport(remote, login)


async def open_forge(remote: Remote) -> Forge | None:
    """None for plain git, which has a branch and nothing else."""
    if remote.forge is ForgeKind.GIT:
        return None
    if parse_address(remote.url).scheme == "file" and not remote.api_url:
        raise RefusedError('A local path has no pull requests. Set the project\'s forge to "git".')
    token = await _token(remote)
    if remote.forge is ForgeKind.GITHUB:
        url, repository = locate_github(remote)
        return GitHub(Api("GitHub", url, token, HEADERS), repository, remote.translation_branch)
    if remote.forge is ForgeKind.GITLAB:
        url, repository = locate(remote, "/api/v4")
        return GitLab(Api("GitLab", url, token), repository, remote.translation_branch)
    url, repository = locate(remote, "/api/v1")
    return Gitea(Api("Gitea", url, token), repository, remote.translation_branch)


def pull_request_ref(forge: ForgeKind, number: int) -> str:
    """Where a forge keeps a pull request's last commit, also once its branch is deleted."""
    return f"refs/{'merge-requests' if forge is ForgeKind.GITLAB else 'pull'}/{number}/head"


async def remote_head(remote: Remote) -> Head | None:
    """Without cloning. None where the repository has no commits."""
    transport = await open_transport(remote)
    return (await in_thread(transport.list_refs)).head


async def check_connection(remote: Remote) -> list[str]:
    """Raises unless the repository can be read and pushed to. Changes nothing; gives warnings."""
    head = await remote_head(remote)
    await in_thread((await open_transport(remote)).check_push_access)
    if head is None:
        return [*credential_warnings(remote), "The repository has no commits yet."]
    if forge := await open_forge(remote):
        await forge.find_pull_request()
    return credential_warnings(remote)


def credential_warnings(remote: Remote) -> list[str]:
    return [INSTALLATION_TOKEN_WARNING] if remote.credential.token.startswith("ghs_") else []


async def _token(remote: Remote) -> str:
    if remote.credential.app_id and remote.forge is ForgeKind.GITHUB:
        return await installation_token(remote)
    return remote.credential.token
