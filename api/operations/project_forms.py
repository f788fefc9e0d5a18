"""What callers may say about a project."""

from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from api.operations.credentials import ForgeLogin, ProviderLogin, WebhookSecret
from api.operations.inputs import (
    NAME_PATTERN,
    NAME_RULE,
    Branch,
    Dollars,
    Input,
    Locale,
    Model,
    matching,
)
from api.operations.trust import Address, WebAddress
from api.operations.versions import Version
from dragoman.service.forges.registry import ForgeKind
from dragoman.service.store.credentials import FORGE, WEBHOOK
from dragoman.service.types.projects import PullRequests

_SLUG_PATTERN = f"^{NAME_PATTERN}/{NAME_PATTERN}$"


Slug = Annotated[
    str,
    matching(_SLUG_PATTERN, f"must be account/project, such as acme/docs: each {NAME_RULE}"),
    Field(examples=["acme/docs"], json_schema_extra={"pattern": _SLUG_PATTERN}),
]
BranchPattern = Annotated[
    str,
    Field(max_length=250, examples=["feature/*"]),
    matching(r"[^\x00-\x20\x7f~^:\\]+", "must be a branch's name or a pattern such as feature/*"),
    AfterValidator(lambda pattern: pattern.removeprefix("refs/heads/")),
]
Reviewer = Annotated[
    str,
    Field(max_length=200),
    matching(r"@?[\w.-]+(/[\w.-]+)?", "must be a user's name, or organization/team"),
    AfterValidator(lambda name: name.removeprefix("@")),
]
Reviewers = dict[Locale, Annotated[list[Reviewer], Field(max_length=15)]]


class _ProjectSettings(Input):
    forge_api: WebAddress | None = None
    """The forge's API, where that does not follow from the repository's address."""
    default_branch: Branch | None = None
    """The branch to translate, if not the repository's default one."""
    model: Model | None = None
    """Replaces every model that L10N.md names."""
    cdn: bool = False
    """Serve the catalogs publicly."""
    cdn_unmerged: bool = False
    """Serve machine translations before they are merged."""
    automatic_sessions: bool = True
    """Start a session for each new commit."""
    validation_allowed: bool = False
    """Run the validation commands of L10N.md. Only the instance's administrator may allow it."""
    monthly_budget: Dollars | None = None
    """US dollars per calendar month."""
    poll_interval: Annotated[int, Field(ge=0, le=7 * 86400)] = 300
    """Seconds between looks at the repository. 0 relies on webhooks alone."""
    website: WebAddress | None = None
    """Where `context_analysis` learns about the product."""
    branches: list[BranchPattern] = Field(default_factory=list, max_length=50)
    """Feature branches to translate too, each into a pull request against it. `*` is any text."""
    pull_requests: PullRequests = PullRequests.ONE
    """For the default branch: one pull request, or one for each language."""
    reviewers: Reviewers = Field(default_factory=dict, max_length=500)
    """By language, the forge's users and teams to ask for a review, such as `{"de": ["anna"]}`."""


class NewProject(_ProjectSettings):
    slug: Slug
    repository: Address
    forge: ForgeKind | None = None
    """By default `github` for github.com, `gitlab` for gitlab.com, and otherwise `git`."""
    webhook_secret: WebhookSecret | None = None
    """Without one, every webhook delivery is refused."""
    forge_credential: ForgeLogin | None = None
    provider_credentials: dict[str, ProviderLogin] = Field(default_factory=dict)
    """By provider, such as `openai`."""

    def secrets(self, forge: str) -> dict[str, dict[str, str]]:
        """By the name that each is stored under."""
        found = {name: login.joined(name, {}) for name, login in self.provider_credentials.items()}
        if self.webhook_secret:
            found[WEBHOOK] = {"secret": self.webhook_secret}
        if self.forge_credential:
            found[FORGE] = self.forge_credential.joined(forge, {})
        return found


class ProjectChanges(_ProjectSettings):
    """Only the fields that are given change. Null clears an optional one."""

    repository: Address | None = None
    forge: ForgeKind | None = None
    version: Version = None

    @field_validator("repository", "forge")
    @classmethod
    def _not_cleared(cls, value: object) -> object:
        if value is None:
            raise ValueError("cannot be cleared")
        return value
