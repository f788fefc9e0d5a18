"""Trades a GitHub App's private key for a token that is good for one repository and an hour."""

import time
from dataclasses import replace
from datetime import datetime
from urllib.parse import quote

import jwt
from pydantic import BaseModel, Field

from dragoman.model.digests import digest
from dragoman.model.failures import RefusedError
from dragoman.repository.remotes import ForgeCredential
from dragoman.service.forges.api import Api, RequestRefusedError

# A token must outlast the longest clone that starts with it.
RENEWAL_MARGIN = 900.0


class _Installation(BaseModel):
    id: int


class _Grant(BaseModel):
    token: str = Field(repr=False)
    expires_at: datetime

    @property
    def expires_soon(self) -> bool:
        return self.expires_at.timestamp() < time.time() + RENEWAL_MARGIN


_grants: dict[str, _Grant] = {}


async def installation_token(
    api: Api, repository: str, credential: ForgeCredential, refused: str
) -> str:
    """A token keeps the permissions that it was made with, so a refused one is never reused."""

    async def proof(_: str) -> str:
        return signed

    key = digest(api.url, repository, credential.app_id, credential.app_key, length=64)
    grant = _grants.get(key)
    if grant is None or grant.token == refused or grant.expires_soon:
        signed = _proof(credential)
        grant = _grants[key] = await _ask_for_grant(replace(api, token=proof), repository)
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
