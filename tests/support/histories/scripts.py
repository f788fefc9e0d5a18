"""Histories as scripts, such as `git: translate; fix Garnet lightly; reword Garnet`.

The first word says where one is played: in a checkout (`git`), in the `service`'s own code, or
against a running `dragoman serve` (`served`). Each step is a method of that team.
`branches` and `served-branches` are those two with feature branches and two languages.
Every history ends with a run, and with the oracle's last look.
"""

import random
import tempfile
import traceback
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from tests.support.histories import site
from tests.support.histories.branches.patterns import random_patterns
from tests.support.histories.oracle import WrongError
from tests.support.histories.team import InapplicableError, RefusedError

# Steps with their weights. A and B stand for the two sentences that a history is mostly about,
# `key` and `any` for others, `new` for one that is not in use yet; `|` separates choices.
_STEPS = {
    "reword A": 8,
    "reword B|any": 4,
    "insert A|any new": 2,
    "delete A|B|any": 2,
    "reorder A|any": 1,
    "trade A|any new new": 1,
    "delete|empty|remove|reword A; translate; revert": 3,
    "revert": 2,
    "split A|B": 2,
    "rename_key A|key": 1,
    "add_catalog new": 1,
    "move A|B source|target|lockfile": 2,
    "rename_folder A later|now": 1,
    "delete_lockfiles": 2,
    "fix A|A|B|any lightly|wholly": 7,
    "update A|B": 2,
    "reword_both A|B": 1,
    "anchor Candle|Ember|Harbor|A": 1,
    "reverse_front_matter Acorn": 1,
    "format A wide|narrow": 3,
    "save_buffer A 1|1|2|3": 2,
    "save_buffer A 1|2 A|B": 2,
    "branch_fix A lightly|wholly; reword A; land merge|squash|pick": 2,
    "branch_fix A lightly|wholly; reword A; translate; land merge|squash|pick": 2,
    "branch_fix A lightly; delete A; translate; land merge|squash|pick": 1,
    "branch_fix A lightly; split A; translate; land merge|squash|pick": 1,
    "branch_fix A|B lightly|wholly": 1,
    "land merge|squash|pick": 2,
    "reword B; stumble A stay|move": 1,
    "pad_tables Timber": 1,
    "translate": 12,
}
_OWN_STEPS = {
    "git": {
        "translate uncommitted": 4,
        "reword A; restore": 2,
        "force B|any": 1,
        "clone": 2,
        "merge_branches A|B A|B|any new ours|theirs|both ours|theirs|both": 3,
    },
    "service": {
        "merge squash|merge kept|deleted": 8,
        "close": 1,
        "delete|empty|reword A; translate; revert; merge squash|merge kept|deleted": 1,
        "review A|B lightly|wholly": 4,
        "reword A; review_during_session A": 1,
        "review_and_revert key valid|broken": 1,
        "publish A|key": 3,
        "draft A|key": 1,
        "publish_and_revert A|key": 1,
        "reword A; translate; move A target|lockfile": 2,
    },
}
_FILES = {"pages": 4, "catalogs": 4, "both": 1}
_STARTS = {
    "translate": 6,
    "ignore_lockfiles; translate": 1,
    "adopt": 3,
    "adopt; reverse_front_matter Acorn": 1,
    "unpack Ember|Harbor new new; translate": 1,
}


def random_script(where, seed):
    chance = random.Random(f"{where} {seed}")
    kind = chance.choices(list(_FILES), list(_FILES.values()))[0]
    sentences = site.todays_sentences(site.first_files(kind))
    keys = [name for name, (path, _) in sentences.items() if not site.is_page(path)]
    keys = keys or list(sentences)
    first = chance.choice(keys if chance.random() < 0.3 else list(sentences))
    second = chance.choice([n for n, (path, _) in sentences.items() if path == sentences[first][0]])
    unused, in_use = iter(site.SPARE_NAMES), list(sentences)

    def word(choices):
        match chosen := chance.choice(choices.split("|")):
            case "A" | "B":
                return first if chosen == "A" else second
            case "any" | "key":
                return chance.choice(in_use if chosen == "any" else keys)
            case "new":
                in_use.append(next(unused))
                return in_use[-1]
        return chosen

    def pick(weights, count):
        return chance.choices(list(weights), list(weights.values()), k=count)

    if where.endswith("branches"):
        patterns = random_patterns(chance)
    else:
        patterns = pick(_STARTS, 1)
        if where != "git" and patterns[0].endswith("translate") and chance.random() < 0.8:
            patterns.append("merge squash|merge kept|deleted")
        patterns += pick(
            _STEPS | _OWN_STEPS["git" if where == "git" else "service"], chance.randint(3, 9)
        )
    steps = [step for step, _ in groupby("; ".join(patterns).split("; "))]
    steps = steps if kind == "both" else [f"only {kind}", *steps]
    return _script(where, [" ".join(map(word, step.split())) for step in steps])


class Player:
    """`service` histories need a database, and `served` ones a service and a stand-in model."""

    def __init__(self, runner, database=None, service=None, stand_in=None):
        self._runner, self._database = runner, database
        self._service, self._stand_in = service, stand_in
        # How often each step did something.
        self.applied = Counter()

    def play(self, script, folder=None):
        """What went wrong, or None. The repository is kept only in a `folder` that is given."""
        where, steps = _parse(script)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                team = self._team(where, Path(folder or scratch))
                for step in steps:
                    name, *arguments = step.split()
                    with suppress(InapplicableError):
                        getattr(team, name)(*arguments)
                        self.applied[name] += 1
                team.finish()
            except RefusedError:
                self.applied["(page refused)"] += 1
                return None
            except WrongError as error:
                return error
            except Exception as error:
                return WrongError(type(error).__name__, traceback.format_exc())
        return None

    def shrink(self, script, wrong):
        """A script from which no step can be left out, and its fault, of the same kind."""
        where, steps = _parse(script)
        length = None
        while length != len(steps):
            length = len(steps)
            for index in reversed(range(length)):
                fewer = steps[:index] + steps[index + 1 :]
                if (found := self.play(_script(where, fewer))) and found.kind == wrong.kind:
                    steps, wrong = fewer, found
        return _script(where, steps), wrong

    def _team(self, where, folder):
        if where == "git":
            from tests.support.histories.command_line import CommandLineTeam

            return CommandLineTeam(folder.resolve(), self._runner)
        from tests.support.histories.branches.team import BranchingTeam
        from tests.support.histories.projects import DirectProject, ServedProject
        from tests.support.histories.service import ServiceTeam

        direct = partial(DirectProject, self._runner, self._database)
        served = partial(ServedProject, self._service, self._stand_in)
        team, project = {
            "service": (ServiceTeam, direct),
            "served": (ServiceTeam, served),
            "branches": (BranchingTeam, direct),
            "served-branches": (BranchingTeam, served),
        }[where]
        return team(folder.resolve(), project)


@contextmanager
def entered(runner, manager):
    """An asynchronous context, for code that is not."""
    try:
        yield runner.run(manager.__aenter__())
    finally:
        runner.run(manager.__aexit__(None, None, None))


def _script(where, steps):
    return f"{where}: {'; '.join(steps)}"


def _parse(script):
    where, _, steps = script.partition(":")
    return where, [step.strip() for step in steps.split(";") if step.strip()]
