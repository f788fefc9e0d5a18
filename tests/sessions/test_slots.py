import asyncio

from dragoman.sessions.slots import RequestSlots


async def request(slots, sent, name, reply):
    async with slots.taken() as free:
        if free:
            sent.append(name)
            if await reply:
                free()
                # Checking the reply, which must not hold up the next request.
                await asyncio.Event().wait()


async def started(slots, count):
    sent, replies = [], [asyncio.get_running_loop().create_future() for _ in range(count)]
    tasks = [asyncio.create_task(request(slots, sent, *each)) for each in enumerate(replies)]
    await settled()
    return sent, replies, tasks


async def settled():
    for _ in range(20):
        await asyncio.sleep(0)


async def test_the_next_request_leaves_as_a_reply_arrives():
    sent, replies, tasks = await started(RequestSlots(2), 4)
    assert sent == [0, 1]
    replies[1].set_result(True)
    await settled()
    assert sent == [0, 1, 2]
    assert not tasks[1].done()


async def test_a_failure_turns_away_those_that_wait_but_no_later_one():
    slots = RequestSlots(1)
    sent, replies, tasks = await started(slots, 3)
    replies[0].set_result(False)
    await asyncio.gather(*tasks)
    assert sent == [0]
    later, _, _ = await started(slots, 2)
    assert later == [0]


async def test_nothing_leaves_once_the_slots_are_closed():
    slots = RequestSlots(1)
    sent, replies, tasks = await started(slots, 2)
    slots.close()
    replies[0].set_result(True)
    await tasks[1]
    assert sent == [0]
