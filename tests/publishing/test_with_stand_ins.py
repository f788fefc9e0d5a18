"""A feature and a pull request for each language, as GitHub and GitLab are asked for them."""

import pytest

from tests.support.forges import StandInGitHub, StandInGitLab
from tests.support.projects import L10N, page

FEATURE = "feature/export"


@pytest.mark.parametrize(
    ("kind", "stand_in"), [("github", StandInGitHub), ("gitlab", StandInGitLab)]
)
async def test_both_flows(bot, kind, stand_in):
    def open_pulls():
        return {p["head"]: (p["base"], p["reviewers"]) for p in forge.pulls if p["is_open"]}

    remote = bot.remote
    remote.push({"L10N.md": L10N.replace("[de]", "[de, fr]")})
    commit = remote.start_branch(FEATURE, {"docs/c.md": page("A new page.")})
    reviewers = {"de": ["anna"], "fr": ["nobody", "ben"]}
    await bot.change(branches=["feature/*"], pull_requests="per_locale", reviewers=reviewers)
    with stand_in() as forge:
        await bot.use_forge(kind, forge)
        await bot.run(feature=FEATURE)

        assert open_pulls() == {f"dragoman/branches/{FEATURE}": (FEATURE, ["anna", "ben"])}
        assert "nobody could not be asked" in forge.pulls[0]["body"]
        assert forge.statuses == {
            commit: ["pending", "success"] if kind == "github" else ["success"]
        }
        assert kind == "github" or [one["ref"] for one in forge.pipelines] == [FEATURE]

        remote.merge("squash", FEATURE)
        remote.delete_branch(FEATURE)
        await bot.tidy()

        assert open_pulls() == {
            "dragoman/locales/de": ("main", ["anna"]),
            "dragoman/locales/fr": ("main", ["ben"]),
        }
        assert "are now in `dragoman/locales/de`" in forge.pulls[0]["body"]
