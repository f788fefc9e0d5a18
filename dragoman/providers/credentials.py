"""Keys and endpoints of providers. They come from the environment or the database."""

import json
import os
import re
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from dragoman.config.providers import split_model
from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError


@dataclass(frozen=True)
class Credential:
    key: str = field(default="", repr=False)
    # "" means the provider's own address.
    base_url: str = ""
    # The IP addresses of `base_url` that were found allowed. Without any, it is trusted.
    addresses: tuple[str, ...] = field(default=(), compare=False)

    def fingerprint(self, model: str) -> str:
        """Tells credentials apart without revealing them, so it may be stored and logged."""
        return digest(model, self.base_url, self.key, length=24)

    @property
    def has_sendable_key(self) -> bool:
        """Whether an HTTP header can carry the key. Libraries quote a header that they refuse."""
        return self.key.isascii() and self.key.isprintable() and self.key == self.key.strip()

    def redact(self, text: str) -> str:
        """The text without the key, however a server spelled it when quoting it back."""
        if not self.key:
            return text
        spellings = {self.key, json.dumps(self.key)[1:-1], quote(self.key, safe="")}
        pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        # A stand-in key such as "x" is no secret, and must not eat the letters of other words.
        if len(self.key) < 8:
            pattern = rf"(?<!\w)(?:{pattern})(?!\w)"
        return re.sub(pattern, "[key]", text)


def has_key_in_environment(model: str) -> bool:
    return bool(_first_set(split_model(model)[0].key_variables)[1])


def own_server_variable(model: str) -> str | None:
    """The variable that sends the model's requests elsewhere than to its provider."""
    provider, _ = split_model(model)
    variable, url = _first_set(provider.url_variables)
    is_usual = _is_http_url(url) and urlsplit(url).hostname == urlsplit(provider.base_url).hostname
    return variable if url and not is_usual else None


def credential_from_environment(model: str) -> Credential:
    provider, _ = split_model(model)
    key_variable, key = _first_set(provider.key_variables)
    url_variable, base_url = _first_set(provider.url_variables)
    if provider.needs_key and not key:
        advice = " If your server checks no key, any value will do." if base_url else ""
        raise ConfigError(f"{model} needs a key: set {key_variable}.{advice}")
    if provider.name == "azure" and not base_url:
        _, resource = _first_set(("AZURE_RESOURCE_NAME",))
        if not resource:
            raise ConfigError(f"{model} needs an address: set {url_variable}.")
        base_url = f"https://{resource}.openai.azure.com"
    credential = Credential(key, base_url.rstrip("/"))
    if not credential.has_sendable_key:
        raise ConfigError(f"{key_variable} holds a line break or a character outside ASCII.")
    if base_url and not _is_http_url(base_url):
        raise ConfigError(
            f"{url_variable} must be an address that starts with http:// or https://."
        )
    return credential


def _first_set(variables: tuple[str, ...]) -> tuple[str, str]:
    """A variable and its value; where none is set, the one to recommend."""
    for variable in variables:
        if value := os.environ.get(variable, "").strip():
            return variable, value
    return next(iter(variables), ""), ""


def _is_http_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
