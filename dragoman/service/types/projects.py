"""A project: one repository that the service keeps translated."""

from dataclasses import dataclass, field
from datetime import datetime

from dragoman.repository.remotes import DEFAULT_TRANSLATION_BRANCH, PLAIN_GIT
from dragoman.service.types.reach import Reach


@dataclass(frozen=True)
class Project:
    id: int
    account: str
    name: str
    repository: str
    forge: str = PLAIN_GIT
    # None means the address that follows from the repository's.
    forge_api: str | None = None
    # None means the branch that the remote's HEAD names.
    default_branch: str | None = None
    # Replaces every model that L10N.md names.
    model: str | None = None
    cdn: bool = False
    # Whether machine text reaches the CDN before it is merged.
    cdn_unmerged: bool = False
    automatic_sessions: bool = True
    validation_allowed: bool = False
    # In US dollars per calendar month, in UTC.
    monthly_budget: float | None = None
    # In seconds. 0 turns polling off.
    poll_interval: int = 300
    website: str | None = None
    # Named by the instance's administrator, so they may be local or private.
    trusted_addresses: tuple[str, ...] = ()
    # Where the default branch and the translation branch stood at the last poll.
    polled_commit: str | None = None
    polled_tip: str | None = None
    # Why the repository could not be read, the last time that was tried.
    repository_error: str | None = None
    created_at: datetime | None = None
    # That of the token which opened it for a request. It is not stored.
    reach: Reach = field(default_factory=Reach)

    @property
    def translation_branch(self) -> str:
        return DEFAULT_TRANSLATION_BRANCH

    @property
    def slug(self) -> str:
        return f"{self.account}/{self.name}"
