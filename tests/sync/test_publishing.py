"""From the database to git and the CDN."""

import asyncio
from unittest.mock import Mock

import pytest

from dragoman.model.plans import Redo, Work
from dragoman.service.publishing import status
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.project import ProjectRepository, open_project_repository
from dragoman.service.sync.publishing import PublicationError
from dragoman.state.assembly import assemble_item
from dragoman.state.files import read_files
from tests.support.catalog_projects import as_files, l10n
from tests.support.checkouts import BRANCH

FILES = {"en.json": {"save": "Save", "open": "Open"}, "de.json": {"save": "Speichern"}}
TABLES = ("keys", "translations", "translation_history", "conflicts", "cdn_files")


async def authors_on_branch(app):
    repository = ProjectRepository(app.database, app.context.settings, app.project)
    tip = (await repository.fetch()).tip
    [item] = (await repository.config(tip)).items
    units = read_files(await repository.tree(tip), item).open().units
    return {unit.id: (unit.author == "human", unit.is_outdated) for unit in units}


def before_first_push(monkeypatch, interruption):
    """Runs it when a publication has chosen its values and not yet looked at the branch."""
    save = TranslationBranch.save

    async def interrupted(*args, **options):
        monkeypatch.setattr(TranslationBranch, "save", save)
        await interruption()
        return await save(*args, **options)

    monkeypatch.setattr(TranslationBranch, "save", interrupted)


async def test_only_approved_text_of_the_language_is_published(catalog_project):
    app = await catalog_project({**FILES, "L10N.md": l10n(targets=["de", "fr"])})
    await app.edit("open", "Öffnen")
    await app.edit("save", "Entwurf", "draft")
    await app.edit("open", "Ouvrir", locale="fr")
    await app.deliver("CDN_UPLOAD")
    assert await app.cdn() == {"save": "Speichern"}

    actions = await app.publish()

    assert app.in_git() == await app.cdn() == {"save": "Speichern", "open": "Öffnen"}
    assert app.checkout.proposed_paths() == [".dragoman/de.json.lock", "de.json"]
    assert await app.cdn("fr/translations.json") == {}
    assert actions["PUBLISH_COMPLETED"]["count"] == 1
    assert not (await app.key("open")).unpublished
    assert (await app.key("open", "fr")).unpublished


async def test_approving_machine_or_outdated_text_makes_it_human_and_current(catalog_project):
    app = await catalog_project(FILES)
    await app.translate({"open": "Öffnen"})
    await app.merge()
    await app.push({"en.json": {"save": "Save!", "open": "Open"}})

    await app.edit("open", "Öffnen")
    await app.edit("save", "Speichern")
    await app.publish()
    assert await authors_on_branch(app) == {"save": (True, False), "open": (True, False)}

    await app.merge()
    assert (await app.publish())["PUBLISH_COMPLETED"]["count"] == 0


async def test_an_approved_copy_of_the_source_does_not_wait_for_ever(catalog_project):
    app = await catalog_project({"en.json": {"comma": ","}, "de.json": {"comma": ","}})

    assert (await app.edit("comma", ",")).unpublished
    await app.publish()
    await app.sync()

    assert (await app.publish())["PUBLISH_COMPLETED"]["count"] == 0


async def test_plural_forms_reach_a_gettext_catalog_and_its_bundle(catalog_project):
    pot = 'msgid "%d day"\nmsgid_plural "%d days"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    app = await catalog_project(
        {"L10N.md": l10n(sources={"app.pot": "{locale}.po"}, targets=["pl"]), "app.pot": pot}
    )
    [name] = await app.keys("pl")

    await app.edit(name, {"many": "%d dni!", "one": "%d dzień", "few": "%d dni"}, locale="pl")
    await app.publish("pl")

    written = 'msgstr[0] "%d dzień"\nmsgstr[1] "%d dni"\nmsgstr[2] "%d dni!"\n'
    assert app.checkout.read("pl.po").endswith(written)
    assert await app.cdn("pl/translations.json") == {
        "%d day_one": "%d dzień",
        "%d day_few": "%d dni",
        "%d day_many": "%d dni!",
    }


async def test_a_publication_is_sent_again_after_its_branch_was_thrown_away(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("save", "Sichern")
    await app.publish()
    await app.edit("open", "Aufmachen")

    app.checkout.delete_branch()
    await app.sync()

    assert await app.cdn() == app.in_git() == {"save": "Sichern"}
    assert not (await app.key("save")).unpublished
    assert (await app.key("open")).unpublished


async def test_a_catalog_that_cannot_be_written_fails_after_the_others_went(catalog_project):
    config = l10n(sources={"en/*.json": "{locale}/*.json"})
    app = await catalog_project(
        {"L10N.md": config, "en/a.json": {"a": "A"}, "en/b.json": {"b": "B"}}
    )
    await app.edit("a", "Ah")
    await app.edit("b", "Be")
    await app.push({"de/a.json": "{"})

    with pytest.raises(PublicationError, match=r"de/a\.json:1"):
        await app.publish()

    assert app.in_git(path="de/b.json") == {"b": "Be"}
    assert await app.cdn() == {"a": {}, "b": {"b": "Be"}}


async def test_text_that_the_validation_command_rejects_is_published_nowhere(catalog_project):
    command = """validation: [sh, -c, '! grep Ast "$L10N_TARGET_PATH"']"""
    app = await catalog_project({**FILES, "L10N.md": l10n(command)}, validation_allowed=True)
    await app.edit("open", "Ast")

    with pytest.raises(PublicationError, match=r'de\.json: .* exited with 1: "open": "Ast"'):
        await app.publish()

    assert (app.checkout.tip(), await app.cdn()) == (None, {"save": "Speichern"})
    assert (await app.key("open")).unpublished
    await app.edit("open", "Öffnen")
    await app.publish()
    assert app.in_git() == await app.cdn() == {"save": "Speichern", "open": "Öffnen"}


async def test_a_stalled_publication_never_puts_older_text_over_newer(catalog_project, monkeypatch):
    app = await catalog_project(FILES)
    await app.edit("save", "Older")

    async def publish_newer():
        await app.edit("save", "Newer")
        await app.publish()

    before_first_push(monkeypatch, publish_newer)
    await app.publish()

    assert app.in_git() == await app.cdn() == {"save": "Newer"}


async def test_a_reviewers_push_during_a_publication_is_not_lost(catalog_project, monkeypatch):
    app = await catalog_project(FILES)
    await app.translate({"open": "Offen"})
    await app.edit("open", "Öffnen")
    fix = {"save": "Speichern", "open": "Aufmachen"}

    before_first_push(
        monkeypatch,
        lambda: asyncio.to_thread(app.checkout.push, as_files({"de.json": fix}), BRANCH),
    )
    await app.publish()

    assert app.in_git() == fix
    assert (await app.conflicts())["open"].repository == "Aufmachen"


@pytest.mark.parametrize(
    "kind",
    [
        "SYNC_START",
        "REPO_PUSH_SYNC",
        "CDN_SETUP",
        "CDN_UPLOAD",
        "CDN_MERGE",
        "CDN_CLEANUP",
        "PUBLISH_BATCH",
    ],
)
async def test_every_handler_run_twice_leaves_the_same_state(catalog_project, kind):
    app = await catalog_project(FILES)
    await app.edit("open", "Öffnen")
    await app.edit("save", "Sichern")
    english = {**FILES["en.json"], "new": "New"}
    app.checkout.push(as_files({"en.json": english, "de.json": {"save": "Ablegen", "new": "Neu"}}))
    if kind.startswith("CDN"):
        await app.deliver("REPO_PUSH_SYNC")

    async def state():
        rows = [await app.database.fetch(f"SELECT * FROM {name} ORDER BY 1, 2") for name in TABLES]
        files = {path: await app.cdn(path) for path in await app.cdn_paths()}
        return rows, files, app.checkout.tip(), await app.activity()

    before = await state()
    await app.deliver(kind, "de", message_id="twice")
    once = await state()
    await app.deliver(kind, "de", message_id="twice")

    assert before[:3] != once[:3]
    assert await state() == once


@pytest.mark.parametrize("cdn", [True, False])
async def test_approved_machine_text_counts_as_unpublished_until_it_is_published(
    catalog_project, cdn
):
    app = await catalog_project({"en.json": {"save": "Save"}}, cdn=cdn)
    await app.translate({"save": "Speichern"})
    assert (await app.edit("save", "Speichern")).unpublished

    await app.publish()
    await app.sync()

    assert not (await app.key("save")).unpublished
    assert await app.cdn() == ({"save": "Speichern"} if cdn else None)


async def test_a_reviewers_fix_counts_as_unpublished_while_the_cdn_lacks_it(catalog_project):
    app = await catalog_project({"en.json": {"save": "Save"}})
    await app.translate({"save": "Speichern"})
    await app.push({"de.json": {"save": "Sichern"}}, BRANCH)
    assert (await app.key("save")).unpublished and await app.cdn() == {}

    await app.publish()

    assert not (await app.key("save")).unpublished and await app.cdn() == {"save": "Sichern"}


async def test_a_publication_checks_the_whole_catalog_only_if_it_mends_a_value(
    catalog_project, monkeypatch
):
    app = await catalog_project({"en.json": {"hi": "Hello {name}", "save": "Save this once"}})
    await app.push({"de.json": {"hi": "Hallo {nmae}", "save": "Sichern"}})
    repository = await open_project_repository(app.database, app.context.settings, app.project.id)
    [item] = (await repository.config((await repository.fetch()).head)).items
    branch = TranslationBranch(repository)
    await branch.save(lambda tree: assemble_item(tree, Work(item, 0), {}, Redo.NOTHING).changes)
    check = Mock(wraps=status.has_bad_human_text)
    monkeypatch.setattr(status, "has_bad_human_text", check)

    async def current_and_checks():
        return (await branch.status()).coverage[0].current, check.call_count

    assert await current_and_checks() == (0, 1)
    for key, value, expected in [
        ("save", "Speichern", (0, 1)),
        ("hi", "Hallo {name}", (1, 2)),
        ("save", "Ablegen", (1, 2)),
    ]:
        await app.edit(key, value)
        await app.publish()
        assert await current_and_checks() == expected
