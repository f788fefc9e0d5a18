"""What only the service's memory has: its commands, and the editor's copy of it."""

import asyncio
import json
import uuid

import pytest

from dragoman.formats.tmx import read_tmx, write_tmx
from dragoman.model.cache import LruCache
from dragoman.model.memory import MemoryPair
from dragoman.service import memory
from dragoman.service.store.memory import MemoryOwner, save_upload
from dragoman.service.store.projects import create_project
from tests.support.trees import l10n

SOURCE, GERMAN = "Every workspace has an owner.", "Jeder Arbeitsbereich gehört jemandem."
IMPORTED = MemoryPair("This cannot be undone.", "Das ist endgültig.")
FILES = {
    "L10N.md": l10n(),
    "en/app.json": json.dumps({"a": SOURCE}),
    "de/app.json": json.dumps({"a": GERMAN}),
    "en/page.md": f"{SOURCE}\n",
    "de/page.md": f"{GERMAN}\n",
}


@pytest.fixture
def command(service, dragoman, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_URL", service.url)
    monkeypatch.setenv("DRAGOMAN_TOKEN", service.admin_token)
    return lambda *arguments: dragoman("project", "memory", *arguments)


def test_tmx_goes_in_and_out_by_command(service, command, tmp_path):
    project, file = service.create_project(FILES), tmp_path / "agency.tmx"
    project.wait_for_jobs()

    def exported(*options):
        data = command("export", project.slug, *options).stdout.encode()
        return [pair.target for pair in read_tmx("out.tmx", data).pairs("en", "de")]

    file.write_bytes(write_tmx("en", {"fr": [IMPORTED]}))
    refused = command("import", project.slug, file)
    assert (refused.code, "its languages are en, fr" in refused.stderr) == (2, True)

    file.write_bytes(write_tmx("en", {"de": [IMPORTED]}))
    assert command("import", project.slug, file, "--json").json == {"pairs": {"de": 1}}
    assert sorted(exported("--locale", "de")) == [IMPORTED.target, GERMAN]
    assert "not translated into fr" in command("export", project.slug, "--locale", "fr").stderr

    assert command("clear", project.slug).code == 0
    assert exported() == [GERMAN]


def test_a_persons_text_comes_with_the_source_that_it_was_written_for(service, model):
    project = service.create_project(FILES, model)
    project.wait_for_session()
    changed = SOURCE.replace("an owner", "two owners")

    project.push({"en/app.json": json.dumps({"a": changed}), "en/page.md": f"{changed}\n"})
    model.wait_for(lambda: len(model.requests) == 2)
    project.wait_for_session()

    for request in model.requests:
        assert request.message["previous_human"] == {"0": GERMAN}
        assert request.message["previous_source"] == {"0": SOURCE}


@pytest.fixture
async def editor(database):
    """Replaces a project's uploaded pairs, if any are given, and reads its memory."""
    project = await create_project(database, f"a-{uuid.uuid4().hex[:8]}", "app", "/nowhere")

    async def read(*pairs):
        if pairs:
            await save_upload(database, MemoryOwner(project.slug, project.id), "en", "de", pairs)
        return await memory.account_memory(database, project, "en", "de")

    return read


LARGE = [MemoryPair(f"Text {number}", f"Wort {number}") for number in range(2000)]


async def test_a_small_memory_has_each_change_at_once(editor):
    await editor(*LARGE[:5])

    assert (await editor(IMPORTED)).equal(IMPORTED.source)


async def test_a_large_memory_is_renewed_while_the_old_one_serves(editor, monkeypatch):
    old = await editor(*LARGE)
    assert await editor(*LARGE, IMPORTED) is old

    monkeypatch.setattr(memory, "_UPDATE_INTERVAL", 0)
    assert await editor() is old

    monkeypatch.undo()
    async with asyncio.timeout(60):
        while (new := await editor()) is old:
            await asyncio.sleep(0.02)
    assert new.equal(IMPORTED.source)


async def test_a_memory_that_has_grown_counts_in_full_against_the_cache(editor, monkeypatch):
    cache = LruCache(len(LARGE) + 150)
    monkeypatch.setattr(memory, "_account_memories", cache)
    cache.get("another project's", lambda: "memory", 100)

    await editor(IMPORTED)
    assert cache.find("another project's")
    await editor(*LARGE)
    assert not cache.find("another project's")


async def test_a_large_memory_that_was_not_in_use_is_renewed_first(editor, monkeypatch):
    await editor(*LARGE)
    monkeypatch.setattr(memory, "_OLDEST_SHOWN", 0)

    assert (await editor(*LARGE, IMPORTED)).equal(IMPORTED.source)
