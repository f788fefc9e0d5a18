"""Hosted sessions on files that hold the source and every translation."""

import yaml

from tests.support.checkouts import BRANCH
from tests.support.folders import l10n
from tests.support.model import scramble
from tests.support.string_catalogs import localizations, message, with_localization, xcstrings

CATALOG = "App/Localizable.xcstrings"
MKDOCS = """site_name: Harbour
nav:
  - Ships: ships.md
plugins:
  - i18n:
      languages:
        - locale: en
          default: true
"""
FILES = {
    "L10N.md": l10n(targets=["de", "fr"], sources={CATALOG: CATALOG, "mkdocs.yml": "mkdocs.yml"}),
    CATALOG: xcstrings({"Close": message(de="Zu"), "Open": {}}),
    "mkdocs.yml": MKDOCS,
}


def labels(config):
    _, *languages = yaml.safe_load(config)["plugins"][0]["i18n"]["languages"]
    return {each["locale"]: each["nav_translations"] for each in languages}


def made(*texts):
    return {text: scramble(text) for text in texts}


def test_a_string_catalog_and_a_menu_follow_both_branches(service, model):
    project = service.create_project(FILES, model)
    remote = project.remote
    project.wait_for_session(status="succeeded")
    assert localizations(remote.read(CATALOG), "de") == {"Close": "Zu", **made("Open")}
    assert localizations(remote.read(CATALOG), "fr") == made("Close", "Open")
    assert labels(remote.read("mkdocs.yml")) == {"de": made("Ships"), "fr": made("Ships")}

    project.wait_for_jobs()
    reviewed = {
        CATALOG: with_localization(remote.read(CATALOG), "Open", "fr", "Ouvrir"),
        "mkdocs.yml": remote.read("mkdocs.yml").replace(scramble("Ships"), "Navires"),
    }
    remote.push(reviewed, BRANCH)
    sent = len(model.strings)
    later = {
        CATALOG: xcstrings({"Close": message(de="Zu"), "Open": {}, "Quit": {}}),
        "mkdocs.yml": MKDOCS.replace("plugins", "  - Tides: tides.md\nplugins"),
    }
    project.wait_for_session(project.push(later), "succeeded")

    assert sorted(model.strings[sent:]) == ["Quit", "Quit", "Tides", "Tides"]
    assert localizations(remote.read(CATALOG), "de") == {"Close": "Zu", **made("Open", "Quit")}
    assert localizations(remote.read(CATALOG), "fr") == {"Open": "Ouvrir", **made("Close", "Quit")}
    menu = {"Ships": "Navires", **made("Tides")}
    assert labels(remote.read("mkdocs.yml")) == {"de": menu, "fr": menu}
    assert "- Tides: tides.md" in remote.read("mkdocs.yml")
    assert remote.is_mergeable()
