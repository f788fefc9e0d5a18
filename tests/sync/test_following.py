"""A key keeps its values, drafts and history when it is renamed or moved."""

import pytest

from tests.support.catalog_projects import l10n

STEPS = {"en.json": {"steps": ["One", "Two"]}, "de.json": {"steps": ["Eins", "Zwei"]}}


async def with_lockfile(app, key, value):
    await app.edit(key, value)
    await app.publish()
    await app.merge()


@pytest.mark.parametrize("has_lockfile", [False, True])
async def test_work_follows_a_renamed_key(catalog_project, has_lockfile):
    english = {"save": "Save", "open": "Open", "quit": "Quit"}
    app = await catalog_project(
        {"en.json": english, "de.json": {"save": "Speichern", "quit": "Beenden"}}
    )
    if has_lockfile:
        await with_lockfile(app, "quit", "Beenden!")
    await app.edit("save", "Sichern")
    await app.edit("open", "Öffnen", "draft")
    before, quit_text = await app.key("save"), (await app.key("quit")).value

    actions = await app.push({"en.json": {"file": {"save": "Save"}, "o": "Open", "q": "Quit"}})
    await app.deliver("SYNC_START")

    assert (actions["KEYS_ADDED"]["count"], actions["KEYS_REMOVED"]["count"]) == (0, 0)
    after = await app.key("file.save")
    assert (after.id, after.history, after.unpublished) == (before.id, before.history, True)
    assert await app.values() == {
        "file.save": ("Sichern", "approved"),
        "o": ("Öffnen", "draft"),
        "q": (quit_text, "approved"),
    }
    await app.publish()
    assert app.in_git() == await app.cdn() == {"file": {"save": "Sichern"}, "q": quit_text}


@pytest.mark.parametrize("has_lockfile", [False, True])
@pytest.mark.parametrize("target_follows", [False, True])
async def test_work_follows_an_element_through_insertions(
    catalog_project, has_lockfile, target_follows
):
    app = await catalog_project(STEPS)
    if has_lockfile:
        await with_lockfile(app, "steps[0]", "Eins!")
    await app.edit("steps[0]", "Erstens")
    german = {"de.json": {"steps": ["Neu", *app.in_git("main")["steps"]]}} if target_follows else {}

    await app.push({"en.json": {"steps": ["New", "One", "Two"]}, **german})
    await app.push({"en.json": {"steps": ["Start", "New", "One", "Two"]}})
    await app.deliver("SYNC_START")

    assert await app.conflicts() == {}
    assert await app.values() == {
        "steps[0]": (None, "untranslated"),
        "steps[1]": ("Neu", "approved") if target_follows else (None, "untranslated"),
        "steps[2]": ("Erstens", "approved"),
        "steps[3]": ("Zwei", "approved"),
    }
    await app.publish()
    await app.merge()
    assert app.in_git("main") == {"steps": ["", "Neu" if target_follows else "", "Erstens", "Zwei"]}
    assert (await app.cdn())["steps"][2:] == ["Erstens", "Zwei"]


async def test_elements_change_places_leave_and_return_with_their_drafts(catalog_project):
    app = await catalog_project(STEPS)
    await app.edit("steps[0]", "Erstens", "draft")
    one, two = ("Erstens", "draft"), ("Zwei", "approved")

    await app.push({"en.json": {"steps": ["Two", "One"]}})
    assert await app.values() == {"steps[0]": two, "steps[1]": one}
    await app.push({"en.json": {"steps": ["One", "Two"]}})
    await app.push({"en.json": {"steps": ["Two"]}})
    assert await app.values() == {"steps[0]": two}
    await app.push({"en.json": {"steps": ["Two", "One"]}})
    assert await app.values() == {"steps[0]": two, "steps[1]": one}


async def test_a_key_may_take_the_name_of_a_retired_one(catalog_project):
    app = await catalog_project({"en.json": {"a": "Save", "b": "Open"}})
    await app.edit("a", "Sichern")
    await app.edit("b", "Öffnen")

    await app.push({"en.json": {"a": "Save"}})
    await app.push({"en.json": {"b": "Save"}})
    assert await app.values() == {"b": ("Sichern", "approved")}
    await app.push({"en.json": {"a": "Save", "b": "Open"}})
    assert await app.values() == {"a": ("Sichern", "approved"), "b": ("Öffnen", "approved")}


async def test_a_reworded_msgid_keeps_its_work_and_is_not_served(catalog_project):
    def entry(source, text=""):
        return f'msgid "{source}"\nmsgstr "{text}"\n'

    old, new = "Save all the open files", "Save all the open files now"
    config = l10n(sources={"app.pot": "{locale}.po"})
    app = await catalog_project(
        {"L10N.md": config, "app.pot": entry(old), "de.po": entry(old, "Speichern")}
    )
    await app.edit(old, "Alle sichern")

    await app.push({"app.pot": entry(new)})

    assert await app.values() == {new: ("Alle sichern", "outdated")}
    assert await app.cdn() == {}


async def test_a_publication_takes_along_a_target_that_has_yet_to_move(catalog_project):
    english = {"save": "Save", "open": "Open"}
    app = await catalog_project({"en.json": english})
    await app.translate({"open": "Offen"})
    await app.merge()
    await app.edit("save", "Sichern")

    config = l10n(sources={"app/en.json": "app/{locale}.json"})
    await app.push({"en.json": None, "app/en.json": english, "L10N.md": config})

    assert await app.values() == {"save": ("Sichern", "approved"), "open": ("Offen", "machine")}
    await app.publish()
    assert app.in_git(path="app/de.json") == {"save": "Sichern", "open": "Offen"}
    assert app.in_git(path="de.json") is None


@pytest.mark.parametrize("pushes", [1, 2])
async def test_unmerged_work_follows_a_key_to_another_catalog(catalog_project, pushes):
    config = l10n(sources={"en/*.json": "{locale}/*.json"})
    moving, staying = {"save": "Save", "open": "Open"}, {"quit": "Quit"}
    app = await catalog_project({"L10N.md": config, "en/b.json": moving | staying})
    await app.edit("save", "Sichern")
    await app.edit("open", "Öffnen", "draft")

    if pushes == 2:
        await app.push({"en/b.json": staying})
    await app.push({"en/b.json": staying, "en/a.json": moving})
    await app.publish()

    assert (await app.values())["open"] == ("Öffnen", "draft")
    assert app.in_git(path="de/a.json") == {"save": "Sichern"}


async def test_a_draft_follows_a_key_that_is_renamed_and_reworded_at_once(catalog_project):
    app = await catalog_project({"en.json": {"trial": "Your free trial ends in thirty days"}})
    await app.edit("trial", "Noch dreißig Tage", "draft")

    await app.push({"en.json": {"ends": "Your free trial ends in seven days", "buy": "Buy now"}})

    assert await app.values() == {
        "ends": ("Noch dreißig Tage", "outdated"),
        "buy": (None, "untranslated"),
    }


async def test_outdated_human_text_follows_a_key_whose_update_is_unmerged(catalog_project):
    app = await catalog_project({"en.json": {"a": "Save"}, "de.json": {"a": "Speichern"}})
    await app.push({"en.json": {"a": "Keep it"}})
    await app.translate({"a": "Behalten"})

    for key in "bc":
        await app.push({"en.json": {key: "Keep it"}})
        await app.deliver("SYNC_START")
        assert await app.values() == {key: ("Speichern", "outdated")}


async def test_work_follows_a_text_that_becomes_a_plural(catalog_project):
    app = await catalog_project({"en.json": {"set#one": "{count} training set"}})
    await app.edit("set#one", "{count} Satz")
    forms = {"set#one": "{count} training set", "set#other": "{count} training sets"}
    await app.push({"en.json": forms})
    await app.deliver("SYNC_START")
    await app.publish()
    assert await app.values() == {"set": ("{count} Satz", "outdated")}

    await app.edit("set", {"one": "{count} Satz", "other": "{count} Sätze"})
    await app.publish()
    german = {"set#one": "{count} Satz", "set#other": "{count} Sätze"}
    assert app.in_git() == await app.cdn() == german


@pytest.mark.parametrize("has_lockfile", [False, True])
async def test_a_persons_value_stays_approved_when_its_source_leaves_title_case(
    catalog_project, has_lockfile
):
    english = {"posts": "Blog Posts", "block": "block", "quit": "Quit"}
    german = {"posts": "Beiträge", "block": "sperren", "quit": "Ende"}
    app = await catalog_project({"en.json": english, "de.json": german})
    if has_lockfile:
        await with_lockfile(app, "quit", "Beenden")

    await app.push({"en.json": {**english, "posts": "Blog posts", "block": "Block"}})

    values = await app.values()
    assert (values["posts"], values["block"]) == (("Beiträge", "approved"), ("sperren", "outdated"))
