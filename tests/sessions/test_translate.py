"""`dragoman translate` from end to end, through real servers."""

import json

import pytest

from tests.support import model as replies
from tests.support.folders import l10n, page
from tests.support.model import scramble

POT = """msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\\n"

#, c-format
msgid "Hello %s"
msgstr ""
"""
SOURCES = '{"docs/**/*.md": "{locale}/{relpath}", "app.pot": "po/{locale}.po"}'
PROJECT = {
    "L10N.md": l10n(sources=SOURCES, body="Be brief."),
    "docs/a.md": "# Title\n\nSee [the guide](b.md) and `code`.\n",
    "docs/b.md": "Plain words.\n",
    "app.pot": POT,
}


def test_files_are_translated_once_and_then_only_where_they_change(folder, model, translate):
    folder.write(PROJECT)
    first = translate()
    assert (first.code, first.json["status"]) == (0, "succeeded")
    assert first.statuses == dict.fromkeys(["de/a.md", "de/b.md", "po/de.po"], "translated")
    assert first.json["usage"]["requests"] == len(model.requests) == 3
    assert first.json["usage"]["cost"] > 0
    assert folder.read("de/a.md") == "# Титле\n\nСее [тхе гуиде](b.md) анд `code`.\n"
    assert 'msgstr "Хелло %s"' in folder.read("po/de.po")
    assert all("Be brief." in request.instructions for request in model.requests)

    written = folder.files()
    again = translate()
    assert (again.code, again.json["session"], folder.files()) == (0, None, written)
    assert set(again.statuses.values()) == {"current"}

    model.requests.clear()
    folder.write({"docs/a.md": PROJECT["docs/a.md"].replace("Title", "Heading")})
    edited = translate()
    assert model.strings == ["Heading"]
    assert edited.statuses == {"de/a.md": "translated", "de/b.md": "current", "po/de.po": "current"}


def test_moves_and_deletions_need_no_session(folder, model, translate):
    folder.write(PROJECT)
    translate()
    translated = folder.read("de/a.md")
    (folder.root / "docs/a.md").rename(folder.root / "docs/moved.md")
    (folder.root / "docs/b.md").unlink()
    model.requests.clear()
    result = translate()
    assert (result.code, result.json["session"], model.requests) == (0, None, [])
    assert result.statuses["de/b.md"] == "removed"
    assert [path for path in folder.files() if path.startswith("de/")] == ["de/moved.md"]
    assert folder.read("de/moved.md") == translated


def test_damaged_replies_are_never_written_and_other_files_finish(
    folder, model, translate, dragoman
):
    folder.write(PROJECT | {"docs/c.md": "Cut off.\n", "docs/d.md": b"Caf\xe9\n"})
    model.translate = lambda text: scramble(text).replace("<g1>", "").replace("%s", "")
    model.fault = lambda request: replies.truncated() if "Cut off." in request.strings else None
    result = translate()
    assert (result.code, result.json["status"]) == (1, "failed")
    errors = {target: item["error"] for target, item in result.items.items() if item["error"]}
    assert {target: error["kind"] for target, error in errors.items()} == {
        "de/a.md": "markdown_unit",
        "de/c.md": "provider_reply",
        "de/d.md": "source_read",
        "po/de.po": "catalog_unit",
    }
    assert errors["de/a.md"]["message"].startswith('docs/a.md: line 3, "See ')
    assert [path for path in folder.files() if path.startswith(("de/", "po/"))] == ["de/b.md"]
    assert dragoman("check", folder.root).code == 1

    # The valid heading of the failed page is not bought again.
    model.translate, model.fault = scramble, None
    model.requests.clear()
    assert translate().statuses["de/a.md"] == "translated"
    assert "Title" not in model.strings


def test_a_reply_of_the_wrong_length_lands_on_no_unit(folder, model, translate):
    folder.write({"L10N.md": l10n(), "docs/a.md": page("a", 4)})
    model.script(replies.wrong_length(), replies.wrong_length())
    assert translate().code == 0
    assert [len(request.strings) for request in model.requests] == [4, 4, 2, 2]
    assert folder.read("de/a.md") == scramble(page("a", 4))


def test_a_target_edited_during_the_session_keeps_the_edit(folder, model, translate):
    folder.write({"L10N.md": l10n(), "docs/a.md": "First words.\n\nSecond words.\n"})
    translate()
    folder.write({"docs/a.md": "First words.\n\nSecond words.\n\nThird words.\n"})

    def edit_meanwhile(request):
        folder.write({"de/a.md": f"Von Hand.\n\n{scramble('Second words.')}\n"})

    model.fault = edit_meanwhile
    assert translate().code == 0
    assert folder.read("de/a.md") == "Von Hand.\n\n" + scramble("Second words.\n\nThird words.\n")


def test_refresh_keeps_human_text_and_force_does_not(folder, model, translate):
    folder.write({"L10N.md": l10n(), "docs/a.md": "First words.\n\nSecond words.\n"})
    translate()
    folder.write({"de/a.md": f"Von Hand.\n\n{scramble('Second words.')}\n"})
    folder.write({"L10N.md": l10n(body="Shout.")})
    model.requests.clear()
    assert (translate().code, model.requests) == (0, [])
    model.translate = str.upper
    translate("--refresh")
    assert folder.read("de/a.md") == "Von Hand.\n\nSECOND WORDS.\n"
    translate("--force")
    assert folder.read("de/a.md") == "FIRST WORDS.\n\nSECOND WORDS.\n"


def test_options_choose_locales_and_bound_requests(folder, model, translate):
    messages = json.dumps({f"key{number}": f"Text {number}" for number in range(60)})
    config = l10n(targets="[de, fr, ja]", sources='{"en.json": "{locale}.json"}')
    folder.write({"L10N.md": config, "en.json": messages})
    model.latency = 0.05
    result = translate("--locale", "de", "ja", "--batch-size", "10", "--concurrency", "2")
    assert result.statuses == {"de.json": "translated", "ja.json": "translated"}
    assert [len(request.strings) for request in model.requests] == [10] * 12
    assert model.most_in_flight <= 2


def test_a_dry_run_estimates_without_a_key_or_a_change(folder, model, translate, monkeypatch):
    before = folder.write(PROJECT).files()
    monkeypatch.delenv("OPENAI_API_KEY")
    result = translate("--dry-run")
    assert (result.code, model.requests, folder.files()) == (1, [], before)
    assert set(result.statuses.values()) == {"stale"}
    assert (result.json["usage"]["requests"], result.json["estimate"]["requests"]) == (0, 3)
    assert result.json["estimate"]["cost"] > 0


def test_a_budget_stops_new_requests_and_keeps_finished_work(folder, model, translate):
    folder.write({"L10N.md": l10n(), "docs/a.md": page("a", 120), "docs/b.md": page("b", 40)})
    stopped = translate("--budget", "0.000001")
    assert (stopped.code, stopped.json["error"]["kind"]) == (1, "budget_reached")
    assert len(model.requests) == 1
    assert translate().code == 0
    assert len(model.strings) == len(set(model.strings)) == 160


@pytest.mark.parametrize(
    ("setting", "arguments", "cause"),
    [
        ("model: openai/gpt-4o-mini", [], "OPENAI_API_KEY"),
        ("", [], "no `model` is set for docs/a.md in de"),
        ("model: acme/big", [], "acme"),
        ("frontmatter: maybe", [], "L10N.md:5: `frontmatter`"),
        ("model: together/unlisted", ["--budget", "1"], "price of together/unlisted is not known"),
    ],
)
def test_wrong_configuration_is_status_2_and_starts_no_server(
    folder, model, dragoman, monkeypatch, tmp_path, setting, arguments, cause
):
    folder.write({"L10N.md": l10n(setting), "docs/a.md": "Words.\n"})
    monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("TOGETHER_API_KEY", model.key)
    monkeypatch.setenv("TOGETHER_BASE_URL", model.url)
    result = dragoman("translate", folder.root, "--json", *arguments)
    assert (result.code, result.json["error"]["kind"]) == (2, "configuration")
    assert cause in result.stderr
    assert not (tmp_path / "home").exists()


def test_people_get_a_summary_in_which_names_are_text(folder, translate, dragoman):
    folder.write({"L10N.md": l10n("model: pseudo/accents"), "docs/[red]a\x1b.md": "Words.\n"})
    result = dragoman("translate", folder.root)
    assert result.stdout.splitlines() == [
        "translated  docs/[red]a\ufffd.md → de/[red]a\ufffd.md",
        "Done: 1 translated. 1 request.",
    ]
    assert dragoman("translate", folder.root).stdout == "Nothing to do: 1 file up to date.\n"


@pytest.mark.parametrize("path", ["docs/a.md", "docs/renamed.md"])
def test_rewording_the_paragraph_that_failed_pays_for_no_other(folder, model, translate, path):
    folder.write({"L10N.md": l10n(), "docs/a.md": "The first one.\n\nThe hard one.\n"})
    model.translate = lambda text: "" if "hard" in text else scramble(text)
    assert translate().code == 1
    model.requests.clear()

    (folder.root / "docs/a.md").unlink()
    folder.write({path: "The first one.\n\nThe easy one.\n"})

    assert (translate().code, model.strings) == (0, ["The easy one."])


def test_a_source_that_is_moved_while_its_request_is_out_fails_nothing(folder, model, translate):
    folder.write({"L10N.md": l10n(), "docs/a.md": "Plain words.\n"})

    def move(text):
        (folder.root / "docs/a.md").rename(folder.root / "docs/b.md")
        return scramble(text)

    model.translate = move
    first = translate()
    assert (first.code, first.statuses) == (0, {"de/a.md": "skipped"})
    assert translate().statuses == {"de/b.md": "translated"}
    assert len(model.requests) == 1
