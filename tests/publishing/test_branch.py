"""What sessions do to the translation branch, whatever people do to it and around it."""

import shutil

import pytest

from dragoman.model.failures import ConfigError, FileError, RefusedError, UnavailableError
from dragoman.model.options import SessionOptions
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.store.projects import update_project
from tests.support.checkouts import BRANCH, git
from tests.support.projects import L10N, page


@pytest.fixture
async def remote(bot):
    """After a first session."""
    assert len(await bot.run()) == 6
    return bot.remote


async def assert_nothing_to_do(bot):
    tip = bot.remote.tip()
    assert await bot.run() == []
    assert bot.remote.tip() == tip


async def test_a_session_over_its_own_work_does_nothing(bot, remote, tmp_path):
    assert remote.read("de/b.md") == page("ANOTHER PAGE.")
    assert remote.authors() == ["Dragoman"]
    await assert_nothing_to_do(bot)
    await assert_nothing_to_do(bot.on_another_machine(tmp_path / "other"))
    remote.push({"code.txt": "Nothing to translate."})
    await assert_nothing_to_do(bot)


async def test_reviewers_commits_stay_on_the_branch(bot, remote):
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", BRANCH)
    review = remote.push({"code.txt": page("eins", "two", "three"), "docs/b.md": "Unseen"}, BRANCH)
    await assert_nothing_to_do(bot)
    remote.edit("code.txt", "three", "four")
    remote.edit("docs/a.md", "third", "last")

    assert await bot.run() == ["The last one."]
    assert remote.read("de/a.md") == page("Der erste.", "THE SECOND ONE.", "THE LAST ONE.")
    assert remote.read("code.txt") == page("eins", "two", "four")
    assert remote.read("docs/b.md") == "Unseen"
    remote.git("merge-base", "--is-ancestor", review, remote.tip())
    assert remote.is_mergeable()


# A squash no longer shows which of the two came first, so the model has to confirm the text.
@pytest.mark.parametrize(("style", "sent"), [("merge", []), ("squash", ["One more page."])])
async def test_a_reviewer_may_mend_a_source_with_its_translation(bot, remote, style, sent):
    remote.push({"docs/b.md": page("One more page."), "de/b.md": page("Noch eine.")}, BRANCH)
    await assert_nothing_to_do(bot)
    remote.merge(style)
    assert await bot.run(translate=lambda _: "Noch eine.") == sent
    assert remote.read("de/b.md") == page("Noch eine.")


async def test_a_squashed_fix_counts_for_the_source_that_its_reviewer_saw(bot, remote):
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", BRANCH)
    remote.edit("docs/a.md", "first", "foremost")
    remote.merge("squash")
    remote.edit("docs/a.md", "foremost", "first")
    remote.edit("docs/b.md", "Another", "One more")

    assert await bot.run() == ["One more page."]
    remote.merge("squash")
    assert await bot.run() == []
    assert remote.read("de/a.md", "main").startswith("Der erste.")


async def test_a_push_that_gets_in_between_is_merged_not_overwritten(bot, remote):
    remote.edit("docs/a.md", "third", "last")
    seen = []

    def edit(tree):
        seen.append(tree.read("de/b.md"))
        if len(seen) == 1:
            remote.push({"de/b.md": "Schneller.\n"}, BRANCH)
        return {"de/c.md": b"Neu.\n"}

    await (await bot.workspace()).save(edit)
    assert seen == [b"ANOTHER PAGE.\n", b"Schneller.\n"]
    assert (remote.read("de/b.md"), remote.read("de/c.md")) == ("Schneller.\n", "Neu.\n")


async def test_a_branch_that_never_holds_still_is_tried_again_later(bot, remote):
    def edit(tree):
        remote.push({}, BRANCH)
        return {"de/c.md": b"Neu.\n"}

    with pytest.raises(UnavailableError, match="keep pushing"):
        await (await bot.workspace()).save(edit)


@pytest.mark.parametrize("branch", ["main", BRANCH])
async def test_an_edit_made_while_a_session_runs_wins(bot, remote, branch):
    if branch == "main":
        remote.merge("merge")
    commit = remote.edit("docs/a.md", "third", "last")
    await bot.run(commit, lambda: remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", branch))
    assert remote.read("de/a.md") == page("Der erste.", "THE SECOND ONE.", "THE LAST ONE.")
    assert remote.is_mergeable()


@pytest.mark.parametrize("style", ["squash", "merge", "rebase"])
async def test_after_any_style_of_merge_the_branch_starts_again(bot, remote, style):
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", BRANCH)
    remote.push({"code.txt": page("eins", "two", "three"), "NOTES": "Reviewed"}, BRANCH)
    remote.edit("code.txt", "three", "four")
    remote.merge(style)
    await assert_nothing_to_do(bot)

    # None of this may be undone by what the merged branch still holds.
    remote.edit("de/a.md", "Der erste.", "Der allererste.")
    remote.push({"code.txt": "Rewritten", "NOTES": None})
    await assert_nothing_to_do(bot)
    remote.edit("docs/a.md", "third", "last")
    assert await bot.run() == ["The last one."]
    assert remote.read("de/a.md") == page("Der allererste.", "THE SECOND ONE.", "THE LAST ONE.")
    assert remote.proposed_paths() == [".dragoman/de/a.md.lock", "de/a.md"]
    assert remote.authors() == ["Dragoman"]


async def test_a_fix_pushed_after_the_merge_is_proposed_again(bot, remote):
    remote.merge()
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", BRANCH)
    remote.edit("de/a.md", "THE THIRD ONE.", "Der dritte.")
    assert await bot.run() == []
    assert remote.read("de/a.md") == page("Der erste.", "THE SECOND ONE.", "Der dritte.")
    assert remote.proposed_paths() == [".dragoman/de/a.md.lock", "de/a.md"]


async def test_a_merge_in_the_middle_of_a_session(bot, remote):
    commit = remote.push({"docs/c.md": page("A new page.")})
    await bot.run(commit, remote.merge)
    assert remote.proposed_paths() == [".dragoman/de/c.md.lock", "de/c.md"]
    assert remote.is_mergeable()


async def test_the_branch_is_kept_mergeable_with_nothing_to_translate(bot, remote):
    remote.push({"app/de.json": '{\n  "open": "Öffnen"\n}\n'})
    assert not remote.is_mergeable()
    assert await bot.run() == []
    assert remote.is_mergeable()
    assert remote.read("app/de.json") == '{\n  "open": "Öffnen",\n  "save": "SAVE"\n}\n'
    await assert_nothing_to_do(bot)


async def test_a_conflict_between_people_is_left_to_them(bot, remote):
    remote.edit("code.txt", "one", "eins", BRANCH)
    remote.edit("code.txt", "one", "uno")
    await assert_nothing_to_do(bot)
    for old, new in (("third", "last"), ("last", "final")):
        remote.edit("docs/a.md", old, new)
        assert await bot.run() == [f"The {new} one."]
        await assert_nothing_to_do(bot)
    assert "eins" in remote.read("code.txt")
    assert not remote.is_mergeable()

    remote.edit("code.txt", "eins", "one", BRANCH)
    await assert_nothing_to_do(bot)
    remote.merge()
    assert "THE FINAL ONE." in remote.read("de/a.md", "main")
    assert "uno" in remote.read("code.txt", "main")


async def test_an_old_session_does_not_move_the_branch_back(bot, remote):
    old = remote.edit("docs/a.md", "third", "last")
    remote.edit("docs/a.md", "last", "final")
    await bot.run()
    tip = remote.tip()
    await bot.run(old)
    assert remote.tip() == tip


async def test_what_a_forced_push_dropped_does_not_come_back(bot, remote, tmp_path):
    kept = remote.tip("main")
    dropped = remote.push({"secret.txt": "Oops", "docs/c.md": page("A new page.")})
    await bot.run()
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", BRANCH)
    remote.git("push", "--force", "origin", f"{kept}:refs/heads/main")

    assert await bot.on_another_machine(tmp_path / "other").run() == []
    assert "Der erste." in remote.read("de/a.md")
    assert (remote.read("secret.txt"), remote.read("de/c.md")) == (None, None)
    assert dropped not in remote.git("rev-list", remote.tip())

    git(remote.url, "gc", "--prune=now")
    with pytest.raises(RefusedError, match="does not have the commit"):
        await bot.on_another_machine(tmp_path / "third").run(dropped)


@pytest.mark.parametrize("is_merged", [False, True])
async def test_a_folder_renamed_before_its_pattern_loses_nothing(bot, remote, is_merged):
    translation = remote.read("de/a.md")
    if is_merged:
        remote.merge()
    pages = {name: remote.read(f"docs/{name}", "main") for name in ("a.md", "b.md")}
    remote.push({f"docs/{n}": None for n in pages} | {f"manual/{n}": pages[n] for n in pages})
    assert await bot.run() == []
    assert remote.read("de/a.md") == translation
    remote.edit("L10N.md", "docs/", "manual/")
    assert await bot.run() == []
    assert remote.read("de/a.md") == translation


@pytest.mark.parametrize(("path", "branch"), [("docs/a.md", "main"), ("de/a.md", BRANCH)])
async def test_an_oversized_file_is_not_read_from_the_clone(bot, remote, path, branch):
    remote.push({path: b"a" * 5_000_001}, branch)
    tree = await (await bot.repository()).tree(remote.tip(branch))
    with pytest.raises(FileError, match="over the limit of 5 MB"):
        tree.read(path)
    repository = await bot.repository()
    status = await TranslationBranch(repository).status()
    assert [(each.current, each.total) for each in status.coverage] == [(2, 3)]


async def test_moved_and_deleted_sources_are_followed_on_the_branch(bot, remote):
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", BRANCH)
    remote.push({"docs/a.md": None, "docs/z.md": remote.read("docs/a.md"), "docs/b.md": None})
    assert await bot.run() == []
    targets = [path for path in remote.proposed_paths() if not path.startswith(".")]
    assert targets == ["app/de.json", "de/z.md"]
    assert "Der erste." in remote.read("de/z.md")


@pytest.mark.parametrize("edited_on", ["main", BRANCH])
async def test_an_edit_and_a_later_source_change_mean_the_source_changed_alone(
    bot, remote, edited_on
):
    if edited_on == "main":
        remote.merge()
    remote.edit("de/a.md", "THE THIRD ONE.", "Der dritte.", edited_on)
    remote.edit("app/de.json", "SAVE", "Sichern", edited_on)
    remote.edit("docs/a.md", "third", "last")
    remote.edit("app/en.json", "Save", "Save all")
    assert sorted(await bot.run()) == ["Save all", "The last one."]


async def test_an_edit_that_came_with_its_source_change_stays_until_the_next(bot, remote):
    remote.merge()
    texts = {"app/en.json": "Save all", "app/de.json": "Alle sichern"}
    remote.push({path: f'{{"open": "Open", "save": "{texts[path]}"}}' for path in texts})
    assert await bot.run() == []
    assert "Alle sichern" in remote.read("app/de.json")
    remote.edit("app/en.json", "Save all", "Save none")
    assert await bot.run() == ["Save none"]


async def test_adopted_text_is_known_for_the_source_it_was_made_for(bot):
    remote = bot.remote
    adopted = {"app/de.json": '{"open": "Öffnen", "save": "Sichern"}'}
    remote.push({"docs/a.md": None, "docs/b.md": None, **adopted})
    assert await bot.run() == []
    assert remote.proposed_paths() == [".dragoman/app/de.json.lock"]
    remote.edit("app/de.json", "Sichern", "Speichern")
    remote.edit("app/en.json", "Save", "Save all")
    assert await bot.run() == ["Save all"]


async def test_a_session_survives_the_loss_of_its_clone(bot, remote):
    remote.edit("docs/a.md", "third", "last")
    await bot.run(meanwhile=lambda: shutil.rmtree(bot.settings.cache))
    shutil.rmtree(bot.settings.cache)
    assert b"THE LAST ONE." in (await (await bot.workspace()).tree()).read("de/a.md")


async def test_reading_again_asks_nothing_of_the_remote(bot, remote):
    workspace = await bot.workspace()
    shutil.rmtree(remote.url)
    assert (await workspace.tree()).read("de/b.md") == b"ANOTHER PAGE.\n"
    assert len((await workspace.config(SessionOptions())).items) == 3


async def test_a_broken_configuration_loses_nothing(bot, remote):
    remote.push({"L10N.md": "---\ntargets: [\n---\n"})
    with pytest.raises(ConfigError):
        await bot.run()
    remote.push({"L10N.md": L10N})
    await assert_nothing_to_do(bot)


async def test_the_project_decides_on_validation_commands_and_the_model(bot):
    bot.remote.push({"L10N.md": L10N.replace("targets", 'validation: ["make"]\ntargets')})
    config = await (await bot.workspace()).config(SessionOptions())
    assert {item.validation for item in config.items} == {None}
    assert [warning.code for warning in config.warnings] == ["validation-not-allowed"]

    await update_project(bot.database, bot.project.id, validation_allowed=True, model="openai/o3")
    config = await (await bot.workspace()).config(SessionOptions())
    assert {(item.validation.command, item.model) for item in config.items} == {
        (("make",), "openai/o3")
    }
    assert config.warnings == []


@pytest.mark.parametrize("edited_on", ["main", BRANCH])
@pytest.mark.parametrize("new", ["", page("The first one."), page("The first one.", "The 2nd.")])
async def test_a_persons_text_returns_when_its_source_does(bot, remote, edited_on, new):
    remote.merge()
    remote.edit("de/a.md", "THE THIRD ONE.", "Der dritte.", edited_on)
    source = remote.read("docs/a.md", "main")
    remote.push({"docs/a.md": new})
    await bot.run()
    remote.push({"docs/a.md": source})
    assert await bot.run() == []
    assert remote.read("de/a.md") == page("THE FIRST ONE.", "THE SECOND ONE.", "Der dritte.")


@pytest.mark.parametrize("style", ["--no-ff", "--squash"])
async def test_a_late_fix_is_updated_once(bot, remote, style):
    remote.merge()
    remote.git("push", "origin", "HEAD:refs/heads/fix")
    remote.edit("de/a.md", "THE THIRD ONE.", "Der dritte.", "fix")
    remote.edit("docs/a.md", "third", "last")
    await bot.run()
    remote.switch("main")
    remote.git("merge", style, "origin/fix")
    remote.commit({})
    remote.git("push", "origin", "HEAD:main")
    assert await bot.run() == ["The last one."]
    remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.")
    assert await bot.run() == []
    assert remote.read("de/a.md") == page("Der erste.", "THE SECOND ONE.", "THE LAST ONE.")


async def test_adopted_text_is_updated_where_its_source_has_changed_since(bot):
    adopted = {"app/de.json": '{"open": "Öffnen", "save": "Sichern"}'}
    bot.remote.push({"docs/a.md": None, "docs/b.md": None, **adopted})
    bot.remote.edit("app/en.json", "Save", "Save all")
    assert await bot.run() == ["Save all"]
    await assert_nothing_to_do(bot)


async def test_a_late_fix_is_updated_though_no_lockfile_has_been_merged_yet(bot):
    adopted = {"app/de.json": '{"open": "Öffnen", "save": "Sichern"}'}
    bot.remote.push({"docs/a.md": None, "docs/b.md": None, **adopted})
    bot.remote.edit("app/en.json", "Save", "Save all")
    await bot.run()
    bot.remote.edit("app/de.json", "Sichern", "Speichern")
    assert await bot.run() == ["Save all"]
    await assert_nothing_to_do(bot)
