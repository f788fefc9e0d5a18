"""What a run does about a page between saving it and the run's end."""

import pytest

from cli.follow_up import FollowUp
from dragoman.check.early import EarlyChecks
from dragoman.model.plans import Redo
from dragoman.model.progress import ItemProgress
from dragoman.model.reports import ItemStatus
from dragoman.sessions.finishing import ItemEdit
from dragoman.state.planning import plan_item
from tests.support.working_copies import WorkingCopy

PAGES = {"en/a.md": "See [this](b.md) and [that](c.md).\n", "en/b.md": "B.\n", "en/c.md": "C.\n"}


class Run:
    def __init__(self, site):
        self.tree, config, found, lockfiles = site.survey()
        self.tree.apply(lockfiles)
        self.work = {work.item.target: work for work in found.work}
        self.checks = EarlyChecks()
        self.follow_up = FollowUp(self.tree, config, found.work, self.checks, 1)

    def save(self, target):
        work = self.work[target]
        needs = plan_item(self.tree, work, Redo.NOTHING).needs
        texts = {need.id: f"DE {need.phrase.text}" for need in needs}
        edit = ItemEdit(work, ItemProgress("", 0, texts), Redo.NOTHING, 1)
        self.follow_up.workspace.save_now(edit.changes_for)
        return edit.report()

    def check_of(self, target):
        return self.checks.find(self.tree, self.work[target].item)


@pytest.fixture
def site(tmp_path):
    return WorkingCopy(tmp_path, PAGES, "meaning_checks: false")


def test_a_page_is_relinked_and_checked_once_all_that_it_links_to_is_written(site):
    run = Run(site)
    run.save("de/a.md")
    run.save("de/b.md")
    assert site["de/a.md"] == "DE See [this](../en/b.md) and [that](../en/c.md).\n"
    assert run.check_of("de/a.md") is None
    run.save("de/c.md")
    assert site["de/a.md"] == "DE See [this](b.md) and [that](c.md).\n"
    assert not run.check_of("de/a.md").has_errors
    site.edit("de/a.md", "See", "Siehe")
    assert run.check_of("de/a.md") is None


def test_the_end_of_the_run_relinks_a_page_that_has_waited_in_vain(site):
    run = Run(site)
    run.follow_up.finish([run.save("de/a.md"), run.save("de/b.md")])
    assert site["de/a.md"] == "DE See [this](b.md) and [that](../en/c.md).\n"


def test_an_adopted_page_that_is_relinked_meanwhile_is_reported_as_changed(site):
    site.commit({"de/a.md": "Siehe [dies](../en/b.md) und [das](../en/c.md).\n"})
    run = Run(site)
    reports = [run.save(f"de/{name}.md") for name in "abc"]
    assert reports[0].status is ItemStatus.CURRENT
    assert site["de/a.md"] == "Siehe [dies](b.md) und [das](c.md).\n"
    assert {one.status for one in run.follow_up.finish(reports)} == {ItemStatus.TRANSLATED}
