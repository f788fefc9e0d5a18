"""The settings `branches` and `reviewers` as people type them, in a form or on the command line."""

import re
from collections.abc import Mapping, Sequence

from dragoman.model.failures import ConfigError


def read_names(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def read_reviewers(text: str) -> dict[str, list[str]]:
    """Such as `de: anna, ben; ja: acme/japanese`."""
    before, *rest = re.split(r"([^\s,;:]+)\s*:", text.replace(";", " "))
    if read_names(before):
        raise ConfigError("reviewers: put the language before the names, as in de: anna ben")
    found: dict[str, list[str]] = {}
    for locale, names in zip(rest[::2], rest[1::2], strict=True):
        found.setdefault(locale, []).extend(read_names(names))
    return {locale: names for locale, names in found.items() if names}


def write_reviewers(reviewers: Mapping[str, Sequence[str]]) -> str:
    return "\n".join(f"{locale}: {' '.join(names)}" for locale, names in sorted(reviewers.items()))
