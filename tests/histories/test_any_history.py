"""Any history ends with today's version of every sentence, and with every human mark in place."""

import asyncio

import pytest

from tests.support.histories.scripts import Player, entered, random_script
from tests.support.histories.sentences import Model, translated

pytestmark = pytest.mark.slow

# One for each way to go wrong. `translate` at the start stands for a first, merged translation.
EVERYWHERE = [
    "translate; branch_fix Garnet lightly; reword Garnet; translate; land merge",
    "translate; branch_fix Walnut wholly; reword Walnut; land squash",
    "translate; branch_fix Garnet lightly; reword Garnet; translate; land pick",
    "translate; reword Dolphin; format Dolphin wide",
    "translate; reword Walnut; translate; save_buffer Walnut 1",
    "translate; reword Garnet; delete_lockfiles",
    "adopt; reword Garnet; reword Walnut",
    "translate; fix Garnet lightly; delete Garnet; translate; revert",
    "translate; fix Pebble wholly; empty Pebble; translate; revert",
    "translate; fix Island lightly; split Island",
    "adopt; reverse_front_matter Acorn",
    "adopt; trade Ember Anvil Beacon",
    "translate; anchor Ember; reword Ember",
    "translate; reword Garnet; stumble Island",
    "translate; rename_folder Garnet later",
    "translate; pad_tables Timber",
]
IN_GIT = [
    "translate; fix Island lightly; reword Garnet; restore",
    "ignore_lockfiles; translate; clone; reword Garnet",
    "translate; merge_branches Garnet Island Anvil ours theirs",
    "translate; merge_branches Walnut Walnut Anvil theirs both",
    "adopt; translate; force Pebble",
]
IN_THE_SERVICE = [
    "translate; reword Garnet; translate; move Garnet target",
    "translate; publish_and_revert Walnut",
    "translate; reword Walnut; review_and_revert Velvet broken",
    "translate; publish Walnut; draft Walnut; close; publish Umber",
    "translate; add_catalog Anvil; translate; remove Anvil",
]
SERVED = "translate; reword Island; translate; reword Garnet; review_during_session Garnet"


def in_the_service(where, steps):
    return f"{where}: {steps.replace('translate;', 'translate; merge squash deleted;', 1)}"


def assert_right(player, scripts):
    faults = [f"'{script}'\n{wrong}" for script in scripts if (wrong := player.play(script))]
    assert not faults, "\n\n".join(faults)


@pytest.fixture
def runner():
    with asyncio.Runner() as runner:
        yield runner


@pytest.mark.parametrize("steps", EVERYWHERE + IN_GIT)
def test_each_kind_in_git(runner, steps):
    assert_right(Player(runner), [f"git: {steps}"])


def test_random_histories_in_git(runner):
    assert_right(Player(runner), [random_script("git", seed) for seed in range(50)])


def test_each_kind_and_random_histories_in_the_service(runner, database_url):
    from dragoman.service.store.database import open_database

    scripts = [in_the_service("service", steps) for steps in EVERYWHERE + IN_THE_SERVICE]
    scripts += [random_script("service", seed) for seed in range(10)]
    with entered(runner, open_database(database_url)) as database:
        assert_right(Player(runner, database), scripts)


def test_a_history_through_webhooks_and_temporal(runner, service, model):
    assert_right(Player(runner, None, service, model), [in_the_service("served", SERVED)])


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (lambda source, human: translated(source), "human text lost"),
        (lambda source, human: human or translated(source), "stale text"),
    ],
)
def test_the_oracle_notices_a_model_that_fails_people(runner, monkeypatch, answer, kind):
    monkeypatch.setattr(Model, "answer", staticmethod(answer))
    wrong = Player(runner).play("git: translate; fix Walnut lightly; reword Walnut")
    assert wrong.kind == kind
