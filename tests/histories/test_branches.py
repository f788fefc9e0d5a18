"""Features and pull requests for each language lose no human text, and pay for nothing twice."""

import asyncio
import re

import pytest

from tests.support.histories.scripts import Player, entered

pytestmark = pytest.mark.slow

# One for each way to go wrong. Each follows a first, merged translation.
KINDS = [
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


@pytest.mark.parametrize("steps", KINDS)
def test_each_kind(player, steps):
    kind = "catalogs" if re.search("Umber|Velvet|Walnut|Yarrow", steps) else "pages"
    assert not player.play(f"branches: only {kind}; settle; {steps}")


def test_through_webhooks_and_temporal(runner, service, model):
    assert not Player(runner, None, service, model).play(SERVED)


def test_the_oracle_notices_a_feature_whose_work_is_not_taken_over(player, monkeypatch):
    monkeypatch.setattr("dragoman.service.sessions.tidying._find_heir", lambda *_: None)
    steps = "translate; on export reword Walnut; translate export; ship export squash deleted"
    assert player.play(f"branches: only catalogs; {steps}").kind == "paid twice"
