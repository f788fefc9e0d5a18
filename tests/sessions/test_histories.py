"""What a session leaves in Temporal and PostgreSQL."""

import asyncio
import json

from pydantic import TypeAdapter
from temporalio.api.common.v1 import Payload

from activities import workflow_client
from activities.sealing import codec_of
from activities.search_attributes import LINEAGE, OUTCOME, PROJECT
from dragoman.model.progress import Progress
from dragoman.model.reports import Status
from dragoman.service.store import sessions
from tests.support import model as replies
from tests.support.folders import l10n, page
from tests.support.model import scramble
from tests.support.replaying import replay_failure, unsealed
from worker.connections import connect
from workflows.session import SessionWorkflow


def inspect(settings, session_id):
    """The records of a session's lineage, and the description and history of each of its runs."""

    async def read():
        async with connect(settings) as context:
            last = await sessions.read_session(context.database, session_id)
            lineage = await sessions.read_lineage(context.database, last.lineage)
            handles = [
                context.temporal.get_workflow_handle(session.workflow_id, run_id=run_id)
                for session in lineage
                for run_id in session.run_ids
            ]
            described = [await handle.describe() for handle in handles]
            histories = [
                await unsealed(context.temporal, await handle.fetch_history()) for handle in handles
            ]
            stored = await context.database.fetch("SELECT data FROM payloads")
            payloads = [Payload.FromString(row["data"]) for row in stored]
            payloads = await codec_of(context.temporal).decode(payloads)
            return lineage, described, histories, [payload.data for payload in payloads]

    return asyncio.run(read())


def test_a_long_session_hands_over_with_its_progress(folder, model, translate, settings):
    pages = {f"docs/{number}.md": page(f"page {number}", 3) for number in range(6)}
    pages["docs/long.md"] = page("a text that is long enough to outgrow a history", 800)
    folder.write({"L10N.md": l10n(), **pages})
    result = translate("--concurrency", "2", history_events=60)
    assert result.code == 0
    assert {path: folder.read(path.replace("docs", "de")) for path in pages} == {
        path: scramble(text) for path, text in pages.items()
    }
    assert len(model.strings) == len(set(model.strings)) == 818

    _, _, histories, stored = inspect(settings, result.json["session"])
    assert len(histories) > 2
    assert max(len(history.events) for history in histories) < 150
    assert stored, "large payloads belong in PostgreSQL"
    events = [event.SerializeToString() for history in histories for event in history.events]
    assert not any(model.key.encode() in data for data in events + stored)


def test_a_history_holds_neither_files_nor_the_timing_of_steps(folder, model, translate, settings):
    first, second = page("the first", 3), page("the second", 3)
    folder.write({"L10N.md": l10n(), "docs/1.md": first, "docs/2.md": second})
    translate()
    model.requests.clear()
    folder.write({"docs/1.md": "A preface.\n", "docs/2.md": first, "docs/3.md": second})
    result = translate("--concurrency", "1")
    assert model.strings == ["A preface."]
    assert [folder.read(f"de/{number}.md") for number in "23"] == [
        scramble(first),
        scramble(second),
    ]

    _, _, (history,), stored = inspect(settings, result.json["session"])
    held = b"".join([*stored, *(event.SerializeToString() for event in history.events)])
    moved = scramble("Paragraph 1 of the first.").encode()
    assert moved not in held and moved.hex().encode() not in held
    assert (held.count(b"commit_interval"), held.count(b"backoff_start")) == (1, 0)


def test_progress_that_cannot_be_read_is_reported(folder, model, translate, monkeypatch):
    async def of_a_later_release(*_):
        return TypeAdapter(Progress).validate_python({"version": 99})

    folder.write({"L10N.md": l10n(), "docs/a.md": "Words.\n"})
    model.script(replies.no_credit())
    assert translate().code == 1
    monkeypatch.setattr(workflow_client, "progress_of", of_a_later_release)
    result = translate()
    assert result.code == 0
    assert "this release cannot read" in result.stdout + result.stderr


def test_continuations_are_linked_findable_and_readable(folder, model, translate, settings):
    folder.write({"L10N.md": l10n(), "docs/a.md": page("a", 41), "docs/b.md": "Words.\n"})
    model.script(None, replies.outage(), replies.outage(), replies.malformed())
    result = translate("--concurrency", "1", request_attempts=2)
    (first, second), described, histories, _ = inspect(settings, result.json["session"])
    assert (first.status, first.error.kind) == (Status.FAILED, "provider_outage")
    assert (second.status, second.continues) == (Status.SUCCEEDED, first.id)
    assert second.workflow_id == f"session/repository/{first.id}"
    assert (
        first.engine
        == second.engine
        == described[0].raw_info.versioning_info.deployment_version.build_id
    )
    attributes = described[-1].typed_search_attributes
    assert [attributes[key] for key in (PROJECT, LINEAGE, OUTCOME)] == [
        "repository",
        first.id,
        "succeeded",
    ]
    summaries = [event.user_metadata.summary.data for event in histories[0].events]
    assert "docs/a.md → de (2/2)" in [json.loads(summary) for summary in summaries if summary]

    for history in histories:
        assert asyncio.run(replay_failure(history, SessionWorkflow)) is None
