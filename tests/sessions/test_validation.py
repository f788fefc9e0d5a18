import json
import signal
import sys
from threading import Event

import pytest

from dragoman.model.failures import FileError
from dragoman.model.items import Item, Validation
from dragoman.repository.working_tree import WorkingTree
from dragoman.sessions.validation import run_validation
from tests.support.folders import l10n
from tests.support.processes import DRAGOMAN, background

FORBID_WORD = """
import os, sys
text = open(os.environ["L10N_TARGET_PATH"]).read()
sys.exit("say Zweig, not Ast" if "Ast" in text else 0)
"""


def validate(folder, *command, timeout=60):
    folder.write({"docs/L10N.md": "", "docs/a.md": "Source", "de/a.md": "Old", ".env": "KEY=1"})
    folder.write({".gitignore": ".env\n"})
    item = Item("docs/a.md", "de/a.md", "de")
    validation = Validation(command, "docs/L10N.md")
    tree, changes = WorkingTree(folder.root), {"de/a.md": b"New"}
    return run_validation(tree, item, validation, changes, timeout, Event())


def test_the_command_sees_the_candidate_in_a_copy_and_no_secret(folder, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("DRAGOMAN_DATABASE_URL", "postgresql://secret")
    script = """
import os, sys
e = os.environ
paths = [e[f"L10N_{name}_PATH"] for name in ("SOURCE", "TARGET", "DOC")]
assert all(map(os.path.isabs, paths)) and os.getcwd() == os.path.dirname(paths[2])
assert "secret" not in str(e) and not os.path.exists("../.env")
said = [open(paths[0]).read(), open(paths[1]).read(), e["L10N_LOCALE"], paths[1], sys.argv[1]]
os.remove(paths[0])
sys.exit(" ".join(said))
"""
    reason = validate(folder, sys.executable, "-c", script, "$HOME;*")
    assert reason.endswith("exited with 1: Source New de de/a.md $HOME;*")
    assert (folder.read("docs/a.md"), folder.read("de/a.md")) == ("Source", "Old")


def test_a_command_that_cannot_judge_fails_the_item(folder):
    with pytest.raises(FileError, match=r"docs/L10N.md: .*`no-such-program` cannot be started"):
        validate(folder, "no-such-program")
    with pytest.raises(FileError, match=r"did not end within 0.2 seconds"):
        validate(folder, "sleep", "600", timeout=0.2)


@pytest.fixture
def validated(folder):
    command = json.dumps([sys.executable, "-c", FORBID_WORD])
    return folder.write({"L10N.md": l10n(f"validation: {command}"), "docs/a.md": "Branch\n"})


def test_what_the_command_says_goes_to_the_model_in_a_repair(validated, model, translate):
    model.translate = lambda text: "Zweig" if len(model.requests) > 1 else "Ast"
    assert translate().code == 0
    assert validated.read("de/a.md") == "Zweig\n"
    assert "say Zweig, not Ast" in model.requests[1].message["rejection"]


def test_after_two_repairs_the_old_target_stays_and_nothing_is_kept(validated, model, translate):
    model.translate = lambda text: "Zweig"
    translate()
    before = validated.write({"docs/a.md": "A branch\n"}).files()
    model.translate = lambda text: "Ein Ast"
    model.requests.clear()
    result = translate()
    assert (result.code, len(model.requests), validated.files()) == (1, 3, before)
    assert result.items["de/a.md"]["error"]["kind"] == "validation_command"

    model.translate = lambda text: "Ein Zweig"
    assert translate().code == 0
    assert "rejection" not in model.requests[3].message
    assert validated.read("de/a.md") == "Ein Zweig\n"


def test_ctrl_c_ends_a_running_command_and_leaves_no_copy(folder, model, servers_env, tmp_path):
    started, temporary = tmp_path / "started", tmp_path / "temporary"
    temporary.mkdir()
    slow = json.dumps(["sh", "-c", 'touch "$0"; sleep 600', str(started)])
    before = folder.write({"L10N.md": l10n(f"validation: {slow}"), "docs/a.md": "Branch\n"}).files()
    command = [DRAGOMAN, "translate", folder.root, "--model", model.name]
    env = servers_env | model.environment | {"TMPDIR": temporary}
    with background(command, log=tmp_path / "log", env=env) as process:
        process.wait_until(started.exists)
        process.signal_group(signal.SIGINT)
        assert process.wait(60) == 130
    assert (folder.files(), list(temporary.iterdir())) == (before, [])
