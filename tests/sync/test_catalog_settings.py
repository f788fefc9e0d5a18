"""The editor, sync and the CDN read a catalog as the command line does."""

import json

import pytest

from dragoman.service.types.refusals import InvalidError
from tests.support.catalog_projects import l10n


async def test_excluded_keys_leave_the_editor_and_the_cdn_but_not_git(catalog_project):
    german = {"save": "Speichern", "legal": {"terms": "AGB"}}
    english = {"save": "Save", "@save": "On a button", "legal": {"terms": "Terms"}}
    app = await catalog_project({"en.json": english, "de.json": german})
    assert await app.cdn() == german

    await app.push({"L10N.md": l10n().replace("---\n", "---\nexclude_keys: [legal]\n", 1)})
    assert list(await app.keys()) == ["save"]
    assert await app.cdn() == {"save": "Speichern"}
    await app.edit("save", "Sichern")
    await app.publish()
    assert app.in_git() == {**german, "save": "Sichern"}

    await app.push({"L10N.md": l10n()})
    assert (await app.cdn())["legal"] == {"terms": "AGB"}


async def test_the_editor_follows_the_projects_dependencies(catalog_project):
    app = await catalog_project({"en.json": {"hello": "Welcome"}})
    await app.edit("hello", "Bienvenid@", "draft")
    await app.push({"package.json": {"dependencies": {"vue-i18n": "^11"}}})
    with pytest.raises(InvalidError, match="a bare @"):
        await app.edit("hello", "Hola amig@")
    await app.edit("hello", "Hola amig{'@'}")


async def test_numbered_forms_reach_the_editor_and_the_cdn(catalog_project):
    forms = {"0": "{{count}} plik", "1": "{{count}} pliki", "2": "{{count}} plików"}
    polish = {f"n_{index}": text for index, text in forms.items()}
    english = {"n": "{{count}} file", "n_plural": "{{count}} files"}
    files = {"L10N.md": l10n(targets=["pl"]), "en.json": english, "pl.json": polish}
    app = await catalog_project(files)
    assert await app.values("pl") == {"n": (forms, "approved")}
    assert await app.cdn("pl/translations.json") == polish

    await app.edit("n", {**forms, "0": "Jeden plik"}, locale="pl")
    await app.publish("pl")
    assert app.in_git(path="pl.json") == {**polish, "n_0": "Jeden plik"}


def listed(**texts):
    return json.dumps([{"id": key, "translation": text} for key, text in texts.items()])


async def test_a_list_of_messages_is_edited_and_served_by_id(catalog_project, monkeypatch):
    english, german = listed(a="Home", b="More", c="Back"), listed(a="Start", b="Mehr")
    with monkeypatch.context() as patch:
        # As a release did that knew them by position.
        patch.setattr("dragoman.formats.trees.catalog.is_message_list", lambda _: False)
        app = await catalog_project({"en.json": english, "de.json": german})
        await app.edit("[2].translation", "Zurück", "draft")
    await app.push({"en.json": f"{english}\n", "de.json": listed(b="Mehr", a="Start")})
    assert await app.values() == {
        "a": ("Start", "approved"),
        "b": ("Mehr", "approved"),
        "c": ("Zurück", "draft"),
    }
    await app.edit("c", "Zurück")
    await app.publish()
    assert app.in_git() == json.loads(listed(b="Mehr", c="Zurück", a="Start"))
    await app.merge()
    assert await app.cdn() == {"a": "Start", "b": "Mehr", "c": "Zurück"}


async def test_a_list_with_a_gap_is_shown_and_published_in_step(catalog_project):
    def menu(**texts):
        return {"menu": [{"url": f"/{name}", "text": text} for name, text in texts.items()]}

    english, german = menu(a="Home", b="More", c="Back"), menu(a="Start", c="Zurück")
    app = await catalog_project({"en.json": english, "de.json": german})
    values = await app.values()
    assert [values[f"menu[{at}].text"][0] for at in range(3)] == ["Start", None, "Zurück"]
    await app.edit("menu[1].text", "Mehr")
    await app.publish()
    assert app.in_git() == menu(a="Start", b="Mehr", c="Zurück")


async def test_english_and_marks_are_untranslated_and_not_served(catalog_project):
    sentence = "You must keep one."
    english = {"a": "Keep as many versions as you like", "b": sentence, "c": "Save"}
    german = {"a": "Behalte beliebig viele", "b": sentence, "c": "__NOT_TRANSLATED__"}
    app = await catalog_project({"en.json": english, "de.json": german})
    assert [state for _, state in (await app.values()).values()][1:] == ["untranslated"] * 2
    assert await app.cdn() == {"a": german["a"]}

    await app.edit("b", sentence)
    await app.publish()
    await app.merge()
    assert (await app.values())["b"] == (sentence, "approved")
