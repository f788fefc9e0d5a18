"""What a person takes back stays taken back, whenever the service gets to see it."""

import pytest

from tests.support.checkouts import BRANCH

ENGLISH = {"save": "Save", "open": "Open"}


def revert(app, branch):
    app.checkout.switch(branch)
    app.checkout.git("revert", "--no-edit", "HEAD")
    app.checkout.git("push", "origin", f"HEAD:refs/heads/{branch}")


def drop_commit(app, branch):
    app.checkout.git("push", "--force", "origin", f"{app.checkout.tip(branch)}^:{branch}")


async def assert_stays(app, value, state):
    await app.edit("open", "Neu")
    await app.publish()
    await app.merge()
    expected = {"open": "Neu"} | ({"save": value} if value else {})
    assert app.in_git("main") == await app.cdn() == expected
    assert (await app.values())["save"] == (value, state)
    assert "Falsch" in [revision.value for revision in (await app.key("save")).history]


@pytest.mark.parametrize(
    ("before", "state"), [("Maschine", "machine"), ("Mensch", "approved"), (None, "untranslated")]
)
@pytest.mark.parametrize("merge_is_seen", [True, False])
async def test_a_merged_publication_that_is_reverted(catalog_project, before, state, merge_is_seen):
    target = {"de.json": {"save": before}} if state == "approved" else {}
    app = await catalog_project({"en.json": ENGLISH, **target})
    if state == "machine":
        await app.translate({"save": before})
        await app.merge()
    await app.edit("save", "Falsch")
    await app.publish()
    app.checkout.merge()
    if merge_is_seen:
        await app.sync()

    revert(app, "main")
    await app.sync()

    assert (await app.cdn()).get("save") == before
    await assert_stays(app, before, state)


async def test_a_merged_publication_that_a_forced_push_drops(catalog_project):
    app = await catalog_project({"en.json": ENGLISH})
    await app.translate({"save": "Maschine"})
    await app.merge()
    await app.edit("save", "Falsch")
    await app.publish()
    await app.merge()
    app.checkout.delete_branch()

    drop_commit(app, "main")
    await app.sync()

    await assert_stays(app, "Maschine", "machine")


@pytest.mark.parametrize("undo", [revert, drop_commit])
@pytest.mark.parametrize("by_reviewer", [True, False])
async def test_a_commit_that_is_undone_on_the_branch(catalog_project, by_reviewer, undo):
    app = await catalog_project({"en.json": ENGLISH})
    await app.translate({"save": "Maschine"})
    if by_reviewer:
        app.checkout.edit("de.json", "Maschine", "Falsch", BRANCH)
    else:
        await app.edit("save", "Falsch")
        await app.publish()
    await app.sync()

    undo(app, BRANCH)
    await app.sync()

    assert await app.cdn() == {}
    await assert_stays(app, "Maschine", "machine")


async def test_a_revert_goes_back_to_the_earlier_publication_and_can_be_overruled(catalog_project):
    app = await catalog_project({"en.json": ENGLISH})
    for value in ("Erst", "Dann"):
        await app.edit("save", value)
        await app.publish()

    revert(app, BRANCH)
    await app.publish()
    assert app.in_git() == await app.cdn() == {"save": "Erst"}

    await app.edit("save", "Dann")
    await app.publish()
    await app.merge()
    assert app.in_git("main") == await app.cdn() == {"save": "Dann"}


async def test_a_forced_session_is_no_revert(catalog_project):
    app = await catalog_project({"en.json": ENGLISH, "de.json": {"save": "Mensch"}})

    await app.translate({"save": "Maschine"})
    await app.merge()

    key = await app.key("save")
    assert (key.value, key.state, key.suggestion) == ("Mensch", "approved", "Maschine")
