"""A source that only goes to or from Title Case costs nothing, and no person's text."""

import json

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.support.catalogs import PO_HEADER
from tests.support.trees import MemoryTree, l10n, translate_tree


def adopted(source, target):
    tree = MemoryTree({"L10N.md": l10n()})
    tree["en/a.json"], tree["de/a.json"] = (json.dumps({"a": text}) for text in (source, target))
    assert translate_tree(tree).sent == []
    return tree


def errors(tree):
    items = check_repository(tree, load_config(tree)).items
    return [one.code for item in items for one in item.findings if one.is_error]


@pytest.mark.parametrize(
    ("source", "target", "new", "is_sent"),
    [
        ("Update Subscriptions", "Abos aktualisieren", "Update subscriptions", False),
        ("HTTP Data Error", "HTTP-Datenfehler", "HTTP data error", False),
        ("Add to the queue", "Einreihen", "Add to the Queue", False),
        ("Sign In", "Einloggen", "Sign in", False),
        ("{n} New Files", "{n} neue Dateien", "{n} new files", False),
        ("Hello {User}", "Hallo {User}", "Hello {user}", True),
        ("Open in Taze", "Tazeで開く", "Open in taze", True),
        ("block", "sperren", "Block", True),
        ("Made in the us", "Von uns", "Made in the US", True),
        ("Update Subscriptions", "Abos aktualisieren", "Update subscription", True),
    ],
)
def test_a_persons_value_outlives_a_change_of_capitals(source, target, new, is_sent):
    tree = adopted(source, target)
    tree["en/a.json"] = json.dumps({"a": new})
    assert errors(tree) == ["outdated"] * is_sent
    run = translate_tree(tree)
    is_kept = json.loads(tree["de/a.json"]) == {"a": target}
    assert (bool(run.sent), is_kept) == (is_sent, not is_sent)
    assert translate_tree(tree).changes == {}


@pytest.mark.parametrize(("new", "codes"), [("Blog posts", []), ("Blog post", ["outdated"])])
def test_check_agrees_with_translate_on_a_heading(new, codes):
    pages = {"en/a.md": "# Blog Posts\n\nRun `a`.\n", "de/a.md": "# Beiträge\n\nStarte `a`.\n"}
    tree = MemoryTree({"L10N.md": l10n(), **pages})
    translate_tree(tree)
    tree.edit("en/a.md", "Blog Posts", new)
    assert errors(tree) == codes
    assert len(translate_tree(tree).sent) == len(codes)


def test_it_is_still_guarded_as_a_persons():
    tree = adopted("Update Subscriptions", "Abos aktualisieren")
    tree["en/a.json"] = json.dumps({"a": "Update subscriptions"})
    translate_tree(tree)
    tree["L10N.md"] = l10n("human_edits: keep")
    tree["en/a.json"] = json.dumps({"a": "Update all subscriptions"})
    assert translate_tree(tree).sent == []


def test_a_gettext_message_follows_its_new_id():
    def catalog(source, text=""):
        return f'{PO_HEADER}\nmsgid "{source}"\nmsgstr "{text}"\n'

    tree = MemoryTree({"L10N.md": l10n(), "en/a.po": catalog("Update Subscriptions")})
    tree["de/a.po"] = catalog("Update Subscriptions", "Abos aktualisieren")
    translate_tree(tree)
    tree["en/a.po"] = catalog("Update subscriptions")
    assert translate_tree(tree).sent == []
    assert tree["de/a.po"].endswith('\nmsgid "Update subscriptions"\nmsgstr "Abos aktualisieren"\n')
    assert tree["de/a.po"].count("Abos") == 1
