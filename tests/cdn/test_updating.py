"""The files in the store, which is a local folder and then a real S3 server."""

import asyncio

import pytest

from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.service.cdn.storage import Storage, open_storage
from dragoman.service.store.cdn import read_layout
from dragoman.service.store.served_values import ServedValues, read_served
from dragoman.settings import Settings
from tests.support.catalog_projects import as_files, l10n

ENGLISH = {"save": "Save", "open": "Open"}
FILES = {"en.json": ENGLISH, "de.json": {"save": "Speichern"}}


@pytest.fixture(params=["folder", "bucket"])
def either_store(request):
    if request.param == "bucket":
        request.getfixturevalue("object_store")


@pytest.fixture
def written(monkeypatch):
    """The paths given to the store, in order."""
    paths = []
    write = Storage.write

    async def note(storage, slug, files):
        await write(storage, slug, files)
        paths.extend(sorted(files))

    monkeypatch.setattr(Storage, "write", note)
    return paths


async def test_each_language_has_its_files_under_every_spelling(catalog_project, either_store):
    config = l10n(sources={"en/*.json": "{locale}/*.json"}, targets=["pt_BR"])
    app = await catalog_project(
        {
            "L10N.md": config,
            "en/shop.json": ENGLISH,
            "en/página.json": {"yes": "Yes"},
            "pt_BR/shop.json": {"save": "Salvar"},
            "pt_BR/página.json": {"yes": "Sim"},
        }
    )

    assert await app.cdn_paths() == {"manifest.json"} | {
        f"{folder}/{name}.json"
        for folder in ("en", "pt_BR", "pt-BR", "pt-br")
        for name in ("translations", "shop", "página")
    }
    assert await app.cdn("pt-BR/página.json") == {"yes": "Sim"}
    manifest = await app.cdn("manifest.json")
    assert (manifest["sourceLanguage"], manifest["namespaces"]) == ("en", ["página", "shop"])
    assert list(manifest["files"]) == ["en", "pt-br"]
    assert [e["nativeName"] for e in manifest["languages"]] == ["English", "português (Brasil)"]
    assert [
        (e["code"], e["name"], e["isSource"], e["keyCount"]) for e in manifest["languages"]
    ] == [
        ("en", "English", True, 3),
        ("pt_BR", "Portuguese (Brazil)", False, 2),
    ]

    await app.push({"L10N.md": l10n(sources={"en/shop.json": "{locale}/shop.json"})})
    assert await app.cdn_paths() == {"manifest.json"} | {
        f"{folder}/{name}.json" for folder in ("en", "de") for name in ("translations", "shop")
    }
    assert await app.cdn() == {"shop": {}}


async def test_only_what_changed_is_written_and_the_manifest_last(catalog_project, written):
    app = await catalog_project(FILES)
    before = (await app.cdn("manifest.json"))["files"]
    written.clear()

    await app.push({"de.json": {"save": "Sichern"}})

    assert written == ["de/en.json", "de/translations.json", "manifest.json"]
    after = (await app.cdn("manifest.json"))["files"]
    assert after["en"] == before["en"]
    assert after["de"]["lastModified"] > before["de"]["lastModified"]


async def test_an_upload_restores_a_file_that_was_changed_in_the_store(catalog_project):
    app = await catalog_project(FILES)
    await open_storage(app.context.settings).write("acme/app", {"de/translations.json": b"{}"})

    await app.deliver("CDN_UPLOAD", "de")

    assert await app.cdn() == {"save": "Speichern"}


async def test_a_write_that_was_never_confirmed_is_not_trusted(catalog_project, monkeypatch):
    app = await catalog_project(FILES)
    write = Storage.write

    async def lose_the_answer(storage, slug, files):
        await write(storage, slug, files)
        raise UnavailableError("timed out")

    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(Storage, "write", lose_the_answer)
        await app.push({"de.json": {"save": "Sichern"}})
    await app.push(FILES)

    assert await app.cdn() == {"save": "Speichern"}


async def test_merges_at_once_lose_no_key(catalog_project, either_store):
    english = {f"key{number}": "Text" for number in range(6)}
    app = await catalog_project({"en.json": english})
    german, merges = {}, []

    for name in english:
        german[name] = "Wort"
        app.checkout.push(as_files({"de.json": german}))
        await app.deliver("REPO_PUSH_SYNC")
        merges += [asyncio.create_task(app.deliver("CDN_MERGE")) for _ in range(2)]
    await asyncio.gather(*merges)

    assert await app.cdn() == german


async def test_unmerged_machine_text_is_served_only_on_request(catalog_project):
    app = await catalog_project(FILES)
    await app.translate({"open": "Offen"})
    assert await app.cdn() == {"save": "Speichern"}

    await app.change(cdn_unmerged=True)
    await app.edit("open", "Öffnen", "draft")
    await app.sync()
    assert await app.cdn() == {"save": "Speichern", "open": "Offen"}

    await app.edit("open", "Öffnen")
    await app.publish()
    assert await app.cdn() == {"save": "Speichern", "open": "Öffnen"}

    app.checkout.delete_branch()
    await app.translate({"open": "Offen"})
    assert (await app.key("open")).suggestion == "Offen"
    assert await app.cdn() == {"save": "Speichern", "open": "Öffnen"}


async def test_nothing_is_written_until_the_cdn_is_turned_on(catalog_project):
    app = await catalog_project(FILES, cdn=False)
    await app.edit("open", "Öffnen")

    assert "CDN_SKIPPED" in await app.publish()
    assert await app.cdn_paths() == set()

    await app.change(cdn=True)
    await app.deliver("CDN_SETUP")
    assert await app.cdn() == {"save": "Speichern", "open": "Öffnen"}


async def test_a_cleanup_leaves_a_project_with_a_longer_name_alone(catalog_project, either_store):
    app, neighbour = await catalog_project(FILES), await catalog_project(FILES, "app2")
    paths = await neighbour.cdn_paths()

    actions = await app.deliver("CDN_CLEANUP")

    assert actions == {"CDN_FILES_DELETED": {"count": len(paths)}}
    assert await app.cdn_paths() == set()
    assert await neighbour.cdn_paths() == paths


async def test_objects_in_a_bucket_carry_their_headers(catalog_project, object_store):
    await catalog_project(FILES)

    assert object_store.client.get("acme/app/de/translations.json").attributes == {
        "Content-Type": "application/json; charset=utf-8",
        "Cache-Control": "public, max-age=60",
    }


async def test_wrong_keys_are_no_outage(catalog_project, object_store, monkeypatch):
    app = await catalog_project(FILES)
    monkeypatch.setenv("DRAGOMAN_CDN_SECRET_ACCESS_KEY", "not-the-secret")

    for kind in ("CDN_UPLOAD", "CDN_CLEANUP"):
        with pytest.raises(ConfigError, match="DRAGOMAN_CDN_") as refusal:
            await app.deliver(kind)
        assert "not-the-secret" not in str(refusal.value)


def test_a_bucket_without_keys_is_refused(monkeypatch):
    monkeypatch.setenv("DRAGOMAN_CDN_BUCKET", "bundles")

    with pytest.raises(ConfigError, match="DRAGOMAN_CDN_ACCESS_KEY_ID"):
        open_storage(Settings())


async def test_a_large_catalog_keeps_its_order_as_parts_of_it_change(catalog_project):
    english = {f"key{number}": f"Text {number}" for number in range(600)}
    german = {name: f"Wort {name}" for name in list(english)[300:]}
    app = await catalog_project({"en.json": english, "de.json": german})

    german = {"key0": "Erstes", **german, "key599": "Letztes"}
    await app.push({"de.json": german})
    assert list((await app.cdn()).items()) == list(german.items())

    del english["key0"], german["key0"]
    await app.push({"en.json": english | {"new": "New"}})
    assert await app.cdn() == german
    assert await app.cdn("en/translations.json") == english | {"new": "New"}


async def test_many_catalogs_beside_a_large_one_share_one_look_at_the_table(catalog_project):
    large = {f"key{number}": "Text" for number in range(500)}
    await catalog_project({"en.json": large}, "large")
    files = {f"en/{number}.json": ENGLISH for number in range(20)}
    app = await catalog_project({"L10N.md": l10n(sources={"en/*.json": "{locale}"}), **files})
    scanned = "SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'translations'"

    async with (
        app.database.acquire() as connection,
        connection.transaction(isolation="repeatable_read"),
    ):
        layout = await read_layout(connection, app.project.id)
        before = await connection.fetchval(scanned)
        read = await read_served(connection, layout.catalogs, "de", ServedValues(), unmerged=False)
        assert len(read.ranges) == len(files)
        assert await connection.fetchval(scanned) - before < 2 * len(large)
