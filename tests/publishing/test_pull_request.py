"""When the one pull request is opened, updated and closed, and what it then says."""

import pytest

from dragoman.model.failures import RefusedError
from dragoman.model.reports import SessionReport, Status
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.pull_requests import publish, refresh_pull_requests
from dragoman.service.store.branches import read_branches
from dragoman.service.types.destinations import Destination
from tests.support.checkouts import BRANCH, git
from tests.support.forges import StandInGitHub


@pytest.fixture
async def github(bot):
    with StandInGitHub() as forge:
        await bot.use_forge("github", forge)
        yield forge


def end_pull_request(bot, github):
    [pull] = github.own_pulls()
    pull["is_open"] = False
    git(bot.remote.url, "update-ref", f"refs/pull/{pull['number']}/head", BRANCH)


def open_numbers(github):
    return [pull["number"] for pull in github.own_pulls()]


@pytest.mark.parametrize(
    ("source", "text", "target", "edit"),
    [
        ("app/en.json", '{"hi": "Hello, {0}"}', "app/de.json", ("{0}", "du")),
        ("docs/a.md", "Run it.\n\n```\nmake\n```\n", "de/a.md", ("\n```\nmake\n```\n", "")),
    ],
)
async def test_a_file_with_broken_human_text_is_not_counted(
    bot, github, source, text, target, edit
):
    bot.remote.push({source: text})
    await bot.run()
    assert "100%" in github.pulls[0]["body"]
    bot.remote.edit(target, *edit, BRANCH)
    await bot.run()
    assert "| 2 of 3 | 66% |" in github.pulls[0]["body"]


@pytest.mark.parametrize(
    ("target", "old", "new"), [("de/a.md", "b.md#", "c.md#"), ("de/b.md", '<a id="tea"></a>', "")]
)
async def test_a_page_with_a_dead_link_is_not_counted(bot, github, target, old, new):
    bot.remote.push({"docs/a.md": "See [it](b.md#tea).\n", "docs/b.md": '<a id="tea"></a>Green.\n'})
    await bot.run(translate=lambda text: f"DE {text}")
    assert "100%" in github.pulls[0]["body"]
    bot.remote.edit(target, old, new, BRANCH)
    await bot.run()
    assert "100%" not in github.pulls[0]["body"]


async def test_replaced_text_and_cost_last_as_long_as_the_pull_request(bot, github):
    remote = bot.remote
    await bot.run()
    remote.edit("de/a.md", "THE THIRD ONE.", "Der dritte.", BRANCH)
    for old, new in (("third", "last"), ("first", "earliest")):
        remote.edit("docs/a.md", old, new)
        await bot.run()
    [pull] = github.pulls
    assert "Was: `Der dritte.`\n  - Now: `THE LAST ONE.`" in pull["body"]
    assert "Requests: 8." in pull["body"]
    assert "100%" in pull["body"]
    assert github.statuses[remote.tip("main")] == ["pending", "success"]
    assert (await read_branches(bot.database, bot.project.id))[
        Destination()
    ].pull_request.number == 1

    remote.merge()
    end_pull_request(bot, github)
    remote.edit("docs/a.md", "second", "middle")
    await bot.run()
    assert open_numbers(github) == [2]
    assert "Der dritte." not in github.pulls[1]["body"]
    assert "Requests: 1." in github.pulls[1]["body"]


async def test_an_announcement_made_twice_writes_once(bot, github):
    await bot.run()
    workspace, report = await bot.workspace(), SessionReport("again", Status.RUNNING)
    await workspace.announce(report)
    github.requests.clear()
    await workspace.announce(report)
    assert [method for method, _ in github.requests] == ["GET"]


@pytest.mark.parametrize("is_branch_deleted", [False, True])
async def test_the_text_of_a_closed_pull_request_is_reused(bot, github, is_branch_deleted):
    await bot.run()
    bot.remote.edit("de/b.md", "ANOTHER PAGE.", "Noch eine.", BRANCH)
    end_pull_request(bot, github)
    if is_branch_deleted:
        bot.remote.delete_branch()
    await refresh_pull_requests(await bot.repository())
    assert (await read_branches(bot.database, bot.project.id))[Destination()].pull_request is None

    assert await bot.run() == []
    assert open_numbers(github) == [2]
    assert bot.remote.read("de/b.md") == "Noch eine.\n"


async def test_a_session_does_not_reopen_what_was_closed_under_it(bot, github):
    await bot.run()
    await bot.run(meanwhile=lambda: end_pull_request(bot, github))
    assert open_numbers(github) == []


async def test_a_merged_and_deleted_branch_stays_away(bot, github):
    await bot.run()
    bot.remote.merge()
    end_pull_request(bot, github)
    bot.remote.delete_branch()
    assert await bot.run() == []
    assert (bot.remote.tip(), open_numbers(github)) == (None, [])


async def test_lockfiles_alone_open_no_pull_request(bot, github):
    translated = {"app/de.json": '{"open": "Öffnen", "save": "Sichern"}'}
    bot.remote.push({"docs/a.md": None, "docs/b.md": None, **translated})
    await bot.run()
    assert bot.remote.tip()
    assert github.pulls == []


async def test_a_pull_request_with_nothing_left_is_closed(bot, github):
    await bot.run()
    gone = dict.fromkeys(["docs/a.md", "docs/b.md", "app/en.json"])
    bot.remote.push(gone | {"L10N.md": "---\nsource_language: en\ntargets: [de]\n---\n"})
    await bot.run()
    assert (len(github.pulls), open_numbers(github)) == (1, [])


async def test_the_pull_request_follows_a_renamed_default_branch(bot, github):
    await bot.run()
    git(bot.remote.url, "branch", "--move", "main", "trunk")
    assert await bot.run(bot.remote.tip("trunk")) == []
    assert [pull["base"] for pull in github.pulls] == ["trunk"]


async def test_a_conflict_is_named(bot, github):
    await bot.run()
    bot.remote.edit("code.txt", "one", "eins", BRANCH)
    bot.remote.edit("code.txt", "one", "uno")
    await bot.run()
    assert "`code.txt`: `changed both here and on the default branch" in github.pulls[0]["body"]


async def test_a_reviewers_text_that_gives_way_is_quoted(bot, github):
    remote = bot.remote
    await bot.run()
    remote.merge("squash")
    end_pull_request(bot, github)
    remote.edit("docs/a.md", "first", "earliest")
    await bot.run()
    remote.edit("de/a.md", "THE THIRD ONE.", "Der dritte.", BRANCH)
    source, target = remote.read("docs/a.md", "main"), remote.read("de/a.md", "main")
    remote.push(
        {
            "docs/a.md": source.replace("third", "last"),
            "de/a.md": target.replace("THE THIRD ONE.", "Der letzte."),
        }
    )
    for _ in ("the session that merges", "a later one"):
        await bot.run()
        assert "this version gave way: Der dritte." in github.own_pulls()[0]["body"]
    assert "Der letzte." in remote.read("de/a.md", BRANCH)


async def test_a_publication_shares_the_pull_request_and_keeps_its_text(bot, github):
    repository = await bot.repository()

    async def publish_german(text):
        return await publish(
            TranslationBranch(repository), lambda tree: {"app/de.json": text}, "Publish German"
        )

    first = await publish_german(b'{"open": "Auf"}')
    assert (first.commit, first.opened) == (bot.remote.tip(), True)
    assert (await publish_german(b'{"open": "Auf"}')).commit is None
    await bot.run()
    later = await publish_german(b'{"open": "Auf", "save": "Sichern"}')
    assert (later.pull_request, later.opened) == (first.pull_request, False)
    assert "Requests: 5." in github.pulls[0]["body"]


async def test_a_refused_status_is_a_warning_and_a_refused_pull_request_a_failure(bot, github):
    listed, refused = (200, []), (403, {"message": "Resource not accessible"})
    github.faults = [listed, refused]
    await bot.run()
    assert "No commit status was set" in github.pulls[0]["body"]

    end_pull_request(bot, github)
    github.faults = [listed, refused, listed]
    with pytest.raises(RefusedError, match="Resource not accessible"):
        await bot.run()
    assert github.statuses[bot.remote.tip("main")][-1] == "failure"


async def test_a_strangers_pull_request_with_the_same_number_is_not_taken_up(bot, github):
    await bot.run()
    end_pull_request(bot, github)
    bot.remote.delete_branch()
    bot.remote.switch("main")
    bot.remote.commit({"stranger.txt": "In the repository that the project has moved to."})
    bot.remote.git("push", "--force", "origin", "HEAD:refs/pull/1/head")
    await bot.run()
    assert bot.remote.authors() == ["Dragoman"]


async def test_no_pull_request_is_opened_on_history_that_is_gone(bot, github):
    await bot.run()
    end_pull_request(bot, github)
    root = bot.remote.git("commit-tree", "-m", "Start again", "origin/main^{tree}").strip()
    bot.remote.git("push", "--force", "origin", f"{root}:refs/heads/main")
    opened_early = []
    assert await bot.run(meanwhile=lambda: opened_early.extend(open_numbers(github))) == []
    assert (opened_early, open_numbers(github)) == ([], [2])
    assert bot.remote.is_mergeable()


async def test_doubted_text_is_listed_until_a_reviewer_edits_it(bot, github):
    remote = bot.remote
    checked = remote.read("L10N.md", "main").replace("checks: false", "checks: true")
    remote.push({"L10N.md": checked, "docs/b.md": "Here we go.\n"})
    await bot.run(translate=lambda text: {"Here we go.": "Los geht es um 45."}.get(text, "Nummer."))
    [pull] = github.pulls
    listed = (
        "- `de/b.md`: its numbers differ from the source's\n"
        "  - Source, line 1: `Here we go.`\n  - Translation: `Los geht es um 45.`"
    )
    await bot.run()
    assert listed in pull["body"]

    remote.edit("de/b.md", " um 45", "", BRANCH)
    await bot.run()
    assert "de/b.md" not in pull["body"]
