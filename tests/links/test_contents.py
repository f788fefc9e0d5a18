"""A table of contents whose translator linked to the slugs of the translated headings."""

import re
from urllib.parse import quote

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.state.survey import survey
from tests.support.folders import l10n
from tests.support.trees import MemoryTree, translate_tree

SOURCE, TARGET = "README.md", "README.zh.md"
ENGLISH = ["Water", "Leaves", "Pots", "Cups", "Storage"]
CHINESE = ["用水", "茶叶", "茶壶", "茶杯", "存放"]


def page(title, headings, slug=str.lower):
    entries = "".join(f"- [{each}](#{slug(each)})\n" for each in headings)
    numbers = {name: n for names in (ENGLISH, CHINESE) for n, name in enumerate(names)}
    sections = "".join(f"\n## {each}\n\n```\nstep{numbers[each]}\n```\n" for each in headings)
    return f"## {title}\n\n{entries}{sections}"


def readme(chinese):
    settings = l10n("anchors: null", sources={SOURCE: TARGET}).replace("[de]", "[zh]")
    return MemoryTree({"L10N.md": settings, SOURCE: page("Contents", ENGLISH), TARGET: chinese})


def assert_settled(tree):
    config = load_config(tree)
    assert [one for item in check_repository(tree, config).items for one in item.findings] == []
    assert survey(tree, config, Redo.NOTHING).work == []


@pytest.mark.parametrize("slug", [str, quote])
def test_it_is_taken_over_as_it_is(slug):
    tree = readme(page("目录", CHINESE, slug))
    assert translate_tree(tree).sent == []
    assert tree[TARGET] == page("目录", CHINESE, slug)
    assert_settled(tree)


def test_a_missing_entry_is_added_in_its_place_and_only_its_heading_is_pinned():
    whole = page("目录", CHINESE)
    tree = readme(whole.replace("- [茶壶](#茶壶)\n", ""))
    translate_tree(tree, translate=lambda text: text.replace("Pots", "茶壶"))
    assert tree[TARGET] == whole.replace("#茶壶", "#pots").replace(
        "## 茶壶", '## <a id="pots"></a>茶壶'
    )
    assert_settled(tree)


def test_an_entry_still_leads_to_a_heading_that_is_updated():
    tree = readme(page("目录", CHINESE))
    translate_tree(tree)
    for old, new, translation in [("Cups", "CUPS", "杯子"), ("CUPS", "Cups!", "杯")]:
        tree.edit(SOURCE, f"## {old}", f"## {new}")
        translate_tree(tree, translate=lambda _, words=translation: words)
        (heading,) = (line for line in tree[TARGET].split("\n") if '<a id="茶杯"></a>' in line)
        assert re.sub("<.*?>", "", heading) == f"## {translation}"
        assert_settled(tree)


def test_a_list_of_languages_is_recognised_from_another_folder():
    def languages(folder):
        codes = ("es", "fa", "id", "it", "ja", "ko", "pl", "ru")
        return " • ".join(f"[{code.upper()}]({folder}README_{code.upper()}.md)" for code in codes)

    target = "readme/README_DE.md"
    own = f"# Tee\n\n{languages('')}\n\nTee braucht `water`.\n"
    source = f"# Tea\n\n{languages('/readme/')}\n\nA new line.\n\nTea needs `water`.\n"
    settings = l10n("anchors: null", sources={SOURCE: target})
    tree = MemoryTree({"L10N.md": settings, SOURCE: source, target: own})
    assert translate_tree(tree).sent == ["A new line."]
    assert tree[target].count("README_ES.md") == 1


def test_a_heading_that_differs_only_in_an_accent_is_pinned():
    """A code host keeps the accent in its slug, where some generators drop it."""
    settings = l10n("anchors: null", sources={SOURCE: TARGET})
    tree = MemoryTree({"L10N.md": settings, SOURCE: "## Video\n"})
    translate_tree(tree, translate=lambda text: "Vidéo")
    assert tree[TARGET] == '## <a id="video"></a>Vidéo\n'


@pytest.mark.parametrize(
    ("config", "folder", "pin"),
    [("hugo.toml", "content", "{#"), ("rspress.config.ts", "docs", "\\{#")],
)
def test_where_a_heading_has_one_anchor_links_take_the_one_that_people_use(config, folder, pin):
    source, target = f"{folder}/en/a.md", f"{folder}/zh/a.md"
    settings = l10n("anchors: null", sources={source: target}).replace("[de]", "[zh]")
    pages = {source: page("Contents", ENGLISH), target: page("目录", CHINESE)}
    tree = MemoryTree({"L10N.md": settings, config: "", **pages})
    translate_tree(tree)
    tree.edit(source, "step4\n```\n", "step4\n```\n\nSee [that](#pots).\n")
    translate_tree(tree, translate=lambda text: text.replace("See", "见"))
    assert "见 [that](#茶壶)." in tree[target] and "## 茶壶\n" in tree[target]
    assert_settled(tree)
    for old, new, reply in [("Pots", "Pots and lids", "壶和盖"), ("and lids", "or lids", "壶或盖")]:
        tree.edit(source, f"{old}\n", f"{new}\n")
        slug = re.search("## (Pots.*)", tree[source])[1].lower().replace(" ", "-")
        tree[source] = re.sub(r"#pots[\w-]*", f"#{slug}", tree[source])
        translate_tree(tree, translate=lambda text, reply=reply: reply)
        assert f"## {reply} {pin}茶壶}}\n" in tree[target] and tree[target].count("(#茶壶)") == 2
        assert_settled(tree)


def test_links_find_a_heading_by_its_code_where_a_translator_added_another():
    source, target = "content/a.md", "content/a.zh.md"
    settings = l10n("anchors: null", sources={source: target}).replace("[de]", "[zh]")
    chinese = (
        page("目录", CHINESE).replace("#茶壶", "#cha-hu").replace("## 茶叶", "## 注\n\n## 茶叶")
    )
    english = page("Contents", ENGLISH) + "\nSee [that](#pots).\n"
    tree = MemoryTree({"L10N.md": settings, "config.toml": 'base_url = "/"'})
    tree[source], tree[target] = english, chinese
    translate_tree(tree, translate=lambda text: text.replace("See", "见"))
    assert "见 [that](#cha-hu)." in tree[target] and "## 茶壶\n" in tree[target]


def test_an_html_anchor_gives_way_to_one_that_rspress_accepts():
    source, target = "docs/en/a.md", "docs/de/a.md"
    tree = MemoryTree(
        {"L10N.md": l10n("anchors: pin", sources={source: target}), source: "## Pots\n"}
    )
    translate_tree(tree, translate=lambda text: "Kannen")
    assert tree[target] == '## <a id="pots"></a>Kannen\n'
    tree["rspress.config.ts"] = ""
    assert translate_tree(tree).sent == []
    assert tree[target] == "## Kannen \\{#pots}\n"
