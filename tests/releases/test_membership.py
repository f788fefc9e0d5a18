"""A worker outlasts outages of its servers, and catches up after each."""

import asyncio
from dataclasses import replace

from dragoman.model.timing import Timing
from worker import membership


async def test_contact_is_made_at_the_start_and_again_after_an_outage(context, monkeypatch):
    settings = context.settings.model_copy(update={"timing": Timing(worker_lease=0.06)})
    stop, events = asyncio.Event(), []
    is_up = iter([False, True, True, True, False, True, True, True])

    def reach(event):
        if not next(is_up):
            events.append("outage")
            raise ConnectionRefusedError
        events.append(event)

    async def on_contact():
        reach("contact")

    async def current_build(context):
        reach("turn")
        if len(events) == 8:
            stop.set()
        return context.build_id

    monkeypatch.setattr(membership, "current_build", current_build)
    await membership.Membership(replace(context, settings=settings), None).serve(stop, on_contact)
    assert events == ["outage", "contact", "turn", "turn"] * 2


async def test_a_worker_that_starts_into_an_outage_waits_to_register(context, monkeypatch):
    renew, outages = membership.releases.renew_worker, [ConnectionRefusedError()]

    async def renew_after_the_outage(*arguments):
        if outages:
            raise outages.pop()
        await renew(*arguments)

    monkeypatch.setattr(membership.releases, "renew_worker", renew_after_the_outage)
    async with membership.Membership(context, None).registered():
        workers = await membership.releases.live_workers(context.database)
    assert [worker.build_id for worker in workers] == [context.build_id]
