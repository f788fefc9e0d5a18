"""Keeps a write from replacing what its author has not seen.

A version holds a digest of each field. So it shows which fields its reader touched, and which
someone else changed meanwhile. A write that names no version is taken as it comes.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple, TypeVar

from pydantic import Field

from dragoman.model.digests import digest
from dragoman.service.types.refusals import ConflictError

T = TypeVar("T")

# The limits on a request's body and address bound its length.
Version = Annotated[
    str | None, Field(description="The one that was read. 409 if the write would lose more.")
]


class Clash(NamedTuple):
    field: str
    theirs: object
    yours: object


class UnseenError(ConflictError):
    """Sending the write again with `version` says that its author has seen this."""

    def __init__(self, message: str, version: str, clashes: Sequence[Clash] = ()) -> None:
        super().__init__(message)
        self.version = version
        self.clashes = clashes


def version_of(fields: Mapping[str, object]) -> str:
    return _joined({name: _mark(value) for name, value in fields.items()})


def touched(
    given: Mapping[str, T], current: Mapping[str, object], version: Version
) -> dict[str, T]:
    """The fields that the author changed, provided that nobody changed them in another way."""
    if version is None:
        return dict(given)
    seen = _marks(version)
    changes = {name: value for name, value in given.items() if _mark(value) != seen.get(name, "")}
    clashes = [
        Clash(name, current.get(name), value)
        for name, value in changes.items()
        if _mark(current.get(name)) not in (seen.get(name, ""), _mark(value))
    ]
    if clashes:
        now = {clash.field: _mark(clash.theirs) for clash in clashes}
        message = f"nothing was saved, because someone changed {', '.join(now)} meanwhile"
        raise UnseenError(message, _joined(seen | now), clashes)
    return changes


def require_seen(fields: Mapping[str, object], version: Version, refusal: str) -> None:
    """For a write that does away with these fields as a whole."""
    if version is not None:
        seen, now = _marks(version), {name: _mark(value) for name, value in fields.items()}
        if any(seen.get(name, "") != mark for name, mark in now.items()):
            raise UnseenError(refusal, _joined(seen | now))


def _mark(value: object) -> str:
    return "" if value is None else digest(json.dumps(value, sort_keys=True), length=10)


def _marks(version: str) -> dict[str, str]:
    parts = (part.partition(":") for part in version.split(","))
    return {name: mark for name, _, mark in parts if mark}


def _joined(marks: Mapping[str, str]) -> str:
    return ",".join(f"{name}:{mark}" for name, mark in marks.items() if mark)
