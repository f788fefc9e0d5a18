"""Acts a script out among faults, and compares the result with an undisturbed project's."""

import json
import time
from collections import Counter
from dataclasses import dataclass

from benchmarks.faults import promises
from benchmarks.faults.accounts import Accounts, reckon
from benchmarks.faults.mischief import Mischief
from benchmarks.faults.model import Model
from benchmarks.faults.outcome import read_outcome
from benchmarks.faults.people import People
from benchmarks.faults.relay import Relay
from benchmarks.faults.script import LOCALES, write_script
from benchmarks.faults.stack import run_stack
from benchmarks.faults.steps import Publication, Push, final_sources, human_edits
from tests.support.service import WEBHOOK_SECRET
from tests.support.waiting import wait_until

FAULTS_PER_STEP = 8
POLL_INTERVAL = 5
TIMING = {
    "backoff_start": 0.1,
    "backoff_limit": 1,
    "request_timeout": 4,
    "continuation_start": 1,
    "continuation_limit": 2,
    "heartbeat_timeout": 6,
    "sweep_interval": 10,
    # So that sessions this small also save midway and continue-as-new.
    "commit_files": 4,
    "history_events": 200,
}


@dataclass(frozen=True)
class Report:
    faults: Counter
    steps: Counter
    sessions: Counter
    jobs: Counter
    # Of failed sessions and publications, by a person.
    retries: int
    accounts: Accounts
    seconds: float
    # By promise, the ways in which it was broken.
    breaches: dict[str, list[str]]


def run(folder, seed, faults, steps=None):
    began = time.monotonic()
    script = write_script(seed, steps or round(faults / FAULTS_PER_STEP))
    with run_stack(folder, TIMING) as stack, Relay(stack.service.url) as relay:
        undisturbed = _act_undisturbed(stack, script)
        with Model(human_edits(script)) as model:
            people = _people_on_gitea(stack, script[0], model, relay, seed)
            mischief = Mischief(
                seed, stack, people.repository, model, relay, TIMING["request_timeout"]
            )
            try:
                _act_among_faults(people, relay, mischief, script, faults)
                stack.wait_until_up()
                people.merge_everything()
            finally:
                _keep_records(folder, people, model)
        accounts = reckon(people, model.purchases, mischief.kills)
        breaches = _judge(script, undisturbed, people) | {
            "only requests in flight at a kill are repeated": [*map(str, accounts.unexplained)],
            "nothing fails or crashes without cause": promises.needless_failures(people, stack),
            "every fault struck": [f"{mischief.waiting} did not"] if mischief.waiting else [],
        }
        return Report(
            mischief.struck,
            Counter(type(step).__name__.lower() for step in script),
            Counter(session["status"] for session in people.list_all("/sessions")),
            Counter(job["status"] for job in people.list_all("/jobs")),
            people.retries,
            accounts,
            time.monotonic() - began,
            breaches,
        )


def _act_undisturbed(stack, script):
    """The shortest way to the same end, so that it shares no mistake about history either."""
    with Model() as model:
        first = Push(final_sources(script))
        people = People(stack, stack.service.new_remote(), first, model, poll_interval=2)
        people.settle()
        for step in [*human_edits(script), *map(Publication, LOCALES)]:
            people.act(step)
        people.merge_everything()
    people.project.patch(poll_interval=0)
    return read_outcome(people)


def _people_on_gitea(stack, first, model, relay, seed):
    repository = stack.gitea.create_repository(stack.folder / "checkout")
    # People look far more often than they push, and a look through Gitea starts several programs.
    repository.git("config", "remote.origin.pushurl", repository.push_url)
    repository.git("config", "remote.origin.url", stack.folder_of(repository))
    forge = {"forge": "gitea", "forge_credential": {"token": repository.token}}
    layout = "per_locale" if seed % 2 else "one"
    people = People(
        stack, repository, first, model, poll_interval=POLL_INTERVAL, pull_requests=layout, **forge
    )
    repository.add_webhook(f"{relay.url}/webhooks/{people.project.slug}", WEBHOOK_SECRET)
    return people


def _act_among_faults(people, relay, mischief, script, faults):
    _, *steps, last = script
    for step, kinds in zip(steps, mischief.deal(faults, len(steps)), strict=True):
        for kind in kinds:
            mischief.inflict(kind)
        people.act(step)
    # The last step uses up what lies in wait for requests and pushes, since those are retried.
    while relay.mishaps or relay.held_back:
        carried = relay.carried
        people.act(Push({}))
        wait_until(lambda carried=carried: relay.carried > carried)
    people.act(last)
    mischief.wait_for_kills_and_outages()


def _keep_records(folder, people, model):
    """For whoever has to explain a broken promise."""
    records = {name: people.list_all(f"/{name}") for name in ("sessions", "jobs", "activity")}
    records["requests"] = [vars(purchase) for purchase in model.purchases]
    (folder / "records.json").write_text(json.dumps(records, indent=1))


def _judge(script, undisturbed, people):
    outcome = read_outcome(people)
    return {
        "the output equals the undisturbed run's": promises.changed_output(undisturbed, outcome),
        "no human edit is lost": promises.lost_edits(script, outcome),
        "every translation is current": [outcome.complaint] if outcome.complaint else [],
        "nothing is left open": promises.leftovers(people.repository),
        "repository, database and CDN agree": promises.disagreements(outcome),
    }
