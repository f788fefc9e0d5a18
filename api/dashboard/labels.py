"""Fields by their labels, and what is wrong with one in a form's words."""

import re

from pydantic_core import ErrorDetails

from api.dashboard.wording import words
from api.operations.versions import UnseenError
from dragoman.config.glossary.headings import locale_named
from dragoman.model.locales import language_name

# The fields whose labels are not their names.
_LABELS = {
    "slug": "Name",
    "repository": "Repository address",
    "default_branch": "Branch",
    "branches": "Feature branches",
    "base_url": "Endpoint",
    "key": "API key",
    "token": "Access token",
    "username": "User name",
    "ssh_key": "SSH key",
    "ssh_host_key": "SSH host key",
    "app_id": "App ID",
    "app_key": "App key",
    "automatic_sessions": "Translate every push",
    "cdn": "Serve catalogs on the CDN",
    "cdn_unmerged": "Serve machine text before it is merged",
    "validation_allowed": "Run validation commands",
    "source": "Term",
    "text": "Context",
    "locales": "Languages",
    "ids": "Selection",
}
# By the type of Pydantic's error, whose context fills the braces.
_FAULTS = {
    "missing": "fill this in",
    "string_too_short": "fill this in",
    "string_too_long": "it may have at most {max_length:,} characters",
    "too_short": "choose at least one",
    "too_long": "at most {max_length:,} are possible",
    "greater_than_equal": "it must be {ge:,.0f} or more",
    "less_than_equal": "it must be {le:,.0f} or less",
    "int_parsing": "it must be a whole number",
    "float_parsing": "it must be a number",
    "finite_number": "it must be a number",
    "enum": "choose one from the list",
    "literal_error": "choose one from the list",
    "value_error": "{error}",
}
_SWITCHES = {True: "on", False: "off"}


def label_of(name: str) -> str:
    if name in _LABELS:
        return _LABELS[name]
    return language_name(name) if locale_named(name) else words(name)


def with_labels(message: str) -> str:
    return re.sub(r"\b[a-z]+(_[a-z]+)+\b", lambda name: _LABELS.get(name[0], name[0]), message)


def describe_fault(fault: ErrorDetails) -> str:
    names = [part for part in fault["loc"] if isinstance(part, str) and part.isidentifier()]
    names = names[:1] if "reviewers" in names else names
    cause = _FAULTS.get(fault["type"], "it cannot be used").format(**fault.get("ctx", {}))
    return f"{label_of(names[-1])}: {cause}" if names else cause


def describe_unseen(error: UnseenError) -> str:
    if not error.clashes:
        return str(error)
    lines = ["Nothing was saved, because someone changed this meanwhile."]
    for field, theirs, yours in error.clashes:
        lines += [f"{label_of(field)} is now: {_shown(theirs)}", f"Yours: {_shown(yours)}"]
    return "\n".join(lines)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return _SWITCHES[value]
    if isinstance(value, float):
        return f"{value:,.10g}"
    if value and isinstance(value, list):
        return " ".join(map(str, value))
    if value and isinstance(value, dict):
        return "; ".join(f"{name}: {_shown(each)}" for name, each in value.items())
    return "empty" if value in (None, "", [], {}) else str(value)
