"""python -m benchmarks.faults --seed 1 --faults 200"""

import argparse
import io
import logging
import shutil
import signal
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.faults.run import run

FEWEST_FAULTS = 13


def main():
    parser = argparse.ArgumentParser(description="Runs the service among random faults.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--steps", type=int, help="roughly; by default one for 8 faults")
    options = parser.parse_args()
    if options.faults < FEWEST_FAULTS:
        parser.error(f"--faults must be at least {FEWEST_FAULTS}, so that every kind occurs")
    # Like Ctrl-C, so that the servers are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="dragoman-faults-"))
    print(f"Working in {folder}, which is kept if a promise is broken.", file=sys.stderr)
    logging.basicConfig(filename=folder / "timeline.log", format="%(asctime)s %(message)s")
    logging.getLogger("benchmarks").setLevel(logging.INFO)
    # The helpers print the logs of Gitea and SeaweedFS, for pytest's sake.
    with redirect_stdout(io.StringIO()):
        report = run(folder, options.seed, options.faults, options.steps)
    show(report)
    if any(report.breaches.values()):
        sys.exit(1)
    shutil.rmtree(folder)


def show(report):
    for title in ("faults", "steps", "sessions", "jobs"):
        counts = getattr(report, title)
        print(f"{counts.total()} {title}")
        for kind, count in sorted(counts.items()):
            print(f"  {count:4} {kind}")
    accounts = report.accounts
    print(f"{report.retries} retries by hand")
    print(f"{accounts.requests} requests")
    print(f"  {accounts.spoiled:4} spoiled by the model")
    print(f"  {accounts.in_flight:4} in flight at a kill")
    print(f"  {accounts.repeated:4} repeated")
    print(f"  {accounts.overtaken:4} sent again because their source file changed")
    print(f"{report.seconds:.0f} seconds\n")
    for promise, breaches in report.breaches.items():
        print(f"{'BROKEN' if breaches else 'kept':7}{promise}")
        for breach in breaches:
            print(f"         {breach}")


if __name__ == "__main__":
    main()
