"""What a target has of its own around the words: anchors, padding, and the order of settings."""

import pytest
import yaml

from dragoman.formats.markdown.dialects import front_matter
from dragoman.model.cache import LruCache
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

SOURCE, TARGET = "en/a.md", "de/a.md"
TRANSLATED = "frontmatter: translate\n"


def adopted(source, target, settings=""):
    tree = MemoryTree({"L10N.md": l10n(settings), SOURCE: source, TARGET: target})
    return tree, translate_tree(tree)


def page(settings):
    return f"---\n{settings}\n---\n\n# `tea`\n"


def settings_of(tree):
    return tree[TARGET].split("---\n")[1].rstrip("\n")


@pytest.mark.parametrize("setting", ["", TRANSLATED])
def test_keys_in_another_order_keep_their_text_and_their_order(setting):
    german = "description: So geht Tee.\nlayout: wide\ntitle: Tee"
    tree, run = adopted(
        page("title: Tea\nlayout: wide\ndescription: Brewing."), page(german), setting
    )
    assert (run.sent, settings_of(tree)) == ([], german)
    tree.edit(SOURCE, "wide", "narrow")
    translate_tree(tree)
    assert settings_of(tree) == german.replace("wide", "narrow")
    tree.edit(SOURCE, "Brewing.", "Steeping.")
    [replaced] = translate_tree(tree).replacements
    assert "So geht Tee." in replaced.human
    description = scramble("Steeping.") if setting else "Steeping."
    assert settings_of(tree) == f"description: {description}\nlayout: narrow\ntitle: Tee"


def test_a_value_is_not_taken_for_that_of_another_key():
    tree, run = adopted(page("description: Brewing."), page("title: Tee"), TRANSLATED)
    assert (run.sent, run.codes) == (["Brewing."], ["addition-kept"])
    assert yaml.safe_load(settings_of(tree)) == {
        "title": "Tee",
        "description": scramble("Brewing."),
    }


@pytest.mark.parametrize("english", [" Brewing.", " >-\n  Brewing.", "\n  Brewing."])
@pytest.mark.parametrize("german", [" So geht es.", " |\n    Merke: So\n    geht es."])
def test_a_value_is_known_by_its_key_on_whichever_line_it_begins(english, german):
    tree, run = adopted(page(f"description:{english}"), page(f"description:{german}"), TRANSLATED)
    assert (run.sent, TARGET in run.changes) == ([], False)
    tree.edit(SOURCE, "Brewing.", "Steeping.")
    assert [one.human for one in translate_tree(tree).replacements] == [f"description:{german}"]
    assert yaml.safe_load(settings_of(tree)) == {"description": scramble("Steeping.")}


def test_a_key_that_a_person_added_does_not_stand_twice_once_the_source_has_it():
    tree, _ = adopted(page("toc: true"), page("description: Tee.\ntoc: true"), TRANSLATED)
    tree.edit(SOURCE, "true", "true\ndescription: Tea.")
    assert [one.human for one in translate_tree(tree).replacements] == ["description: Tee."]
    assert yaml.safe_load(settings_of(tree)) == {"toc": True, "description": scramble("Tea.")}


def test_items_of_a_list_are_told_apart_and_keep_the_targets_layout():
    source = (
        "actions:\n  - text: New\n    link: /new\n  - icon: cup\n    link: /tea\n    text: Tea\n"
        "image:\n  src: a.png\n  alt: Cup"
    )
    target = "image:\n    src: a.png\nactions:\n- text: Tee\n  link: /de/tea"
    tree, run = adopted(page(source), page(target), TRANSLATED)
    assert run.sent == ["New", "Cup"]
    assert yaml.safe_load(settings_of(tree)) == {
        "image": {"src": "a.png", "alt": scramble("Cup")},
        "actions": [
            {"text": scramble("New"), "link": "/new"},
            {"icon": "cup", "text": "Tee", "link": "/de/tea"},
        ],
    }


def test_toml_keys_in_another_order():
    def toml(*lines):
        return "\n".join(["+++", *lines, "[menu]", "weight = 2", "+++", "", "# `tea`", ""])

    target = toml('title = "Tee"', "draft = false")
    tree, run = adopted(toml("draft = false", 'title = "Tea"'), target, TRANSLATED)
    tree.edit(SOURCE, "false", "true")
    assert (run.sent, translate_tree(tree).sent) == ([], [])
    assert tree[TARGET] == target.replace("false", "true")


def test_a_lockfile_with_one_entry_for_several_settings(monkeypatch):
    source = page("layout: wide\nnext: /milk\norder: 1\ntitle: Tea\ntoc: true")
    with monkeypatch.context() as as_released:
        as_released.setattr(front_matter, "_add_each_setting", front_matter._add_settings)
        as_released.setattr(LruCache, "get", lambda cache, key, make, size=1: make())
        tree = translated_tree({SOURCE: source}, TRANSLATED)
        tree.edit(TARGET, "/milk", "/de/milch")
        translate_tree(tree)
    tree.edit(SOURCE, "order: 1", "order: 2")
    tree.edit(SOURCE, "layout: wide\n", "")
    assert translate_tree(tree).sent == []
    assert settings_of(tree) == f"next: /de/milch\norder: 2\ntitle: {scramble('Tea')}\ntoc: true"


@pytest.mark.parametrize("anchors", ["pin", "preserve"])
@pytest.mark.parametrize("anchor", [" {#water-heat}", " { #hitze }", '<a id="hitze"></a>'])
@pytest.mark.parametrize("heading", ["Water heat!", "Temperature", "`heat`"])
def test_a_translators_anchor_outlives_a_change_of_the_heading(anchors, anchor, heading):
    tree, _ = adopted(
        "## Water heat\n\nBoil.\n", f"## Hitze{anchor}\n\nKochen.\n", f"anchors: {anchors}\n"
    )
    for before, after in [("Water heat", heading), (heading, f"{heading} now")]:
        tree.edit(SOURCE, before, after)
        translate_tree(tree)
        line = tree[TARGET].partition("\n")[0]
        assert (line.count(anchor), "Hitze" in line) == (1, False)


def test_an_anchor_that_the_model_repeats_stands_once():
    tree, _ = adopted("## Water heat\n", "## Hitze {#water-heat}\n", "anchors: preserve\n")
    tree.edit(SOURCE, "heat", "heat!")
    translate_tree(tree, translate=lambda text: "Wasserhitze {#water-heat}")
    assert tree[TARGET] == "## Wasserhitze {#water-heat}\n"


def test_an_anchor_that_was_the_sources_follows_the_source_unless_the_page_links_to_it():
    source, target = (
        "## Heat {#heat}\n\n## Time {#time}\n\n[Up](#time)\n",
        "## Hitze {#heat}\n\n## Zeit {#time}\n\n[Hoch](#time)\n",
    )
    tree, _ = adopted(source, target)
    tree.edit(SOURCE, "{#heat}", "{#warmth}")
    tree.edit(SOURCE, "{#time}", "{#span}")
    translate_tree(tree)
    assert tree[TARGET].startswith('## Hitze {#warmth}\n\n## <a id="time"></a>Zeit {#span}\n')


def padded(table):
    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells[1] = ["-" * width for width in widths]
    return "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in cells)


@pytest.mark.parametrize(
    "order", [[(SOURCE, TARGET)], [(TARGET,), (SOURCE,)], [(SOURCE,), (TARGET,)]]
)
def test_a_formatters_padding_stays(order):
    table = "| Site type | Address |\n|---|---|\n| One language | `/about` |\n"
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: table})
    translate_tree(tree, translate=lambda text: scramble(text) * 2)
    for paths in order:
        tree.apply({path: padded(tree[path]) for path in paths})
        assert TARGET not in translate_tree(tree).changes
    before = tree[TARGET]
    tree[SOURCE] = padded(
        tree[SOURCE] + "| Several languages at once, each in a folder | `/de` |\n"
    )
    assert len(translate_tree(tree).sent) == 1
    assert tree[TARGET].startswith(before)
