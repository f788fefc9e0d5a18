"""A sync goes by what git's history shows of each value, as `dragoman check` does."""

from unittest.mock import patch

from dragoman.service.store.planner import MANY_ROWS
from dragoman.state import files as item_files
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


async def test_text_that_was_outdated_before_any_sync_shows_its_own_source(database, tmp_path):
    def sources(days):
        keys = {"trial": f"{days} days", "n_one": "One trip", "n_other": f"Trips of {days} days"}
        page = f"# Trial\n\nYou can try it for {days} days, and then pay.\n"
        return as_files({"en.json": keys, "docs/a.md": page})

    def targets(locale, days):
        keys = {"trial": f"{days} Tage", "n_one": "Eine Reise", "n_other": f"Reisen, {days} Tage"}
        page = f"# Probe\n\nDu kannst es {days} Tage lang testen, und dann zahlen.\n"
        return as_files({f"{locale}.json": keys, f"{locale}/a.md": page})

    routes = {"en.json": "{locale}.json", "docs/*.md": "{locale}/{relpath}"}
    files = {"L10N.md": l10n(sources=routes, targets=["de", "nl"])}
    app = await CatalogProject.create(database, tmp_path, "app", files | sources(30))
    for change in (targets("de", 30), sources(14), targets("nl", 14), sources(10), sources(7)):
        app.checkout.push(change)

    await app.sync()

    for locale, days in (("de", 30), ("nl", 14)):
        rows = (await app.keys(locale, kind=None)).values()
        assert {row.key: row.previous_source for row in rows if not row.block} == {
            "trial": f"{days} days",
            "n": {"one": "One trip", "other": f"Trips of {days} days"},
        }
        blocks = [row.previous_source for row in rows if row.block]
        assert blocks == [None, f"You can try it for {days} days, and then pay."]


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


async def test_a_large_adopted_catalog_is_parsed_once_and_shows_each_change(catalog_project):
    english = {f"key{n}": f"Text {n}" for n in range(MANY_ROWS)} | THIRTY
    german = {f"key{n}": f"Satz {n}" for n in range(MANY_ROWS)} | MACHINE
    app = await catalog_project({"en.json": english, "de.json": german})
    german["key1"] = "Neuer Satz"
    await app.push({"de.json": german})

    with patch.object(item_files, "open_catalog", wraps=item_files.open_catalog) as parse:
        await app.push({"en.json": english | SEVEN})

    assert sum(call.args[2] is not None for call in parse.call_args_list) == 1
    assert {row.key for row in (await app.keys("de", state="outdated")).values()} == {"trial"}
    assert await app.cdn() == german
