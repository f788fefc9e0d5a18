"""Trades a GitHub App's private key for a token that is good for one repository and an hour."""

import time
from datetime import datetime
from urllib.parse import quote

import jwt
from pydantic import BaseModel, Field

from dragoman.model.digests import digest
from dragoman.repository.remotes import ForgeCredential, RefusedError, Remote
from dragoman.service.forges.api import Api, RequestRefusedError
from dragoman.service.forges.github import HEADERS, locate_github

# A token must outlast the longest clone that starts with it.
RENEWAL_MARGIN = 900.0


class _Installation(BaseModel):
    id: int


class _Grant(BaseModel):
    token: str = Field(repr=False)
    expires_at: datetime


_grants: dict[str, _Grant] = {}


async def installation_token(remote: Remote) -> str:
    url, repository = locate_github(remote)
    key = digest(url, repository, remote.credential.app_id, remote.credential.app_key, length=64)
    grant = _grants.get(key)
    if grant is None or grant.expires_at.timestamp() < time.time() + RENEWAL_MARGIN:
        api = Api("GitHub", url, _proof(remote.credential), HEADERS)
        grant = _grants[key] = await _ask_for_grant(api, repository)
    return grant.token


async def _ask_for_grant(api: Api, repository: str) -> _Grant:
    try:
        found = await api.ask(_Installation, "GET", f"/repos/{quote(repository)}/installation")
    except RequestRefusedError as error:
        if error.status == 404:
            raise RefusedError(f"The GitHub App is not installed on {repository}.") from error
        raise
    path = f"/app/installations/{found.id}/access_tokens"
    return await api.ask(_Grant, "POST", path, repositories=[repository.partition("/")[2]])


def _proof(credential: ForgeCredential) -> str:
    # Dated back, since GitHub's clock may be behind ours.
    issued = int(time.time()) - 60
    claims = {"iss": credential.app_id, "iat": issued, "exp": issued + 600}
    try:
        return jwt.encode(claims, credential.app_key, algorithm="RS256")
    except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
        raise RefusedError("app_key is not an RSA private key in PEM form.") from None
