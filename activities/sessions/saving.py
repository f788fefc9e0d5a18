"""Saves several checked items at once, and removes orphans."""

from contextlib import suppress

from activities.guard import guarded_activity
from activities.session_hooks import session_changed
from activities.sessions.base import SessionActivities
from activities.sessions.data import Checked, Saved, Saving
from activities.sessions.items import with_settings
from dragoman.model.failures import FileError
from dragoman.model.plans import Assembly
from dragoman.model.progress import Progress
from dragoman.model.reports import ItemReport
from dragoman.repository.tree import Changes, Tree
from dragoman.service.store.session_items import read_report
from dragoman.service.store.sessions import read_session
from dragoman.service.types.actions import SessionAction
from dragoman.sessions.finishing import Finisher, Remover
from dragoman.sessions.workspace import Workspace


class SavingActivities(SessionActivities):
    @guarded_activity
    async def save_items(self, saving: Saving) -> Saved:
        session = saving.session
        workspace = await self._open_workspace(session)
        finishers = [await _finisher(workspace, saving, checked) for checked in saving.checked]
        reports: dict[str, ItemReport] = {}

        def edit(tree: Tree) -> Changes:
            changes: dict[str, bytes | None] = {}
            for orphan in saving.orphans:
                remover = Remover(orphan)
                changes.update(remover.edit(tree))
                reports[orphan.target] = remover.report()
            # Assembled again, so that what someone pushed meanwhile is merged by unit.
            for checked, finisher in zip(saving.checked, finishers, strict=True):
                target = checked.work.item.target
                with suppress(FileError):
                    changes.update(finisher.edit(tree))
                # An attempt that pushed and then died leaves this one nothing to change or tell.
                is_there = isinstance(finisher.result, Assembly) and target not in changes
                reports[target] = checked.report if is_there else finisher.report()
            return changes

        await workspace.save(edit)
        await self._report(session, list(reports.values()))
        saved = [target for target, report in reports.items() if report.error is None]
        if saved:
            await self._log(session, SessionAction.ITEMS_SAVED, saved[0], count=len(saved))
        if not saving.is_last:
            record = await read_session(self._database, session.id)
            await workspace.announce(await read_report(self._database, record))
            if session.project_id is not None:
                await session_changed(self._context, session.project_id, session.id)
        return Saved(len(reports) - len(saved), Progress(dict.fromkeys(saved)))


async def _finisher(workspace: Workspace, saving: Saving, checked: Checked) -> Finisher:
    session = saving.session
    return Finisher(
        await with_settings(workspace, session, checked.work),
        saving.known.items.get(checked.work.item.target),
        session.options.redo,
        session.timing.validation_timeout,
        passed=checked.digest,
    )
