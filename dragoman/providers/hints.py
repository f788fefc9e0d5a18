"""Reads how long to wait before a retry from a provider's headers."""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

_NUMBER = r"\d{1,15}(?:\.\d+)?"
_PART = re.compile(rf"({_NUMBER})(ms|s|m|h)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
# A number above this (thirty years) is a Unix time, not a duration.
_EPOCH_FLOOR = 1e9


def retry_hint(headers: Mapping[str, str], *, throttled: bool) -> float | None:
    """In seconds. Reset headers come with every reply, so they count only when throttled."""
    if (milliseconds := parse_duration(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    if (seconds := _retry_after(headers.get("retry-after", ""))) is not None:
        return seconds
    if not throttled:
        return None
    if (seconds := parse_duration(headers.get("x-ratelimit-reset", ""))) is not None:
        return _from_now(seconds)
    return _exhausted_reset(headers)


def parse_duration(text: str) -> float | None:
    """Seconds from `17`, `0.5`, `20ms` or `6m0s`."""
    text = text.strip()
    if re.fullmatch(_NUMBER, text):
        return float(text)
    if not text or _PART.sub("", text):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in _PART.findall(text))


def _retry_after(text: str) -> float | None:
    if (seconds := parse_duration(text)) is not None:
        return seconds
    date = parsedate_tz(text)
    try:
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None


def _from_now(number: float) -> float:
    """Together sends the time that remains; OpenRouter a moment, in milliseconds."""
    if number < _EPOCH_FLOOR:
        return number
    moment = number / 1000 if number > _EPOCH_FLOOR * 1000 else number
    return max(0.0, moment - time.time())


def _exhausted_reset(headers: Mapping[str, str]) -> float | None:
    """OpenAI limits requests and tokens. Waits for the one that is used up, or the sooner reset."""
    resets = {
        name: seconds
        for name in ("requests", "tokens")
        if (seconds := parse_duration(headers.get(f"x-ratelimit-reset-{name}", ""))) is not None
    }
    used_up = [resets[n] for n in resets if headers.get(f"x-ratelimit-remaining-{n}") == "0"]
    return max(used_up) if used_up else min(resets.values(), default=None)
