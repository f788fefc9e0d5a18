"""What a person's text uses stays defined when the source drops it."""

import re

import pytest

from dragoman.model.failures import FileError
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree

SOURCE, TARGET = "en/a.mdx", "de/a.mdx"
PAGE = "# Harbour\n\nShips come in at dawn.\n"
# The source's use and its definition, and a person's use.
CASES = {
    "component": ("<Card />", "import { Card } from 'ui';", "Mehr <Card wide /> dazu."),
    "renamed": ("<Box />", "import { Card as Box } from 'ui';", "<Box wide />"),
    "image": ("<img src={map} />", "import map from 'map.png';", '<img alt="Karte" src={map} />'),
    "link": ("See [it][sea map].", "[sea map]: https://example.org", "Mehr [dort][Sea  Map]."),
    "footnote": ("Tides[^1].", "[^1]: 1 + 1\n\n    2 + 2", "Mehr[^1]."),
}


def with_addition(source, addition):
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: source})
    translate_tree(tree)
    tree[TARGET] += f"\n{addition}\n"
    translate_tree(tree)
    return tree


@pytest.mark.parametrize("case", CASES)
def test_a_definition_stays_while_a_person_uses_it(case):
    use, definition, own = CASES[case]
    tree = with_addition(f"{definition}\n\n{PAGE}\n{use}\n", own)
    tree[SOURCE] = PAGE
    assert translate_tree(tree).findings == []
    assert tree[TARGET].startswith(f"{definition}\n\n") and tree[TARGET].endswith(f"{own}\n")
    assert not translate_tree(tree).changes

    tree[TARGET] = tree[TARGET].replace(f"\n{own}\n", "")
    tree[SOURCE] = PAGE.replace("dawn", "dusk")
    translate_tree(tree)
    assert definition not in tree[TARGET]


@pytest.mark.parametrize("case", CASES)
def test_a_definition_goes_where_only_code_names_it(case):
    use, definition, own = CASES[case]
    tree = with_addition(f"{definition}\n\n{PAGE}\n{use}\n", f"Mehr `{own}`.\n\n```\n{own}\n```")
    tree[SOURCE] = PAGE
    translate_tree(tree)
    assert definition not in tree[TARGET]


def test_a_page_is_left_alone_where_its_import_would_lose_a_name_in_use():
    tree = with_addition(f"import {{ Card, Tabs }} from 'ui';\n\n{PAGE}\n<Tabs />\n", "<Card />")
    tree[SOURCE] = tree[SOURCE].replace("Card, ", "")
    with pytest.raises(FileError, match="it uses Card, but would not define it"):
        translate_tree(tree)


def test_a_label_that_the_source_renames_stays_while_a_person_uses_it():
    tree = with_addition(f"{PAGE}\nSee [it][map].\n\n[map]: https://example.org\n", "[Karte][map]")
    tree[SOURCE] = tree[SOURCE].replace("[map]", "[chart]")
    assert translate_tree(tree).findings == []
    assert all(f"[{label}]: https://example.org\n" in tree[TARGET] for label in ("map", "chart"))
    assert translate_tree(tree).changes == {}


LINKED = f"{PAGE}\nRead [the map][map] first.\n\n[map]: https://example.org\n"


def test_an_adopted_label_stays_beside_the_one_that_new_text_needs():
    own = "# Hafen\n\nSchiffe kommen früh.\n\nLies [die Karte][karte].\n\n"
    own += "[karte]: https://example.org\n"
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: LINKED, TARGET: own})
    translate_tree(tree)
    assert "[die Karte][karte]" in tree[TARGET] and "[karte]: " in tree[TARGET]
    tree[SOURCE] = LINKED.replace("first", "later")
    assert translate_tree(tree).findings == []
    assert "][map]" in tree[TARGET] and "[map]: " in tree[TARGET]


def test_a_label_that_a_person_renamed_gets_the_sources_beside_it_once_new_text_needs_that():
    tree = with_addition(LINKED, "Mehr.")
    tree[TARGET] = tree[TARGET].replace("[map]", "[karte]")
    assert translate_tree(tree).findings == []
    tree[SOURCE] = LINKED.replace("first", "later")
    assert translate_tree(tree).findings == []
    assert all(f"[{label}]: https://example.org\n" in tree[TARGET] for label in ("map", "karte"))
    tree[SOURCE] += "\nMore to read.\n"
    assert translate_tree(tree).sent == ["More to read."]
    assert tree[TARGET].count("]: https://example.org") == 2


@pytest.mark.parametrize("is_linked", [True, False])
def test_an_adopted_heading_gets_its_sources_own_anchor_once_a_link_needs_it(is_linked):
    source = f"{PAGE}\n## Tides {{#water}}\n\nThey turn twice.\n"
    own = "# Hafen\n\nSchiffe kommen früh.\n\n## Gezeiten\n\nSie wechseln zweimal.\n"
    source += "\n### See also\n\n[Above](#water) is `more`.\n" * is_linked
    tree = MemoryTree({"L10N.md": l10n("# Default anchors."), "en/a.md": source, "de/a.md": own})
    translate_tree(tree)
    assert ("## Gezeiten {#water}\n" if is_linked else "## Gezeiten\n") in tree["de/a.md"]
    assert not translate_tree(tree).changes


def test_a_box_that_returns_with_a_new_title_brings_its_end():
    tree = with_addition(f"{PAGE}\n:::tip[Tides]\nThey turn twice.\n:::\n", "Mehr.")
    tree[TARGET] = re.sub(r"(?m)^:::.*\n", "", tree[TARGET])
    translate_tree(tree)
    tree[SOURCE] = tree[SOURCE].replace("Tides", "Water")
    translate_tree(tree)
    assert f":::tip[{scramble('Water')}]\n{scramble('They turn twice.')}\n:::\n" in tree[TARGET]


def test_a_remark_stays_outside_a_box_that_the_source_puts_around_the_text_above():
    tree = with_addition(f"{PAGE}\nThey turn twice.\n", "Mehr.")
    tree[SOURCE] = f"{PAGE}\n<Note>\n\nThey turn twice.\n\n</Note>\n"
    translate_tree(tree)
    assert tree[TARGET].endswith(f"{scramble('They turn twice.')}\n\n</Note>\n\nMehr.\n")


def test_tags_that_a_translator_put_on_lines_of_their_own_stay_in_their_order():
    def page(start, first, second, end):
        cells = f'<td id="a">\n\n{first}\n\n</td>\n<td id="b">\n\n{second}\n\n</td>'
        return f"# Ships 1\n\n<table>\n{start}{cells}{end}\n</table>\n"

    own = page("<tr>\n", "Zwei 2 Masten.", "Drei 3 Segel.", "\n</tr>")
    tree = MemoryTree({"L10N.md": l10n(), "de/a.mdx": own})
    tree["en/a.mdx"] = page("<tr>", "Two 2 masts.", "Three 3 sails.", "</tr>")
    translate_tree(tree)
    tree.edit("en/a.mdx", "masts", "tall masts")
    translate_tree(tree)
    assert re.findall("<[^<>]+>", tree["de/a.mdx"]) == re.findall("<[^<>]+>", own)


@pytest.mark.parametrize(
    ("start", "end"), [("{{% notice note %}}", "{{% /notice %}}"), ("{% hint %}", "{% endhint %}")]
)
def test_a_shortcode_keeps_its_end_where_the_source_has_more_above_it(start, end):
    source = f"# Ships\n\nRun `a`.\n\n## List\n\nRun `b`.\n\n{start}\nRun `c`.\n{end}\n\n"
    source += f"{start}\nRun `d`.\n{end}\n\n## Choice\n\nRun `e`.\n"
    box = f"{start}\nStarte `d`.\n{end}\n"
    own = f"# Schiffe\n\nStarte `a`.\n\n{box}\n## Liste\n\nStarte `b`.\n\n## Wahl\n\nStarte `e`.\n"
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: source, TARGET: own})
    translate_tree(tree)
    assert box in tree[TARGET]
    assert re.findall(r"\{.*\}", tree[TARGET]) == [start, end] * 2


def test_a_page_is_left_alone_where_a_loop_would_lack_its_start():
    source = "# Ships\n\nRun `a`.\n\n* All `b`:{% for ship in ships %}\n  * Its name{% endfor %}\n"
    own = "# Schiffe\n\nStarte `a`.\n\n* Alle `b`:\n"
    tree = MemoryTree({"L10N.md": l10n("human_edits: keep"), SOURCE: source, TARGET: own})
    with pytest.raises(FileError, match="a box would lack its start or its end"):
        translate_tree(tree)
