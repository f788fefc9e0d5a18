"""Pages in the database: read, edited and published as catalogs are, but never served."""

import pytest

from api.operations import keys
from dragoman.service.store.keys import FileKind, KeyFilter
from dragoman.service.store.paging import PageRequest
from dragoman.service.types.refusals import InvalidError
from tests.support.catalog_projects import TRANSLATOR, as_files, l10n
from tests.support.checkouts import BRANCH
from tests.support.trees import MemoryTree, translate_tree

CONFIG = l10n(sources={"docs/*.md": "de/{relpath}", "en.json": "{locale}.json"})
BOIL, POUR = "Boil the [water](https://water.example) first.", "Pour it over the `leaves` slowly."
PAGE = f"# Tea\n\n{BOIL}\n\n```sh\nbrew\n```\n\n- {POUR}\n"
MINE = "Gieße es über die `leaves`."


def translated(page=PAGE):
    tree = MemoryTree(as_files({"L10N.md": CONFIG, "docs/a.md": page, "en.json": {"a": "Save"}}))
    translate_tree(tree, translate=lambda text: f"DE {text}")
    return tree.files


@pytest.fixture
async def app(catalog_project):
    return await catalog_project(translated())


async def blocks(app, file="docs/a.md"):
    return list((await app.keys(file=file)).values())


async def edit(app, block, value, state="approved"):
    change = keys.TranslationEdit(value=value, state=state)
    return await keys.edit_translation(app.context, app.project, TRANSLATOR, block.id, "de", change)


async def test_blocks_are_listed_in_order_and_counted_but_not_served(app):
    assert [(b.source, b.value, b.state, b.block) for b in await blocks(app)] == [
        ("Tea", "DE Tea", "machine", "h1"),
        (BOIL, f"DE {BOIL}", "machine", "paragraph"),
        (POUR, f"DE {POUR}", "machine", "item/paragraph"),
    ]
    assert list(await app.keys()) == ["a"]
    assert len(await app.keys(kind=FileKind.PAGE, text="boil")) == 1
    [coverage] = (await keys.read_coverage(app.context, app.project)).items
    assert (coverage.total, coverage.blocks) == (4, 3)
    assert await app.cdn() == {"a": "DE Save"}
    assert (await app.sync())["FILES_FETCHED"]["count"] == 0


async def test_an_edit_and_an_approval_reach_git_as_a_persons_text(app):
    title, _, pour = await blocks(app)
    await edit(app, pour, MINE)
    await edit(app, title, title.value)
    before = app.checkout.read("de/a.md", "main")
    await app.publish()
    assert app.checkout.read("de/a.md", BRANCH) == before.replace(f"DE {POUR}", MINE)
    await app.merge()
    await app.sync()
    found = [(b.state, b.unpublished) for b in await blocks(app)]
    assert found == [("approved", False), ("machine", False), ("approved", False)]
    assert await app.cdn() == {"a": "DE Save"}

    other = await type(app).create(app.database, app.context.settings.home, "b", {})
    other.checkout.push({p: app.checkout.read(p, "main") for p in translated()})
    await other.sync()
    assert [b.state for b in await blocks(other)] == ["approved", "machine", "approved"]


async def test_a_publication_reaches_every_target_of_its_language(catalog_project):
    sources = {
        "docs/*.md": "de/{relpath}",
        "docs/a.md": "de/more/a.md",
        "en.json": "de.json",
        "e*.json": "web/de.json",
    }
    page = "# Tea\n\nSee ![a pot](pot.png).\n\nPour it.\n"
    files = {"L10N.md": l10n(sources=sources), "docs/a.md": page, "docs/pot.png": "-"}
    tree = MemoryTree(as_files(files | {"en.json": {"a": "Save"}}))
    translate_tree(tree, translate=lambda text: f"DE {text}")
    tree.edit("de/more/a.md", "DE Pour it.", "Nur hier.")
    app = await catalog_project(tree.files)

    for word in ("Kanne", "Teekanne"):
        _, see, pour = await blocks(app)
        await edit(app, see, f"Siehe ![{word}](../docs/pot.png).")
        await edit(app, pour, f"Aus der {word}.")
        await edit(app, (await app.keys())["a"], word)
        await app.publish()
        first, second = (app.checkout.read(path, BRANCH) for path in ("de/a.md", "de/more/a.md"))
        assert first.endswith(f"Siehe ![{word}](../docs/pot.png).\n\nAus der {word}.\n")
        assert second.endswith(f"Siehe ![{word}](../../docs/pot.png).\n\nNur hier.\n")
        assert all(word in app.checkout.read(path, BRANCH) for path in ("de.json", "web/de.json"))


async def test_a_block_of_a_page_without_a_translation_is_published(catalog_project):
    app = await catalog_project({"L10N.md": CONFIG, "docs/a.md": PAGE, "en.json": {"a": "Save"}})
    await edit(app, (await blocks(app))[2], MINE)
    await app.publish()
    await app.merge()
    assert [b.value for b in await blocks(app)] == [None, None, MINE]

    paths = ["L10N.md", "docs/a.md", "en.json", "de/a.md", ".dragoman/de/a.md.lock"]
    tree = MemoryTree({path: app.checkout.read(path, "main") for path in paths})
    translate_tree(tree, translate=lambda text: f"DE {text}")
    whole = f"# DE Tea\n\nDE {BOIL}\n\n```sh\nbrew\n```\n\n- {MINE}\n"
    assert tree.read("de/a.md").decode() == whole


@pytest.mark.parametrize(
    "change",
    [
        lambda files: {},
        lambda files: {"docs/a.md": files["docs/a.md"].replace("first", "at once")},
        lambda files: {"de/a.md": files["de/a.md"].replace("Boil the ", "Boil the\n")},
        lambda files: {".dragoman/de/a.md.lock": None},
        lambda files: {p: files[p].replace("Tea", "Green tea") for p in ("docs/a.md", "de/a.md")},
    ],
    ids=["merged", "reworded", "wrapped", "lockfile lost", "replaced in both"],
)
async def test_the_copies_around_a_published_block_are_nobodys_translation(catalog_project, change):
    files = {"L10N.md": CONFIG, "docs/a.md": PAGE, "en.json": {}}
    app = await catalog_project(files)
    await edit(app, (await blocks(app))[2], MINE)
    await app.publish()
    await app.sync()
    assert [block.value for block in await blocks(app)] == [None, None, MINE]
    await app.merge()

    paths = [*files, "de/a.md", ".dragoman/de/a.md.lock"]
    if changed := change({path: app.checkout.read(path, "main") for path in paths}):
        await app.push(changed)

    assert [block.value for block in await blocks(app)] == [None, None, MINE]
    [coverage] = (await keys.read_coverage(app.context, app.project)).items
    assert (coverage.approved, coverage.untranslated) == (1, 2)
    tree = MemoryTree({p: text for p in paths if (text := app.checkout.read(p, "main"))})
    translate_tree(tree, translate=lambda text: f"DE {text}")
    page = tree.read("de/a.md").decode()
    assert (page.count("DE "), page.count(MINE)) == (2, 1)


async def test_text_that_would_break_the_page_is_refused_even_as_a_draft(app):
    with pytest.raises(InvalidError, match=r"“Pour it over.*”: it lost `leaves`"):
        await edit(app, (await blocks(app))[2], "Gießen.", "draft")


async def test_a_draft_follows_its_block_through_rewording_wrapping_and_a_move(app):
    _, boil, pour = await blocks(app)
    await edit(app, pour, MINE, "draft")
    await edit(app, boil, "Koche [Wasser](https://water.example).", "draft")
    page = PAGE.replace("slowly", "very slowly").replace("Boil the ", "New words.\n\nBoil the\n")
    assert (await app.push({"docs/a.md": page}))["KEYS_ADDED"]["keys"] == ["docs/a.md"]
    await app.push({"docs/a.md": None, "docs/b.md": page})
    _, new, wrapped, reworded = await blocks(app, "docs/b.md")
    assert (new.state, wrapped.id, wrapped.state) == ("untranslated", boil.id, "draft")
    assert (reworded.id, reworded.value, reworded.state) == (pour.id, MINE, "outdated")
    assert (reworded.previous_source, reworded.is_draft) == (POUR, True)
    assert len(await app.keys(kind=FileKind.PAGE, state="draft")) == 2


async def test_an_edit_on_both_sides_is_a_conflict_that_holds_only_its_block_back(app):
    title, _, pour = await blocks(app)
    await edit(app, pour, MINE)
    await edit(app, title, "Tee")
    theirs = "Über die `leaves` gießen."
    await app.push({"de/a.md": app.checkout.read("de/a.md", "main").replace(f"DE {POUR}", theirs)})
    [conflict] = (await app.conflicts()).values()
    assert (conflict.base, conflict.repository, conflict.database) == (f"DE {POUR}", theirs, MINE)
    await app.publish()
    assert theirs in app.checkout.read("de/a.md", BRANCH)
    await app.resolve([conflict.id], "database")
    await app.publish()
    published = app.checkout.read("de/a.md", BRANCH)
    assert published.startswith("# Tee\n")
    assert published.endswith(f"- {MINE}\n")


async def test_a_reverted_block_stays_reverted(app):
    before = {p: app.checkout.read(p, "main") for p in ("de/a.md", ".dragoman/de/a.md.lock")}
    await edit(app, (await blocks(app))[2], MINE)
    await app.publish()
    app.checkout.merge("squash")
    await app.push(before)
    assert (await blocks(app))[2].value == f"DE {POUR}"


async def test_the_queue_has_doubted_then_outdated_text_then_the_rest(app):
    title, boil, pour = await blocks(app)
    await edit(app, title, "Tee")
    await app.push({"en.json": {"a": "Save all", "b": "Open"}})
    await app.database.execute("UPDATE translations SET doubt = 'x' WHERE key_id = $1", pour.id)
    found, cursor = [], "0"
    while cursor:
        page = PageRequest(int(cursor), limit=1)
        part = await keys.read_queue(app.context, app.project, "de", KeyFilter(kind=None), page)
        found, cursor = [*found, *(row.source for row in part.items)], part.next
    assert found[:2] == [POUR, "Save all"]
    assert sorted(found[2:]) == [boil.source, "Open"]
