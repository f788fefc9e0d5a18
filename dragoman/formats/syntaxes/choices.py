"""Plurals that stand within a sentence, as in "3 {{file|files}} left"."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from dragoman.formats.plurals import Numbers, describe_form


class Choice(NamedTuple):
    # Its opening, which names the argument that picks a part.
    head: str
    parts: list[str]
    # How a part shows the number.
    number: str


def choices_fault(wanted: Sequence[Choice], found: Sequence[Choice], outside: str) -> str | None:
    """An app picks a part by its place. `outside` is what the reply says around its choices."""
    sizes = {len(choice.parts) for choice in wanted}
    unpaired = defaultdict[str, list[Choice]](list)
    for choice in reversed(wanted):
        unpaired[choice.head].append(choice)
    for theirs in found:
        ours = unpaired[theirs.head].pop() if unpaired[theirs.head] else None
        size = len(ours.parts) if ours else max(sizes, default=len(theirs.parts))
        if len(theirs.parts) != size:
            return f"{theirs.head}…}}}} must have {size} parts with | between them"
        if ours and (fault := _part_fault(ours, theirs, ours.number in outside)):
            return fault
    # A sentence may do with one choice where the source has two for one number.
    lost = {choice.head for choice in wanted} - {choice.head for choice in found}
    return f"it lost {min(lost)}…}}}}" if lost else None


def _part_fault(wanted: Choice, found: Choice, is_count_shown: bool) -> str | None:
    for place, (ours, theirs) in enumerate(zip(wanted.parts, found.parts, strict=True), start=1):
        if ours.strip() and not theirs.strip():
            return f"part {place} of {wanted.head}…}}}} is empty"
        if wanted.number in ours and wanted.number not in theirs and not is_count_shown:
            return f"part {place} of {wanted.head}…}}}} lost {wanted.number}"
    return None


def describe_parts(forms: Sequence[Numbers | None]) -> str:
    """None stands for a part that the language does not use."""
    return " ".join(
        f"Part {number}: {'Leave it as it is.' if each is None else describe_form(each)}"
        for number, each in enumerate(forms, start=1)
    )
