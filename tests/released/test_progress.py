"""A release's sessions hand on their unsaved translations, read from their histories alone."""

import json
import re
from dataclasses import replace

import pytest
from pydantic import ValidationError
from temporalio.api.common.v1 import Payload
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.converter import ExternalStorage

from activities.inheritance import progress_of
from activities.payloads import PostgresPayloads
from tests.released.frozen import RELEASES, read, read_history, read_json
from tests.support.model import scramble

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


class DumpedPayloads(PostgresPayloads):
    def __init__(self, release):
        dump = read(release / "database.sql.gz").decode()
        self._rows = dict(re.findall(r"^(\w{64})\t\\\\x(\w+)$", dump, re.MULTILINE))

    async def retrieve(self, context, claims):
        rows = (self._rows[claim.claim_data["digest"]] for claim in claims)
        return [Payload.FromString(bytes.fromhex(row)) for row in rows]


async def progress_in(release, history):
    async def events():
        for event in history.events:
            yield event

    storage = ExternalStorage(drivers=[DumpedPayloads(release)])
    return await progress_of(events(), replace(pydantic_data_converter, external_storage=storage))


async def test_each_run_holds_all_that_was_paid_for_until_then(release):
    by_session = iter(read_json(release / "service.json")["paid"].values())
    paid = []
    for path in sorted(release.glob("histories/Session-*")):
        paid += [scramble(text) for _, text in next(by_session, [])]
        progress = await progress_in(release, read_history(path))
        held = [text[:40] for item in progress.items.values() for text in item.validated.values()]
        assert paid and sorted(held) == sorted(paid), path.name


async def test_progress_of_an_unknown_version_is_not_taken_for_none(release):
    history = read_history(release / "histories" / "Session-1.json.gz")
    (given,) = history.events[0].workflow_execution_started_event_attributes.input.payloads
    given.data = json.dumps({"progress": {"version": 99, "items": {}}}).encode()
    with pytest.raises(ValidationError, match="version"):
        await progress_in(release, history)
