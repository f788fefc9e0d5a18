"""Listing, fetching from and pushing to a remote. All of them block."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pygit2
from pygit2.enums import ConfigLevel, CredentialType
from pygit2.remotes import PushUpdate

from dragoman.model.digests import digest
from dragoman.model.failures import DragomanError, RefusedError, UnavailableError
from dragoman.repository.clones import scratch_clone
from dragoman.repository.known_hosts import trusting
from dragoman.repository.local_push import push_locally
from dragoman.repository.pinning import (
    CONNECT_TIMEOUT,
    SILENCE_TIMEOUT,
    has_proxy,
    proxy_to,
)
from dragoman.repository.remotes import (
    DEFAULT_TRANSLATION_BRANCH,
    Head,
    Login,
    Remote,
    Snapshot,
    is_translation_branch,
    parse_address,
    quote_server,
    with_host,
)

HEADS = "refs/heads/"
_FETCH, _PUSH = 0, 1
# libgit2's classes of error for sockets, TLS, SSH and HTTP.
_NETWORK_ERRORS = (12, 16, 23, 34)
# Over SSH and git:// a server's refusal has no status, only words.
_FINAL_CAUSES = re.compile(
    r"content-type|redirect|not found|cannot find|not exist|not appear to be|not exported|denied"
    r"|permission|not authorized|read.only",
    re.IGNORECASE,
)
_FINISHED_PROGRESS = re.compile(r"[\w ]+: [\d%(/) ]+, (done|completed with \d+ local objects?)\.")

pygit2.settings.server_connect_timeout = CONNECT_TIMEOUT * 1000
pygit2.settings.server_timeout = SILENCE_TIMEOUT * 1000
pygit2.settings.search_path[ConfigLevel.SYSTEM] = str(Path(__file__).parent)


@dataclass(frozen=True)
class Listing:
    # None where the repository has no commits.
    head: Head | None
    # Commits by the full name of their reference.
    refs: dict[str, str]


class Transport:
    """Raises UnavailableError or RefusedError. A GitError means that the clone is at fault."""

    def __init__(self, remote: Remote, login: Login | None) -> None:
        self._remote = remote
        self._login = login
        self._address = parse_address(remote.url)

    def list_refs(self) -> Listing:
        with scratch_clone() as clone, self._connection(clone, _FETCH) as (origin, _):
            return self._list(origin)

    def check_push_access(self) -> None:
        if self._address.scheme != "file":
            with scratch_clone() as clone, self._connection(clone, _PUSH):
                pass

    def fetch(
        self,
        clone: pygit2.Repository,
        fallbacks: Mapping[str, str],
        is_followed: Callable[[str], bool] = lambda name: False,
    ) -> Snapshot | None:
        """Brings in the default branch, the translation branches and those that are followed.

        `fallbacks` are the refs that stand in for translation branches which are deleted.
        """
        with self._connection(clone, _FETCH) as (origin, callbacks):
            listing = self._list(origin)
            if listing.head is None:
                return None
            head = listing.head
            others = {
                name: commit
                for name, commit in head.branches.items()
                if name != head.branch and (is_translation_branch(name) or is_followed(name))
            }
            kept = {
                n: ref for n, ref in fallbacks.items() if n not in others and ref in listing.refs
            }
            # Named by a digest, since the refs of the branches `a` and `a/b` would collide.
            refspecs = [
                f"+{ref}:refs/fetched/{digest(ref)}"
                for ref in (*(HEADS + name for name in others), *kept.values())
                if listing.refs[ref] not in clone.odb
            ]
            refspecs.append(f"+{HEADS}{head.branch}:refs/fetched/head")
            origin.fetch(refspecs, callbacks=callbacks, proxy=callbacks.proxy)
        deleted = {name: listing.refs[ref] for name, ref in kept.items()}
        tip, last = (known.pop(DEFAULT_TRANSLATION_BRANCH, None) for known in (others, deleted))
        return Snapshot(head.branch, head.commit, tip or last, tip is not None, others, deleted)

    def push(self, clone: pygit2.Repository, commit: str | None, lease: str | None) -> bool:
        """Moves or deletes the translation branch, unless it has left `lease` (None: absence)."""
        name = HEADS + self._remote.translation_branch
        if self._address.scheme == "file":
            return push_locally(clone, self._remote.url, name, commit, lease)
        try:
            with self._connection(clone, _PUSH) as (origin, callbacks):
                callbacks.lease = lease
                refspec = f"+{commit}:{name}" if commit else f":{name}"
                origin.push([refspec], callbacks=callbacks, proxy=callbacks.proxy)
        except _LeaseLostError:
            return False
        if callbacks.refusal is None:
            return True
        # The server refuses in the same way when another push got in after the negotiation.
        if self.list_refs().refs.get(name) != lease:
            return False
        reason = self._quote(f"{without_progress(callbacks.remarks)} ({callbacks.refusal})")
        branch = self._remote.translation_branch
        raise RefusedError(f"The server refused the push to {branch}: {reason}")

    def _list(self, origin: pygit2.Remote) -> Listing:
        heads = origin.list_heads(connect=False)
        refs = {head.name: str(head.oid) for head in heads if head.name}
        named = next((head.symref_target for head in heads if head.name == "HEAD"), None)
        return Listing(_default_head(refs, self._remote, named), refs)

    @contextmanager
    def _connection(
        self, clone: pygit2.Repository, direction: int
    ) -> Iterator[tuple[pygit2.Remote, "_Callbacks"]]:
        callbacks = _Callbacks(self._remote, self._login)
        urls, checked = [self._remote.url], self._remote.addresses
        with ExitStack() as stack:
            # Only HTTPS needs the name, and only for that does libgit2 use a proxy.
            if checked and self._address.scheme != "https":
                urls = [with_host(self._remote.url, address) for address in checked]
            elif checked and not self._has_proxy(clone):
                callbacks.proxy = stack.enter_context(proxy_to(checked))
            origin = self._connect_to_any(clone, urls, callbacks, direction)
            try:
                yield origin, callbacks
            except pygit2.GitError as error:
                if not _is_about_remote(error):
                    raise
                raise self._explain(error) from None

    def _connect_to_any(
        self, clone: pygit2.Repository, urls: list[str], callbacks: "_Callbacks", direction: int
    ) -> pygit2.Remote:
        for url in urls[:-1]:
            try:
                return self._connect(clone, url, callbacks, direction)
            except UnavailableError:
                if callbacks.was_asked:
                    raise
        return self._connect(clone, urls[-1], callbacks, direction)

    def _connect(
        self, clone: pygit2.Repository, url: str, callbacks: "_Callbacks", direction: int
    ) -> pygit2.Remote:
        with ExitStack() as stack:
            if self._address.scheme == "ssh":
                trust = trusting(parse_address(url), self._remote.credential.ssh_host_key)
                callbacks.end_handshake = stack.enter_context(trust)
            origin = clone.remotes.create_anonymous(url)
            try:
                origin.connect(callbacks, direction, proxy=callbacks.proxy)
            except pygit2.GitError as error:
                raise self._explain(error) from None
            return origin

    def _has_proxy(self, clone: pygit2.Repository) -> bool:
        return "http.proxy" in clone.config or has_proxy(self._address.host, "https")

    def _explain(self, error: pygit2.GitError) -> DragomanError:
        url, cause = self._remote.url, self._quote(str(error))
        if self._remote.addresses and self._address.scheme == "http":
            url += " (asked for by IP address, unlike an https:// one)"
        status = int(found[1]) if (found := re.search(r"status code: (\d+)", cause)) else None
        if isinstance(error, pygit2.CertificateError) and self._address.scheme == "ssh":
            return RefusedError(f"The host key of {url} is not the project's ssh_host_key.")
        if isinstance(error, pygit2.CertificateError):
            return RefusedError(f"The TLS certificate of {url} is not trusted.")
        if isinstance(error, pygit2.AuthError) or "authenticate" in cause or status == 401:
            return _rejected(url)
        if status == 403:
            return RefusedError(f"The forge credential may not read and write {url} (HTTP 403).")
        if status == 404:
            return RefusedError(f"{url} does not exist, or the forge credential cannot see it.")
        # This is what libgit2 says of a path at which it finds no folder.
        if self._address.scheme == "file" and "unsupported URL protocol" in cause:
            return RefusedError(f"There is no folder {url} on the machine that Dragoman runs on.")
        if self._address.scheme == "file" and "unsupported extension" in cause:
            return RefusedError(
                f"{url} cannot be read as a local path ({cause}). Give its SSH or HTTP address, or "
                "the path of a `git clone --mirror --ref-format=files` of it."
            )
        is_final = status is not None and status < 500 and status not in (408, 429)
        if is_final or self._address.scheme == "file" or _FINAL_CAUSES.search(cause):
            return RefusedError(f"Git cannot use {url}: {cause}")
        return UnavailableError(f"Git cannot reach {url}: {cause}")

    def _quote(self, text: str) -> str:
        return quote_server(text, self._login.token if self._login else "")


class _LeaseLostError(Exception):
    pass


class _Callbacks(pygit2.RemoteCallbacks):
    def __init__(self, remote: Remote, login: Login | None) -> None:
        super().__init__()
        self._remote = remote
        self._login = login
        # True leaves it to the environment and git's configuration.
        self.proxy: Literal[True] | str = True
        self.lease: str | None = None
        self.refusal: str | None = None
        self.remarks = ""
        self.end_handshake: Callable[[], None] = lambda: None
        self.was_asked = False

    def credentials(
        self, url: str, username_from_url: str | None, allowed_types: CredentialType
    ) -> pygit2.Username | pygit2.UserPass | pygit2.Keypair:
        key, user = self._remote.credential.ssh_key, username_from_url or "git"
        if allowed_types & CredentialType.USERNAME:
            return pygit2.Username(user)
        # libgit2 asks again after a refusal, for as long as it gets an answer.
        if self.was_asked:
            raise _rejected(self._remote.url)
        self.was_asked = True
        if allowed_types & CredentialType.SSH_MEMORY and key:
            lines = key.strip().splitlines()
            return pygit2.KeypairFromMemory(user, None, "\n".join([*lines, ""]), None)
        if url.startswith("http") and self._login:
            return pygit2.UserPass(self._login.username, self._login.token)
        raise RefusedError(f"{self._remote.url} asks for a credential, and the project has none.")

    def certificate_check(self, certificate: None, valid: bool, host: bytes) -> bool:
        self.end_handshake()
        return valid

    def push_negotiation(self, updates: list[PushUpdate]) -> None:
        # The remote's tip is all zeros where the branch is absent.
        if any(str(update.src) != (self.lease or "0" * 40) for update in updates):
            raise _LeaseLostError

    def push_update_reference(self, refname: str, message: str | None) -> None:
        self.refusal = message

    def sideband_progress(self, string: str) -> None:
        self.remarks = (self.remarks + string)[-2000:]


def without_progress(remarks: str) -> str:
    """Git's meters redraw their line many times, and would crowd out what a hook says."""
    shown = (line.rstrip().rpartition("\r")[2] for line in remarks.split("\n"))
    return "\n".join(line for line in shown if not _FINISHED_PROGRESS.fullmatch(line))


def _rejected(url: str) -> RefusedError:
    return RefusedError(f"{url} rejected the forge credential: it is wrong, expired or revoked.")


def _is_about_remote(error: pygit2.GitError) -> bool:
    is_refusal = isinstance(error, pygit2.AuthError | pygit2.CertificateError)
    return is_refusal or getattr(error, "error_class", None) in _NETWORK_ERRORS


def _default_head(refs: dict[str, str], remote: Remote, named: str | None) -> Head | None:
    chosen = remote.default_branch
    every = {name.removeprefix(HEADS): refs[name] for name in refs if name.startswith(HEADS)}
    branches = {name: commit for name, commit in every.items() if not is_translation_branch(name)}
    if not branches:
        return None
    if chosen and chosen not in branches:
        raise RefusedError(f"The repository has no branch {chosen}, which the project follows.")
    # `git init --bare` names a default branch that may never be pushed.
    only = next(iter(branches)) if len(branches) == 1 else ""
    for branch in (chosen, (named or "").removeprefix(HEADS), only, "main", "master"):
        if branch in branches:
            return Head(branch, branches[branch], every)
    raise RefusedError("The repository names no default branch. Set the project's default_branch.")
