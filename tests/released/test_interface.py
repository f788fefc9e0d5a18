"""Scripts that use a release's commands, options and routes keep working."""

import pytest

from tests.released.frozen import RELEASES, read_json

# They import every command and route.
pytestmark = pytest.mark.slow

# CHANGELOG.md gives the upgrade step for each.
ANNOUNCED = {
    "dragoman translate #1: default was . and is None",
    "dragoman check #1: default was . and is None",
}
TOKENS = "POST:/api/v1/tokens application/json"
CALLER = "GET:/api/v1/caller 200 application/json"


@pytest.fixture(scope="module")
def today():
    from tests.released.interface import interface

    return interface()


def breaches(then, now):
    from tests.released.interface import breaches

    return set(breaches(then, now))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_nothing_is_taken_away_unannounced(release, today):
    assert breaches(read_json(release / "interface.json.gz"), today) - ANNOUNCED == set()


@pytest.mark.parametrize(
    ("name", "change", "breach"),
    [
        ("dragoman translate --json", None, "is gone"),
        ("GET:/api/v1/caller", None, "is gone"),
        (f"{CALLER} role", None, "is gone"),
        (f"{CALLER} role", {"is_promised": False}, "may now be missing"),
        (f"{CALLER} role", {"forms": ["null"]}, "may now be null"),
        (f"{TOKENS} role", {"forms": []}, "no longer takes translator"),
        (f"{TOKENS} account", {"is_demanded": True}, "is now required"),
        (f"{TOKENS} reason", {"is_demanded": True}, "is new and required"),
        (f"{TOKENS} role", {"maxLength": 3}, "maxLength was None and is 3"),
    ],
)
def test_each_kind_of_breach_is_seen(today, name, change, breach):
    later = dict(today)
    old = later.pop(name, {})
    if change:
        later[name] = old | change
    assert f"{name}: {breach}" in breaches(today, later)
