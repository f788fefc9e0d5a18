"""What the operator sets in the environment."""

import os
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from dragoman.model.failures import ConfigError
from dragoman.model.images import digest_of
from dragoman.model.timing import NEVER_ZERO, Timing

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
# In seconds, some three centuries. Much more overflows a date.
_LONGEST_WAIT = 10**10


def _user_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default) / "dragoman"


def _check_digest(image: str) -> str:
    if "@" in image and not digest_of(image):
        raise ValueError("a digest is `sha256:` and 64 hexadecimal digits")
    return image


def _check_timing(timing: Timing) -> Timing:
    for name, value in vars(timing).items():
        if not 0 <= value <= _LONGEST_WAIT:
            raise ValueError(f"{name} must lie between 0 and {_LONGEST_WAIT:,}")
        if not value and name in NEVER_ZERO:
            raise ValueError(f"{name} must be more than 0")
    return timing


class EnvironmentSettings(BaseSettings):
    """A group of `DRAGOMAN_*` variables. An empty one counts as unset."""

    model_config = SettingsConfigDict(
        env_prefix="DRAGOMAN_", env_ignore_empty=True, frozen=True, validate_by_name=True
    )


class Settings(EnvironmentSettings):
    home: Folder = Field(default_factory=lambda: _user_folder("XDG_STATE_HOME", "~/.local/state"))
    cache: Folder = Field(default_factory=lambda: _user_folder("XDG_CACHE_HOME", "~/.cache"))
    # Without these two, Dragoman runs the servers itself.
    database_url: SecretStr | None = None
    temporal_address: str | None = Field(default=None, validation_alias="TEMPORAL_ADDRESS")
    temporal_namespace: str | None = Field(default=None, validation_alias="TEMPORAL_NAMESPACE")
    temporal_ui_url: str | None = None
    # The names that the API answers to, between commas. On loopback it otherwise answers to none.
    allowed_hosts: str | None = None
    admin_token: SecretStr | None = None
    secret_key: SecretStr | None = None
    # Whether workflows' payloads are encrypted, and unsealed ones refused.
    seal_payloads: bool = True
    # Whether the operator's provider keys serve projects that have none. `serve` defaults to yes.
    share_credentials: bool | None = None
    # The container image that this process runs from. With a digest, it names the release.
    image: Annotated[str, AfterValidator(_check_digest)] | None = None
    # The workers' own Deployment. With it and a digest, each session runs in a Job of its own.
    kubernetes_deployment: str | None = None
    kubernetes_namespace: str = "default"
    pod_name: str | None = Field(default=None, validation_alias="HOSTNAME")
    # Only for a worker outside the cluster.
    kubeconfig: str | None = Field(default=None, validation_alias="KUBECONFIG")
    runner_resources: dict[str, dict[str, str | float]] = {
        "requests": {"cpu": "250m", "memory": "256Mi"},
        "limits": {"cpu": "2", "memory": "2Gi"},
    }
    timing: Annotated[Timing, AfterValidator(_check_timing)] = Timing()

    @property
    def has_embedded_server(self) -> bool:
        return not (self.database_url and self.temporal_address)

    @property
    def secret_key_file(self) -> Path:
        return self.home / "secret-key"

    def with_stored_key(self) -> "Settings":
        """Without DRAGOMAN_SECRET_KEY, the key that the service made in DRAGOMAN_HOME serves."""
        if self.secret_key or not self.secret_key_file.exists():
            return self
        key = SecretStr(self.secret_key_file.read_text().strip())
        return self.model_copy(update={"secret_key": key})

    @property
    def image_digest(self) -> str | None:
        return digest_of(self.image or "")

    @property
    def has_release_identity(self) -> bool:
        return bool(self.kubernetes_deployment and self.image_digest)


S = TypeVar("S", bound=EnvironmentSettings)


def read_settings(group: type[S]) -> S:
    """Raises a ConfigError that names the variable, and never shows its value."""
    prefix = group.model_config.get("env_prefix", "")
    try:
        return group()
    except ValidationError as error:
        problem = error.errors()[0]
        name, *inner = [str(part) for part in problem["loc"]] or ["*"]
        place = ", ".join([prefix + name.upper(), *inner])
        raise ConfigError(f"{place}: {problem['msg']}") from None
    except SettingsError as error:
        name = str(error).split('"')[1]
        raise ConfigError(f"{prefix}{name.upper()} is not JSON: {error.__cause__}") from None


def load_settings() -> Settings:
    return read_settings(Settings)
