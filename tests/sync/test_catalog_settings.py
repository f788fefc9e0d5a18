"""The editor, sync and the CDN read a catalog as the command line does."""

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
