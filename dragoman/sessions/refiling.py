"""Finds unsaved translations that an earlier release filed under another id than a need has today.

An id is a digest of the whole phrase, so each is tried as it may have been described then. A match
proves the same key and text.
"""

from dragoman.formats.checks import check_phrase
from dragoman.formats.former_phrases import former_phrases, former_reply
from dragoman.model.plans import Plan, need_id
from dragoman.model.progress import ItemProgress


def refiled(plan: Plan, progress: ItemProgress) -> dict[str, str | None]:
    """The patch that moves them. One that today's checks refuse is left to be asked for again."""
    done, wanted = progress.validated, {need.id for need in plan.needs}
    unclaimed = {name: text for name, text in done.items() if name not in wanted}
    patch: dict[str, str | None] = {}
    for need in plan.needs if unclaimed else ():
        for phrase in () if need.id in done else former_phrases(need.phrase):
            name = need_id(phrase, need.previous, need.previous_is_human)
            reply = former_reply(need.phrase, unclaimed[name]) if name in unclaimed else None
            if reply and not check_phrase(need.phrase, reply):
                patch |= {name: None, need.id: reply}
                break
    return patch
