import pytest

from dragoman.model.backoff import retry_delay
from dragoman.model.failures import UnavailableError
from dragoman.model.reports import Status
from dragoman.model.timing import Timing
from dragoman.service.types.jobs import JobType, first_messages, next_messages, overall_status


@pytest.mark.parametrize(
    ("job", "locales", "expected"),
    [
        ("initial_import", [], "SYNC_START, CDN_SETUP"),
        ("incremental_sync", [], "REPO_PUSH_SYNC, CDN_MERGE"),
        ("full_sync", [], "SYNC_START, CDN_UPLOAD de, CDN_UPLOAD fr"),
        ("source_sync", [], "SYNC_START"),
        ("bulk_translate", [], "REPO_PUSH_SYNC, CDN_UPLOAD de, CDN_UPLOAD fr"),
        ("publish", ["fr"], "PUBLISH_BATCH fr, CDN_UPLOAD fr"),
        ("batch_publish", ["de", "fr"], "PUBLISH_BATCH de, PUBLISH_BATCH fr"),
        ("cdn_upload", ["de"], "CDN_UPLOAD de"),
        ("cdn_merge", [], "CDN_MERGE"),
        ("cdn_setup", [], "CDN_SETUP"),
        ("cdn_cleanup", [], "CDN_CLEANUP"),
        ("glossary_sync", [], "GLOSSARY_SYNC"),
        ("context_analysis", [], "AI_CONTEXT_ANALYSIS"),
        ("repo_analysis", [], "REPO_ANALYSIS"),
    ],
)
def test_the_messages_of_each_job(job, locales, expected):
    orders = first_messages(JobType(job), locales)
    for order in orders:
        orders += next_messages(JobType(job), order, ["de", "fr"])
    assert ", ".join(f"{each.type} {each.locale or ''}".strip() for each in orders) == expected


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ("queued queued", "queued"),
        ("succeeded queued", "running"),
        ("failed running", "running"),
        ("running waiting", "waiting"),
        ("succeeded failed cancelled", "failed"),
        ("superseded succeeded", "superseded"),
        ("succeeded succeeded", "succeeded"),
    ],
)
def test_a_job_has_the_overall_status_of_its_parts(parts, expected):
    assert overall_status([Status(part) for part in parts.split()]) == expected


def test_backoff_doubles_up_to_a_limit_and_honours_a_hint():
    def delay(attempts, hint=None):
        return retry_delay(UnavailableError("down", hint), attempts, Timing())

    assert [delay(attempts) for attempts in (1, 2, 3, 6, 100_000)] == [1, 2, 4, 30, 30]
    assert (delay(1, hint=45), delay(6, hint=2), delay(1, hint=9000)) == (45, 30, 300)
