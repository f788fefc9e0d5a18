"""Paths limit `translate` and `check`."""

import json
import shutil

import pytest

from tests.support.folders import l10n
from tests.support.trees import MemoryTree, translate_tree

SOURCES = {"docs/en/**/*.md": "docs/{locale}/{relpath}", "app/en.json": "app/{locale}.json"}
MODEL = "model: pseudo/accents"


@pytest.fixture
def site(folder, monkeypatch):
    tree = MemoryTree(
        {
            "L10N.md": l10n(MODEL, targets="[de, fr]", sources=json.dumps(SOURCES)),
            "docs/en/tea.md": "# Tea\n\nBoil water.\n\nWait a while.\n",
            "docs/en/teapot/lid.md": "Mind the lid of the pot.\n",
            "docs/de/tea.md": "# Tee\n\nWasser kochen.\n\nEine Weile warten.\n",
            "app/en.json": '{"pour": "Pour"}\n',
            "app/de.json": '{"pour": "Eingießen"}\n',
        }
    )
    translate_tree(tree)
    monkeypatch.chdir(folder.write(tree.files).root)
    return folder


@pytest.mark.parametrize("command", ["check", "translate"])
@pytest.mark.parametrize(
    ("arguments", "targets"),
    [
        (["docs/de/"], {"docs/de/tea.md", "docs/de/teapot/lid.md"}),
        (["docs/en/tea.md", "./app/fr.json"], {"docs/de/tea.md", "docs/fr/tea.md", "app/fr.json"}),
        (["app", "--locale", "fr"], {"app/fr.json"}),
    ],
)
def test_items_are_selected_by_source_or_target(site, dragoman, command, arguments, targets):
    assert dragoman(command, "--json", *arguments).items.keys() == targets


def test_a_subfolder_limits_only_when_it_is_named(site, dragoman, monkeypatch):
    monkeypatch.chdir(site.root / "app")
    counts = [len(dragoman("check", "--json", *paths).items) for paths in ([], [".."], ["."])]
    assert counts == [6, 6, 2]


def test_paths_work_outside_git(site, dragoman):
    shutil.rmtree(site.root / ".git")
    assert dragoman("check", "--json", "app/de.json").statuses == {"app/de.json": "current"}


@pytest.mark.parametrize("command", ["check", "translate"])
@pytest.mark.parametrize("path", ["docs/dee", "docs/de/tea", "L10N.md"])
def test_a_path_without_items_is_wrong_usage(site, dragoman, command, path):
    done = dragoman(command, "app", path)
    assert (done.code, f"{path}: no source or target lies there" in done.stderr) == (2, True)


def test_force_touches_nothing_outside_its_paths(site, servers_env, dragoman, monkeypatch):
    for name, value in servers_env.items():
        monkeypatch.setenv(name, str(value))
    site.write({"app/en.json": '{"pour": "Pour it"}\n'})
    (site.root / "docs/en/teapot/lid.md").unlink()
    before = site.files()
    assert dragoman("translate", "--force", "docs/de").code == 0
    changed = {path for path, _ in before.items() ^ site.files().items()}
    targets = {"docs/de/tea.md", "docs/de/teapot/lid.md"}
    assert changed == targets | {f".dragoman/{target}.lock" for target in targets}


def test_a_translation_that_moves_out_of_the_paths_is_not_removed(site, dragoman):
    (site.root / "docs/en/teapot/lid.md").rename(site.root / "docs/en/lid.md")
    before = site.files()
    dragoman("translate", "docs/de/teapot", "docs/de/tea.md")
    assert site.files() == before
    assert dragoman("translate", "--json", "docs/de").json["session"] is None
    assert site.read("docs/de/lid.md").encode() == before["docs/de/teapot/lid.md"]
    assert site.read("docs/fr/teapot/lid.md")


def test_a_copy_starts_from_a_translation_outside_the_paths(site, dragoman):
    site.write({"docs/en/v2/tea.md": site.read("docs/en/tea.md")})
    assert dragoman("translate", "--json", "docs/en/v2").json["session"] is None
    assert site.read("docs/de/v2/tea.md") == site.read("docs/de/tea.md")


def quoted(done):
    findings = (one for item in done.items.values() for one in item["findings"])
    return [(one["code"], one["message"].rpartition(": ")[2]) for one in findings]


def test_a_dry_run_quotes_what_force_would_replace(site, dragoman):
    lid = site.read("docs/de/teapot/lid.md")
    site.write({"docs/de/teapot/lid.md": f"{lid}\n> Anmerkung.\n"})
    before = site.files()
    done = dragoman("translate", "--force", "--dry-run", "--json")
    texts = ["Eingießen", "Tee", "Wasser kochen.", "Eine Weile warten.", "Anmerkung."]
    assert quoted(done) == [("human-text-replaced", text) for text in texts]
    assert site.files() == before


def test_a_dry_run_quotes_all_of_a_target_that_cannot_be_read(site, dragoman):
    site.write({"app/de.json": '{"pour" "Eingießen"}\n'})
    assert "Eingießen" in dragoman("translate", "--force", "--dry-run", "app").stdout


def test_a_dry_run_quotes_human_text_that_would_be_updated_or_removed(site, dragoman):
    site.write({"docs/en/tea.md": "# Tea\n\nBoil fresh water.\n"})
    assert quoted(dragoman("translate", "--dry-run", "--json")) == [
        ("human-text-replaced", "Wasser kochen."),
        ("human-text-removed", "Eine Weile warten."),
    ]
