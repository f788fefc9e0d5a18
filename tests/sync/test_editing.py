"""What translators do with keys."""

import pytest

from api.operations.keys import Approval, approve_translations, search_keys, suggest_translation
from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.service.metering import BudgetError
from dragoman.service.store.keys import KeyFilter
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.projects import spent_this_month
from dragoman.service.types.refusals import ConflictError, InvalidError, NotFoundError
from tests.support.catalog_projects import TRANSLATOR, l10n
from tests.support.model import scramble, throttled

ENGLISH = {
    "save": "Save",
    "hello": "Hello <b>{{name}}</b>",
    "label": "Name: ",
    "sale": "50% off",
    "file_one": "{{count}} file",
    "file_other": "{{count}} files",
    "guests": "{n, plural, one {# guest of {host}} other {# guests of {host}}}",
}
FILES = {"en.json": ENGLISH, "de.json": {"save": "Speichern"}}


async def approve(app, *keys):
    approval = Approval(locale="de", keys=keys)
    return await approve_translations(app.context, app.project, TRANSLATOR, approval)


async def suggest(app, name):
    key_id = (await app.key(name)).id
    return await suggest_translation(app.context, app.project, TRANSLATOR, key_id, "de")


async def test_an_edit_passes_the_checks_of_a_models_reply(catalog_project):
    app = await catalog_project(FILES)
    refused = [
        ("hello", "Hallo <b>du</b>", r"lost \{\{name\}\}"),
        ("hello", "Hallo <b>{{name}} {{age}}</b>", r"invented \{\{age\}\}"),
        ("hello", "Hallo {{name}}", "<b>"),
        ("save", " ", "empty"),
        ("save", "Spei\x07chern", r"U\+0007"),
        ("save", {"one": "Speichern"}, "must be a string"),
        ("file", "{{count}} Dateien", "the forms one, other"),
        ("file", {"other": "{{count}} Dateien"}, "the forms one, other"),
        ("file", {"one": "Eine Datei", "other": "Dateien"}, r"lost \{\{count\}\}"),
        ("guests", "{n, plural, one {# Gast} other {# Gäste}}", "host"),
        ("guests", "{n, plural, one {# Gast von {host}}", "guests"),
    ]
    before = await app.keys()

    for name, value, cause in refused:
        with pytest.raises(InvalidError, match=cause):
            await app.edit(name, value)

    assert await app.keys() == before
    forms = {"one": "{{count}} Datei", "other": "{{count}} Dateien"}
    assert (await app.edit("file", forms)).value == forms
    assert (await app.edit("label", "Name:\r\n")).value == "Name: "


async def test_each_change_has_a_version_and_stays_in_the_history(catalog_project):
    app = await catalog_project(FILES)
    read = await app.key("save")

    draft = await app.edit("save", "Sichern", "draft", version=read.version)
    with pytest.raises(ConflictError, match="changed since it was read"):
        await app.edit("save", "Ablegen", version=read.version)
    approved = await app.edit("save", "Sichern", version=draft.version)

    assert await app.edit("save", "Sichern") == approved
    assert [(r.value, r.state, r.author) for r in (await app.key("save")).history] == [
        ("Sichern", "approved", "Tamara"),
        ("Sichern", "draft", "Tamara"),
        ("Speichern", "approved", "repository"),
    ]
    assert len(await app.activity("TRANSLATION_EDITED")) == 2


async def test_a_version_is_stale_once_the_source_has_changed(catalog_project):
    app = await catalog_project(FILES)
    read = await app.key("label")
    await app.push({"en.json": {**ENGLISH, "label": "Surname: "}})

    with pytest.raises(ConflictError):
        await app.edit("label", "Name: ", version=read.version)


async def test_approving_many_refuses_only_those_that_cannot_be_approved(catalog_project):
    app = await catalog_project(FILES)
    await app.translate({"label": "Name: ", "sale": "50% Rabatt"})
    await app.push({"en.json": {**ENGLISH, "save": "Save {{file}}"}})
    ids = {name: row.id for name, row in (await app.keys()).items()}

    result = await approve(
        app,
        *({"id": ids[name]} for name in ("label", "save", "hello")),
        {"id": ids["sale"], "version": 99},
        {"id": 999_999},
    )

    assert result.approved == [ids["label"]]
    causes = ("lost {{file}}", "no value to approve", "changed since", "may have left the source")
    assert all(
        cause in refusal.cause for cause, refusal in zip(causes, result.refused, strict=True)
    )
    assert list(await app.keys(state="approved")) == ["label"]
    [entry] = await app.activity("TRANSLATIONS_APPROVED")
    assert (entry.details["count"], entry.details["keys"]) == (1, ["label"])


async def test_keys_are_found_by_text_state_and_file_a_page_at_a_time(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("file", {"one": '{{count}} "Übung"', "other": "{{count}} Übungen"}, "draft")

    assert list(await app.keys(text="SPEICH")) == ["save"]
    assert list(await app.keys(text="übungen")) == ["file"]
    assert list(await app.keys(text='"Übung"')) == ["file"]
    assert list(await app.keys(text="[")) == []
    assert list(await app.keys(text="name")) == ["hello", "label"]
    assert list(await app.keys(text="%")) == ["sale"]
    assert list(await app.keys(text="other")) == ["guests"]
    assert list(await app.keys(state="draft")) == ["file"]
    assert await app.keys(file="other.json") == {}

    first = await search_keys(app.context, app.project, "DE", KeyFilter(), PageRequest(None, 4))
    rest = PageRequest(int(first.next), 4)
    second = await search_keys(app.context, app.project, None, KeyFilter(), rest)
    assert [row.key for row in first.items + second.items] == list(await app.keys())
    assert second.next is None


async def test_another_projects_key_cannot_be_reached(catalog_project):
    app, other = await catalog_project(FILES), await catalog_project(FILES, "other")
    foreign = (await other.key("save")).id

    assert (await approve(app, {"id": foreign})).approved == []
    with pytest.raises(NotFoundError):
        await suggest_translation(app.context, app.project, TRANSLATOR, foreign, "de")


async def test_a_suggestion_leaves_the_value_and_counts_against_the_budget(catalog_project, model):
    config = l10n(f"model: {model.name}", body="Be informal.\n")
    app = await catalog_project({**FILES, "L10N.md": config})

    key = await suggest(app, "save")
    assert (key.value, key.state, key.suggestion) == ("Speichern", "approved", scramble("Save"))
    assert "Be informal." in model.requests[0].instructions
    assert set((await suggest(app, "file")).suggestion) == {"one", "other"}
    assert (await app.edit("save", key.suggestion)).suggestion is None

    await app.change(monthly_budget=await spent_this_month(app.database, app.project.id))
    with pytest.raises(BudgetError):
        await suggest(app, "label")
    assert app.project.monthly_budget > 0
    await app.change(monthly_budget=5, model="openai/unheard-of")
    with pytest.raises(ConfigError, match="price"):
        await suggest(app, "label")
    assert len(await app.activity("SUGGESTION_MADE")) == 2
    assert len(model.requests) == 2


async def test_a_suggestion_honours_the_shared_cooldown(catalog_project, model):
    app = await catalog_project(FILES, model=model.name)
    model.script(throttled(200))

    for _ in range(2):
        with pytest.raises(UnavailableError) as refusal:
            await suggest(app, "save")
        assert refusal.value.retry_after > 60

    assert len(model.requests) == 1
