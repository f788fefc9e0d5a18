"""Any history ends with today's version of every sentence, and with every human mark in place."""

import asyncio
import re

import pytest

from tests.support.histories.oracle import Oracle
from tests.support.histories.scripts import Player, entered, random_script
from tests.support.histories.sentences import Model, translated

pytestmark = pytest.mark.slow

# One for each way to go wrong. `translate` at the start stands for a first, merged translation.
EVERYWHERE = [
    "translate; branch_fix Garnet lightly; reword Garnet; translate; land merge",
    "translate; branch_fix Walnut wholly; reword Walnut; land squash",
    "translate; reword Walnut; translate; save_buffer Walnut 1",
    "translate; reword Garnet; delete_lockfiles",
    "translate; branch_fix Walnut wholly; reword Walnut; translate; land pick",
    "adopt; reword Walnut",
    "adopt; reword Walnut; move Walnut source",
    "translate; fix Garnet lightly; delete Garnet; translate; revert",
    "translate; fix Island lightly; split Island",
    "translate; reword Garnet; stumble Island move",
    "translate; move Walnut target; reword Walnut",
    "adopt; translate; rename_key Velvet; reword Velvet",
    "translate; move Zephyr source; delete_lockfiles",
    "translate; branch_fix Juniper lightly; split Juniper; translate; land squash",
    "adopt; branch_fix Falcon lightly; split Falcon; translate; land merge; remove Falcon;"
    " translate; revert",
    "adopt; split Falcon; remove Island; translate; revert; trade Island Anvil Beacon",
    "adopt; split Falcon; remove Island; reword Falcon",
]
IN_GIT = [
    "only pages; adopt; move Juniper lockfile; reword Ember; restore;"
    " merge_branches Juniper Ember Anvil ours theirs; update Ember; revert; update Ember;"
    " branch_fix Ember lightly; split Ember; translate; land merge",
    "translate; rename_key Yarrow; reword_both Yarrow",
    "translate; rename_key Yarrow; reword Yarrow; fix Yarrow lightly",
    "adopt; rename_key Yarrow; reword_both Yarrow",
    "adopt; rename_key Yarrow; fix Yarrow lightly; reword Yarrow",
    "only catalogs; translate; branch_fix Velvet lightly; rename_key Zephyr; reword Velvet;"
    " stumble Walnut move; land squash",
    "translate; branch_fix Juniper wholly; split Juniper; translate; land merge",
    "translate; fix Falcon wholly; branch_fix Falcon lightly; split Falcon; translate; land merge",
    "translate; branch_fix Garnet lightly; split Garnet; translate; land merge;"
    " insert Garnet Anvil",
    "translate; branch_fix Timber lightly; delete Timber; translate; land squash",
    "translate; branch_fix Garnet lightly; delete Garnet; translate; land pick; translate; revert",
    "translate; branch_fix Garnet lightly; reword Garnet; translate; land pick",
    "translate; branch_fix Garnet wholly; reword Garnet; translate; land pick",
    "translate; rename_key Walnut; branch_fix Walnut wholly; reword Walnut; translate; land pick",
    "translate; reword Dolphin; format Dolphin wide",
    "adopt; reword Garnet",
    "translate; fix Pebble wholly; empty Pebble; translate; revert",
    "adopt; reverse_front_matter Acorn",
    "adopt; trade Ember Anvil Beacon",
    "translate; anchor Ember; reword Ember",
    "translate; reword Garnet; stumble Island",
    "translate; rename_folder Garnet later",
    "translate; pad_tables Timber",
    "translate; fix Island lightly; reword Island; split Harbor",
    "translate; insert Meadow Anvil; translate; save_buffer Meadow 1",
    "adopt; reword Walnut; delete Walnut; translate; revert",
    "adopt; reword Timber; split Timber",
    "translate; reword Raven; branch_fix Raven wholly; reword Raven; translate; land merge;"
    " translate; save_buffer Raven 1 Raven",
    "translate; fix Island lightly; reword Garnet; restore",
    "ignore_lockfiles; translate; clone; reword Garnet",
    "translate; merge_branches Garnet Island Anvil ours theirs",
    "translate; merge_branches Walnut Walnut Anvil theirs both",
    "adopt; translate; force Pebble",
    "translate; reword Raven; fix Raven lightly; delete Pebble",
    "translate; add_catalog Anvil; rename_folder Walnut now; move Walnut source",
    "translate; rename_folder Walnut now; branch_fix Walnut lightly; reword Walnut; land squash;"
    " move Walnut source; translate uncommitted",
    "translate; insert Raven Beacon; branch_fix Raven wholly; reword Raven; land merge;"
    " delete Raven; translate; revert",
    "adopt; empty Walnut; translate; revert; move Walnut source; delete Walnut",
    "translate; fix Raven wholly; reword Raven; insert Raven Anvil; translate;"
    " save_buffer Raven 1 Raven",
    "translate; fix Saddle wholly; translate; reword Saddle; delete Saddle; translate; revert",
    "translate; fix Island wholly; reword Island; trade Island Anvil Beacon; translate; revert",
    "adopt; reword Harbor; remove Harbor; translate; revert; fix Harbor wholly",
    "adopt; reword Harbor; remove Harbor; translate; delete_lockfiles; revert; fix Harbor lightly",
    "adopt; anchor Harbor; delete Harbor; translate; revert; reword Harbor",
    "adopt; split Saddle; reword Quartz; translate; reword Quartz; translate; revert; revert",
    "adopt; reword Harbor; remove Harbor; translate; revert; fix Harbor wholly;"
    " rename_folder Harbor now",
    "translate; reword Falcon; translate; branch_fix Falcon lightly; split Falcon; translate;"
    " land pick",
    "translate; branch_fix Harbor lightly; split Harbor; translate; land squash; split Island",
    "translate; fix Saddle wholly; move Saddle source; empty Saddle; translate; revert",
    "adopt; move Falcon source; remove Falcon; translate; revert; rename_folder Falcon now",
    "translate; reword Harbor; reword_both Garnet; branch_fix Harbor lightly; split Harbor;"
    " land squash",
    "translate; reword Walnut; reword_both Umber; branch_fix Walnut lightly; delete Walnut;"
    " land squash; revert",
    "split Juniper; translate; branch_fix Lantern lightly; split Lantern; translate; land pick",
    "translate; branch_fix Meadow lightly; reword Meadow; translate; land merge;"
    " insert Lantern Anvil; translate; save_buffer Meadow 1 Lantern",
    "translate; trade Ember Anvil Beacon; branch_fix Kettle lightly; split Kettle; translate;"
    " land squash",
    "translate; reword Walnut; branch_fix Walnut wholly; translate; land pick",
    "translate; reword Garnet; branch_fix Garnet wholly; translate; land pick",
    "translate; reword Lantern; translate; revert; fix Lantern lightly; split Lantern",
    "translate; split Lantern; translate; fix Lantern lightly; revert",
    "adopt; branch_fix Lantern lightly; split Lantern; translate; land squash; translate; revert",
    "translate; reword Walnut; branch_fix Walnut lightly; delete Walnut; translate;"
    " land squash; revert",
    "translate; insert Meadow Anvil; branch_fix Meadow wholly; translate; land pick; delete Meadow",
    "translate; branch_fix Timber lightly; split Timber; translate; land squash; empty Timber;"
    " translate; revert",
    "translate; branch_fix Pebble wholly; delete Pebble; translate; land pick",
    "adopt; insert Candle Anvil; branch_fix Candle lightly; delete Candle; translate; land pick",
    "translate; branch_fix Raven wholly; land merge; branch_fix Raven lightly; save_buffer Raven 3;"
    " delete Raven; translate; land squash",
    "translate; branch_fix Island wholly; delete Harbor; translate; land pick",
    "translate; branch_fix Candle wholly; empty Island; translate; land pick",
    "adopt; move Pebble source; empty Pebble; translate; revert",
    "translate; reword Falcon; update Falcon; branch_fix Falcon lightly; split Falcon; translate;"
    " land merge",
    "merge_branches Umber Zephyr Anvil both both; rename_key Zephyr; save_buffer Zephyr 1 Zephyr",
    "translate; insert Falcon Anvil; fix Candle wholly; translate; save_buffer Candle 2 Candle",
    "unpack Harbor Anvil Beacon; translate; format Orchid wide; save_buffer Orchid 2 Quartz;"
    " split Quartz; translate; save_buffer Orchid 2",
    "unpack Ember Anvil Beacon; branch_fix Kettle lightly; split Kettle; translate; land merge",
    "merge_branches Lantern Juniper Anvil theirs both; branch_fix Juniper lightly; split Juniper;"
    " translate; land pick; branch_fix Juniper lightly; translate; land pick; revert",
    "translate; reword Velvet; restore; rename_folder Velvet now; fix Velvet wholly;"
    " translate uncommitted",
    "adopt; rename_key Yarrow; fix Yarrow lightly; revert; reword Yarrow",
    "translate; reword Island; update Island; branch_fix Candle wholly; translate; land merge",
    # The translation is copied along with its source's move, and the old one stays.
    "translate; move Saddle source; restore; fix Saddle lightly; split Saddle",
    "adopt; translate; move Saddle source; restore; fix Saddle lightly; split Saddle",
    "adopt; translate; move Umber source; restore; fix Umber lightly; split Umber",
    # The second fix is in no commit but that of the model's update.
    *(
        f"translate; fix {name} lightly; translate; reword {name}; fix {name} lightly;"
        " translate uncommitted; revert"
        for name in ("Kettle", "Yarrow")
    ),
]
IN_THE_SERVICE = [
    "only catalogs; translate; merge merge deleted; move Umber target; empty Yarrow; translate; "
    "revert",
    "translate; reword Garnet; translate; move Garnet target",
    "translate; reword Walnut; translate; review Walnut lightly; move Walnut source; reword Walnut",
    "translate; publish_and_revert Walnut",
    "translate; reword Walnut; rename_folder Walnut later",
    "translate; publish Umber; reword Walnut; translate; rename_folder Walnut later",
    "adopt; reword Walnut; translate; move Walnut target; fix Walnut wholly",
    "translate; reword Kettle; translate; fix Kettle lightly; remove Kettle; translate; revert",
    "translate; reword Walnut; review_and_revert Velvet broken",
    "translate; publish Walnut; draft Walnut; close; publish Umber",
    "translate; publish Walnut; close",
    "adopt; translate; fix Pebble lightly; delete Pebble; translate; revert",
    "adopt; translate; move Zephyr target; add_catalog Anvil; delete Walnut",
    "adopt; reword Velvet; publish Walnut; fix Velvet lightly; reword Velvet; translate; revert",
    "translate; publish Velvet; fix Yarrow wholly; review Yarrow wholly; empty Yarrow; translate; "
    "revert",
    "adopt; reword Raven; translate; revert; merge merge kept; save_buffer Raven 1 Raven; "
    "empty Raven; translate; revert",
    "adopt; empty Pebble; translate; revert; merge squash deleted",
    "adopt; translate; merge squash deleted; reword Walnut; translate; revert; merge squash kept",
    "pad_tables Timber; move Falcon target; translate; delete_lockfiles",
    "adopt; delete Island; reword Raven; translate; reword Raven",
    "translate; merge merge deleted; reword Walnut; translate; review Walnut wholly; "
    "delete Walnut; translate; revert; fix Umber lightly",
    "translate; merge merge kept; reword Badger; branch_fix Badger lightly; translate; "
    "land merge; rename_folder Badger now",
    "translate; merge merge deleted; reword Walnut; branch_fix Walnut wholly; land merge; "
    "translate; reword Walnut; translate; revert; fix Zephyr wholly",
    "translate; branch_fix Walnut wholly; move Walnut source; translate; land squash",
    "adopt; move Walnut source; translate; reword Walnut",
    "translate; publish Walnut; reword Walnut; translate; revert; close",
    "translate; add_catalog Anvil; translate; remove Anvil",
    "translate; reword Walnut; translate; move Walnut lockfile; fix Walnut wholly;"
    " rename_folder Walnut later",
    "translate; delete Saddle; translate; revert; fix Saddle wholly",
    "translate; rename_key Walnut; branch_fix Walnut wholly; reword Walnut; translate; land pick",
    "adopt; branch_fix Raven lightly; reword Raven; translate; land merge; reword Raven;"
    " translate; revert",
    "adopt; empty Walnut; translate; revert; move Walnut source; delete Walnut",
    "translate; reword Raven; translate; review Raven wholly; fix Raven wholly",
    "translate; publish Zephyr; reword_both Zephyr; reword Zephyr",
    "adopt; translate; reword Walnut; fix Walnut wholly; merge squash deleted",
    "translate; move Walnut target; reword Walnut; translate; fix Walnut wholly",
    "adopt; branch_fix Quartz lightly; reword Quartz; translate; land merge; delete Quartz;"
    " translate; revert",
    "adopt; reword Dolphin; reword Lantern; translate; rename_folder Lantern later; update Lantern",
    "adopt; rename_key Walnut; translate; fix Walnut lightly; reword Walnut",
    "adopt; branch_fix Timber lightly; split Timber; translate; land merge",
    "adopt; reword Umber; translate; revert; rename_folder Umber now",
    "adopt; empty Harbor; translate; revert; merge squash deleted; reword Harbor",
    "adopt; reword Velvet; translate; move Velvet lockfile; move Velvet source",
    "adopt; review_and_revert Zephyr valid; rename_key Zephyr",
    "adopt; review_and_revert Zephyr valid; rename_folder Zephyr later",
    "adopt; reword Meadow; translate; format Meadow wide",
    "translate; reword Juniper; translate; review Juniper wholly; format Juniper narrow;"
    " remove Juniper; translate; revert; fix Juniper wholly",
    "adopt; empty Ember; translate; revert; move Ember target; merge squash kept",
    "adopt; reword Zephyr; translate; move Zephyr lockfile; merge squash kept; fix Zephyr lightly",
    "translate; reword Lantern; update Lantern; translate; format Badger narrow",
    "translate; reword Walnut; update Walnut; translate; fix Umber lightly",
    "review_and_revert Saddle valid; split Saddle",
    "adopt; translate; reword_both Timber; reword Timber; move Timber source; reword Timber",
    "translate; rename_folder Walnut later; publish Walnut; fix Walnut lightly; reword Walnut",
    "translate; delete Umber; translate; revert; merge squash deleted; reword Umber;"
    " save_buffer Umber 2 Umber",
    "translate; delete Garnet; translate; revert; merge squash deleted; reword Garnet;"
    " save_buffer Garnet 2 Garnet",
    "adopt; trade Quartz Anvil Beacon; translate; revert; reword Raven",
    "adopt; reword Kettle; trade Kettle Beacon Cobalt; translate; revert",
    "adopt; reword Lantern; translate; branch_fix Lantern wholly; land squash; close",
    "adopt; branch_fix Candle lightly; reword Candle; translate; land pick; empty Candle;"
    " translate; revert; merge squash deleted",
    "adopt; branch_fix Island lightly; delete Island; translate; land pick; translate; revert;"
    " merge squash deleted",
    "translate; merge merge kept; reorder Raven; delete Raven; translate; revert;"
    " merge squash kept; save_buffer Raven 2 Raven",
    "adopt; empty Garnet; translate; revert; move Garnet target",
    "adopt; publish Yarrow; reword Yarrow; translate; move Yarrow lockfile; reword Yarrow",
    "adopt; translate; fix Falcon wholly; review Falcon wholly; split Falcon",
    "publish_and_revert Zephyr; delete Zephyr; translate; revert; merge merge deleted",
    "translate; merge merge kept; reword Meadow; remove Meadow; translate; revert;"
    " move Badger target",
    "adopt; empty Pebble; translate; revert; stumble Pebble move",
    "translate; merge squash kept; move Timber target; translate; review Timber wholly;"
    " delete Timber; translate; revert",
    "translate; merge squash kept; reword Raven; translate; review Timber wholly; delete Timber;"
    " translate; fix Nutmeg lightly; revert",
    "adopt; reword Walnut; translate; reword Walnut; merge squash kept",
    "translate; reword Island; translate; split Garnet; review_during_session Garnet",
    "translate; fix Kettle lightly; reword Island; translate; split Kettle;"
    " review_during_session Kettle",
    "translate; insert Island Anvil; branch_fix Island lightly; delete Island; translate;"
    " land pick",
    "translate; insert Island Anvil; branch_fix Island lightly; delete Island; translate;"
    " land squash; translate; merge squash deleted; revert",
    "translate; branch_fix Kettle wholly; trade Kettle Anvil Beacon; translate; land merge",
    "translate; branch_fix Kettle wholly; trade Kettle Anvil Beacon; translate; land pick",
]
# Git takes the page that a section went to for the one that it left, and settles a fix into it.
IN_ANOTHER_PAGE = [
    f"translate; branch_fix Pebble {how}; split Quartz; remove Nutmeg; translate; land {style}"
    for how, style in (("lightly", "squash"), ("wholly", "pick"))
]
MOVED_AND_REWORDED = [
    "translate; branch_fix Garnet lightly; split Garnet; reword Garnet; translate; land merge",
    "translate; fix Garnet lightly; translate; branch_fix Garnet lightly; split Garnet; translate;"
    " reword Garnet; translate; land squash",
]
# A fix is squashed onto a rewording and updated by the model, and the rewording is reverted.
LATE_FIXES = {
    "git": [
        "translate; branch_fix Garnet lightly; reword Garnet; land squash; translate; revert",
        "translate; branch_fix Walnut lightly; reword Walnut; translate; land squash; translate;"
        " revert",
        "translate; reword Walnut; branch_fix Walnut wholly; reword Walnut; land squash; translate;"
        " revert",
        "translate; branch_fix Garnet wholly; reword Garnet; land squash; translate; reword Garnet;"
        " translate; revert; revert",
    ],
    "service": [
        "translate; reword Walnut; translate; review Walnut lightly; reword Walnut;"
        " merge squash deleted; translate; merge squash deleted; revert",
        "translate; branch_fix Garnet lightly; reword Garnet; land squash; translate; revert",
    ],
}
SERVED = "translate; reword Island; translate; reword Garnet; review_during_session Garnet"


def script(where, steps):
    """With only the kind of file that it is about."""
    kind = "catalogs" if re.search("Umber|Velvet|Walnut|Zephyr|catalog", steps) else "pages"
    if where != "git" and not steps.startswith("adopt"):
        steps = steps.replace("translate;", "translate; merge squash deleted;", 1)
    return f"{where}: only {kind}; {steps}"


def assert_right(player, scripts):
    faults = [f"'{one}'\n{wrong}" for one in scripts if (wrong := player.play(one))]
    assert not faults, "\n\n".join(faults)


@pytest.fixture
def runner():
    with asyncio.Runner() as runner:
        yield runner


@pytest.mark.parametrize("steps", EVERYWHERE + IN_GIT + IN_ANOTHER_PAGE)
def test_each_kind_in_git(runner, steps):
    assert_right(Player(runner), [script("git", steps)])


def test_random_histories_in_git(runner):
    assert_right(Player(runner), [random_script("git", seed) for seed in range(8)])


def test_each_kind_and_random_histories_in_the_service(runner, database_url):
    from dragoman.service.store.database import open_database

    scripts = [script("service", steps) for steps in EVERYWHERE + IN_THE_SERVICE]
    scripts += [random_script("service", seed) for seed in range(2)]
    with entered(runner, open_database(database_url)) as database:
        assert_right(Player(runner, database), scripts)


@pytest.mark.parametrize("steps", MOVED_AND_REWORDED)
def test_a_late_fix_follows_a_block_that_moved_and_was_reworded(runner, monkeypatch, steps):
    monkeypatch.setattr(Oracle, "note_report", lambda *_: None)
    assert_right(Player(runner), [script("git", steps)])


def assert_the_model_is_asked_about_the_fix_again(player, where, monkeypatch):
    """Its update keeps a fix's mark, so the oracle cannot tell the two apart.

    Git does not show which source a squashed fix is for, so the revert costs this one request.
    """
    answer, shown = Model.answer, []

    def noting(model, source, human):
        shown.extend([human] if human else [])
        return answer(model, source, human)

    monkeypatch.setattr(Model, "answer", noting)
    monkeypatch.setattr(Oracle, "judge_requests", lambda *_: None)
    for steps in LATE_FIXES[where]:
        shown.clear()
        assert_right(player, [script(where, steps)])
        assert shown[-1] == shown[0] and shown.count(shown[0]) == 2, steps


def test_a_squashed_fix_returns_with_a_revert_in_git(runner, monkeypatch):
    assert_the_model_is_asked_about_the_fix_again(Player(runner), "git", monkeypatch)


def test_a_squashed_fix_returns_with_a_revert_in_the_service(runner, database_url, monkeypatch):
    from dragoman.service.store.database import open_database

    with entered(runner, open_database(database_url)) as database:
        player = Player(runner, database)
        assert_the_model_is_asked_about_the_fix_again(player, "service", monkeypatch)


def test_a_history_through_webhooks_and_temporal(runner, service, model):
    assert_right(Player(runner, None, service, model), [script("served", SERVED)])


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (lambda source, human: translated(source), "human text lost"),
        (lambda source, human: human or translated(source), "stale text"),
    ],
)
def test_the_oracle_notices_a_model_that_fails_people(runner, monkeypatch, answer, kind):
    monkeypatch.setattr(Model, "answer", staticmethod(answer))
    wrong = Player(runner).play("git: only catalogs; translate; fix Walnut lightly; reword Walnut")
    assert wrong.kind == kind
