"""Where CDN files are kept: a local folder, or a bucket of S3 or R2."""

import asyncio
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from pathlib import Path

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import LocalStore, S3Store
from pydantic import SecretStr

from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.settings import EnvironmentSettings, Settings, read_settings

CONTENT_TYPE = "application/json; charset=utf-8"
CACHE_CONTROL = "public, max-age=60"
PARALLEL_WRITES = 8
# Longer outages are waited out by the message that is being handled, where users can see it.
QUICK_RETRIES = 2
TIMEOUT = timedelta(seconds=30)


class CdnSettings(EnvironmentSettings):
    cdn_bucket: str = ""
    cdn_endpoint: str = ""
    cdn_region: str = ""
    cdn_access_key_id: str = ""
    cdn_secret_access_key: SecretStr = SecretStr("")


class Storage:
    """Paths are relative to a project's folder, `account/project`."""

    def __init__(self, store: LocalStore | S3Store) -> None:
        self._store = store

    async def read(self, slug: str, path: str) -> bytes | None:
        with _reaching_store():
            try:
                found = await self._store.get_async(f"{slug}/{path}")
            except FileNotFoundError:
                return None
            return bytes(await found.bytes_async())

    async def paths(self, slug: str) -> set[str]:
        with _reaching_store():
            listed = await self._store.list_async(f"{slug}/").collect_async()
        return {entry["path"].removeprefix(f"{slug}/") for entry in listed}

    async def write(self, slug: str, files: Mapping[str, bytes]) -> None:
        """Returns or raises only when no write is under way, so that none outlives a lock."""
        waiting = iter(files.items())

        async def write_in_turn() -> None:
            for path, content in waiting:
                await self._put(f"{slug}/{path}", content)

        writers = (write_in_turn() for _ in range(PARALLEL_WRITES))
        for outcome in await asyncio.gather(*writers, return_exceptions=True):
            if outcome is not None:
                raise outcome

    async def delete(self, slug: str, paths: Collection[str]) -> None:
        if paths:
            with _reaching_store():
                await self._store.delete_async([f"{slug}/{path}" for path in paths])

    async def _put(self, path: str, content: bytes) -> None:
        headers = {"Content-Type": CONTENT_TYPE, "Cache-Control": CACHE_CONTROL}
        attributes = headers if isinstance(self._store, S3Store) else None
        with _reaching_store():
            await self._store.put_async(path, content, attributes=attributes, use_multipart=False)


def open_storage(settings: Settings) -> Storage:
    cdn = read_settings(CdnSettings)
    return _bucket(cdn) if cdn.cdn_bucket else _folder(settings.home / "cdn")


def _folder(path: Path) -> Storage:
    with _reaching_store():
        return Storage(LocalStore(path, mkdir=True, automatic_cleanup=True))


@cache
def _bucket(cdn: CdnSettings) -> Storage:
    secret = cdn.cdn_secret_access_key.get_secret_value()
    if not (cdn.cdn_access_key_id and secret):
        raise ConfigError(
            "DRAGOMAN_CDN_BUCKET needs DRAGOMAN_CDN_ACCESS_KEY_ID and "
            "DRAGOMAN_CDN_SECRET_ACCESS_KEY"
        )
    region = cdn.cdn_region or "us-east-1"
    endpoint = cdn.cdn_endpoint.rstrip("/") or f"https://s3.{region}.amazonaws.com"
    if not endpoint.startswith(("https://", "http://")):
        raise ConfigError("DRAGOMAN_CDN_ENDPOINT must start with https:// or http://")
    store = S3Store(
        cdn.cdn_bucket,
        endpoint=endpoint,
        region=region,
        access_key_id=cdn.cdn_access_key_id,
        secret_access_key=secret,
        client_options={"allow_http": endpoint.startswith("http://"), "timeout": TIMEOUT},
        retry_config={"max_retries": QUICK_RETRIES, "retry_timeout": TIMEOUT},
    )
    return Storage(store)


@contextmanager
def _reaching_store() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        cause = str(error).partition("\n")[0]
        if _is_refusal(error):
            raise ConfigError(
                f"the object store refused Dragoman; check the DRAGOMAN_CDN_* settings: {cause}"
            ) from error
        raise UnavailableError(f"the object store is not available: {cause}") from error


def _is_refusal(error: Exception) -> bool:
    if isinstance(error, PermissionDeniedError | UnauthenticatedError):
        return True
    # A refused listing or batch deletion is reported as a generic error.
    signs = ("401 Unauthorized", "403 Forbidden", "NoSuchBucket")
    return any(sign in str(error) for sign in signs)
