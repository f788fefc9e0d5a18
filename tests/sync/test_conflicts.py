"""What is a conflict, what is none, and how one ends."""

import pytest

from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.types.refusals import InvalidError, NotFoundError
from tests.support.catalog_projects import as_files
from tests.support.checkouts import BRANCH

GERMAN = {"save": "Speichern", "open": "Öffnen"}
FILES = {"en.json": {"save": "Save", "open": "Open"}, "de.json": GERMAN}


def german(**changes):
    return {"de.json": GERMAN | changes}


async def test_different_changes_on_both_sides_conflict_while_other_keys_flow(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("save", "Sichern")

    actions = await app.push(german(save="Ablegen", open="Aufmachen"))

    [conflict] = (await app.conflicts()).values()
    assert (conflict.key, conflict.locale, conflict.database_author) == ("save", "de", "Tamara")
    assert (conflict.base, conflict.repository, conflict.database) == (
        "Speichern",
        "Ablegen",
        "Sichern",
    )
    committed = int(app.checkout.git("log", "-1", "--format=%ct"))
    assert conflict.repository_changed_at.timestamp() == committed
    assert conflict.database_changed_at == (await app.key("save")).history[0].at
    assert actions["CONFLICTS_DETECTED"] == {"count": 1, "keys": ["save"]}

    await app.edit("open", "Auf")
    assert (await app.publish())["CONFLICTS_HELD_BACK"] == {"count": 1}
    assert app.in_git() == await app.cdn() == {"save": "Ablegen", "open": "Auf"}
    assert await app.conflicts() == {"save": conflict}


@pytest.mark.parametrize(
    ("edits", "pushed", "result"),
    [
        (["Sichern"], "Sichern", ("Sichern", "approved")),
        ([], "Ablegen", ("Ablegen", "approved")),
        (["Sichern", "Speichern"], "Ablegen", ("Ablegen", "approved")),
        (["Sichern"], "", ("Sichern", "draft")),
        ([], "", (None, "untranslated")),
    ],
    ids=["same change", "one side", "edit undone", "deleted but edited", "deleted"],
)
async def test_these_are_no_conflicts(catalog_project, edits, pushed, result):
    app = await catalog_project(FILES)
    for value in edits:
        await app.edit("save", value, "draft")

    await app.push(german(save=pushed))

    assert await app.conflicts() == {}
    assert (await app.values())["save"] == result


@pytest.mark.parametrize("style", ["merge", "squash", "rebase"])
async def test_a_publication_that_comes_back_is_no_conflict(catalog_project, style):
    app = await catalog_project(FILES)
    await app.edit("save", "Sichern")
    await app.publish()
    await app.edit("save", "Jetzt sichern", "draft")

    await app.push({"README.md": "An unmerged publication is no reversal."})
    await app.deliver("SYNC_START")
    assert (await app.cdn())["save"] == "Sichern"
    await app.merge(style)

    assert await app.conflicts() == {}
    assert (await app.values())["save"] == ("Jetzt sichern", "draft")
    assert (await app.cdn())["save"] == "Sichern"


async def test_an_earlier_publication_merged_late_undoes_no_later_one(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("save", "First")
    await app.publish()
    first = app.checkout.tip()
    await app.edit("save", "Second")
    await app.publish()

    app.checkout.git("push", "origin", f"{first}:refs/heads/main")
    await app.sync()

    assert await app.conflicts() == {}
    assert (await app.key("save")).value == (await app.cdn())["save"] == "Second"


async def test_a_change_after_the_merge_was_synced_is_no_conflict(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("save", "Sichern")
    await app.publish()
    await app.merge()

    for value in ("Ablegen", "Sichern"):
        await app.push(german(save=value))
        assert await app.conflicts() == {}
        assert (await app.key("save")).value == (await app.cdn())["save"] == value


async def test_a_reviewer_may_correct_a_publication_but_not_a_newer_draft(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("save", "Sichren")
    await app.edit("open", "Aufmahcen")
    await app.publish()
    await app.edit("open", "Auf", "draft")

    await app.push(german(save="Sichern", open="Aufmachen"), BRANCH)

    assert (await app.key("save")).value == "Sichern"
    [conflict] = (await app.conflicts()).values()
    assert (conflict.base, conflict.repository, conflict.database) == (
        "Aufmahcen",
        "Aufmachen",
        "Auf",
    )


async def test_a_push_whose_webhook_is_late_is_not_published_over(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("save", "Sichern")
    app.checkout.push(as_files(german(save="Ablegen")))

    await app.publish()

    assert list(await app.conflicts()) == ["save"]
    assert app.checkout.tip() is None


@pytest.mark.parametrize("was_published", [False, True])
@pytest.mark.parametrize(
    ("choice", "result"), [("repository", "Theirs"), ("database", "Ours"), ("manual", "Both")]
)
async def test_a_resolution_reaches_git_and_the_cdn(catalog_project, choice, result, was_published):
    app = await catalog_project(FILES)
    for name in GERMAN:
        await app.edit(name, "Ours", "approved" if was_published else "draft")
    await app.publish()
    await app.push(german(save="Theirs", open="Theirs"))
    ids = [conflict.id for conflict in (await app.conflicts()).values()]

    assert (await app.resolve(ids, choice, "Both")).resolved == 2
    await app.publish()
    if app.checkout.tip():
        await app.merge()

    assert app.in_git("main") == await app.cdn() == dict.fromkeys(GERMAN, result)
    assert await app.values() == dict.fromkeys(GERMAN, (result, "approved"))
    assert await app.conflicts() == {}
    assert [entry.details for entry in await app.activity("CONFLICT_RESOLVED")] == [
        {
            "key": name,
            "file": "en.json",
            "locale": "de",
            "base": base,
            "repository": "Theirs",
            "database": "Ours",
            "choice": choice,
            "value": result,
            "author": "Tamara",
        }
        for name, base in GERMAN.items()
    ]


async def test_a_resolution_applies_to_all_or_none_and_only_to_what_was_seen(catalog_project):
    app, other = await catalog_project(FILES), await catalog_project(FILES, "other")
    for name in GERMAN:
        await app.edit(name, "Ours")
    await app.push(german(save="Theirs", open="Theirs"))
    seen = [conflict.id for conflict in (await app.conflicts()).values()]

    with pytest.raises(InvalidError, match="invented"):
        await app.resolve(seen, "manual", "Both {{name}}")
    with pytest.raises(NotFoundError):
        await other.resolve(seen, "database")
    await app.push(german(save="Theirs", open="Theirs again"))
    with pytest.raises(NotFoundError, match="changed the value again"):
        await app.resolve(seen, "repository")

    assert [(c.base, c.repository) for c in (await app.conflicts()).values()] == [
        ("Speichern", "Theirs"),
        ("Öffnen", "Theirs again"),
    ]


async def test_a_conflict_ends_when_one_side_gives_way(catalog_project):
    app = await catalog_project(FILES)
    for name in GERMAN:
        await app.edit(name, "Ours")
    await app.push(german(save="Theirs", open="Theirs"))

    await app.edit("save", "Theirs")
    await app.push(german(save="Theirs"))

    assert await app.conflicts() == {}
    assert await app.values() == {"save": ("Theirs", "approved"), "open": ("Ours", "approved")}


@pytest.mark.parametrize("choice", ["database", "repository"])
async def test_a_draft_that_the_resolver_has_not_seen_is_neither_approved_nor_dropped(
    catalog_project, choice
):
    app = await catalog_project(FILES)
    await app.edit("save", "Ours")
    await app.push(german(save="Theirs"))
    seen = (await app.conflicts())["save"]
    await app.edit("save", "Half a thought", "draft")

    with pytest.raises(NotFoundError, match="no longer as it was shown"):
        await app.resolve([seen.id], choice)

    assert (await app.conflicts())["save"].database == "Half a thought"


@pytest.mark.parametrize("choice", ["database", "repository"])
async def test_no_merge_decides_a_conflict(catalog_project, choice):
    app = await catalog_project(FILES)
    await app.edit("save", "Ours")
    await app.edit("open", "Auf")
    await app.publish()
    await app.push(german(save="Theirs"))
    await app.publish()

    await app.merge()

    assert app.in_git("main") == await app.cdn() == {"save": "Theirs", "open": "Auf"}
    [conflict] = (await app.conflicts()).values()
    await app.resolve([conflict.id], choice)
    await app.publish()
    assert (await app.cdn())["save"] == getattr(conflict, choice)


async def test_the_sync_that_finds_a_conflict_takes_its_publication_off_the_branch(catalog_project):
    app = await catalog_project(FILES)
    await app.edit("save", "Ours")
    await app.publish()

    await app.push(german(save="Theirs"))

    [conflict] = (await app.conflicts()).values()
    assert (app.in_git()["save"], conflict.database) == ("Theirs", "Ours")
    await app.resolve([conflict.id], "database")
    assert (await app.key("save")).unpublished
    await app.publish()
    assert app.in_git()["save"] == (await app.cdn())["save"] == "Ours"


@pytest.mark.parametrize("style", ["merge", "squash"])
async def test_an_edit_that_a_merge_replaced_before_any_sync_is_a_conflict(catalog_project, style):
    app = await catalog_project(FILES)
    await app.edit("save", "Sichern")
    await app.publish()
    app.checkout.push(as_files(german(save="Ablegen")))
    # A session brings the default branch into the pull request, where the publication wins.
    await TranslationBranch(
        ProjectRepository(app.database, app.context.settings, app.project)
    ).save(lambda tree: {})

    await app.merge(style)

    [conflict] = (await app.conflicts()).values()
    found = conflict.base, conflict.repository, conflict.database
    assert found == ("Speichern", "Ablegen", "Sichern")
    await app.sync()
    await app.resolve([conflict.id], "repository")
    await app.publish()
    assert app.in_git()["save"] == "Ablegen"


async def test_what_reviewers_wrote_on_a_deleted_branch_is_kept_or_quoted(catalog_project):
    app = await catalog_project({"en.json": FILES["en.json"]})
    await app.translate(GERMAN)
    await app.push(german(save="Sichern"), BRANCH)
    app.checkout.delete_branch()

    discarded = (await app.sync())["HUMAN_TEXT_DISCARDED"]

    assert (discarded["file"], discarded["texts"]) == ("de.json", ["Sichern"])
    await app.publish()
    assert app.in_git() == {"save": "Sichern"}
