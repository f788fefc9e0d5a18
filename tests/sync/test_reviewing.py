"""What a reviewer needs of keys: unfinished drafts, and the source that a text was written for."""

import asyncio

import pytest

from api.operations.keys import suggest_translation
from dragoman.model.failures import UnavailableError
from dragoman.service.sync import suggesting
from dragoman.service.types.refusals import InvalidError
from tests.support.catalog_projects import TRANSLATOR, l10n

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
OLD, NEW = "Your refund takes three working days.", "Your refund takes five working days."


async def test_a_half_finished_plural_is_a_draft_but_is_not_approved(catalog_project):
    app = await catalog_project(
        {"en.json": {"n_one": "{{count}} day", "n_other": "{{count}} days"}}
    )
    half = {"one": "{{count}} Tag", "other": ""}
    assert (await app.edit("n", half, "draft")).value == half
    with pytest.raises(InvalidError, match="empty"):
        await app.edit("n", half)
    with pytest.raises(InvalidError, match="lost"):
        await app.edit("n", {"one": "", "other": "Tage"}, "draft")


async def test_an_icu_message_is_approved_only_with_its_plural_and_every_branch(catalog_project):
    app = await catalog_project({"en.json": {"n": "{count, plural, one {# day} other {# days}}"}})
    for value in ("{count, plural, one {} other {# Tage}}", "{count} Tage", "Tage"):
        with pytest.raises(InvalidError):
            await app.edit("n", value)
    assert (await app.edit("n", "{count, plural, one {# Tag} other {# Tage}}")).unpublished


async def test_a_broken_side_is_not_kept_and_an_approved_suggestion_is_to_be_published(
    catalog_project,
):
    app = await catalog_project({"en.json": {"hi": "Hi {{name}}"}, "de.json": {"hi": "{{name}}!"}})
    await app.edit("hi", "Hallo {{name}}")
    await app.push({"de.json": {"hi": "Servus"}})
    [conflict] = (await app.conflicts()).values()
    with pytest.raises(InvalidError, match="it lost"):
        await app.resolve([conflict.id], "repository")
    await app.resolve([conflict.id], "database")
    await app.publish()
    await app.merge()

    await app.push({"en.json": {"hi": "Bye {{name}}"}})
    await app.translate({"hi": "Tschüss {{name}}"})
    assert (await app.edit("hi", (await app.key("hi")).suggestion)).unpublished


@pytest.mark.parametrize("is_merged_by_gettext", [False, True])
async def test_a_persons_text_stays_with_a_reworded_msgid(catalog_project, is_merged_by_gettext):
    entry = HEADER + '{}msgid "{}"\nmsgstr "{}"\n'
    app = await catalog_project(
        {
            "L10N.md": l10n(sources={"app.pot": "{locale}.po"}),
            "app.pot": entry.format("", OLD, ""),
            "de.po": entry.format("", OLD, "Drei Werktage."),
        }
    )
    fuzzy = {"de.po": entry.format("#, fuzzy\n", NEW, "Drei Werktage.")}
    await app.push(
        {"app.pot": entry.format("", NEW, ""), **(fuzzy if is_merged_by_gettext else {})}
    )
    await app.deliver("SYNC_START")
    key = await app.key(NEW)
    assert (key.value, key.state, key.previous_source) == ("Drei Werktage.", "outdated", OLD)
    assert not await app.cdn()


async def test_a_suggestion_that_hangs_is_given_up(catalog_project, monkeypatch):
    app = await catalog_project({"L10N.md": l10n("model: openai/any"), "en.json": {"a": "Save"}})
    monkeypatch.setattr(suggesting, "PATIENCE", 0.2)
    monkeypatch.setattr(suggesting.Suggester, "_translate", lambda *_: asyncio.Event().wait())
    with pytest.raises(UnavailableError, match="no suggestion came"):
        await suggest_translation(
            app.context, app.project, TRANSLATOR, (await app.key("a")).id, "de"
        )
