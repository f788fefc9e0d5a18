"""Plays random histories, or one script. docs/testing-histories.md has examples."""

import argparse
import asyncio
import gc
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path

from tests.support.histories.scripts import Player, entered, random_script

# The shares of a run that names no place.
_MIXTURE = {
    "git": 0.7,
    "service": 0.19,
    "served": 0.01,
    "branches": 0.0975,
    "served-branches": 0.0025,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="+", help="a number of histories, or scripts")
    parser.add_argument("--only", choices=_MIXTURE, help="play all of them in this place")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--shrink", type=int, default=0, help="so many of each kind of fault")
    parser.add_argument("--keep", help="a new folder for a script's repository")
    arguments = parser.parse_args()
    gc.set_threshold(250_000, 10, 40)
    is_random = arguments.what[0].isdigit()
    scripts = _random_scripts(arguments) if is_random else arguments.what
    with ExitStack() as stack:
        player = _player(stack, {script.partition(":")[0] for script in scripts})
        if is_random or arguments.shrink:
            return _play_all(player, scripts, arguments.shrink)
        faults = [player.play(script, arguments.keep) for script in scripts]
        for script, wrong in zip(scripts, faults, strict=True):
            print(f"'{script}'\n  {wrong or 'right'}")
        return any(faults)


def _random_scripts(arguments):
    shares = {arguments.only: 1} if arguments.only else _MIXTURE
    return [
        random_script(where, arguments.first + number)
        for where, share in shares.items()
        for number in range(round(share * int(arguments.what[0])))
    ]


def _play_all(player, scripts, shrunk):
    began, kinds = time.process_time(), defaultdict(int)
    for number, script in enumerate(scripts):
        if number % 50 == 0:
            print(f"{number} of {len(scripts)} played", file=sys.stderr, flush=True)
        if wrong := player.play(script):
            kind = script.partition(":")[0], wrong.kind
            kinds[kind] += 1
            shown, wrong = (
                player.shrink(script, wrong) if kinds[kind] <= shrunk else (script, wrong)
            )
            print(f"'{shown}'\n    {str(wrong).splitlines()[0][:200]}", flush=True)
    for (where, kind), count in sorted(kinds.items()):
        print(f"{count:5} in {where}: {kind}")
    print("Steps that applied:", _listed(player.applied))
    print("Histories:", _listed(Counter(script.partition(":")[0] for script in scripts)))
    seconds = time.process_time() - began
    print(f"{sum(kinds.values())} ended wrong. This process took {seconds:.0f} CPU-seconds.")
    return bool(kinds)


def _listed(counts):
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))


def _player(stack, places):
    runner = stack.enter_context(asyncio.Runner())
    if places == {"git"}:
        return Player(runner)

    from dragoman.service.store.database import open_database
    from tests.support.model import StandInModel
    from tests.support.programs import CACHE
    from tests.support.service import run_service
    from worker.embedded.postgres import PostgresServer
    from worker.embedded.sharing import shared

    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    database = service = stand_in = None
    if places & {"service", "branches"}:
        server = PostgresServer(folder, CACHE)
        ports = stack.enter_context(entered(runner, shared(server)))
        database = stack.enter_context(entered(runner, open_database(server.url(ports))))
    if places & {"served", "served-branches"}:
        env = {
            "DRAGOMAN_HOME": str(folder / "served"),
            "DRAGOMAN_CACHE": str(CACHE),
            "DRAGOMAN_ADMIN_TOKEN": "admin-token-of-the-tests-0123456789",
        }
        service = stack.enter_context(run_service(env, folder))
        stand_in = stack.enter_context(StandInModel())
    return Player(runner, database, service, stand_in)


if __name__ == "__main__":
    sys.exit(main())
