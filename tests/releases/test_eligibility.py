from dataclasses import fields, replace
from datetime import UTC, datetime, timedelta

import pytest

from dragoman.model.failures import ENGINE_FAULTS, Failure, FailureKind
from dragoman.model.reports import ItemReport, ItemStatus, Status
from dragoman.service.releases.eligibility import Candidate, Release, assess
from dragoman.service.store.sessions import Session

OLDEST, OLD, CURRENT, NEWER = (f"sha256:{letter * 64}" for letter in "abcd")
ROLLOUT = datetime(2030, 1, 1, 12, tzinfo=UTC)
MINUTE, WINDOW = timedelta(minutes=1), timedelta(hours=6)
RELEASE = Release(CURRENT, ROLLOUT, {OLDEST, OLD, "code-1234"})
OTHER_KINDS = [kind for kind in FailureKind if kind not in ENGINE_FAULTS]

FAILED = Session(
    **dict.fromkeys(field.name for field in fields(Session))
    | {
        "id": "failed",
        "workflow_id": "session/failed",
        "status": Status.FAILED,
        "engine": OLD,
        "is_recovery": False,
        "queued_at": ROLLOUT - MINUTE,
        "finished_at": ROLLOUT + MINUTE,
    }
)


def item(status, kind=None):
    return ItemReport("a.md", "de/a.md", "de", status, kind and Failure(kind, "wrong"))


def spaced(kind):
    return kind.replace("_", " ")


def failed(kind):
    return item(ItemStatus.FAILED, kind)


def earlier(engine, **changes):
    return replace(
        FAILED, **{"id": "earlier", "workflow_id": "earlier", "engine": engine} | changes
    )


UNIT = failed(FailureKind.MARKDOWN_UNIT)
RECOVERY = earlier(OLDEST, is_recovery=True)


def verdict(items=(UNIT,), before=(), has_successor=False, release=RELEASE, **changes):
    session = replace(FAILED, **changes)
    return assess(Candidate(session, items, [*before, session], has_successor), release, WINDOW)


@pytest.mark.parametrize(
    "case",
    [
        {"items": [UNIT]},
        {"items": [failed(FailureKind.MARKDOWN_STRUCTURE)]},
        {"items": [failed(FailureKind.PROTECTED_CONTENT)]},
        {"items": [item(ItemStatus.TRANSLATED), item(ItemStatus.SKIPPED), UNIT]},
        # It waited for capacity, and started only after the rollout.
        {"started_at": ROLLOUT + MINUTE / 2},
        {"finished_at": ROLLOUT + WINDOW},
        {"before": [RECOVERY], "is_recovery": True},
        # It continues, after an outage, a session that was queued in time.
        {"before": [earlier(OLD, workflow_id=FAILED.workflow_id)], "queued_at": ROLLOUT + MINUTE},
    ],
)
def test_a_markdown_failure_across_a_rollout_is_continued(case):
    assert verdict(**case).is_eligible
    assert verdict(**case).reason.startswith("Continued on a new release")


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ({"queued_at": ROLLOUT}, "it was queued after the rollout completed"),
        ({"finished_at": ROLLOUT - MINUTE / 2}, "it failed before the rollout completed"),
        (
            {"finished_at": ROLLOUT + WINDOW + MINUTE},
            "it failed more than 6 hours after the rollout",
        ),
        ({"engine": CURRENT}, "it ran on the current release"),
        ({"engine": NEWER}, "the current release is not newer than its engine"),
        ({"engine": None}, "no image digest was recorded for its engine"),
        ({"engine": "code-1234"}, "no image digest was recorded for its engine"),
        ({"has_successor": True}, "a newer session takes precedence"),
        ({"items": []}, "no item failed validation"),
        ({"items": [item(ItemStatus.TRANSLATED)]}, "no item failed validation"),
        ({"items": [UNIT, item(ItemStatus.STALE)]}, "it ended before it had tried every item"),
        ({"items": [UNIT, failed(None)]}, "de/a.md failed with an error (unknown)"),
        ({"before": [earlier(CURRENT)]}, "its lineage has already tried the current release"),
        (
            {"before": [RECOVERY, RECOVERY], "is_recovery": True},
            "its lineage has been continued on 3 releases already",
        ),
        ({"release": None}, "that needs a Kubernetes Deployment pinned to an image digest"),
        *(({"status": each}, f"its status is {each}") for each in Status if each != Status.FAILED),
        *(
            ({"items": [UNIT, failed(kind)]}, f"de/a.md failed with an error ({spaced(kind)})")
            for kind in OTHER_KINDS
        ),
        *(
            ({"error": Failure(kind, "stop")}, f"it was stopped by an error ({spaced(kind)})")
            for kind in OTHER_KINDS
        ),
    ],
)
def test_any_other_is_not_and_the_reason_says_why(case, reason):
    assert not verdict(**case).is_eligible
    assert verdict(**case).reason == f"Not continued on a new release: {reason}."
