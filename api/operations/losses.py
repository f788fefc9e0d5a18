"""Asks before an action does away with work that is not stored in a field of its own form."""

from dataclasses import dataclass

from activities.context import Context
from api.operations.versions import Version, require_seen, version_of
from dragoman.model.locales import language_name
from dragoman.model.options import SessionOptions
from dragoman.service.store.keys import count_unmerged
from dragoman.service.store.sessions import latest_session
from dragoman.service.types.projects import Project


@dataclass(frozen=True)
class UnmergedWork:
    """The translations that people wrote or approved, and that the default branch lacks."""

    count: int
    version: str


async def read_unmerged_work(context: Context, project: Project) -> UnmergedWork:
    count, latest = await count_unmerged(context.database, project.id)
    return UnmergedWork(count, version_of({"work": latest and latest.isoformat()}))


async def require_unmerged_work_seen(context: Context, project: Project, version: Version) -> None:
    count, latest = await count_unmerged(context.database, project.id)
    if latest:
        refusal = (
            "nothing was deleted, because someone has worked on a translation meanwhile. "
            f"The default branch now lacks the work on {count:,} of them"
        )
        require_seen({"work": latest.isoformat()}, version, refusal)


async def require_no_session_lost(
    context: Context, project: Project, branch: str, version: Version
) -> None:
    """A new session takes over what the one under way has translated, but not its options."""
    session = await latest_session(context.database, project.id, branch)
    if session and session.status.is_active and session.options != SessionOptions(project.model):
        languages = ", ".join(map(language_name, session.options.locales)) or "all languages"
        refusal = (
            f"someone started a session for {languages} with options of its own, and it is still "
            "under way. A new one would stop it"
        )
        require_seen({"session": session.lineage}, version, refusal)
