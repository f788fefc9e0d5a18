"""Feature branches on plain git: what is sent, and what becomes of it."""

import json

import pytest

from dragoman.model.options import SessionOptions
from dragoman.service.store.activity import list_activity
from dragoman.service.store.paging import PageRequest
from tests.support.catalog_projects import as_files
from tests.support.checkouts import BRANCH
from tests.support.projects import L10N, page

FEATURE = "feature/export"
OURS = f"dragoman/branches/{FEATURE}"
KEYS = {"open": "Open", "save": "Save"}
PARAGRAPHS = ("The first one.", "The second one.", "The third one.")
CHANGE = as_files(
    {
        "app/en.json": KEYS | {"export": "Export", "print": "Print"},
        "docs/a.md": page(*PARAGRAPHS, "The fourth one."),
        "docs/c.md": page("A new page."),
    }
)
NEW = ["A new page.", "Export", "Print", "The fourth one."]


@pytest.fixture
async def remote(bot):
    """Main is translated and merged."""
    await bot.change(branches=["feature/*"])
    await bot.run()
    bot.remote.merge()
    return bot.remote


async def follow(bot, feature=""):
    await bot.tidy()
    return sorted(await bot.run(feature=feature))


def german(remote, branch):
    return json.loads(remote.read("app/de.json", branch))


async def logged(bot, action):
    entries = (await list_activity(bot.database, bot.project.id, PageRequest())).items
    return [entry.details for entry in entries if entry.action == action]


async def test_only_what_the_branch_changed_is_sent(bot, remote):
    waiting = as_files({"app/en.json": KEYS | {"quit": "Quit"}})
    remote.push(waiting | {"docs/b.md": page("Another page.", "It waits.")})
    await follow(bot)
    keys, paragraphs = KEYS | {"quit": "Quit", "undo": "Undo"}, (*PARAGRAPHS, "It is stale.")
    remote.push(as_files({"app/en.json": keys, "docs/a.md": page(*paragraphs)}))
    change = {"app/en.json": keys | {"export": "Export"}, "docs/a.md": page("Hello.", *paragraphs)}
    remote.start_branch(FEATURE, as_files(change))
    default_tip = remote.tip()

    assert await follow(bot, FEATURE) == ["Export", "Hello."]

    assert german(remote, OURS) == {
        "open": "OPEN",
        "save": "SAVE",
        "quit": "QUIT",
        "export": "EXPORT",
    }
    assert remote.read("de/a.md", OURS) == page(
        "HELLO.", *map(str.upper, PARAGRAPHS), "It is stale."
    )
    assert remote.proposed_paths(OURS, FEATURE) == [
        ".dragoman/app/de.json.lock",
        ".dragoman/de/a.md.lock",
        "app/de.json",
        "de/a.md",
    ]
    assert remote.tip() == default_tip
    tip = remote.tip(OURS)
    assert await follow(bot, FEATURE) == [] and remote.tip(OURS) == tip

    assert await follow(bot) == ["It is stale.", "Undo"]
    remote.merge("squash", OURS, FEATURE)
    remote.merge("squash", FEATURE)
    assert await follow(bot) == []
    assert remote.read("de/a.md") == page("Hello.", *paragraphs).upper()
    assert german(remote, BRANCH) == {key: key.upper() for key in [*keys, "export"]}


async def test_a_branch_that_changes_no_source_gets_no_branch(bot):
    await bot.change(branches=["*"])
    bot.remote.start_branch(FEATURE, {"code.txt": "four"})
    assert await follow(bot, FEATURE) == []
    bot.remote.push({"L10N.md": None}, FEATURE)
    assert await follow(bot, FEATURE) == []
    assert bot.remote.branches() == [FEATURE, "main"]


@pytest.mark.parametrize(
    ("style", "translations", "is_deleted_at_once"),
    [
        ("merge", None, True),
        ("squash", None, False),
        ("squash", "merge", True),
        ("rebase", "rebase", True),
    ],
)
async def test_after_the_merge_nothing_is_paid_for_and_fixes_stay(
    bot, remote, style, translations, is_deleted_at_once
):
    remote.start_branch(FEATURE, CHANGE)
    assert await follow(bot, FEATURE) == NEW
    fixes = {
        "app/de.json": german(remote, OURS) | {"export": "Ausgeben", "save": "Sichern"},
        "de/c.md": page("Eine neue Seite.", "Anmerkung der Übersetzerin."),
    }
    remote.push(as_files(fixes), OURS)
    if translations:
        remote.merge(translations, OURS, FEATURE)
    remote.edit("docs/a.md", "first", "foremost")
    remote.merge(style, FEATURE)
    if is_deleted_at_once:
        remote.delete_branch(FEATURE)

    assert await follow(bot) == ["The foremost one."]

    assert OURS not in remote.branches()
    if not is_deleted_at_once:
        remote.delete_branch(FEATURE)
    remote.merge()
    assert await follow(bot) == []
    assert german(remote, "main") == fixes["app/de.json"]
    assert remote.read("de/c.md", "main") == fixes["de/c.md"]
    assert remote.read("de/a.md", "main") == remote.read("docs/a.md", "main").upper()
    assert not await logged(bot, "HUMAN_TEXT_DISCARDED")


@pytest.mark.parametrize("style", ["merge", "squash", "rebase"])
async def test_nothing_is_paid_for_while_the_handover_has_yet_to_succeed(bot, remote, style):
    remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.push(as_files({"app/de.json": german(remote, OURS) | {"export": "Ausgeben"}}), OURS)
    remote.merge(style, FEATURE)
    remote.delete_branch(FEATURE)

    assert await bot.run() == []

    assert await follow(bot) == [] and OURS not in remote.branches()
    remote.merge()
    assert german(remote, BRANCH)["export"] == "Ausgeben"


async def test_a_correction_on_the_feature_itself_is_not_undone(bot, remote):
    remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.edit("app/de.json", "EXPORT", "Ausgeben", OURS)
    remote.merge("squash", OURS, FEATURE)
    remote.edit("app/de.json", "Ausgeben", "Exportieren", FEATURE)
    await bot.tidy()
    remote.merge("squash", FEATURE)
    remote.delete_branch(FEATURE)

    assert await follow(bot) == []
    assert german(remote, "main")["export"] == "Exportieren"
    assert "Ausgeben" not in remote.read("app/de.json")


async def test_translations_that_are_merged_too_late_still_arrive(bot, remote):
    remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.edit("app/de.json", "SAVE", "Sichern", OURS)
    remote.merge("squash", FEATURE)
    remote.merge("squash", OURS, FEATURE)
    await bot.tidy()
    remote.delete_branch(FEATURE)

    assert await follow(bot) == []
    assert german(remote, BRANCH)["save"] == "Sichern"


async def test_a_borrowed_text_does_not_undo_its_later_correction(bot):
    remote = bot.remote
    await bot.change(branches=["feature/*"])
    await bot.run()
    remote.edit("app/de.json", "SAVE", "Sichren", BRANCH)
    remote.start_branch(FEATURE, CHANGE)
    assert await follow(bot, FEATURE) == NEW
    remote.edit("app/de.json", "OPEN", "Öffnen", OURS)
    remote.edit("app/de.json", "Sichren", "Sichern", BRANCH)
    remote.merge("squash", FEATURE)

    assert await follow(bot) == []
    found = german(remote, BRANCH)
    assert (found["save"], found["open"]) == ("Sichern", "Öffnen")


async def test_a_last_push_that_was_never_seen_costs_only_its_own_change(bot, remote):
    remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.edit("app/de.json", "EXPORT", "Ausgeben", OURS)
    remote.edit("app/en.json", '"Print"', '"Print all"', FEATURE)
    remote.merge("squash", FEATURE)
    remote.delete_branch(FEATURE)

    assert await follow(bot) == ["Print all"]
    assert german(remote, BRANCH)["export"] == "Ausgeben"


async def test_an_update_of_human_text_is_not_made_twice(bot, remote):
    remote.edit("app/de.json", "SAVE", "Sichern")
    remote.start_branch(FEATURE, as_files({"app/en.json": KEYS | {"save": "Save all"}}))
    await bot.tidy()
    assert await bot.run(feature=FEATURE, translate=lambda _: "Alles sichern") == ["Save all"]
    remote.merge("squash", FEATURE)

    assert await follow(bot) == []
    assert german(remote, BRANCH)["save"] == "Alles sichern"


async def test_a_forced_push_keeps_what_still_applies(bot, remote):
    remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.edit("app/de.json", "EXPORT", "Ausgeben", OURS)
    remote.push({"code.txt": "newer"})
    remote.start_branch(FEATURE, as_files({"app/en.json": KEYS | {"export": "Export", "a": "All"}}))

    assert await follow(bot, FEATURE) == ["All"]

    assert german(remote, OURS) == {
        "open": "OPEN",
        "save": "SAVE",
        "export": "Ausgeben",
        "a": "ALL",
    }
    assert remote.proposed_paths(OURS, FEATURE) == [".dragoman/app/de.json.lock", "app/de.json"]
    assert remote.is_mergeable(OURS, FEATURE)


async def test_an_abandoned_branch_leaves_nothing_but_its_reviewers_words(bot, remote):
    remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.edit("app/de.json", "EXPORT", "Ausgeben", OURS)
    default_tip = remote.tip()
    remote.push({"docs/d.md": page("Something else.")})
    remote.delete_branch(FEATURE)

    await bot.tidy()

    assert (remote.branches(), remote.tip()) == ([BRANCH, "main"], default_tip)
    [discarded] = await logged(bot, "HUMAN_TEXT_DISCARDED")
    assert (discarded["file"], discarded["texts"]) == ("app/de.json", ["Ausgeben"])


async def test_a_renamed_branch_keeps_its_translations_even_where_the_refs_collide(bot, remote):
    name = f"{FEATURE}/v2"
    commit = remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.edit("app/de.json", "SAVE", "Sichern", OURS)
    remote.delete_branch(FEATURE)
    remote.git("push", "origin", f"{commit}:refs/heads/{name}")

    assert await follow(bot, name) == []

    assert remote.branches() == [f"dragoman/branches/{name}", BRANCH, name, "main"]
    assert german(remote, f"dragoman/branches/{name}")["save"] == "Sichern"


async def test_stacked_branches_pay_once_and_merge_one_by_one(bot, remote):
    remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.start_branch("feature/more", {"docs/d.md": page("More of it.")}, FEATURE)
    assert await follow(bot, "feature/more") == ["More of it."]

    remote.merge("squash", FEATURE)
    assert await follow(bot) == []
    assert remote.read("de/d.md") is None
    assert remote.read("de/d.md", "dragoman/branches/feature/more") == page("MORE OF IT.")


async def test_a_part_that_is_picked_is_not_paid_for_again(bot, remote):
    remote.start_branch(FEATURE, CHANGE)
    await follow(bot, FEATURE)
    remote.edit("app/de.json", "EXPORT", "Ausgeben", OURS)
    remote.edit("app/de.json", "SAVE", "Sichern", OURS)
    remote.push(as_files({"app/en.json": KEYS | {"export": "Export"}}))

    assert await follow(bot) == []
    assert german(remote, BRANCH) == {"open": "OPEN", "save": "SAVE", "export": "Ausgeben"}
    assert OURS in remote.branches()


async def test_moves_deletions_and_a_new_language(bot, remote):
    moved = {"docs/a.md": None, "docs/z.md": page(*PARAGRAPHS), "docs/b.md": None}
    remote.start_branch(FEATURE, moved)
    assert await follow(bot, FEATURE) == []
    assert remote.read("de/z.md", OURS) == page(*PARAGRAPHS).upper()
    assert remote.read("de/a.md", OURS) is remote.read("de/b.md", OURS) is None

    remote.push({"L10N.md": L10N.replace("[de]", "[de, fr]")}, FEATURE)
    assert await follow(bot, FEATURE) == sorted([*PARAGRAPHS, "Open", "Save"])
    remote.merge("squash", FEATURE)
    assert await follow(bot) == []
    assert remote.read("fr/z.md") == page(*PARAGRAPHS).upper()


async def test_a_branch_brings_neither_a_command_nor_a_script_nor_an_endpoint(bot, remote):
    await bot.change(validation_allowed=True)
    checked = L10N.replace("targets:", "validation: [sh, check.sh]\ntargets:")
    remote.push({"L10N.md": checked, "check.sh": "exit 0"})
    own = L10N.replace("targets:", "validation: [own]\nbase_url: http://127.0.0.1:1\ntargets:")
    remote.start_branch(FEATURE, CHANGE | {"L10N.md": own, "check.sh": "exit 1"})
    await bot.tidy()

    workspace = await bot.workspace(feature=FEATURE)
    config, tree = await workspace.config(SessionOptions()), await workspace.validation_tree()

    assert {item.validation.command for item in config.items} == {("sh", "check.sh")}
    assert (tree.read("check.sh"), tree.read("docs/c.md")) == (b"exit 0", b"A new page.\n")
    warnings = " ".join(warning.message for warning in config.warnings)
    assert (
        "cannot change the validation command" in warnings and "`base_url` is ignored" in warnings
    )
