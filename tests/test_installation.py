"""Dragoman as a user gets it: installed outside the checkout, and run in their repository."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.folders import l10n, unchecked
from tests.support.processes import clean_env

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
TRAP = "raise SystemExit('a file of the repository was imported')\n"


@pytest.fixture
def installed(tmp_path):
    """An environment that has the built wheel, and borrows only the dependencies of this one."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist"]
    subprocess.run(build, cwd=CHECKOUT, check=True)
    python = tmp_path / "env/bin/python"
    wheel = next((tmp_path / "dist").iterdir())
    subprocess.run([*PIP, "--python", python, "install", "--no-deps", wheel], check=True)
    packages = next((tmp_path / "env").glob("lib/*/site-packages"))
    borrowed = [folder for folder in sys.path if folder.endswith("site-packages")]
    (packages / "borrowed.pth").write_text("\n".join(borrowed))
    return python.with_name("dragoman")


def test_the_wheel_runs_beside_packages_of_the_same_names(installed, folder, tmp_path):
    folder.write({"L10N.md": l10n("model: pseudo/accents"), "docs/a.md": "Words.\n"})
    folder.write(dict.fromkeys(["api/__init__.py", "worker.py", "cli.py", "workflows.py"], TRAP))
    environment = clean_env({"DRAGOMAN_HOME": tmp_path / "home"})
    for arguments in (["translate"], ["check"], ["--help"]):
        subprocess.run([installed, *arguments], cwd=folder.root, env=environment, check=True)
    assert folder.read("de/a.md") not in (None, "Words.\n")


def test_a_first_run_translates_through_a_real_chat_server(
    installed, real_model_url, folder, tmp_path
):
    """The model is too small to know German or to keep a link, so only the form is held."""
    page = "# Welcome\n\nRead the guide first.\n\n```sh\nmake\n```\n"
    catalog = '{\n  "cancel": "Cancel",\n  "hello": "Hello, {name}!"\n}\n'
    folder.write({"docs/index.md": page, "locales/en.json": catalog})
    server = {"OPENAI_BASE_URL": real_model_url, "OPENAI_API_KEY": "any"}
    environment = clean_env({"DRAGOMAN_HOME": tmp_path / "home", **server})

    def run(*arguments):
        command = [installed, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=folder.root, env=environment))

    run("init", "--locale", "de", "--model", "openai/smollm2")
    folder.write({"L10N.md": unchecked(folder.read("L10N.md"))})
    report = run("translate", "--concurrency", "1")

    statuses = {item["target"]: item["status"] for item in report["items"]}
    assert statuses == {"docs/de/index.md": "translated", "locales/de.json": "translated"}
    assert report["usage"]["requests"] >= 2
    written = folder.read("docs/de/index.md")
    assert re.fullmatch(r"# \w.*\n\n\w.*\n\n```sh\nmake\n```\n", written)
    german = json.loads(folder.read("locales/de.json"))
    assert german["cancel"][0].isalpha() and "{name}" in german["hello"]
    assert run("check")["status"] == "succeeded"


def test_the_demo_ends_with_german(tmp_path):
    environment = clean_env({"DRAGOMAN_HOME": tmp_path / "home", "TMPDIR": tmp_path})
    demo = [sys.executable, "-P", CHECKOUT / "examples/demo.py"]
    shown = subprocess.run(demo, env=environment, check=True, stdout=subprocess.PIPE, text=True)
    assert "Alle Seiten sind verfügbar." in shown.stdout
    assert "Es sendet Ihnen eine Nachricht" in shown.stdout
