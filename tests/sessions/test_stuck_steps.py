"""A step that never ends, or whose worker goes silent, fails its item and no other."""

import threading

import pytest
from temporalio import activity

from dragoman.service.sessions import items
from tests.support.folders import l10n
from workflows import crashes


@pytest.fixture
def attempts(folder, monkeypatch):
    """Planning docs/stuck.md blocks its thread until the item is reported as failed."""
    folder.write({"L10N.md": l10n(), "docs/stuck.md": "A long one.\n", "docs/fine.md": "Fine.\n"})
    plan_item, failed_report, given_up = items.plan_item, items.failed_report, threading.Event()
    attempts = []

    def plan(tree, work, redo):
        if work.item.source == "docs/stuck.md":
            attempts.append(work)
            given_up.wait(120)
        return plan_item(tree, work, redo)

    def report(*arguments):
        given_up.set()
        return failed_report(*arguments)

    monkeypatch.setattr(items, "plan_item", plan)
    monkeypatch.setattr(items, "failed_report", report)
    return attempts


def assert_only_it_failed(result, cause):
    assert result.statuses == {"de/stuck.md": "failed", "de/fine.md": "translated"}
    assert cause in result.items["de/stuck.md"]["error"]["message"]


def test_a_hung_thread_is_given_up(attempts, translate):
    result = translate(step_timeout=0, request_timeout=5, validation_timeout=0, crawl_timeout=0)
    assert_only_it_failed(result, "ran out of time")
    assert len(attempts) == crashes.MOST_HANGS


def test_a_step_that_silences_its_worker_is_given_up(attempts, translate, monkeypatch):
    heartbeat = activity.heartbeat

    def unless_preparing():
        if activity.info().activity_type != "prepare_item":
            heartbeat()

    monkeypatch.setattr(activity, "heartbeat", unless_preparing)
    monkeypatch.setattr(crashes, "MOST_CRASHES", 3)
    assert_only_it_failed(translate(heartbeat_timeout=3), "the worker stopped 3 times")
    assert len(attempts) == 3
