"""Files that the default branch moves while the translation branch has changes to them."""

import pytest

from dragoman.service.publishing.branch import TranslationBranch
from tests.support.checkouts import BRANCH
from tests.support.projects import L10N, page

REVIEWED = page("Der erste.", "THE SECOND ONE.", "THE LAST ONE.")


@pytest.fixture
async def remote(bot):
    """The branch has an update of de/a.md, and a reviewer's fix."""
    await bot.run()
    bot.remote.merge()
    bot.remote.edit("docs/a.md", "third", "last")
    bot.remote.edit("app/en.json", "Save", "Save all")
    await bot.run()
    bot.remote.edit("de/a.md", "THE FIRST ONE.", "Der erste.", BRANCH)
    return bot.remote


def moved(remote, paths):
    return dict.fromkeys(paths) | {new: remote.read(old, "main") for old, new in paths.items()}


@pytest.mark.parametrize("with_lockfile", [False, True])
async def test_the_update_and_the_review_follow_a_page(bot, remote, with_lockfile):
    paths = {"docs/a.md": "docs/z.md", "de/a.md": "de/z.md"}
    if with_lockfile:
        paths[".dragoman/de/a.md.lock"] = ".dragoman/de/z.md.lock"
    remote.push(moved(remote, paths))

    assert await bot.run() == []

    remote.merge()
    assert (remote.read("de/z.md", "main"), remote.read("de/a.md", "main")) == (REVIEWED, None)
    assert await bot.run() == []


async def test_they_follow_a_page_that_is_moved_and_edited_at_once(bot, remote):
    files = moved(remote, {"docs/a.md": "docs/new/a.md", "de/a.md": "de/new/a.md"})
    files["docs/new/a.md"] += "\nOne more.\n"
    files["de/new/a.md"] = files["de/new/a.md"].replace("THE SECOND ONE.", "Der zweite.")
    remote.push(files)

    assert await bot.run() == ["One more."]
    assert remote.read("de/new/a.md") == page(
        "Der erste.", "Der zweite.", "THE LAST ONE.", "ONE MORE."
    )


async def test_they_follow_a_page_whose_path_another_takes(bot, remote):
    names = {"a.md": "c.md", "b.md": "a.md"}
    paths = {f"{d}/{old}": f"{d}/{new}" for old, new in names.items() for d in ("docs", "de")}
    remote.push(moved(remote, paths))

    await bot.run()

    assert (remote.read("de/c.md"), remote.read("de/a.md")) == (REVIEWED, page("ANOTHER PAGE."))


async def test_the_update_follows_a_catalog(bot, remote):
    paths = {"app/en.json": "lang/en.json", "app/de.json": "lang/de.json"}
    remote.push(moved(remote, paths) | {"L10N.md": L10N.replace("app/", "lang/")})

    assert await bot.run() == []
    assert "SAVE ALL" in remote.read("lang/de.json")
    assert remote.is_mergeable()


@pytest.mark.parametrize(
    "steps",
    [
        "move; run; move; edit",
        "move; run; move; save; edit",
        "move; run; move; edit; save; edit again",
    ],
)
async def test_an_edit_at_the_old_path_follows_a_page_that_moves_again(bot, remote, steps):
    name, expected = "a.md", REVIEWED
    edits = {"edit": ("THE SECOND ONE.", "Der zweite."), "edit again": ("Der zweite.", "Nr. 2.")}
    for step in steps.split("; "):
        if step == "move":
            remote.push(moved(remote, {f"docs/{name}": f"docs/new-{name}"}))
            name = f"new-{name}"
        elif step == "run":
            assert await bot.run() == []
        elif step == "save":
            # As a publication does: the branch takes in the default one, but moves nothing.
            branch = TranslationBranch(await bot.repository())
            await branch.save(lambda tree: {"app/de.json": tree.read("app/de.json") + b"\n"})
        else:
            remote.edit("de/a.md", *edits[step])
            expected = expected.replace(*edits[step])

    assert await bot.run() == []

    remote.merge()
    assert remote.git("ls-files", "de").split() == ["de/b.md", f"de/{name}"]
    assert remote.read(f"de/{name}", "main") == expected
    assert f'"docs/{name}"' in remote.read(f".dragoman/de/{name}.lock", "main")
    assert await bot.run() == []


async def test_a_features_page_that_moves_between_two_handovers_arrives_once(bot, remote):
    await bot.change(branches=["feature/*"])
    ours = "dragoman/branches/feature/new"
    remote.start_branch("feature/new", {"docs/c.md": page("A new page.", "Its end.")})
    await bot.run(feature="feature/new")
    reviewed = remote.edit("de/c.md", "A NEW PAGE.", "Eine neue Seite.", ours)
    remote.merge("merge", "feature/new")
    remote.push(moved(remote, {"docs/c.md": "docs/d.md"}))
    await bot.tidy()
    # It stays like this if one language's branch takes its part, and another's refuses the push.
    remote.git("push", "origin", f"{reviewed}:refs/heads/{ours}")
    remote.push(moved(remote, {"docs/d.md": "docs/e.md"}))
    await bot.tidy()

    assert await bot.run() == []

    assert ours not in remote.branches()
    remote.merge()
    assert remote.git("ls-files", "de").split() == ["de/a.md", "de/b.md", "de/e.md"]
    assert remote.read("de/e.md", "main") == page("Eine neue Seite.", "ITS END.")
