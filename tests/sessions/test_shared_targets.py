"""Items that share a target, and finish together, lose nothing of one another."""

from dataclasses import replace

import pytest

from dragoman.model.items import Item
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Assembly, Redo, Work
from dragoman.model.reports import ItemStatus, plain_report
from dragoman.repository.working_tree import WorkingTree
from dragoman.service.store import session_items, sessions
from dragoman.sessions import finishing
from dragoman.sessions.local import SAVE_ATTEMPTS, LocalWorkspace
from tests.support.trees import MemoryTree

LOCALES = ["da", "de", "es", "fi", "fr", "it", "ja", "pl"]
ITEMS = [Item("source.txt", "all.txt", locale) for locale in LOCALES]


@pytest.fixture
def edits(monkeypatch):
    """Of a format with one line for each locale."""

    def assemble(tree, work, translations, redo, judge):
        return Assembly(
            {"all.txt": (tree.read("all.txt") or b"") + f"{work.item.locale}\n".encode()}
        )

    monkeypatch.setattr(finishing, "assemble_item", assemble)
    return [finishing.ItemEdit(Work(item, 1), None, Redo.NOTHING, 1) for item in ITEMS]


def test_in_one_commit(edits):
    changes = finishing.changes_for_all(MemoryTree({"source.txt": "Text"}), edits)
    assert changes["all.txt"].decode().split() == LOCALES


def test_in_a_working_tree_however_often_one_is_overtaken(edits, folder):
    folder.write({"source.txt": "Text"})
    workspace = LocalWorkspace(WorkingTree(folder.root), config=None)
    slow, *others = edits
    assert len(others) > SAVE_ATTEMPTS

    def overtaken(tree):
        changes = slow.changes_for(tree)
        if others:
            workspace.save_now(others.pop().changes_for)
        return changes

    workspace.save_now(overtaken)
    assert sorted(folder.read("all.txt").split()) == LOCALES


async def test_in_the_record_of_a_session(database):
    await sessions.create_session(database, "s", "app", SessionOptions(), working_tree="/app")
    reports = [plain_report(item, ItemStatus.STALE) for item in ITEMS]
    await session_items.record_items(database, "s", reports)
    reports[1] = replace(reports[1], status=ItemStatus.TRANSLATED)
    await session_items.record_items(database, "s", reports[1:2])
    assert [item.report for item in await session_items.read_items(database, "s")] == reports
