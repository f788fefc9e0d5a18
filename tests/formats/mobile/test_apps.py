"""An app for both platforms, through the command line and through the service."""

import pytest

from dragoman.service.types.refusals import InvalidError
from tests.support.checkouts import BRANCH
from tests.support.folders import l10n, unchecked
from tests.support.string_catalogs import (
    localizations,
    message,
    plural,
    unit,
    with_localization,
    xcstrings,
)

CATALOG = "ios/Localizable.xcstrings"
ANDROID = '<resources>\n    <string name="hello">{}</string>\n</resources>\n'
FILES = {
    "app/res/values/strings.xml": ANDROID.format("Hello %s"),
    "app/res/values-pt-rBR/strings.xml": ANDROID.format("Olá %s"),
    "app/res/values-night/strings.xml": ANDROID.format("Good night %s"),
    "app/res/values/arrays.xml": "<resources/>",
    "ios/en.lproj/InfoPlist.strings": '"camera" = "To scan";\n',
    "ios/en.lproj/Counts.stringsdict": (
        "<plist><dict><key>more</key><dict><key>NSStringLocalizedFormatKey</key>"
        "<string>Show more</string></dict></dict></plist>"
    ),
    CATALOG: xcstrings(
        {
            "Close": message(de="Zu"),
            "files": message(en=plural(one="%lld file", other="%lld files")),
            "open": message(en="Open"),
        }
    ),
    "fastlane/metadata/android/en-US/title.txt": "Notes\n",
    "fastlane/metadata/android/en-US/video.txt": "",
}


def test_init_translate_and_check(folder, model, dragoman, translate):
    folder.write(FILES)
    assert dragoman("init", folder.root, "--locale", "de", "--locale", "pt-BR").code == 0
    assert "arrays.xml" not in folder.read("L10N.md")
    folder.write({"L10N.md": unchecked(folder.read("L10N.md"))})
    assert f"is not translated in {CATALOG} (pt-BR)" in dragoman("check", folder.root).stdout
    assert translate().code == 0
    assert folder.read("app/res/values-pt-rBR/strings.xml") == ANDROID.format("Olá %s")
    assert folder.read("app/res/values-de/strings.xml") == ANDROID.format("Хелло %s")
    assert folder.read("fastlane/metadata/android/de-DE/title.txt") == "Нотес\n"
    assert folder.read("ios/pt-BR.lproj/InfoPlist.strings").startswith('"camera" = "То ')
    assert "Show" not in folder.read("ios/de.lproj/Counts.stringsdict")
    german, portuguese = (localizations(folder.read(CATALOG), code) for code in ("de", "pt-BR"))
    assert (german["Close"], len(german), len(portuguese)) == ("Zu", 3, 3)
    assert dragoman("check", folder.root).code == 0

    broken = plural(one="Eine Datei", other="%@ Dateien")
    folder.write({CATALOG: with_localization(folder.read(CATALOG), "files", "de", broken)})
    checked = dragoman("check", folder.root).stdout
    assert f"{CATALOG} → de" in checked
    assert "files_other: it lost %lld" in checked


SOURCES = {
    "app/res/values/strings.xml": "app/res/values-{locale}/",
    "ios/en.lproj/*": "ios/{locale}.lproj/",
    CATALOG: CATALOG,
    "fastlane/metadata/android/en-US/title.txt": "fastlane/metadata/android/{locale}/",
}


async def test_the_editor_sync_and_the_cdn(catalog_project):
    app = await catalog_project({**FILES, "L10N.md": l10n(targets=["de", "fr"], sources=SOURCES)})
    assert (await app.values())["Close"] == ("Zu", "approved")
    with pytest.raises(InvalidError, match="over the limit of 30"):
        await app.edit("title", "Notizen" * 5)
    edits = {"hello": "Wie geht's, %s", "camera": "Scannen", "more": "Mehr", "title": "Notizen"}
    for name, text in {**edits, "open": "Öffnen"}.items():
        await app.edit(name, text)
    await app.edit("open", "Ouvrir", locale="fr")
    await app.publish(None)
    await app.deliver("CDN_UPLOAD")

    read = app.checkout.read
    assert read("app/res/values-de/strings.xml") == ANDROID.format(r"Wie geht\'s, %s")
    assert read("ios/de.lproj/InfoPlist.strings") == '"camera" = "Scannen";\n'
    assert "<string>Mehr</string>" in read("ios/de.lproj/Counts.stringsdict")
    assert read("fastlane/metadata/android/de-DE/title.txt") == "Notizen\n"
    assert localizations(read(CATALOG), "de") == {"Close": "Zu", "open": "Öffnen"}
    assert localizations(read(CATALOG), "fr") == {"open": "Ouvrir"}
    assert await app.cdn() == {
        "strings": {"hello": "Wie geht's, %s"},
        "InfoPlist": {"camera": "Scannen"},
        "Counts": {"more": "Mehr"},
        "Localizable": {"Close": "Zu", "open": "Öffnen"},
        "title": {"title": "Notizen"},
    }


@pytest.fixture
async def app(catalog_project):
    """With an open pull request that has a text in each of two locales."""
    config = l10n(targets=["de", "fr"], sources={"ios/*.xcstrings": "ios/{relpath}"})
    app = await catalog_project({CATALOG: FILES[CATALOG], "L10N.md": config})
    await app.translate({"open": "Öffnen"})
    await app.edit("open", "Ouvrir", locale="fr")
    await app.publish("fr")
    return app


async def test_both_branches_change_a_string_catalog(app):
    reviewed = with_localization(app.checkout.read(CATALOG), "Close", "fr", "Fermer")
    await app.push({CATALOG: reviewed}, BRANCH)
    later = with_localization(FILES[CATALOG], "Quit", "it", "Esci")
    await app.push({CATALOG: with_localization(later, "Close", "de", "Schließen")})
    await app.edit("Quit", "Beenden")
    await app.publish()
    await app.merge()

    merged = app.checkout.read(CATALOG, "main")
    assert {code: localizations(merged, code) for code in ("de", "fr", "it")} == {
        "de": {"Close": "Schließen", "Quit": "Beenden", "open": "Öffnen"},
        "fr": {"Close": "Fermer", "open": "Ouvrir"},
        "it": {"Quit": "Esci"},
    }
    assert " machine:" in app.checkout.read(f".dragoman/{CATALOG}.de.lock", "main")
    assert await app.conflicts() == {}


async def test_a_string_catalog_moves_while_the_pull_request_is_open(app):
    moved = "ios/App.xcstrings"
    await app.push({CATALOG: None, moved: with_localization(FILES[CATALOG], "Quit", "it", "Esci")})
    await app.edit("Quit", "Beenden")
    await app.publish()

    assert app.checkout.read(CATALOG) is None
    assert localizations(app.checkout.read(moved), "de")["open"] == "Öffnen"
    assert localizations(app.checkout.read(moved), "fr") == {"open": "Ouvrir"}


async def test_a_translators_own_variations_are_edited_form_by_form(app):
    devices = {"variations": {"device": {"mac": unit("Klicken"), "other": unit("Tippen")}}}
    strings = {
        "%lld left": message(de=plural(one="Noch eine", other="Noch %lld")),
        "Press": message(de=devices),
    }
    await app.merge()
    await app.push({CATALOG: xcstrings(strings)})
    values = {name: value for name, (value, _) in (await app.values()).items()}
    assert values == {"%lld left": {"one": "Noch eine", "other": "Noch %lld"}, "Press": "Tippen"}
    await app.edit("%lld left", {"one": "Eine übrig", "other": "%lld übrig"})
    await app.edit("Press", "Drücken")
    await app.publish()

    devices["variations"]["device"]["other"] = unit("Drücken")
    assert localizations(app.checkout.read(CATALOG), "de") == {
        "%lld left": plural(one="Eine übrig", other="%lld übrig"),
        "Press": devices,
    }


async def test_a_reviewers_change_to_the_source_is_not_merged_away(app):
    reviewed = with_localization(app.checkout.read(CATALOG), "open", "en", "Open it")
    await app.push({CATALOG: reviewed}, BRANCH)
    await app.push({CATALOG: with_localization(FILES[CATALOG], "Quit", "it", "Esci")})
    await app.edit("Close", "Fermer", locale="fr")
    await app.publish("fr")
    assert localizations(app.checkout.read(CATALOG), "en")["open"] == "Open it"
