import json

import pytest
from typer import Typer
from typer.testing import CliRunner

from cli.application import _one_option_per_locale
from cli.commands.init import command
from dragoman.config.providers import PROVIDERS
from dragoman.model.failures import ConfigError
from tests.support.checkouts import git
from tests.support.folders import Folder
from tests.support.processes import run_dragoman


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for provider in PROVIDERS.values():
        for variable in provider.key_variables:
            monkeypatch.delenv(variable, raising=False)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("# Harbour\n")
    return tmp_path


def init(*arguments):
    app = Typer()
    app.command()(command)
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


def test_the_next_command_works(folder):
    done = run_dragoman("init", "--locale", "fr", "no", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "1 file from en into fr, no" in done.stdout and "no model is chosen" in done.stdout
    following = done.stdout.rpartition("dragoman ")[2].split()
    estimate = json.loads(run_dragoman(*following, "--json", cwd=folder).stdout)
    assert [item["target"] for item in estimate["items"]] == [
        "docs/fr/index.md",
        "docs/no/index.md",
    ]


def test_without_a_key_no_model_is_chosen_and_the_default_target_is_announced(folder):
    result = init(folder)
    assert (result["model"], result["targets"], result["written"]) == (None, ["de"], ["L10N.md"])
    assert any("the target is `de`" in note for note in result["notes"])
    assert "\nmodel:" not in (folder / "L10N.md").read_text()


def test_the_model_follows_from_a_key_that_is_not_written(folder, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-secret")
    assert init(folder)["model"].startswith("anthropic/")
    text = (folder / "L10N.md").read_text()
    assert "\nmodel: anthropic/" in text and "secret" not in text


def test_an_existing_document_is_neither_overwritten_nor_shadowed(folder):
    git(folder, "init")
    (folder / "L10N.md").write_text("mine")
    for place in (folder, folder / "docs"):
        with pytest.raises(ConfigError, match="exists already"):
            init(place)
    assert [path.read_text() for path in folder.rglob("L10N.md")] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--locale", "german!"], "not a locale code"),
        (["--locale", "en"], "is the source language"),
        (["--model", "gpt"], "not provider/model"),
        (["--model", "local/t5-small", "--locale", "ja"], "only English to German"),
    ],
)
def test_wrong_usage_writes_nothing(folder, arguments, cause):
    with pytest.raises(ConfigError, match=cause):
        init(folder, *arguments)
    assert not (folder / "L10N.md").exists()


def test_an_empty_folder_gets_an_example(tmp_path):
    result = init(tmp_path)
    assert (result["layouts"], result["source_files"]) == ([], 0)
    assert any("Found nothing to translate" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("url", "is_own"), [("http://127.0.0.1:8080/v1", True), ("https://api.openai.com/v1", False)]
)
def test_a_server_of_the_user_may_lack_the_usual_model(folder, monkeypatch, url, is_own):
    monkeypatch.setenv("OPENAI_API_KEY", "x")
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    result = init(folder)
    assert "\nmodel:" in (folder / "L10N.md").read_text()
    assert any("OPENAI_BASE_URL" in note for note in result["notes"]) == is_own


@pytest.mark.parametrize("name", ["app", "src", "po"])
def test_a_folder_after_the_locales_is_no_locale(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    for each in (name, "fr"):
        (tmp_path / each).mkdir()
    spelled_out = _one_option_per_locale(["init", "--locale", "de", "fr", "qaa", name])
    assert spelled_out == ["init", "--locale", "de", "--locale", "fr", "--locale", "qaa", name]


@pytest.mark.parametrize("first", ["a.en", "a"])
def test_a_later_page_is_translated_with_or_without_its_language(tmp_path, dragoman, first):
    folder = Folder(tmp_path)
    pages = {f"content/{name}.md": "Hello.\n" for name in (first, "a.fr", "a.ja")}
    folder.write({"hugo.yaml": "title: Tea\n", **pages})
    assert dragoman("init", folder.root, "--locale", "fr").code == 0
    later = ("v1.2.en", "v1.3", "new", "a.ko")
    folder.write({f"content/{name}.md": "New.\n" for name in later})

    items = dragoman("check", folder.root, "--json").json["items"]
    names = ("a", "new", "v1.2", "v1.3")
    assert [item["target"] for item in items] == [f"content/{name}.fr.md" for name in names]
