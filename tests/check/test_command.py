import json

import pytest

from dragoman.check.annotations import annotation
from dragoman.model.failures import Finding
from tests.support.folders import run_in_process
from tests.support.processes import run_dragoman
from tests.support.trees import translated_tree


@pytest.fixture
def root(tmp_path):
    translated_tree({"en/a.md": "Hello.\n\nGoodbye.\n"}).copy_to(tmp_path / "site")
    return tmp_path / "site"


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_all_is_current(root):
    done = run_dragoman("check", cwd=root)
    assert done.returncode == 0
    assert done.stdout.split() == [
        "de",
        "100%",
        "2",
        "of",
        "2",
        "units",
        "(0",
        "human),",
        "1",
        "of",
        "1",
        "file",
        "current",
    ]


def test_annotations_leave_the_json_alone_and_nothing_is_written(root):
    (root / "en/a.md").write_text("Hello.\n\nSee you.\n")
    before = contents(root.parent)
    env = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(root.parent),
        "DRAGOMAN_HOME": str(root.parent / "home"),
    }
    done = run_dragoman("check", "site", "--json", cwd=root.parent, env=env)
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["usage"]["requests"]) == (1, "failed", 0)
    assert [(item["target"], item["status"]) for item in result["items"]] == [("de/a.md", "stale")]
    assert result["coverage"]["de"]["current_units"] == 1
    assert done.stderr.startswith("::error file=site/en/a.md,line=3,title=dragoman stale::")
    assert contents(root.parent) == before


def test_wrong_settings_are_a_usage_error(root):
    (root / "L10N.md").write_text("---\ntargets: [de]\n---\n")
    done = run_dragoman("check", cwd=root)
    assert (done.returncode, "source_language" in done.stderr) == (2, True)


def test_an_annotation_cannot_be_broken_out_of():
    finding = Finding("stale", "100%\r\n::stop-commands::x", "a,b:c.md", 2, is_error=False)
    assert annotation(finding, "") == (
        "::warning file=a%2Cb%3Ac.md,line=2,title=dragoman stale::100%25%0D%0A::stop-commands::x"
    )


def test_a_terminal_that_is_not_utf_8_gets_the_findings(root):
    (root / "en/a.md").write_text("日本\n")
    done = run_dragoman("check", cwd=root, env={"PYTHONIOENCODING": "ascii"})
    assert "stale  en/a.md ? de/a.md" in done.stdout
    assert done.stderr == ""


@pytest.mark.parametrize("option", ["--concurrency", "--unknown"])
def test_a_wrong_option_is_reported_as_json(capsys, option):
    done = run_in_process(capsys, "translate", "--json", option, "0")
    assert (done.code, done.json["error"]["kind"]) == (2, "configuration")
    assert option in done.json["error"]["message"]
