"""A sync goes by what git's history shows of each value, as `dragoman check` does."""

from tests.support.catalog_projects import CatalogProject, as_files, l10n
from tests.support.checkouts import BRANCH

THIRTY = {"trial": "Thirty days", "save": "Save"}
SEVEN = THIRTY | {"trial": "Seven days"}
MACHINE = {"trial": "Dreißig Tage", "save": "Sichern"}


async def translated(catalog_project):
    app = await catalog_project({"en.json": THIRTY})
    await app.translate(MACHINE)
    await app.merge()
    return app


async def test_adopted_text_whose_source_changed_later_is_not_put_up(database, tmp_path):
    files = {"en.json": THIRTY, "de.json": MACHINE}
    app = await CatalogProject.create(database, tmp_path, "app", files)
    app.checkout.push(as_files({"en.json": SEVEN}))

    await app.sync()

    assert [state for _, state in (await app.values()).values()] == ["outdated", "approved"]
    assert await app.cdn() == {"save": "Sichern"}


async def test_an_unconfirmed_edit_waits_for_approval(catalog_project):
    app = await translated(catalog_project)
    await app.push({"en.json": SEVEN})

    await app.push({"de.json": MACHINE | {"trial": "Noch dreißig Tage"}})
    await app.publish()

    assert (await app.values())["trial"] == ("Noch dreißig Tage", "outdated")
    assert await app.cdn() == {"save": "Sichern"}
    await app.edit("trial", "Noch sieben Tage")
    await app.publish()
    await app.merge()
    assert (await app.values())["trial"] == ("Noch sieben Tage", "approved")
    assert (await app.cdn())["trial"] == "Noch sieben Tage"


async def test_a_review_for_the_earlier_source_is_not_published(catalog_project):
    app = await catalog_project({"en.json": THIRTY})
    await app.translate(MACHINE)
    await app.push({"en.json": SEVEN})

    await app.push({"de.json": MACHINE | {"trial": "Noch dreißig Tage"}}, BRANCH)
    await app.publish()

    assert (await app.values())["trial"] == ("Noch dreißig Tage", "outdated")
    assert await app.cdn() == {}


async def test_an_old_target_that_comes_back_is_outdated_machine_text(catalog_project):
    app = await translated(catalog_project)
    await app.push({"en.json": SEVEN})
    await app.translate({"trial": "Sieben Tage"})
    await app.merge()

    await app.push({"de.json": MACHINE})

    assert (await app.values())["trial"] == ("Dreißig Tage", "outdated")
    assert await app.cdn() == {"save": "Sichern"}


async def test_machine_text_stays_so_in_a_catalog_that_moves_without_lockfile(catalog_project):
    app = await translated(catalog_project)
    gone = dict.fromkeys(["en.json", "de.json", ".dragoman/de.json.lock"])
    config = l10n(sources={"app/en.json": "app/{locale}.json"})

    await app.push(gone | {"app/en.json": SEVEN, "app/de.json": MACHINE, "L10N.md": config})

    assert [state for _, state in (await app.values()).values()] == ["outdated", "machine"]
