"""The JSON of translation tools, from git to the editor and back."""

import json

import pytest

from tests.support.catalog_projects import l10n
from tests.support.exports import MANY, NUMBERED, ONE, gotext, lingui, poeditor, spelled

SOURCE = {"Save it": "Save it", "Go back": "Go back"}


@pytest.mark.parametrize("layout", [poeditor, gotext, lingui, *NUMBERED])
async def test_an_approved_text_is_written_with_its_id_and_served_by_it(catalog_project, layout):
    held, wanted = {"Save it": "Sichern"}, {"Save it": "Sichern", "Go back": "Zurück"}
    files = {"en.json": spelled(layout(SOURCE)), "de.json": spelled(layout(held, "de"))}
    app = await catalog_project(files)
    assert sorted(await app.keys()) == sorted(SOURCE)

    await app.edit("Go back", "Zurück")
    await app.publish()

    assert json.loads(app.checkout.read("de.json")) == layout(wanted, "de")
    assert await app.cdn() == wanted


@pytest.mark.parametrize("layout", NUMBERED)
async def test_a_plural_is_edited_whole_and_gets_its_languages_rule(catalog_project, layout):
    source = spelled(layout({ONE: [ONE, MANY]}))
    app = await catalog_project({"L10N.md": l10n(targets=["pl"]), "en.json": source})
    [name] = await app.keys("pl")

    forms = {"one": "Jeden statek", "few": "%d statki", "many": "%d statków"}
    await app.edit(name, forms, locale="pl")
    await app.publish("pl")

    written = json.dumps(json.loads(app.checkout.read("pl.json")), ensure_ascii=False)
    assert '"Jeden statek", "%d statki", "%d statków"]' in written
    assert "nplurals=3" in written
    assert await app.cdn("pl/translations.json") == {f"{name}_{f}": t for f, t in forms.items()}
