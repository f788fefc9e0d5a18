"""From the repository to the database."""

import asyncio
from unittest.mock import patch

import pytest

from api.operations.keys import list_catalogs, read_coverage
from dragoman.model.failures import ConfigError
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.sync.identity import CatalogTraits, find_moves
from dragoman.service.sync.publishing import PublicationError
from dragoman.service.sync.updating import KeyUpdate
from tests.support.catalog_projects import as_files, l10n
from tests.support.checkouts import BRANCH

ENGLISH = {"save": "Save", "open": "Open"}
FILES = {"en.json": ENGLISH, "de.json": {"save": "Speichern"}}

POT = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

#. On the toolbar
msgctxt "menu"
msgid "Open"
msgstr ""

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
"""


async def test_a_sync_records_its_steps_with_counts(catalog_project):
    app = await catalog_project(FILES)
    app.checkout.push(as_files({"en.json": {"save": "Save all", "close": "Close", "quit": "Quit"}}))

    actions = await app.deliver("SYNC_START")

    assert [(name, details.get("count")) for name, details in actions.items()] == [
        ("SYNC_STARTED", None),
        ("FETCH_FILES", None),
        ("FILES_FETCHED", 2),
        ("COMPARE_KEYS", 3),
        ("KEYS_ADDED", 2),
        ("KEYS_REMOVED", 1),
        ("KEYS_UPDATED", 1),
        ("UPDATE_DATABASE", 2),
        ("SYNC_COMPLETED", None),
    ]
    assert actions["KEYS_ADDED"]["keys"] == ["close", "quit"]
    assert actions["SYNC_COMPLETED"]["commit"] == app.checkout.tip("main")
    assert actions["SYNC_COMPLETED"]["duration_ms"] > 0


async def test_a_push_is_compared_only_in_the_files_that_it_changed(catalog_project):
    app = await catalog_project({**FILES, "L10N.md": l10n(targets=["de", "fr"])})

    assert (await app.push({"README.md": "Hello"}))["FILES_FETCHED"]["count"] == 0
    assert (await app.push({"fr.json": {"open": "Ouvrir"}}))["FILES_FETCHED"]["count"] == 1
    assert await app.values("fr") == {
        "save": (None, "untranslated"),
        "open": ("Ouvrir", "approved"),
    }


async def test_a_new_key_finds_the_text_that_was_waiting_for_it(catalog_project):
    app = await catalog_project({**FILES, "de.json": {"save": "Speichern", "quit": "Beenden"}})
    await app.edit("open", "Öffnen", "draft")

    actions = await app.push({"en.json": {**ENGLISH, "save": "Save all", "quit": "Quit"}})

    assert actions["UPDATE_DATABASE"]["count"] == 1
    assert await app.values() == {
        "save": ("Speichern", "outdated"),
        "open": ("Öffnen", "draft"),
        "quit": ("Beenden", "approved"),
    }


async def test_a_large_import_uses_no_plan_that_was_made_for_a_small_one(catalog_project):
    app = await catalog_project(FILES)
    many = {f"key{number}": "Text" for number in range(1000)}
    scanned = "SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'keys'"
    await app.database.execute("ANALYZE keys, translations")
    # After five uses, a connection keeps the plan of a statement.
    for number in range(8):
        await app.push({"en.json": {**ENGLISH, f"small{number}": "Text"}})
    apply, rows = KeyUpdate.apply, []

    async def counting(update, *arguments):
        before = await update.connection.fetchval(scanned)
        await apply(update, *arguments)
        rows.append(await update.connection.fetchval(scanned) - before)

    with patch.object(KeyUpdate, "apply", counting):
        await app.push({"en.json": many, "de.json": many})

    assert rows[0] < 20 * len(many)


async def test_every_format_gives_keys_with_the_plural_forms_of_the_language(catalog_project):
    sources = {
        "po/app.pot": "po/{locale}.po",
        "web/en.json": "web/{locale}.json",
        "rails/en.yml": "rails/{locale}.yml",
        "app_en.arb": "app_{locale}.arb",
    }
    app = await catalog_project(
        {
            "L10N.md": l10n(sources={**sources, "docs/*.md": "{locale}/{relpath}"}, targets=["ru"]),
            "docs/page.md": "# A page has no keys\n",
            "po/app.pot": POT,
            "web/en.json": {
                "cart": {"item_one": "{{count}} item", "item_other": "{{count}} items"}
            },
            "rails/en.yml": "en:\n  day:\n    one: '%{count} day'\n    other: '%{count} days'\n",
            "app_en.arb": {"hi": "Hi {name}", "@hi": {"description": "A greeting"}},
        }
    )

    details = [await app.key(name, "ru") for name in await app.keys("ru")]

    assert sorted((key.file, [form.name for form in key.forms]) for key in details) == [
        ("app_en.arb", [""]),
        ("po/app.pot", [""]),
        ("po/app.pot", ["one", "few", "many"]),
        ("rails/en.yml", ["one", "few", "many", "other"]),
        ("web/en.json", ["one", "few", "many", "other"]),
    ]
    greeting = await app.key("hi", "ru")
    assert "A greeting" in greeting.note
    assert greeting.forms[0].placeholders == ["{name}"]
    assert await app.cdn("en/translations.json") == {
        "app": {"Open_menu": "Open", "%d file_one": "%d file", "%d file_other": "%d files"},
        "app_en": {"hi": "Hi {name}"},
        "rails-en-yml": {"day": {"one": "%{count} day", "other": "%{count} days"}},
        "web-en-json": {"cart": {"item_one": "{{count}} item", "item_other": "{{count}} items"}},
    }


async def test_a_changed_source_outdates_its_translation_until_it_changes_back(catalog_project):
    app = await catalog_project(FILES)

    actions = await app.push({"en.json": {**ENGLISH, "save": "Save all"}})
    assert (await app.values())["save"] == ("Speichern", "outdated")
    assert actions["KEYS_UPDATED"] == {"count": 1, "keys": ["save"]}
    await app.deliver("SYNC_START")
    assert (await app.values())["save"] == ("Speichern", "outdated")

    await app.push({"en.json": ENGLISH})
    assert (await app.values())["save"] == ("Speichern", "approved")


async def test_a_translation_changed_with_its_source_is_current(catalog_project):
    app = await catalog_project(FILES)

    await app.push({"en.json": {"save": "Save all"}, "de.json": {"save": "Alle speichern"}})

    assert await app.values() == {"save": ("Alle speichern", "approved")}


async def test_a_removed_key_comes_back_with_its_value_and_history(catalog_project):
    app = await catalog_project(FILES)
    await app.push({"de.json": {"save": "Sichern"}})
    before = await app.key("save")

    await app.push({"en.json": {"open": "Open"}, "de.json": {}})
    assert list(await app.keys()) == ["open"]
    assert await app.cdn() == {}

    await app.push({"en.json": ENGLISH})
    after = await app.key("save")
    assert (after.id, after.value, after.unpublished) == (before.id, "Sichern", True)
    assert [revision.value for revision in after.history] == ["Sichern", "Speichern"]


@pytest.mark.parametrize(
    "away",
    [{"en.json": None, "L10N.md": l10n(sources={})}, {"L10N.md": l10n(targets=["fr"])}],
    ids=["catalog", "language"],
)
async def test_a_draft_outlives_the_absence_of_its_catalog_or_language(catalog_project, away):
    app = await catalog_project(FILES)
    await app.edit("open", "Öffnen", "draft")

    await app.push(away)
    assert await app.keys() == {}

    await app.push({"en.json": ENGLISH, "L10N.md": l10n()})
    assert await app.values() == {"save": ("Speichern", "approved"), "open": ("Öffnen", "draft")}


async def test_a_pattern_that_matches_nothing_takes_nothing_from_the_app(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("open", "Öffnen")

    await app.push({"en.json": None, "app/en.json": ENGLISH})
    assert ([*sorted(await app.keys())], await app.cdn()) == (
        ["open", "save"],
        {"save": "Speichern"},
    )
    with pytest.raises(PublicationError, match=r"`en\.json` in L10N\.md matches nothing"):
        await app.publish()

    await app.push({"L10N.md": l10n(sources={"app/en.json": "{locale}.json"})})
    await app.publish()
    assert app.in_git() == await app.cdn() == {"save": "Speichern", "open": "Öffnen"}


async def test_a_typing_error_in_a_pattern_takes_nothing_from_the_app(catalog_project):
    app = await catalog_project(FILES)
    await app.push({"L10N.md": l10n(sources={"ne.json": "{locale}.json"})})
    assert await app.cdn() == {"save": "Speichern"}
    assert "`ne.json` in L10N.md matches nothing" in str(await app.activity("CATALOG_UNREADABLE"))

    await app.push({"L10N.md": l10n()})
    assert (sorted(await app.keys()), await app.cdn()) == (["open", "save"], {"save": "Speichern"})


async def test_an_oversized_target_fails_alone(catalog_project):
    app = await catalog_project(FILES)
    await app.push({"de.json": " " * 20_000_001, "en.json": ENGLISH | {"quit": "Quit"}})
    assert await app.cdn() == {"save": "Speichern"}
    assert "over the limit of 20 MB" in str(await app.activity("CATALOG_UNREADABLE"))


@pytest.mark.parametrize(
    ("name", "source", "added"),
    [
        ("en.json", ENGLISH, 0),
        ("en.json", ENGLISH | {"quit": "Quit"}, 1),
        ("source.json", ENGLISH | {"save": "Save now"}, 0),
    ],
    ids=["unchanged", "with a new key", "renamed and reworded"],
)
async def test_a_moved_catalog_keeps_its_drafts(catalog_project, name, source, added):
    app = await catalog_project(FILES)
    await app.edit("open", "Öffnen", "draft")

    moved = {f"i18n/{name}": source, "i18n/de.json": FILES["de.json"]}
    config = l10n(sources={f"i18n/{name}": "i18n/{locale}.json"})
    actions = await app.push({**dict.fromkeys(FILES), **moved, "L10N.md": config})

    assert (actions["KEYS_ADDED"]["count"], actions["KEYS_REMOVED"]["count"]) == (added, 0)
    key = await app.key("open")
    assert (key.file, key.value) == (f"i18n/{name}", "Öffnen")


def test_no_move_is_guessed_between_catalogs_that_are_alike():
    left = [CatalogTraits("a/en.json", "1", "x"), CatalogTraits("b/en.json", "2", "x")]
    changed, same = CatalogTraits("c/en.json", "3", "y"), CatalogTraits("d/en.json", "2", "x")

    assert find_moves(left, [changed]) == {}
    assert find_moves(left[1:], [changed, same]) == {"b/en.json": "d/en.json"}


@pytest.mark.parametrize("content", ['{\n"save": "Sa', '{"save": "a\\u0000b"}'])
@pytest.mark.parametrize("broken", ["en/a.json", "de/a.json"])
async def test_a_broken_catalog_retires_no_key_and_stops_no_other(catalog_project, broken, content):
    files = {"en/a.json": ENGLISH, "de/a.json": FILES["de.json"], "en/b.json": {"yes": "Yes"}}
    app = await catalog_project(
        {"L10N.md": l10n(sources={"en/*.json": "{locale}/*.json"}), **files}
    )

    actions = await app.push({broken: content, "de/b.json": {"yes": "Ja"}})

    problem = actions["CATALOG_UNREADABLE"]["error"]
    assert problem.startswith(f"{broken}:")
    assert await app.cdn() == {"a": {"save": "Speichern"}, "b": {"yes": "Ja"}}
    assert list(await app.keys()) == ["save", "open", "yes"]
    listed = await list_catalogs(app.context, app.project)
    assert [catalog.problems for catalog in listed.items] == [[problem], []]
    assert "CATALOG_UNREADABLE" in await app.sync()

    await app.push({broken: files[broken]})
    assert [c.problems for c in (await list_catalogs(app.context, app.project)).items] == [[], []]


async def test_a_broken_configuration_fails_the_sync_and_retires_nothing(catalog_project):
    app = await catalog_project(FILES)

    with pytest.raises(ConfigError, match=r"L10N\.md"):
        await app.push({"L10N.md": "---\nsources: [\n---\n"})

    assert list(await app.keys()) == ["save", "open"]


async def test_an_empty_repository_has_no_keys(catalog_project):
    app = await catalog_project({})

    assert "SYNC_COMPLETED" in await app.sync()
    assert (await app.cdn("manifest.json"))["languages"] == []


async def test_machine_text_on_the_branch_waits_for_review(catalog_project):
    app = await catalog_project(FILES)

    await app.translate({"open": "Offen"})
    assert (await app.values())["open"] == ("Offen", "machine")
    [coverage] = (await read_coverage(app.context, app.project)).items
    assert (coverage.locale, coverage.total, coverage.machine, coverage.approved) == ("de", 2, 1, 1)

    await app.merge()
    assert (await app.values())["open"] == ("Offen", "machine")


async def test_coverage_follows_every_kind_of_change(catalog_project):
    app = await catalog_project(FILES)

    async def coverage():
        [found] = (await read_coverage(app.context, app.project)).items
        return found.total, found.approved, found.unpublished, found.conflicts

    assert await coverage() == await coverage() == (2, 1, 0, 0)
    await app.edit("open", "Offen")
    assert await coverage() == (2, 2, 1, 0)
    await app.publish()
    assert await coverage() == (2, 2, 0, 0)
    await app.push({"de.json": {"save": "Speichern", "open": "Auf"}})
    assert await coverage() == (2, 2, 0, 1)
    await app.push({"en.json": {"save": ENGLISH["save"]}})
    assert await coverage() == (1, 1, 0, 0)


async def test_a_model_only_suggests_where_a_person_has_written(catalog_project):
    app = await catalog_project(FILES)
    await app.push({"en.json": {**ENGLISH, "save": "Save all"}})
    await app.edit("open", "Öffnen", "draft")

    await app.translate({"open": "Offen", "save": "Alles speichern"})

    for _ in ("on the branch", "merged"):
        assert [(k.value, k.state, k.suggestion) for k in (await app.keys()).values()] == [
            ("Speichern", "outdated", "Alles speichern"),
            ("Öffnen", "draft", "Offen"),
        ]
        assert await app.conflicts() == {}
        await app.merge()


async def test_a_model_that_fills_in_plural_forms_causes_no_conflict(catalog_project):
    english = {"day_one": "A day", "day_other": "Days"}
    app = await catalog_project({"en.json": english, "de.json": {"day_other": "Tage"}})
    assert await app.values() == {"day": ({"other": "Tage"}, "outdated")}
    await app.edit("day", {"one": "Ein Tag", "other": "Die Tage"}, "draft")

    await app.translate({"day_one": "Tag"})
    await app.merge()

    key = await app.key("day")
    assert (key.state, key.conflict) == ("draft", None)
    assert key.suggestion == {"one": "Tag", "other": "Tage"}


async def test_a_reviewers_fix_on_the_branch_replaces_machine_text(catalog_project):
    app = await catalog_project(FILES)
    await app.translate({"open": "Offen"})

    await app.push({"de.json": {"save": "Speichern", "open": "Öffnen"}}, BRANCH)

    assert (await app.values())["open"] == ("Öffnen", "approved")
    assert await app.cdn() == {"save": "Speichern"}


async def test_a_slow_sync_never_puts_older_text_over_newer(catalog_project, monkeypatch):
    app = await catalog_project(FILES)
    app.checkout.push(as_files({"de.json": {"save": "Older"}}))
    fetched, overtaken = asyncio.Event(), asyncio.Event()
    fetch = ProjectRepository.fetch

    async def stall_once(repository):
        snapshot = await fetch(repository)
        if not fetched.is_set():
            fetched.set()
            await overtaken.wait()
        return snapshot

    monkeypatch.setattr(ProjectRepository, "fetch", stall_once)
    slow = asyncio.create_task(app.deliver("SYNC_START"))
    await fetched.wait()
    await app.push({"de.json": {"save": "Newer"}})
    overtaken.set()
    await slow

    assert [revision.value for revision in (await app.key("save")).history] == [
        "Newer",
        "Speichern",
    ]
