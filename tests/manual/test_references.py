"""Whatever the manual names exists: pages, anchors, commands, options, routes and settings."""

import re
from dataclasses import asdict

import pytest

from tests.manual.pages import PAGES, ROOT, anchors, code, links

# They import every command and route.
imports_everything = pytest.mark.slow

# The manual's abbreviations.
PROJECT = "/api/v1/projects/{}/{}"
KEY = "P/keys/{}/translations/{}"


def mentions(pattern):
    found = [(p.name, m) for p in PAGES for line in code(p) for m in re.findall(pattern, line)]
    assert found
    return found


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    reached, waiting = set(), [ROOT / "README.md"]
    while waiting:
        reached.add(page := waiting.pop())
        waiting += {file for file, _ in links(page) if file in PAGES} - reached
    assert set(PAGES) - reached == set()


@imports_everything
def test_every_command_and_option_exists():
    from typer.main import get_command

    from cli.application import _application

    root = get_command(_application([]))
    unknown = []
    for page, typed in mentions(r"(?:^|^\$ |run: |\$\(|&& )dragoman ([^#&|>)]+)"):
        command, words = root, typed.split()
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands.get(words.pop(0))
        known = {name for option in getattr(command, "params", []) for name in option.opts}
        if not command or {word for word in words if word.startswith("--")} - known - {"--help"}:
            unknown.append(f"{page}: dragoman {typed}")
    assert unknown == []


@imports_everything
def test_the_manual_names_the_routes_of_the_api_and_no_others():
    from api.app import create_app

    def shape(path):
        return re.sub(r"\{[^}]*\}", "{}", path)

    paths = create_app(None).openapi()["paths"]
    routes = {(verb.upper(), shape(path)) for path in paths for verb in paths[path]}
    named = {
        (verb, shape(path).replace("K", KEY, 1).replace("P", PROJECT, 1))
        for _, (verb, path) in mentions(r"^(GET|POST|PUT|PATCH|DELETE) ([PK]\b[^ ?]*|/[^ ?]*)")
    }
    assert named - routes == set()
    assert {route for route in routes - named if route[1].startswith("/api/")} == set()


@imports_everything
def test_every_variable_is_read():
    from cli.client import ClientSettings
    from dragoman.service.cdn.storage import CdnSettings
    from dragoman.settings import Settings

    read = {
        group.model_config["env_prefix"] + name.upper()
        for group in (Settings, ClientSettings, CdnSettings)
        for name in group.model_fields
    }
    named = {name for _, name in mentions(r"\bDRAGOMAN_[A-Z_]*[A-Z]\b")}
    # The first is the example workflows' own, and the second the tests'.
    assert named - read <= {"DRAGOMAN_SOURCE", "DRAGOMAN_TEST_BROWSER"}


@imports_everything
def test_every_setting_of_a_project_is_listed():
    from api.operations.project_forms import ProjectChanges

    named = set(code(ROOT / "docs/service.md"))
    assert set(ProjectChanges.model_fields) - named <= {"version"}


def test_timings_are_listed_with_their_defaults():
    from dragoman.model.timing import Timing

    listed = {}
    page = (ROOT / "docs/timing.md").read_text()
    for names, values in re.findall(r"(?m)^\| (`.*?`) \| (.*?) \|", page):
        defaults = map(float, values.split(", "))
        listed |= zip(re.findall(r"\w+", names), defaults, strict=True)
    assert listed == asdict(Timing())
