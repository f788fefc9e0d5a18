"""A project: one repository that the service keeps translated."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from fnmatch import fnmatchcase

from dragoman.repository.remotes import PLAIN_GIT, is_translation_branch
from dragoman.service.types.reach import Reach


class PullRequests(StrEnum):
    """How many the default branch gets."""

    ONE = "one"
    PER_LOCALE = "per_locale"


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
    # Patterns for the names of the feature branches that are translated too.
    branches: list[str] = field(default_factory=list, hash=False)
    pull_requests: PullRequests = PullRequests.ONE
    # By locale, the forge's users and teams who are asked to review it.
    reviewers: dict[str, list[str]] = field(default_factory=dict, hash=False)
    # Named by the instance's administrator, so they may be local or private.
    trusted_addresses: tuple[str, ...] = ()
    # Where the default branch and its translation branches stood at the last poll.
    polled_commit: str | None = None
    polled_tip: str | None = None
    # Why the repository could not be read, the last time that was tried.
    repository_error: str | None = None
    created_at: datetime | None = None
    # That of the token which opened it for a request. It is not stored.
    reach: Reach = field(default_factory=Reach)

    def follows(self, branch: str) -> bool:
        """Whether `branches` asks for it. No pattern matches a branch of Dragoman's own."""
        is_asked_for = any(fnmatchcase(branch, pattern) for pattern in self.branches)
        return is_asked_for and not is_translation_branch(branch)

    @property
    def slug(self) -> str:
        return f"{self.account}/{self.name}"
