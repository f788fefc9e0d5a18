"""Each function lists the ways in which one promise was broken."""

from datetime import datetime
from difflib import unified_diff
from itertools import islice

from benchmarks.faults.mischief import REFUSAL
from benchmarks.faults.steps import Draft, human_edits
from dragoman.repository.remotes import FEATURE_PREFIX
from workflows.crashes import MOST_CRASHES

_MODEL_FAULTS = ("provider_throttled", "provider_outage", "provider_reply")
# Of each file's difference.
_MOST_LINES = 12


def differences(expected, found):
    return [
        f"{key}: {found.get(key)!r} instead of {expected.get(key)!r}"
        for key in sorted(expected.keys() | found.keys())
        if expected.get(key) != found.get(key)
    ]


def changed_output(undisturbed, outcome):
    def changed_lines(path):
        lines = (
            each.files.get(path, "").splitlines(keepends=True) for each in (undisturbed, outcome)
        )
        return "".join(islice(unified_diff(*lines, path, path, n=0), 1, _MOST_LINES))

    paths = sorted(undisturbed.files.keys() | outcome.files.keys())
    changed = (path for path in paths if undisturbed.files.get(path) != outcome.files.get(path))
    return [*map(changed_lines, changed), *differences(undisturbed.database, outcome.database)]


def lost_edits(script, outcome):
    def is_kept(edit):
        copies = sum(text.count(edit.value) for text in outcome.files.values())
        if isinstance(edit, Draft):
            return not copies and outcome.database[edit.locale, edit.source][1] == edit.value
        return copies == 1

    return [str(edit) for edit in human_edits(script) if not is_kept(edit)]


def disagreements(outcome):
    """A draft is the one value that the database keeps to itself."""
    stored = {
        key: outcome.repository.get(key) if state == "draft" else value
        for key, (state, value) in outcome.database.items()
    }
    return [
        *(f"database {each}" for each in differences(outcome.repository, stored)),
        *(f"CDN {each}" for each in differences(outcome.repository, outcome.cdn)),
    ]


def leftovers(repository):
    """Once everything is merged."""
    pulls = [f"the pull request of {pull['head']['ref']}" for pull in repository.pull_requests()]
    return pulls + [name for name in repository.branches() if name.startswith(FEATURE_PREFIX)]


def needless_failures(people, stack):
    """Only a refused push, a model that keeps failing, or a series of kills may fail anything."""
    kills = [kill for worker in stack.workers for kill in worker.kills]

    def has_cause(error, start, end):
        if f"the worker stopped {MOST_CRASHES} times" in error["message"]:
            start, end = map(datetime.fromisoformat, (start, end))
            return sum(start < kill < end for kill in kills) >= MOST_CRASHES
        return error["kind"] in _MODEL_FAULTS or REFUSAL in error["message"]

    return [
        *(
            f"{error['kind']}: {error['message']}"
            for error, start, end in _errors(people)
            if error and not has_cause(error, start, end)
        ),
        *(f"a crash: {log}" for each in (stack.api, *stack.workers) for log in each.crashes()),
    ]


def _errors(people):
    """Each with the start and the end of its job or session."""
    for job in people.list_all("/jobs"):
        for message in job["messages"]:
            yield message["error"], job["created_at"], job["finished_at"]
    for session in people.list_all("/sessions"):
        if session["status"] == "failed":
            items = people.project.get(f"/sessions/{session['id']}")["items"]
            for each in (session, *items):
                yield each["error"], session["queued_at"], session["finished_at"]
