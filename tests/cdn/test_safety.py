"""Running apps read the CDN: it serves nothing broken, and no slip moves or drops their keys."""

from unittest.mock import AsyncMock

import pytest

from dragoman.service.jobs.polling import poll_project
from dragoman.service.sync.publishing import PublicationError
from dragoman.service.types.refusals import InvalidError
from tests.support.catalog_projects import l10n
from tests.support.checkouts import BRANCH

ENGLISH = {"hi": "Hello {name}", "save": "Save"}
GERMAN = {"hi": "Hallo {name}", "save": "Speichern"}
FILES = {"en.json": ENGLISH, "de.json": GERMAN}
FOLDERS = l10n(sources={"en/*.json": "{locale}/*.json"})


@pytest.mark.parametrize("branch", ["main", BRANCH])
async def test_a_broken_value_is_a_draft_until_it_is_mended(catalog_project, branch):
    app = await catalog_project({"en.json": ENGLISH})
    await app.translate({"hi": "Hi {name}"})
    if branch == "main":
        await app.merge()

    actions = await app.push({"de.json": {"hi": "Hallo {nmae"}}, branch)
    await app.edit("save", "Neu")
    await app.publish()

    [cause] = actions["VALUES_REJECTED"]["causes"]
    assert cause.startswith("de.json: hi: ") and "{name}" in cause
    assert (await app.values())["hi"] == ("Hallo {nmae", "draft")
    assert await app.cdn() == {"save": "Neu"}
    await app.merge()
    assert await app.cdn() == {"save": "Neu"}

    await app.push({"de.json": {"hi": "Hallo {name}", "save": "Neu"}})
    assert (await app.values())["hi"] == ("Hallo {name}", "approved")
    assert await app.cdn() == {"hi": "Hallo {name}", "save": "Neu"}


async def test_a_broken_value_is_neither_imported_as_approved_nor_chosen(catalog_project):
    app = await catalog_project({**FILES, "de.json": {"hi": "Hallo {nmae}"}})
    assert ((await app.values())["hi"][1], await app.cdn()) == ("draft", {})

    await app.edit("hi", "Hallo {name}")
    await app.push({"de.json": {"hi": "Hallo {nome}"}})
    with pytest.raises(InvalidError, match="name"):
        await app.resolve([(await app.conflicts())["hi"].id], "repository")


async def test_an_outdated_value_is_served_only_while_its_placeholders_fit(catalog_project):
    app = await catalog_project(FILES)

    await app.push({"en.json": {"hi": "Hello {user}", "save": "Save all"}})
    assert await app.cdn() == {"save": "Speichern"}

    await app.push({"en.json": ENGLISH})
    assert await app.cdn() == GERMAN
    assert {state for _, state in (await app.values()).values()} == {"approved"}


@pytest.mark.parametrize("slip", ["{", None], ids=["unreadable", "gone"])
async def test_the_values_of_a_lost_target_are_checked_against_a_new_source(catalog_project, slip):
    app = await catalog_project(FILES)
    await app.push({"de.json": slip})

    actions = await app.push({"en.json": ENGLISH | {"hi": "Hello {user}"}})

    assert await app.cdn() == {"save": "Speichern"}
    assert "{user}" in actions["VALUES_REJECTED"]["causes"][0]


async def test_a_models_unmerged_text_for_a_lost_target_is_checked_too(catalog_project):
    app = await catalog_project({**FILES, "de.json": {"save": "Speichern"}}, cdn_unmerged=True)
    await app.translate({"hi": "Hallo {name}"})
    await app.push({"de.json": "{"})
    assert await app.cdn() == GERMAN

    await app.push({"en.json": ENGLISH | {"hi": "Hello {user}"}})

    assert await app.cdn() == {"save": "Speichern"}


async def test_a_value_of_a_lost_target_goes_when_its_key_gets_plural_forms(catalog_project):
    app = await catalog_project(FILES)
    await app.push({"de.json": "{"})

    plural = {"save_one": "Save", "save_other": "Save all"}
    actions = await app.push({"en.json": {"hi": ENGLISH["hi"], **plural}})

    assert await app.cdn() == {"hi": GERMAN["hi"]}
    assert "other plural forms" in actions["VALUES_REJECTED"]["causes"][0]


async def test_a_publication_that_awaits_its_merge_is_served_only_while_it_fits(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("hi", "Servus {name}")
    await app.publish()
    assert await app.cdn() == GERMAN | {"hi": "Servus {name}"}

    await app.push({"en.json": ENGLISH | {"hi": "Hello {user}"}})

    assert await app.cdn() == {"save": "Speichern"}


async def test_a_new_syntax_judges_values_whose_source_stays(catalog_project):
    english = {"hi": "Hello", "save": "Save", "bye": "Bye"}
    german = {"hi": "Hallo {", "save": "Speichern", "bye": "Tschüss"}
    app = await catalog_project({"en.json": english, "de.json": german})
    await app.edit("bye", "Ade {")
    assert await app.cdn() == german

    await app.push({"en.json": english | {"n": "{n, plural, one {# day} other {# days}}"}})
    await app.publish()
    assert await app.cdn() == {"save": "Speichern", "bye": "Tschüss"}
    assert (await app.values())["bye"] == ("Ade {", "draft")

    await app.push({"en.json": english})
    assert await app.cdn() == german


async def test_a_reviewers_value_has_to_pass_the_validation_command(catalog_project):
    command = """validation: [sh, -c, '! grep Ast "$L10N_TARGET_PATH"']"""
    app = await catalog_project(
        {"en.json": ENGLISH, "L10N.md": l10n(command)}, validation_allowed=True
    )
    await app.translate({"save": "Sichern"})
    await app.push({"de.json": {"save": "Ast"}}, BRANCH)

    with pytest.raises(PublicationError, match="exited with 1"):
        await app.publish()

    assert await app.cdn() == {}


@pytest.mark.parametrize("draft_comes_first", [True, False])
async def test_after_its_branch_is_deleted_a_publication_is_served_only_if_git_gets_it_again(
    catalog_project, draft_comes_first
):
    app = await catalog_project(FILES)
    await app.edit("save", "Veröffentlicht")
    await app.publish()
    if draft_comes_first:
        await app.edit("save", "Entwurf", "draft")
    app.checkout.delete_branch()
    await app.sync()
    await app.edit("save", "Entwurf", "draft")

    await app.sync()

    if draft_comes_first:
        assert await app.cdn() == GERMAN
    else:
        assert "Veröffentlicht" in app.checkout.read("de.json")
        assert await app.cdn() == GERMAN | {"save": "Veröffentlicht"}


async def test_a_poll_notices_a_publication_whose_branch_came_and_went(
    catalog_project, monkeypatch
):
    app = await catalog_project(FILES)
    monkeypatch.setattr(type(app.context.workflows), "notify", AsyncMock())
    await poll_project(app.context, app.project.id)
    await app.edit("save", "Veröffentlicht")
    await app.publish()
    app.checkout.delete_branch()

    await poll_project(app.context, app.project.id)

    assert [entry.action for entry in await app.activity()].count("POLL_FOUND_COMMIT") == 2


async def test_catalogs_that_come_go_or_move_rename_no_key(catalog_project):
    app = await catalog_project(FILES)
    sources = {"en.json": "{locale}.json", "mail/en.json": "mail/{locale}.json"}
    mail = {"mail/en.json": {"bye": "Bye"}, "mail/de.json": {"bye": "Tschüss"}}

    await app.push({"L10N.md": l10n(sources=sources), **mail})
    assert await app.cdn() == GERMAN | {"mail-en-json": {"bye": "Tschüss"}}
    assert await app.cdn("de/en.json") == GERMAN
    assert "namespaces" not in await app.cdn("manifest.json")

    await app.deliver("CDN_CLEANUP")
    await app.deliver("CDN_SETUP")
    assert await app.cdn() == {"en-json": GERMAN, "mail-en-json": {"bye": "Tschüss"}}

    moved = {"en.json": None, "app.json": ENGLISH, **dict.fromkeys(mail)}
    await app.push({"L10N.md": l10n(sources={"app.json": "{locale}.json"}), **moved})
    assert await app.cdn() == {"en-json": GERMAN}


@pytest.mark.parametrize(
    "slip",
    [{"en/app.json": None}, {"en/app.json": {}}, {"de/app.json": None}, {"de/app.json": ""}],
    ids=["no source", "empty source", "no target", "empty target"],
)
async def test_a_file_that_goes_missing_empties_nothing(catalog_project, slip):
    files = {"en/app.json": ENGLISH, "de/app.json": GERMAN}
    app = await catalog_project({"L10N.md": FOLDERS, **files})
    await app.push({"en/mail.json": {"bye": "Bye"}})

    await app.push(slip)

    assert (await app.sync())["CATALOG_UNREADABLE"]["error"].startswith(next(iter(slip)))
    assert await app.cdn() == GERMAN | {"mail": {}}
    assert "CATALOG_UNREADABLE" not in await app.push(files)
    await app.push(dict.fromkeys(files))
    assert await app.cdn() == {"mail": {}}
