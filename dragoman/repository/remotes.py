"""Where a project's repository is, and the credentials for it."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from dragoman.model.failures import ConfigError, RefusedError

DEFAULT_TRANSLATION_BRANCH = "dragoman/translations"
LOCALE_PREFIX = "dragoman/locales/"
FEATURE_PREFIX = "dragoman/branches/"
# The name of the forge that is none: a remote with a branch, but no pull request.
PLAIN_GIT = "git"
HOST_KEY = re.compile(r"(?:ssh-(?:rsa|ed25519)|ecdsa-sha2-nistp\d+) AAAA[A-Za-z0-9+/=]+")

_LONGEST_QUOTE = 600
_SCP_LIKE = re.compile(r"(?P<login>[^/:]+):(?!//)/?(?P<path>.+)")


class BranchGoneError(RefusedError):
    """A feature branch was deleted, or never was there."""


@dataclass(frozen=True)
class ForgeCredential:
    """A token or a GitHub App serves both git and the forge's API; an SSH key serves git alone."""

    token: str = field(default="", repr=False)
    # Only for servers that want the token's owner named.
    username: str = ""
    ssh_key: str = field(default="", repr=False)
    # The server's public keys, one a line, as `ssh-keyscan` prints them.
    ssh_host_key: str = ""
    app_id: str = ""
    app_key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[!-~]*", self.token):
            raise ConfigError("The forge token holds white space or characters outside ASCII.")
        if bool(self.ssh_key) != bool(self.ssh_host_key):
            raise ConfigError("Give both ssh_key and ssh_host_key (the output of ssh-keyscan).")
        if self.ssh_host_key and not HOST_KEY.search(self.ssh_host_key):
            raise ConfigError("ssh_host_key holds no public key. Give the output of ssh-keyscan.")
        if any(key and "PRIVATE KEY-----" not in key for key in (self.ssh_key, self.app_key)):
            raise ConfigError("A key must be the whole content of the private key's file.")
        if bool(self.app_id) != bool(self.app_key):
            raise ConfigError("A GitHub App needs both app_id and app_key.")
        if self.token and self.app_id:
            raise ConfigError("Give either a token or a GitHub App, not both.")


@dataclass(frozen=True)
class Address:
    # "https", "http", "ssh", "git", or "file" for a local path.
    scheme: str
    host: str
    port: int | None
    # Without slashes at its ends and without ".git", such as "acme/docs".
    path: str


@dataclass(frozen=True)
class Remote:
    url: str
    forge: str = PLAIN_GIT
    credential: ForgeCredential = field(default_factory=ForgeCredential)
    # "" means the usual place on the repository's own host.
    api_url: str = ""
    # "" means the branch that the repository itself names.
    default_branch: str = ""
    # The branch that translations are pushed to.
    translation_branch: str = DEFAULT_TRANSLATION_BRANCH
    # The IP addresses that were found allowed, for git and for the API. Without any, it is trusted.
    addresses: tuple[str, ...] = field(default=(), compare=False)
    api_addresses: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Login:
    """The user name and password for git over HTTP."""

    username: str
    token: str = field(repr=False)


@dataclass(frozen=True)
class Head:
    """The default branch and its tip."""

    branch: str
    commit: str
    # The commit of every branch, by name.
    branches: dict[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Snapshot:
    """The branches that matter, as they stood at one moment. `of` picks two of them."""

    # The branch that translations are merged into, and its commit.
    default_branch: str
    head: str
    # The translation branch's last commit. A forge still has it after the branch was deleted.
    tip: str | None
    branch_exists: bool
    # By name, the commits of feature branches and of further translation branches.
    others: dict[str, str] = field(default_factory=dict, hash=False)
    # The same for further translation branches that are deleted, and that a forge still has.
    deleted: dict[str, str] = field(default_factory=dict, hash=False)
    # Where `head` is a feature branch's: the commit of the project's default branch.
    trunk: str = ""

    @property
    def tips(self) -> dict[str, str]:
        """The last commit of each translation branch, by name."""
        found = {DEFAULT_TRANSLATION_BRANCH: self.tip, **self.deleted, **self.others}
        return {name: tip for name, tip in found.items() if tip and is_translation_branch(name)}

    def has_branch(self, name: str) -> bool:
        return self.branch_exists if name == DEFAULT_TRANSLATION_BRANCH else name in self.others

    def of(self, name: str, feature: str = "") -> "Snapshot":
        """One translation branch, and the default branch or the feature that it is for."""
        pair = Snapshot(self.default_branch, self.head, self.tips.get(name), self.has_branch(name))
        if not feature:
            return pair
        if feature not in self.others:
            raise BranchGoneError(f"The repository has no branch {feature}.")
        return replace(pair, default_branch=feature, head=self.others[feature], trunk=self.head)

    def with_tip(self, name: str, tip: str | None) -> "Snapshot":
        """After a push to this translation branch, or its removal."""
        if name == DEFAULT_TRANSLATION_BRANCH:
            return replace(self, tip=tip, branch_exists=tip is not None)
        others, deleted = (
            {each: commit for each, commit in known.items() if each != name}
            for known in (self.others, self.deleted)
        )
        return replace(self, others=others | ({name: tip} if tip else {}), deleted=deleted)


def is_translation_branch(name: str) -> bool:
    return name == DEFAULT_TRANSLATION_BRANCH or name.startswith((LOCALE_PREFIX, FEATURE_PREFIX))


def parse_address(url: str) -> Address:
    """Raises ConfigError, without repeating the address, since it may hold a password."""
    if url.startswith("/"):
        url = f"file://{url}"
    elif short := _SCP_LIKE.fullmatch(url):
        url = f"ssh://{short['login']}/{short['path']}"
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise ConfigError("The repository's address has an invalid host or port.") from None
    is_remote = parts.scheme in ("https", "http", "ssh", "git") and bool(parts.hostname)
    if not url.isprintable() or not (is_remote or parts.scheme == "file"):
        raise ConfigError(
            "The repository must be an https://, http://, ssh:// or git:// address, "
            "git@host:path, or an absolute path."
        )
    if parts.password is not None or (parts.username and parts.scheme != "ssh"):
        raise ConfigError(
            "Leave the user name and token out of the repository's address, "
            "and store them as the project's forge credential."
        )
    path = parts.path.strip("/").removesuffix(".git")
    return Address(parts.scheme, parts.hostname or "", port, path)


def with_host(url: str, host: str) -> str:
    """The repository at an IP address. `git@host:path` keeps its form, as its path is relative."""
    written = f"[{host}]" if ":" in host else host
    return re.sub(r"^((?:\w+://)?(?:[^/@]*@)?)(\[[^]]*\]|[^/:]*)", rf"\g<1>{written}", url)


def quote_server(text: str, secret: str) -> str:
    """A server's words as one short line that is safe to store and to show."""
    if secret:
        text = text.replace(secret, "***")
    printable = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(printable.split())[:_LONGEST_QUOTE]
