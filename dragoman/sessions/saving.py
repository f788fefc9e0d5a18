"""Saves a batch of edits, each with the part of the workspace that its locale belongs to."""

from collections.abc import Sequence
from contextlib import closing

from dragoman.model.items import Config
from dragoman.sessions.finishing import BatchEdit, ItemEdit, OrphanEdit
from dragoman.sessions.workspace import Workspace, part_for


async def save_edits(
    workspace: Workspace,
    config: Config,
    edits: Sequence[ItemEdit | OrphanEdit],
    validation_timeout: float,
    *,
    is_last: bool,
) -> list[ItemEdit]:
    """Gives the edits that adjusted links. The last save also lets idle parts catch up."""
    # A working tree's links are adjusted by the command, one file at a time.
    is_relinking = is_last and workspace.saves_in_batches
    parts, trusted = await workspace.parts(config), await workspace.validation_tree()
    relinked = []
    for part in parts:
        own = [edit for edit in edits if part_for(parts, edit.locale) is part]
        if own or is_last:
            batch = BatchEdit(
                own, part.config if is_relinking else None, validation_timeout, trusted
            )
            with closing(batch):
                await workspace.save(batch.changes_for, part.locale)
            relinked += batch.relinked
    return relinked
