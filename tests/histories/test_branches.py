"""Features and pull requests for each language lose no human text, and pay for nothing twice."""

import asyncio
import re

import pytest

from tests.support.histories.branches.oracle import BranchOracle
from tests.support.histories.scripts import Player, entered

pytestmark = pytest.mark.slow

# One for each way to go wrong. Each follows a first, merged translation.
KINDS = [
    "on search reword Velvet; insert Velvet Cobalt; on search fix fr Velvet wholly; rebase search;"
    " ship search squash kept",
    "reword Acorn; translate; review main fr Acorn wholly; on search move Acorn lockfile;"
    " translate search; reword Acorn; translate; ship search squash kept",
    "fix fr Garnet lightly; on export insert Garnet Anvil; translate export;"
    " on search reword Orchid; amend search Garnet; ship export rebase kept; translate search;"
    " ship search squash kept",
    "reword Velvet; on export reword Zephyr; translate export; reset export; translate;"
    " accept export rebase kept; ship export rebase kept; translate",
    "reword Acorn; translate; on export reword Candle; translate export;"
    " review main de Acorn lightly; on search reword Acorn; translate search;"
    " accept search merge deleted; accept export rebase deleted; move Dolphin target;"
    " ship export merge deleted; ship search rebase deleted",
    "on export reword Walnut; translate export; review export de own lightly;"
    " ship export squash kept; revise",
    "reword Yarrow; translate; on export rename_key Yarrow; translate export; drop export",
    "on export reword Walnut; translate export; review export de own lightly; amend export own;"
    " ship export merge kept",
    "on export reword Walnut; translate export; review export de own lightly; reword Umber;"
    " on export rename_key Walnut; ship export squash deleted",
    "on export delete Umber; translate export; review export de Walnut lightly; reword Velvet;"
    " ship export squash deleted",
    "switch; reword Umber; translate; review main de Umber lightly; on export move Walnut source;"
    " translate export; review export de Walnut lightly; ship export squash deleted",
    "on export split Island; translate export; fix de Island lightly; ship export rebase deleted",
    "on export reorder Garnet; translate export; review export de Kettle lightly; reword Falcon;"
    " split Kettle; translate; ship export squash deleted",
    "on export reword Walnut; translate export; review export de own wholly;"
    " accept export squash deleted; on export reword Walnut; ship export squash deleted",
    "on export reword Candle; translate export; accept export squash deleted; reword Candle;"
    " translate; review main de Candle wholly; ship export squash deleted; move Island target",
    "rename_key Walnut; move Walnut source; translate; reword Walnut",
    "on export move Kettle target; on export remove Acorn; translate export; move Kettle source;"
    " translate; reword Kettle; drop export",
    "on export reword Umber; translate export; review export de own lightly;"
    " accept export merge deleted; ship export rebase deleted; on search reword Zephyr;"
    " translate search; review search de own wholly; accept search rebase deleted;"
    " ship search rebase deleted",
    "on export split Timber; translate export; reword Candle; translate;"
    " review main de Candle lightly; remove Kettle; translate; review export de Candle lightly;"
    " accept export squash deleted; ship export squash deleted",
    "on export move Island target; translate export; on export reword Lantern; translate;"
    " accept export squash kept; ship export rebase deleted; fix de Juniper wholly",
    "prefer main main; on export reword Umber; translate export; review export de own lightly;"
    " accept export squash deleted; reword Zephyr; translate; review main de Velvet lightly;"
    " settle; ship export squash deleted",
    "prefer feature main; on export reword Lantern; translate export; accept export merge kept;"
    " insert Dolphin Beacon; translate; review main de Meadow lightly; settle; catch_up export;"
    " ship export squash deleted",
    "on export reword Umber; translate export; stack search export; on search reword Yarrow;"
    " translate search; review search fr Yarrow lightly; ship export squash deleted; translate;"
    " drop search",
    "switch; move Yarrow target; translate; move Walnut source; translate",
    "prefer main main; on export reword Umber; translate export; review export de own lightly;"
    " accept export squash deleted; on search reword Zephyr; translate search;"
    " accept search squash deleted; fold export search squash; translate",
    "prefer main main; on export reword Umber; translate export; review export de own lightly;"
    " accept export squash deleted; on search reword Zephyr; translate search;"
    " accept search squash deleted; rebase export search; translate",
    "prefer main main; on export move Umber source; on export reword Umber; translate export;"
    " review export de own lightly; accept export squash deleted; reword Zephyr; settle;"
    " ship export squash deleted",
    "prefer feature feature; on export reword Lantern; translate export;"
    " accept export squash deleted; reword Dolphin; translate; review main de Dolphin lightly;"
    " settle; move Lantern source; ship export squash deleted",
    "on themes reword Quartz; translate themes; on search reword Harbor;"
    " on themes move Pebble lockfile; amend search Pebble; ship themes squash kept;"
    " fix de Pebble wholly; ship search rebase deleted",
    "on export move Timber lockfile; translate export; on search reword Timber;"
    " translate search; accept search squash deleted; ship search squash deleted;"
    " move Timber source",
    "on export reword Yarrow; on export reword Walnut; move Yarrow target; translate;"
    " ship export squash deleted; reword Yarrow",
    "reword Walnut; translate; review main de Walnut lightly; on export insert Walnut Anvil;"
    " translate export; fix de Walnut wholly; ship export rebase deleted",
    "on themes reword Quartz; translate themes; on search reword Harbor; translate search;"
    " on themes move Pebble lockfile; review themes de own wholly; amend search Pebble;"
    " ship themes squash kept; translate; drop themes; review search de Quartz wholly;"
    " fix de Pebble wholly; ship search rebase deleted; merge fr merge deleted",
    "on themes reword Harbor; on themes fix de Juniper lightly; split Juniper; settle;"
    " ship themes squash deleted",
    "on themes reword Harbor; on themes fix de Juniper lightly; split Juniper; reword Juniper;"
    " settle; ship themes squash deleted; reword Juniper",
    "on export reword Velvet; translate export; move Zephyr lockfile;"
    " review export de Walnut wholly; amend export Walnut; ship export rebase kept; revise",
    "on search reword Zephyr; translate search; review search de own wholly;"
    " on search fix de Zephyr wholly; ship search merge deleted; move Zephyr target",
    "on search reword Candle; translate search; review search de Garnet lightly; reset search;"
    " translate; translate; reword Candle; translate",
    "on export insert Umber Anvil; translate export; review export fr Velvet lightly;"
    " rename_key Velvet; reword Velvet; translate; ship export squash kept",
    "on search move Juniper target; ship search rebase kept; move Candle lockfile; translate",
    "fix de Zephyr lightly; on search insert Zephyr Anvil; translate search;"
    " review search de Zephyr lightly; on export reword Zephyr; ship export merge deleted;"
    " rebase search; translate",
    "translate; review main de Juniper lightly; on search reword Falcon; translate search;"
    " review main de Juniper wholly; on search reword Juniper; ship search rebase kept",
    "only catalogs; settle; on search move Walnut target; on search add_file Anvil; reword Umber;"
    " translate; review main fr Umber lightly; ship search merge deleted; remove Umber",
    "on themes reword Acorn; translate themes; on export fix fr Acorn wholly;"
    " review themes fr Acorn lightly; rename themes; ship themes rebase deleted;"
    " ship export rebase deleted",
    "on search insert Yarrow Anvil; translate search; on export reword Velvet; translate export;"
    " review export fr Zephyr wholly; review search fr Zephyr lightly;"
    " on export move Zephyr source; reword Zephyr; ship export merge kept;"
    " ship search rebase deleted",
    "on themes add_file Cobalt; translate themes; on themes reword Velvet; translate themes;"
    " amend themes Velvet; ship themes squash deleted",
    "fix de Garnet lightly; on export split Garnet; translate export; fix de Garnet lightly;"
    " ship export squash deleted",
    "delete Garnet; on themes insert Falcon Anvil; on export delete Island; ship themes merge kept;"
    " ship export squash kept; translate",
    "on export delete Island; translate export; review export de Falcon lightly; reword Island;"
    " translate; drop export",
    # A fix of a key that the other branch renames and rewords at once.
    "on search reword Umber; on search rename_key Umber; translate search; reword Zephyr;"
    " translate; review main de Umber wholly; accept search squash deleted;"
    " ship search squash deleted",
    "on search reword Zephyr; translate search; review search de Umber wholly; reword Umber;"
    " rename_key Umber; settle; ship search squash deleted",
    # A fix of a block, while an unrelated one takes its place on the other branch.
    "on export insert Island Anvil; on export delete Island; translate export;"
    " fix de Island lightly; ship export squash deleted",
    "on export insert Island Anvil; on export delete Island; translate export;"
    " accept export squash deleted; reword Garnet; translate; review main de Island wholly;"
    " ship export merge deleted",
    "on export reword Garnet; translate export; review export de Island lightly;"
    " insert Island Anvil; delete Island; translate; ship export merge deleted",
    *(
        "translate; review main de Garnet lightly; on search reword Falcon; translate search;"
        f" review main de Garnet wholly; {steps}; accept search squash deleted;"
        " ship search squash deleted"
        for steps in ("translate", "reword Garnet; translate", "reword Garnet; translate search")
    ),
]
# The service never sees the feature's last push.
UNSEEN = [
    "on export reword Walnut; translate export; review export de own lightly; amend export own;"
    " rename export; ship export squash deleted",
    "on export insert Walnut Anvil; translate export; review export de own lightly;"
    " on export reword Anvil; ship export squash deleted",
    "on export insert Garnet Anvil; translate export; review export de own lightly;"
    " on export reword Anvil; ship export squash deleted",
]
SERVED = (
    "served-branches: only catalogs; switch; translate; on export reword Walnut; translate export;"
    " review export fr own lightly; merge de squash deleted; ship export squash deleted"
)


@pytest.fixture
def runner():
    with asyncio.Runner() as runner:
        yield runner


@pytest.fixture
def player(runner, database_url):
    from dragoman.service.store.database import open_database

    with entered(runner, open_database(database_url)) as database:
        yield Player(runner, database)


def script(steps):
    kind = "catalogs" if re.search("Umber|Velvet|Walnut|Yarrow", steps) else "pages"
    return f"branches: only {kind}; settle; {steps}"


@pytest.mark.parametrize("steps", KINDS)
def test_each_kind(player, steps):
    assert not player.play(script(steps))


@pytest.mark.parametrize("steps", UNSEEN)
def test_a_reworded_feature_keeps_its_review(player, steps, monkeypatch):
    monkeypatch.setattr(BranchOracle, "allow_quoting", lambda *_: None)
    assert not player.play(script(steps))


def test_two_first_translations_of_a_page_that_one_feature_moved(player):
    steps = (
        "translate; on export move Candle target; on export reword Badger; translate export;"
        " on search reword Candle; translate search; accept export squash kept;"
        " ship export rebase kept; ship search merge deleted"
    )
    assert not player.play(f"branches: only pages; {steps}")


def test_a_feature_that_removes_a_page_which_both_branches_had_translated(player):
    steps = (
        "translate; review main de Kettle lightly; on export reword Kettle; translate export;"
        " on export remove Kettle; ship export merge kept"
    )
    assert not player.play(f"branches: only pages; {steps}")


def test_a_review_of_a_first_translation_follows_a_block_that_a_feature_moved(player):
    steps = (
        "translate; on export split Quartz; translate export; review main fr Quartz lightly;"
        " ship export rebase kept"
    )
    assert not player.play(f"branches: only pages; {steps}")


def test_a_review_of_a_first_translation_follows_a_catalog_that_a_feature_moved(player):
    steps = (
        "translate; on search reword Umber; on search move Velvet source; translate search;"
        " review main de Umber wholly; accept search squash deleted; ship search rebase deleted"
    )
    assert not player.play(f"branches: only catalogs; {steps}")


def test_a_merged_feature_gets_no_new_branch_for_what_it_took_in(player):
    steps = (
        "translate; on export insert Nutmeg Anvil; reword Nutmeg; on search reword Orchid;"
        " translate search; reset search; on export reword Nutmeg; translate export;"
        " accept search squash deleted; catch_up export; ship search squash deleted;"
        " ship export squash kept; translate"
    )
    assert not player.play(f"branches: only pages; {steps}")


@pytest.mark.parametrize("change", ["reorder Falcon", "delete Falcon"])
def test_a_feature_with_no_new_text_is_seen_to_merge_into_a_file_that_has_moved(player, change):
    steps = (
        f"settle; on export {change}; translate export; review export de Meadow lightly;"
        " move Harbor lockfile; ship export squash kept"
    )
    assert not player.play(f"branches: only pages; {steps}")


@pytest.mark.parametrize("first", ["translate", "settle"])
@pytest.mark.parametrize("later", ["translate", "translate search"])
def test_a_review_stays_under_a_key_that_is_deleted_and_comes_back_reworded(player, first, later):
    steps = (
        f"{first}; on export insert Umber Anvil; translate export; on search reword Umber;"
        f" review export de Umber wholly; ship export merge deleted; delete Umber; {later};"
        " ship search merge kept"
    )
    assert not player.play(f"branches: only catalogs; {steps}")


@pytest.mark.parametrize("later", ["reword Yarrow", "delete Yarrow", "move Yarrow source"])
def test_a_renamed_key_gets_a_text_that_the_pull_request_had_earlier(player, later):
    steps = (
        f"translate; on export move Zephyr source; translate export; {later}; translate;"
        " on export rename_key Yarrow; translate export"
    )
    assert not player.play(f"branches: only catalogs; {steps}")


def test_a_renamed_key_gets_an_earlier_text_while_two_features_move_its_file(player):
    steps = (
        "translate; on export move Zephyr source; translate export; reword Yarrow; translate;"
        " review main fr Yarrow wholly; on search insert Yarrow Anvil; translate search;"
        " on search move Umber lockfile; translate search; on export rename_key Yarrow;"
        " translate export; ship search rebase kept; translate; drop search; drop export"
    )
    assert not player.play(f"branches: only catalogs; {steps}")


@pytest.mark.parametrize("step", ["rename export", "amend export own", "rebase export"])
def test_a_review_is_still_its_features_own_once_its_commit_is_gone(player, step, monkeypatch):
    """The default branch has another person's text, which is the one to give way."""
    monkeypatch.setattr(BranchOracle, "_is_contested", lambda _, mark: mark != "MARKA")
    steps = (
        "on export reword Zephyr; translate export; review export de Umber lightly;"
        f" fix de Umber wholly; reword Velvet; translate; {step}; translate export;"
        " ship export squash deleted"
    )
    assert not player.play(script(steps))


def test_a_section_takes_its_unmerged_texts_to_a_features_new_page(player, monkeypatch):
    monkeypatch.setattr(BranchOracle, "allow_paying", lambda *_, **__: None)
    steps = "translate; on export split Garnet; translate export; ship export squash deleted"
    assert not player.play(f"branches: only pages; {steps}")


@pytest.mark.parametrize("later", ["translate", "review main de Garnet wholly; settle"])
def test_a_review_follows_its_section_to_a_page_that_comes_translated(player, later):
    steps = (
        "translate; review main de Garnet lightly; on export split Garnet; translate export;"
        f" {later}; accept export squash deleted; ship export squash deleted"
    )
    assert not player.play(f"branches: only pages; {steps}")


def test_a_feature_borrows_from_a_pull_request_that_has_yet_to_follow_a_move(player):
    steps = "translate; move Yarrow lockfile; on export rename_key Yarrow; translate export"
    assert not player.play(f"branches: only catalogs; {steps}")


def test_a_review_is_quoted_where_nothing_shows_the_merge(player):
    steps = (
        "on export reword Walnut; translate export; review export de own lightly;"
        " on export reword Walnut; ship export squash deleted"
    )
    assert not player.play(script(steps))


def test_through_webhooks_and_temporal(runner, service, model):
    assert not Player(runner, None, service, model).play(SERVED)


def test_the_oracle_notices_a_feature_whose_work_is_not_taken_over(player, monkeypatch):
    monkeypatch.setattr("dragoman.service.sessions.tidying._find_heir", lambda *_: None)
    steps = "translate; on export reword Walnut; translate export; ship export squash deleted"
    assert player.play(f"branches: only catalogs; {steps}").kind == "paid twice"
