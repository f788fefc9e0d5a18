"""What a job left undone although its messages succeeded, as its own actions record it."""

from collections.abc import Iterator, Sequence

from dragoman.service.store.activity import ActivityRecord, read_job_actions
from dragoman.service.store.database import Database
from dragoman.service.types.actions import BranchAction, SyncAction

_OF_PUBLISHING = (SyncAction.CONFLICTS_HELD_BACK, SyncAction.PUBLISH_COMPLETED)
_TELLING = (
    SyncAction.CATALOG_UNREADABLE,
    SyncAction.VALUES_REJECTED,
    BranchAction.HUMAN_TEXT_DISCARDED,
    *_OF_PUBLISHING,
)


async def find_problems(
    database: Database, job_ids: Sequence[str], *, with_files: bool = True
) -> dict[str, list[str]]:
    """By job. The problems of files may quote any language."""
    actions: dict[str, list[ActivityRecord]] = {job_id: [] for job_id in job_ids}
    for entry in await read_job_actions(
        database, job_ids, _TELLING if with_files else _OF_PUBLISHING
    ):
        actions[str(entry.job)].append(entry)
    return {job_id: list(dict.fromkeys(_problems(found))) for job_id, found in actions.items()}


def _problems(actions: list[ActivityRecord]) -> Iterator[str]:
    def counts(action: SyncAction) -> list[int]:
        return [int(str(entry.details["count"])) for entry in actions if entry.action == action]

    if held := sum(counts(SyncAction.CONFLICTS_HELD_BACK)):
        published = counts(SyncAction.PUBLISH_COMPLETED)
        lead = "Nothing went out: " if published and not any(published) else ""
        keys = "1 key is" if held == 1 else f"{held:,} keys are"
        yield f"{lead}{keys} held back by a conflict. Resolve it under Conflicts, then publish."
    for entry in actions:
        if entry.action == SyncAction.CATALOG_UNREADABLE:
            yield str(entry.details["error"])
        elif isinstance(texts := entry.details.get("texts"), list):
            place = f"{entry.details['branch']} was deleted with this in {entry.details['file']}"
            yield from (f"{place}, which a person wrote: {text}" for text in texts)
        elif isinstance(causes := entry.details.get("causes"), list):
            yield from map(str, causes)
