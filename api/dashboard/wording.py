"""Names, numbers and times, as people read them."""

import re
from datetime import UTC, datetime

from babel.dates import format_timedelta
from pydantic import JsonValue

DETAIL_LENGTH = 300

# The names that say too little as they are.
_NAMES = {
    "bulk_translate": "Translate",
    "batch_publish": "Publish languages",
    "repo_analysis": "Repository analysis",
    "context_analysis": "Website analysis",
    "sync_start": "Sync",
    "repo_push_sync": "Sync of pushed files",
    "publish_batch": "Publication",
    "ai_context_analysis": "Website analysis",
    "one": "One for all languages",
    "per_locale": "One for each language",
    "duration_ms": "Took",
    "markdown_unit": "A passage could not be translated",
    "markdown_structure": "The translation broke the page's structure",
    "protected_content": "The translation changed code or links",
    "catalog_unit": "A message could not be translated",
    "catalog_structure": "The translation broke the catalog",
    "validation_command": "The validation command refused the file",
    "source_read": "The source cannot be read",
    "target_read": "The existing translation cannot be read",
    "target_unaligned": "The existing translation does not match its source",
    "provider_throttled": "The provider's rate limit was reached",
    "provider_outage": "The provider is down",
    "provider_reply": "The model's reply was of no use",
    "provider_request": "The provider refused the request",
    "credit_exhausted": "The provider's credit is used up",
    "credentials_rejected": "The provider rejected the key",
    "budget_reached": "The budget is spent",
    "publication": "The repository or its forge refused",
    "configuration": "A setting needs attention",
    "runner": "The session's runner failed",
    "interrupted": "The work was interrupted",
    "unknown": "Something failed",
}
_SPELLINGS = {
    "api": "API",
    "cdn": "CDN",
    "deepl": "DeepL",
    "github": "GitHub",
    "gitlab": "GitLab",
    "openai": "OpenAI",
    "openrouter": "OpenRouter",
    "pr": "pull request",
    "url": "URL",
}


def words(name: str) -> str:
    """Such as "CDN files uploaded" for CDN_FILES_UPLOADED."""
    spelled = " ".join(_SPELLINGS.get(word, word) for word in name.lower().split("_"))
    return _NAMES.get(name.lower(), spelled[:1].upper() + spelled[1:])


def sentence(text: str) -> str:
    """With a capital, unless it may begin with a key, a path or another name."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]+ ", text) else text


def number(value: float) -> str:
    return f"{value:,.0f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def ago(time: datetime) -> str:
    distance = time - datetime.now(UTC)
    if -60 < distance.total_seconds() < 1:
        return "just now"
    return format_timedelta(distance, threshold=1, add_direction=True, locale="en")


def elapsed(start: datetime, end: datetime | None) -> str:
    """Until now, where there is no end yet."""
    return _duration(((end or datetime.now(UTC)) - start).total_seconds())


def detail(value: JsonValue, name: str) -> str:
    """One of an action's details, on a line."""
    match name, value:
        case "duration_ms", int(amount) | float(amount):
            return _duration(amount / 1000)
        case "cost", int(amount) | float(amount):
            return dollars(amount)
        case "message" | "stopped_after", str(kind) if kind.isupper():
            return words(kind)
        case "commit", str(commit):
            return commit[:7]
        case _, bool(is_so):
            return "yes" if is_so else "no"
        case _, dict(parts):
            text = ", ".join(f"{key} {detail(part, key)}" for key, part in parts.items())
        case _, list(elements):
            text = ", ".join(detail(element, name) for element in elements)
        case _:
            text = str(value)
    return text if len(text) <= DETAIL_LENGTH else f"{text[:DETAIL_LENGTH]}…"


def _duration(seconds: float) -> str:
    if seconds < 10:
        return f"{max(seconds, 0):.1f}s"
    minutes, rest = divmod(int(seconds), 60)
    if minutes < 60:
        return f"{minutes}m {rest}s" if minutes else f"{rest}s"
    return f"{minutes // 60}h {minutes % 60}m"
