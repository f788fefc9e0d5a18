"""A translation branch for each language, on plain git."""

import pytest

from tests.support.catalog_projects import l10n
from tests.support.checkouts import BRANCH
from tests.support.projects import L10N, page
from tests.support.string_catalogs import localizations, with_localization, xcstrings

LOCALES = ("de", "fr", "ja")
DE, FR, JA = (f"dragoman/locales/{locale}" for locale in LOCALES)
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


@pytest.fixture
async def remote(bot):
    bot.remote.push({"L10N.md": L10N.replace("[de]", "[de, fr, ja]")})
    await bot.change(pull_requests="per_locale")
    return bot.remote


def add_shared_files(remote):
    shared = f'sources:\n  "{CATALOG}": "{CATALOG}"\n  mkdocs.yml: mkdocs.yml\n'
    files = {CATALOG: xcstrings({"Close": {}, "Quit": {}}), "mkdocs.yml": MKDOCS}
    remote.push(files | {"L10N.md": remote.read("L10N.md", "main").replace("sources:\n", shared)})


async def test_they_merge_in_any_order(bot, remote):
    # Adopting it writes a lockfile, which must be on one branch only.
    remote.push({"fr/b.md": page("Une autre page.")})
    assert len(await bot.run()) == 17
    assert remote.branches() == [DE, FR, JA, "main"]
    for locale in LOCALES:
        paths = remote.proposed_paths(f"dragoman/locales/{locale}")
        assert paths and all(f"{locale}/" in path or f"/{locale}." in path for path in paths)

    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", DE)
    remote.merge("squash", JA)
    remote.edit("docs/a.md", "third", "last")
    assert await bot.run() == ["The last one."] * 3
    for style, branch in (("merge", FR), ("squash", JA), ("squash", DE)):
        remote.merge(style, branch)
    assert await bot.run() == []
    assert remote.read("de/a.md", "main") == page("Der erste.", "THE SECOND ONE.", "THE LAST ONE.")


async def test_a_file_of_every_locale_stays_mergeable(bot, remote):
    add_shared_files(remote)
    await bot.run()
    assert localizations(remote.read(CATALOG, FR), "de") == {}
    remote.push({CATALOG: with_localization(remote.read(CATALOG, FR), "Quit", "fr", "Quitter")}, FR)

    remote.merge("squash", DE)
    assert not remote.is_mergeable(FR)
    assert await bot.run() == []
    remote.merge("merge", JA)
    await bot.change(automatic_sessions=False)
    await bot.tidy()
    remote.merge("squash", FR)

    assert await bot.run() == []
    made = {"Close": "CLOSE", "Quit": "QUIT"}
    found = [localizations(remote.read(CATALOG, "main"), locale) for locale in LOCALES]
    assert found == [made, made | {"Quit": "Quitter"}, made]
    assert remote.read("mkdocs.yml", "main").count("SHIPS") == 3


async def test_switching_either_way_loses_nothing_and_costs_nothing(bot, remote):
    async def switch(setting):
        await bot.change(pull_requests=setting)
        # A session that is under way meets the new setting before the project's workflow does.
        if setting == "one":
            await bot.tidy()
        assert await bot.run() == []

    add_shared_files(remote)
    await bot.run()
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", DE)
    remote.edit("code.txt", "one", "uno", JA)

    await switch("one")
    assert remote.branches() == [BRANCH, "main"]
    remote.push({CATALOG: with_localization(remote.read(CATALOG), "Quit", "fr", "Quitter")}, BRANCH)

    await switch("per_locale")
    assert remote.branches() == [DE, FR, JA, "main"]
    assert remote.read("de/a.md", DE).startswith("Der erste.")
    assert remote.read("code.txt", DE).startswith("uno")
    assert localizations(remote.read(CATALOG, FR), "fr") == {"Close": "CLOSE", "Quit": "Quitter"}
    assert localizations(remote.read(CATALOG, FR), "de") == {} and not remote.read("de/a.md", FR)


async def test_a_branch_with_a_conflict_is_left_to_its_reviewer(bot, remote):
    await bot.change(pull_requests="one")
    await bot.run()
    tip = remote.edit("code.txt", "one", "uno", BRANCH)
    remote.edit("code.txt", "one", "eins")
    await bot.change(pull_requests="per_locale")
    await bot.tidy()
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", DE)
    await bot.tidy()

    assert await bot.run() == []
    assert (remote.branches(), remote.tip()) == ([DE, FR, JA, BRANCH, "main"], tip)
    assert remote.read("de/a.md", DE).startswith("Der erste.")


async def test_a_merged_feature_is_shared_out_among_the_languages(bot, remote):
    await bot.change(branches=["feature/*"])
    await bot.run()
    remote.start_branch("feature/a", {"docs/b.md": page("Another page.", "It is new.")})
    await bot.tidy()
    assert await bot.run(feature="feature/a") == ["It is new."] * 3
    remote.edit("fr/b.md", "IT IS NEW.", "Elle est neuve.", "dragoman/branches/feature/a")
    remote.edit("fr/b.md", "ANOTHER PAGE.", "Une autre page.", FR)
    remote.merge("squash", "feature/a")
    remote.delete_branch("feature/a")

    await bot.tidy()
    assert await bot.run() == []

    assert remote.branches() == [DE, FR, JA, "main"]
    assert remote.read("fr/b.md", FR) == page("Une autre page.", "Elle est neuve.")
    assert remote.read("de/b.md", DE) == page("ANOTHER PAGE.", "IT IS NEW.")
    assert remote.read("fr/b.md", DE) is None


async def test_publishing_and_sync_use_the_branch_of_the_language(catalog_project):
    files = {"L10N.md": l10n(targets=["de", "fr"]), "en.json": {"save": "Save", "open": "Open"}}
    app = await catalog_project(files)
    await app.edit("save", "Sichern")
    await app.publish()
    await app.change(pull_requests="per_locale")
    await app.edit("save", "Enregistrer", locale="fr")
    await app.edit("open", "Öffnen")

    await app.publish(None)

    assert app.checkout.branches() == [DE, FR, "main"]
    assert app.in_git(DE) == {"save": "Sichern", "open": "Öffnen"}
    assert (app.in_git(FR, "fr.json"), app.in_git(FR)) == ({"save": "Enregistrer"}, None)

    await app.push({"fr.json": {"save": "Sauver"}}, FR)
    assert (await app.key("save", "fr")).value == "Sauver"

    await app.push({"de.json": {"save": "Ablegen"}})
    [conflict] = (await app.conflicts()).values()
    assert (conflict.repository, conflict.database) == ("Ablegen", "Sichern")
    assert app.in_git(DE) == {"save": "Ablegen", "open": "Öffnen"}


async def test_a_feature_in_a_file_of_every_locale(bot, remote):
    feature, ours = "feature/a", "dragoman/branches/feature/a"
    settings = L10N.replace("[de]", "[de, fr]").replace("docs/**/*.md", CATALOG)
    settings = settings.replace("{locale}/{relpath}", CATALOG).replace('  "app/en', '  # "app/en')
    remote.push({"L10N.md": settings, CATALOG: xcstrings({"Close": {}, "Quit": {}})})
    await bot.change(branches=["feature/*"])
    await bot.run()
    remote.start_branch(feature, {CATALOG: xcstrings({"Close": {}, "Export": {}, "Quit": {}})})
    assert await bot.run(feature=feature) == ["Export"] * 2
    for branch, *text in ((ours, "Export", "fr", "Exporter"), (DE, "Quit", "de", "Beenden")):
        remote.push({CATALOG: with_localization(remote.read(CATALOG, branch), *text)}, branch)
    remote.merge("squash", ours, feature)
    remote.merge("squash", DE)
    # The developer settles the conflict for the feature's whole files.
    remote.git("merge", "--squash", remote.tip(feature), check=False)
    remote.git("checkout", remote.tip(feature), "--", ".")
    remote.commit({})
    remote.git("push", "origin", "HEAD:main")

    await bot.tidy()
    assert await bot.run() == []
    remote.merge("squash", DE)

    made = {"Close": "CLOSE", "Export": "EXPORT", "Quit": "QUIT"}
    found = [localizations(remote.read(CATALOG, "main"), locale) for locale in ("de", "fr")]
    assert found == [made | {"Quit": "Beenden"}, made | {"Export": "Exporter"}]
