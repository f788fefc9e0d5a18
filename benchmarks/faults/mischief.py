"""The faults. Some strike at once; the others lie in wait for a request, a push or a webhook."""

import logging
import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.support import model as replies

REFUSAL = "refused by the fault run"
LONGEST_PAUSE = 1.0
LONGEST_DOWNTIME = 3.0
# A kill whose moment has not come by then strikes anyway.
AIMING_TIME = 8.0

logger = logging.getLogger(__name__)

# Counts Dragoman's pushes. It refuses one for each file in the folder, and takes that file away.
_HOOK = """#!/bin/sh
read old new ref
case "$ref" in refs/heads/dragoman/*) ;; *) exit 0 ;; esac
[ "$(git log -1 --format=%an "$new" 2>/dev/null)" = Dragoman ] || exit 0
for refusal in "{folder}"/*; do
    rm "$refusal" 2>/dev/null && echo "{text}" && exit 1
done
echo >> "{pushes}"
"""


class Mischief:
    def __init__(self, seed, stack, repository, model, relay, request_timeout):
        self.struck = Counter()
        # By time.time().
        self.kills = []
        self._random = random.Random(f"faults {seed}")
        self._stack, self._model, self._relay = stack, model, relay
        self._request_timeout = request_timeout
        self._refusals, self._pushes = _install_hook(stack.folder, stack.folder_of(repository))
        # Each victim has its faults one after another, while the script goes on.
        self._turns = defaultdict(partial(ThreadPoolExecutor, 1))
        self._under_way = []
        self._faults = {
            "worker killed": (10, lambda: self._kill(self._random.choice(stack.workers))),
            "API killed": (3, partial(self._kill, stack.api)),
            "Temporal killed": (4, partial(self._kill, stack.temporal)),
            "PostgreSQL killed": (4, partial(self._kill, stack.postgres)),
            "HTTP 429": (13, lambda: self._spoil(replies.throttled(1), replies.throttled())),
            "HTTP 500": (13, partial(self._spoil, replies.outage())),
            "hanging reply": (3, partial(self._spoil, self._hang)),
            "malformed reply": (13, self._garble),
            "rejected push": (5, self._refuse_push),
            "duplicated webhook": (10, partial(relay.mishaps.append, relay.duplicate)),
            "dropped webhook": (10, partial(relay.mishaps.append, relay.drop)),
            "reordered webhook": (10, partial(relay.mishaps.append, relay.hold_back)),
            "object store outage": (3, self._stop_store),
        }

    def deal(self, count, steps):
        """The faults that follow each step. Every kind is among them, if there are that many."""
        kinds, weights = list(self._faults), [weight for weight, _ in self._faults.values()]
        chosen = kinds[:count] + self._random.choices(kinds, weights, k=count - len(kinds))
        self._random.shuffle(chosen)
        return [chosen[step::steps] for step in range(steps)]

    def inflict(self, kind):
        time.sleep(self._random.uniform(0, LONGEST_PAUSE))
        self._faults[kind][1]()
        self.struck[kind] += 1
        logger.info("Fault: %s", kind)

    @property
    def waiting(self):
        """How many have yet to strike."""
        lying_in_wait = (self._model.spoilers, self._relay.mishaps, list(self._refusals.iterdir()))
        return sum(map(len, lying_in_wait))

    def wait_for_kills_and_outages(self):
        for fault in self._under_way:
            fault.result()

    def _kill(self, program):
        """At once, during the next request, or during Dragoman's next push."""
        downtime = self._random.uniform(0, LONGEST_DOWNTIME)
        watched = self._random.choice([None, self._count_requests, self._count_pushes])

        def strike():
            program.wait_until_up()
            before, deadline = watched and watched(), time.monotonic() + AIMING_TIME
            while watched and watched() == before and time.monotonic() < deadline:
                time.sleep(0.02)
            self.kills.append(time.time())
            program.kill(downtime)

        self._under_way.append(self._turns[program].submit(strike))

    def _count_requests(self):
        return sum(not purchase.is_spoiled for purchase in self._model.purchases)

    def _count_pushes(self):
        return self._pushes.stat().st_size

    def _spoil(self, *choices):
        self._model.spoilers.append(self._random.choice(choices))

    def _garble(self):
        not_json = replies.Response(b"<html>Bad gateway")
        self._spoil(replies.malformed(), replies.truncated(), replies.wrong_length(), not_json)

    def _hang(self, request):
        time.sleep(2 * self._request_timeout)
        return replies.outage(504)

    def _refuse_push(self):
        (self._refusals / str(self.struck.total())).touch()

    def _stop_store(self):
        def outage(downtime):
            self._stack.store.stop()
            time.sleep(downtime)
            self._stack.store.start()

        downtime = self._random.uniform(1, 2 * LONGEST_DOWNTIME)
        self._under_way.append(self._turns[self._stack.store].submit(outage, downtime))


def _install_hook(folder, bare):
    refusals, pushes = folder / "refusals", folder / "pushes"
    refusals.mkdir()
    pushes.touch()
    # It replaces Gitea's two checks of a push, which have no rule to apply here and are slow.
    (bare / "hooks" / "update").unlink()
    hook = bare / "hooks" / "pre-receive"
    hook.write_text(_HOOK.format(folder=refusals, pushes=pushes, text=REFUSAL))
    hook.chmod(0o755)
    return refusals, pushes
