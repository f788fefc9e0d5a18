"""The tools for a working tree, called without the protocol between."""

import json
import sys
from pathlib import Path

import pygit2
import pytest

from cli.agents import tree_tools
from cli.agents.answers import PAGE_SIZE
from cli.agents.tree_tools import TreeTools
from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.repository.locks import folder_lock
from tests.support.folders import Folder, l10n, page

pytestmark = pytest.mark.slow

SOURCES = {"docs/*.md": "{locale}/{relpath}", "en.json": "{locale}.json"}
SAMPLES = sorted(
    path
    for path in (Path(__file__).parents[1] / "formats/samples").glob("*.*")
    if path.suffix not in (".toy", ".txt")
)


class Agent(TreeTools):
    def __init__(self, root, files, *settings):
        self.folder = Folder(root).write({"L10N.md": l10n(*settings, sources=SOURCES), **files})
        super().__init__(root)

    def submit(self, fetched, texts=None, **options):
        """`texts` are by source. Without them, every unit comes back in capitals."""
        ids = {unit["text"]: unit["id"] for unit in fetched["units"]}
        texts = {source: source.upper() for source in ids} if texts is None else texts
        place = (fetched[name] for name in ("target", "locale", "version"))
        return self.submit_translations(*place, {ids[s]: t for s, t in texts.items()}, **options)

    def translate(self, **options):
        while (fetched := self.get_units(**options))["units"]:
            assert self.submit(fetched, **options)["accepted"] == len(fetched["units"])
        return self


def sources_in(fetched):
    return [unit["text"] for unit in fetched["units"]]


def test_translate_asks_only_for_what_an_agent_left(folder, model, translate):
    agent = Agent(folder.root, {"docs/a.md": "# Title\n\nRun it now.\n"})
    assert not agent.submit(agent.get_units(), {"Title": "Titel"})["written"]

    assert translate().code == 0
    assert (model.strings, folder.read("de/a.md")[:8]) == (["Run it now."], "# Titel\n")
    (folder.root / "de/a.md").unlink()
    assert len(agent.get_units()["units"]) == 2


def test_a_rejection_says_why_and_the_rest_outlives_the_server(tmp_path):
    agent = Agent(tmp_path, {"docs/a.md": "# Title\n\nRun `it` now.\n"})
    answer = agent.submit(agent.get_units(), {"Title": "Titel", "Run <g1/> now.": "Starte es."})
    [rejected] = answer["rejected"]
    assert "<g1/>" in rejected["reason"] and rejected["text"] == "Run <g1/> now."
    assert (answer["written"], answer["units_left"]) == (False, 1)
    assert agent.folder.files().keys() == {"L10N.md", "docs/a.md"}

    restarted = Agent(tmp_path, {})
    fetched = restarted.get_units()
    assert fetched["nearby_translations"] == [("Title", "Titel")]
    assert restarted.submit(fetched, {"Run <g1/> now.": "Starte <g1/> jetzt."})["written"]
    assert agent.folder.read("de/a.md") == "# Titel\n\nStarte `it` jetzt.\n"
    assert list(tmp_path.glob(".git/dragoman-handed-in*/*")) == []


def test_a_catalogs_keys_are_written_one_by_one_and_a_plural_whole(tmp_path):
    source = {"a": "Hi {{name}}", "n_one": "One file", "n_other": "Many files", "l": ["Up", "On"]}
    agent = Agent(tmp_path, {"en.json": json.dumps(source)})
    assert sources_in(agent.get_units(search="HI")) == ["Hi {{name}}"]
    fetched = agent.get_units()
    assert "{{name}}" in agent.submit(fetched, {"Hi {{name}}": "Hallo"})["rejected"][0]["reason"]
    agent.submit(fetched, {"Hi {{name}}": "Hallo {{name}}", "One file": "Eine Datei"})
    assert json.loads(agent.folder.read("de.json")) == {"a": "Hallo {{name}}"}
    # Its own write does not make the version that it fetched stale.
    assert agent.submit(fetched, {"On": "An"})["units_left"] == 2
    assert sources_in(agent.get_units()) == ["Many files", "Up"]
    assert agent.submit(fetched, {"Many files": "Viele Dateien", "Up": "Auf"})["written"]
    assert json.loads(agent.folder.read("de.json"))["l"] == ["Auf", "An"]
    checked = agent.check()
    assert checked["passed"] and checked["coverage"]["de"]["human_units"] == 0


@pytest.mark.parametrize("path", ["docs/a.md", "de/a.md"])
def test_a_file_that_changed_since_the_fetch_is_not_written_over(tmp_path, path):
    agent = Agent(tmp_path, {"docs/a.md": "One.\n"}).translate()
    agent.folder.write({"docs/a.md": "One.\n\n## Two\n"})
    fetched = agent.get_units()
    edits = {"docs/a.md": "One.\n\n## Two\n\n```\ncode\n```\n", "de/a.md": "Eins.\n"}
    before = agent.folder.write({path: edits[path]}).files()
    answer = agent.submit(fetched)
    assert (answer["accepted"], answer["written"]) == (1, False) and "changed" in answer["advice"]
    assert agent.folder.files() == before

    again = agent.get_units()
    assert again["units"] == [] and agent.submit(again)["written"]
    expected = {"docs/a.md": "ONE.\n\n## TWO\n\n```\ncode\n```\n", "de/a.md": "Eins.\n\n## TWO\n"}
    assert agent.folder.read("de/a.md") == expected[path]


def test_an_edit_made_while_the_validation_command_runs_is_not_written_over(tmp_path):
    script = f"open({str(tmp_path / 'de.json')!r}, 'w').write('{{}}')"
    command = json.dumps([sys.executable, "-Sc", script])
    agent = Agent(tmp_path, {"en.json": '{"a": "One"}'}, f"validation: {command}")
    assert "changed" in agent.submit(agent.get_units())["advice"]
    assert agent.folder.read("de.json") == "{}"


@pytest.mark.parametrize(
    ("source", "target", "shape"),
    [("docs/a.md", "de/a.md", "{}\n\n## {}\n"), ("en.json", "de.json", '{{"a": "{}", "b": "{}"}}')],
)
def test_human_text_is_updated_only_when_asked(tmp_path, source, target, shape):
    agent = Agent(tmp_path, {source: shape.format("Pay within three days.", "Old")}).translate()
    agent.folder.write({target: shape.format("Zahle binnen drei Tagen.", "OLD")})
    agent.update_files()
    agent.folder.write({source: shape.format("Pay within five days.", "New")})
    asked, unasked = agent.get_units(update_human=True), agent.get_units()
    assert asked["units"][0]["previous_human"] == "Zahle binnen drei Tagen."
    assert (sources_in(unasked), unasked["outdated_human_units"]) == (["New"], 1)

    answer = agent.submit(asked)
    assert "update_human" in answer["rejected"][0]["reason"] and answer["written"]
    agent.update_files()
    assert agent.folder.read(target) == shape.format("Zahle binnen drei Tagen.", "NEW")
    assert agent.get_units()["outdated_human_units"] == 1
    assert "outdated" in agent.check()["files"][0]["findings"][0] and not agent.check()["passed"]

    asked = agent.get_units(update_human=True)
    answer = agent.submit(asked, {"Pay within five days.": "Zahle in fünf."}, update_human=True)
    assert "drei Tagen" in answer["human_text_updated"][0] and agent.check()["passed"]
    assert agent.folder.read(target) == shape.format("Zahle in fünf.", "NEW")


@pytest.mark.parametrize(
    ("source", "target", "shape"),
    [("docs/a.md", "de/a.md", "# {}\n\n{}\n"), ("en.json", "de.json", '{{"a": "{}", "b": "{}"}}')],
)
def test_human_text_leaves_with_its_source_only_once_git_has_it(tmp_path, source, target, shape):
    agent = Agent(tmp_path, {source: shape.format("Title", "Pay now.")}).translate()
    agent.folder.write({target: shape.format("TITLE", "Zahle jetzt.")})
    agent.update_files()
    agent.folder.write({source: "# Title\n" if source.endswith(".md") else '{"a": "Title"}'})
    agent.update_files()
    assert "Zahle jetzt." in agent.folder.read(target)
    if source.endswith(".md"):
        assert "Commit the file first" in agent.update_files()["errors"][0]
        git, who = agent.folder.git, pygit2.Signature("Ann", "ann@example.com")
        git.index.add_all()
        git.index.write()
        git.create_commit("HEAD", who, who, "Shorten", git.index.write_tree(), [])
        assert "Zahle jetzt." in agent.update_files()["findings"][0]
        assert agent.folder.read(target) == "# TITLE\n"


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_unit_by_unit_every_format_ends_as_if_written_at_once(tmp_path, sample):
    source = f"en/{sample.name}"
    target = source if sample.suffix == ".xcstrings" else "{locale}/" + sample.name
    files = {"L10N.md": l10n(sources={source: target}), source: sample.read_bytes()}
    whole, parts = Agent(tmp_path / "whole", files), Agent(tmp_path / "parts", files)
    fetched = whole.get_units()
    texts = {text: f"{text} ja" for text in sources_in(fetched)}
    assert whole.submit(fetched, texts)["written"]
    while texts:
        assert sources_in(parts.get_units()) == [*texts]
        assert parts.submit(fetched, dict([texts.popitem()]))["accepted"] == 1
    checked = parts.check()
    assert checked["passed"] and checked["coverage"]["de"]["human_units"] == 0
    # A key that comes before all others may land on either side of the file's first comment.
    one, other = (sorted(each.folder.read(fetched["target"]).split()) for each in (parts, whole))
    assert one == other


def test_the_validation_command_turns_a_file_down_and_nothing_is_lost(tmp_path):
    script = "! grep -n Murks $L10N_TARGET_PATH"
    agent = Agent(tmp_path, {"docs/a.md": "One.\n\nTwo.\n"}, f'validation: [sh, -c, "{script}"]')
    answer = agent.submit(agent.get_units(), {"One.": "Eins.", "Two.": "Murks."})
    assert "3:Murks." in answer["error"] and agent.folder.read("de/a.md") is None
    fetched = agent.get_units()
    assert [unit["handed_in"] for unit in fetched["units"]] == ["Eins.", "Murks."]
    assert fetched["file_rejected"] == answer["error"]
    assert agent.submit(fetched, {"Two.": "Zwei."})["written"]
    assert agent.folder.read("de/a.md") == "Eins.\n\nZwei.\n"


@pytest.mark.parametrize(("source", "shape"), [("docs/a.md", "{}\n"), ("en.json", '{{"a": "{}"}}')])
def test_doubted_text_is_questioned_once_then_marked_and_can_be_mended(tmp_path, source, shape):
    english = "You can cancel your booking within 14 days."
    wrong, right = (f"Du kannst deine Buchung binnen {days} Tagen stornieren." for days in (30, 14))
    agent = Agent(tmp_path, {source: shape.format(english)}, "meaning_checks: true")
    fetched = agent.get_units()
    assert "same text again" in agent.submit(fetched, {english: wrong})["rejected"][0]["reason"]
    assert "doubted" in agent.submit(fetched, {english: wrong})["findings"][0]
    assert agent.get_units()["units"] == []

    doubted = agent.get_units(doubted=True)
    assert doubted["units"][0]["previous"] == wrong and "numbers" in doubted["units"][0]["doubt"]
    assert agent.submit(doubted, {english: right})["written"]
    assert agent.folder.read(doubted["target"]).strip() == shape.format(right).strip()
    checked = agent.check()
    assert checked["files"] == [] and checked["coverage"]["de"]["percent"] == 100


def test_while_translate_runs_work_is_kept_and_nothing_written(tmp_path, monkeypatch):
    monkeypatch.setattr(tree_tools, "LOCK_PATIENCE", 0)
    agent = Agent(tmp_path, {"docs/a.md": "One.\n"})
    fetched = agent.get_units()
    with folder_lock(tmp_path):
        assert "at work" in agent.submit(fetched)["advice"]
        with pytest.raises(UnavailableError):
            agent.update_files()
    assert agent.folder.read("de/a.md") is None
    assert agent.submit(fetched, {})["written"] and agent.folder.read("de/a.md") == "ONE.\n"


def test_pages_are_bounded_and_a_cursor_gives_every_unit_once(tmp_path):
    files = {f"docs/{name}.md": page(name, 45 if name == "b" else 1) for name in "abcd"}
    agent = Agent(
        tmp_path, files | {"en.json": json.dumps({f"k{n}": f"Key {n}" for n in range(120)})}
    )
    seen, cursor = [], ""
    while cursor is not None:
        fetched = agent.get_units(cursor=cursor)
        assert 0 < len(fetched["units"]) <= 50
        seen, cursor = seen + sources_in(fetched), fetched["next"]
    assert len(seen) == len(set(seen)) == 48 + 120

    agent.folder.write({f"docs/{'long' * 30}{n}.md": "Text.\n" for n in range(50)})
    first = agent.check()
    assert len(json.dumps(first["files"], separators=",:")) < PAGE_SIZE + 100
    assert len(first["files"] + agent.check(cursor=first["next"])["files"]) == 55


def test_files_follow_their_sources_and_links_their_pages(tmp_path):
    files = {"docs/a.md": "[1](b.md)\n\nOne.\n", "docs/b.md": "Two.\n", "docs/c.md": "Three.\n"}
    agent = Agent(tmp_path, files)
    assert agent.submit(agent.get_units(["docs/a.md"]), {"One.": "Eins."})["written"]
    assert "../docs/b.md" in agent.folder.read("de/a.md")
    assert agent.submit(agent.get_units(["de/b.md"]))["links_adjusted_in"] == ["de/a.md"]
    agent.translate()
    (tmp_path / "docs/c.md").rename(tmp_path / "docs/moved.md")
    assert agent.get_units()["units"] == [] and not agent.check()["passed"]
    assert agent.update_files()["changed"] == ["de/moved.md"] and agent.check()["passed"]


def test_wrong_arguments_and_unreadable_files_are_explained(tmp_path):
    agent = Agent(tmp_path, {"en.json": "{broken", "docs/a.md": "One.\n"})
    for arguments, cause in [
        ({"paths": ["../other"]}, "is outside"),
        ({"paths": ["dosc"]}, "no source or target"),
        ({"locale": "fr"}, "not among the targets"),
    ]:
        with pytest.raises(ConfigError, match=cause):
            agent.get_units(**arguments)
    with pytest.raises(ConfigError, match="not a target"):
        agent.submit_translations("L10N.md", "de", "", {})
    answer = agent.submit_translations("de/a.md", "de", agent.get_units()["version"], {"x": "Y"})
    assert "no such unit" in answer["rejected"][0]["reason"]
    assert "en.json:1" in agent.translate().get_units()["unreadable"][0]
