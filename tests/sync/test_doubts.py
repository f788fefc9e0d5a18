"""Doubted text in the editor and the CDN, from a session's push until a person acts."""

import pytest

from api.operations.keys import read_coverage, suggest_translation
from dragoman.config.loading import load_config
from dragoman.service.types.refusals import InvalidError
from dragoman.state.approving import approve_units, doubted_units
from tests.support.catalog_projects import TRANSLATOR, as_files, l10n
from tests.support.checkouts import BRANCH
from tests.support.trees import MemoryTree, translate_tree

ENGLISH = {"save": "Save", "limit": "Up to 25 MB"}
WRONG = "Bis zu 250 MB"
GERMAN = {"Save": "Speichern", "Up to 25 MB": WRONG, "Up to 20 MB": "Bis zu 20 MB"}
SOURCES = as_files({"L10N.md": l10n("meaning_checks: true"), "en.json": ENGLISH})


def translated(files):
    tree = MemoryTree(files)
    translate_tree(tree, translate=GERMAN.get)
    return tree


def texts(tree):
    return {path: tree[path] for path in tree.paths()}


async def doubts(app):
    return {name: row.doubt for name, row in (await app.keys(only_doubted=True)).items()}


async def test_it_stays_off_the_cdn_through_a_merge_until_it_is_approved(catalog_project):
    app = await catalog_project(SOURCES, cdn_unmerged=True)
    await app.push(texts(translated(SOURCES)), BRANCH)
    for step in (app.sync, app.merge):
        await step()
        assert (await app.values())["limit"] == (WRONG, "machine")
        assert await doubts(app) == {"limit": "numbers"}
        assert await app.cdn() == {"save": "Speichern"}
    assert (await read_coverage(app.context, app.project)).items[0].doubted == 1

    await app.edit("limit", WRONG)
    await app.publish()
    for step in (app.sync, app.merge):
        await step()
        assert await doubts(app) == {}
        assert await app.cdn() == {"save": "Speichern", "limit": WRONG}
    assert "doubt" not in app.checkout.read(".dragoman/de.json.lock", "main")


@pytest.mark.parametrize("mended", [WRONG, "Bis zu 25 MB"], ids=["approved", "edited"])
async def test_a_person_releases_it_from_the_repository(catalog_project, mended):
    tree = translated(SOURCES)
    app = await catalog_project(texts(tree))
    assert (await doubts(app), await app.cdn()) == ({"limit": "numbers"}, {"save": "Speichern"})

    if mended == WRONG:
        [item] = load_config(tree).items
        tree.apply(approve_units(tree, item, doubted_units(tree, item)))
    tree.edit("de.json", WRONG, mended)
    await app.push(texts(tree))
    assert (await doubts(app), (await app.cdn())["limit"]) == ({}, mended)


async def test_the_text_that_a_doubted_one_replaces_leaves_the_cdn(catalog_project):
    tree = translated(SOURCES | as_files({"en.json": {**ENGLISH, "limit": "Up to 20 MB"}}))
    app = await catalog_project(texts(tree))
    await app.push(texts(translated(tree.files | SOURCES)))
    assert await doubts(app) == {"limit": "numbers"}
    assert await app.cdn() == {"save": "Speichern"}


async def test_a_suggestion_is_checked_and_a_persons_text_is_not(catalog_project, model):
    config = l10n("meaning_checks: true", f"model: {model.name}")
    app = await catalog_project({**SOURCES, "L10N.md": config})
    key_id = (await app.key("limit")).id

    async def suggest(reply):
        model.translate = lambda _: reply
        key = await suggest_translation(app.context, app.project, TRANSLATOR, key_id, "de")
        return key.suggestion, key.suggestion_doubt

    assert await suggest(WRONG) == (WRONG, "numbers")
    assert await suggest("Bis zu 25 MB") == ("Bis zu 25 MB", None)
    assert len(model.requests) == 3
    loop = "Bis zu 25 MB groß " * 9 + "sein"
    with pytest.raises(InvalidError, match="it repeats itself"):
        await suggest(loop)
    row = await app.edit("limit", loop)
    assert (row.state, row.doubt) == ("approved", None)
