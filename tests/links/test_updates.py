"""Links follow the files around them, with no request, and people's choices stand."""

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.formats.markdown import page
from dragoman.model.plans import Redo
from dragoman.state.files import read_files
from dragoman.state.merging import merge_item
from dragoman.state.survey import survey
from tests.support.folders import l10n
from tests.support.model import scramble
from tests.support.trees import MemoryTree, translate_tree

A, B = "docs/de/a.md", "docs/de/b.md"
PAGES = {
    "docs/.vitepress/config.js": "",
    "docs/a.md": "Read [this](/b#heat) now.\n\n![Pot](./pot.svg)\n\n<<< ./pot.svg\n",
    "docs/b.md": "## Heat\n\n## Steam\n",
    "docs/pot.svg": "",
}


def settings(*lines, template="docs/{locale}/{relpath}"):
    anchors = () if any("anchors" in line for line in lines) else ("anchors: null",)
    return l10n(*lines, *anchors, sources={"docs/**/*.md": template})


def site(*lines, **files):
    tree = MemoryTree({"L10N.md": settings(*lines), **PAGES, **files})
    translate_tree(tree)
    return tree


def authors(tree):
    return [unit.author for unit in read_files(tree, load_config(tree).items[0]).open().units]


def found(tree):
    items = check_repository(tree, load_config(tree)).items
    return [(f.code, f.path, f.line, f.is_error) for item in items for f in item.findings]


def test_existing_translations_gain_links_and_anchors_and_keep_their_authors():
    tree = site("links: preserve", "anchors: preserve")
    tree.edit(A, scramble("now"), "jetzt")
    translate_tree(tree)
    assert found(tree) == [("link", A, 3, True), ("link", A, 5, True)]
    before = dict(tree.files)

    tree["L10N.md"] = settings()
    assert translate_tree(tree).sent == []
    assert "(/de/b#heat) jetzt" in tree[A] and tree[A].count("../pot.svg") == 2
    assert "{#heat}" in tree[B]
    assert (authors(tree), found(tree)) == (["human", "machine", "copy"], [])

    tree["L10N.md"] = settings("links: preserve", "anchors: preserve")
    translate_tree(tree)
    assert (tree.files[A], tree.files[B]) == (before[A], before[B])


def test_a_link_follows_as_its_page_gains_and_loses_a_translation():
    tree = site("exclude: [docs/b.md]")
    assert "(/b#heat)" in tree[A]
    tree["L10N.md"] = settings()
    assert translate_tree(tree).sent == ["Heat", "Steam"]
    assert "(/de/b#heat)" in tree[A]
    tree["L10N.md"] = settings("exclude: [docs/b.md]")
    tree.apply({B: None})
    assert ("link", A, 1, True) in found(tree)
    assert translate_tree(tree).sent == []
    assert "(/b#heat)" in tree[A]


def test_a_link_is_not_judged_by_another_one_of_its_block():
    files = {
        "L10N.md": l10n(sources={"*.en.md": "{name}.{locale}.{ext}"}),
        "a.en.md": "# Tea\n\nSee [the pot](/parts/pot) and [above](#tea).\n",
        "a.de.md": "# Tee\n\nSiehe [die Kanne](/de/parts/pot) und [oben](#tee).\n",
    }
    tree = MemoryTree(files)
    translate_tree(tree)
    assert "(/de/parts/pot)" in tree["a.de.md"]
    assert found(tree) == []


def test_a_locales_own_image_is_taken_once_it_is_there():
    tree = site()
    tree["docs/de/pot.svg"] = ""
    assert found(tree) == [("stale", A, None, True)]
    translate_tree(tree)
    assert "(./pot.svg)" in tree[A]


def test_a_translation_that_moves_takes_its_links_along():
    tree = site()
    tree.edit(A, scramble("Pot"), "Kanne")
    translate_tree(tree)
    tree["L10N.md"] = settings(template="docs/i18n/{locale}/{relpath}")
    assert translate_tree(tree).sent == []
    assert "(/i18n/de/b#heat)" in tree["docs/i18n/de/a.md"]
    assert "![Kanne](../../pot.svg)" in tree["docs/i18n/de/a.md"]


def test_a_run_with_nothing_to_do_parses_nothing_and_other_pages_leave_it_so(monkeypatch):
    tree = site()
    tree.apply({"docs/de/other.png": "", "src/main.py": ""})
    monkeypatch.delattr(page, "find_blocks")
    assert survey(tree, load_config(tree), Redo.NOTHING).work == []


@pytest.mark.parametrize("own", ["/b#heat", "https://de.example.org/", "./a"])
def test_a_persons_link_stays_even_when_the_source_is_reworded(own):
    tree = site()
    tree.edit(A, "/de/b#heat", own)
    translate_tree(tree)
    assert f"({own})" in tree[A]
    tree.edit("docs/a.md", "now", "right now")
    assert len(translate_tree(tree).sent) == 1
    assert f"({own})" in tree[A] and scramble("right") in tree[A]


@pytest.mark.parametrize("host", ["", "https://example.org"])
def test_a_persons_link_into_their_language_outlives_the_update_of_an_adopted_text(host):
    tree = site(
        **{
            "docs/a.md": f"Use `pot`.\n\nAll 12 `teas` are under [tags]({host}/tags/).\n",
            A: f"Nimm `pot`.\n\nAlle 9 `teas` stehen unter [Themen]({host}/de/tags/).\n",
        }
    )
    assert scramble("tags") in tree[A] and f"({host}/de/tags/)" in tree[A]


def test_a_source_that_changes_its_link_wins():
    tree = site()
    tree.edit(A, scramble("now"), "jetzt")
    translate_tree(tree)
    tree.edit("docs/a.md", "/b#heat", "/b#steam")
    translate_tree(tree)
    assert "(/de/b#steam)" in tree[A]


def test_a_persons_heading_is_pinned_only_once_a_link_needs_it():
    tree = site(**{B: "## Hitze\r\n\r\n## Dampf"})
    assert tree[B] == "## Hitze {#heat}\r\n\r\n## Dampf"
    tree["docs/c.md"] = "[Up](./b#steam)\n"
    translate_tree(tree)
    assert tree[B] == "## Hitze {#heat}\r\n\r\n## Dampf {#steam}"


def test_a_link_to_another_site_leaves_a_persons_heading_alone():
    tree = site(**{B: "## Hitze\n\n## Dampf\n", "docs/c.md": "[Up](https://tea.example/#steam)\n"})
    assert tree[B] == "## Hitze {#heat}\n\n## Dampf\n"
    assert survey(tree, load_config(tree), Redo.NOTHING).work == []


def test_a_heading_keeps_the_slug_that_a_person_links_to():
    tree = site(
        **{
            B: "## Hitze\n\n## Dampf\n",
            "docs/c.md": "[Up](./b)\n",
            "docs/de/c.md": "[Auf](./b#hitze)\n",
        }
    )
    assert tree[B].startswith('## <a id="heat"></a>Hitze\n')
    assert [each for each in found(tree) if each[3]] == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(../pot.svg)", "(../pott.svg)", ("link", A, 3, True)),
        ("/de/b#heat", "/de/c#heat", ("link", A, 1, True)),
        ("/de/b#heat", "/de/b#hitze", ("anchor", A, 1, True)),
        ("\n\n<<<", "\n\nAuch [das](./b#nichts) hier.\n\n<<<", ("anchor", A, 5, False)),
    ],
)
def test_check_names_what_a_person_broke_and_translate_leaves_it(old, new, expected):
    tree = site()
    tree.edit(A, old, new)
    translate_tree(tree)
    assert new in tree[A]
    assert [each for each in found(tree) if each[0] != "markup-lost"] == [expected]


def test_a_link_adjusted_on_one_branch_does_not_outweigh_an_edit_on_another():
    base = site("exclude: [docs/b.md]")
    base.edit(A, scramble("now"), "jetzt")
    translate_tree(base)
    ours, theirs = base.copy(), base.copy()
    ours["L10N.md"] = theirs["L10N.md"] = settings()
    ours.edit(A, "jetzt", "sofort")
    translate_tree(theirs)
    ours.apply(merge_item(load_config(ours).items[0], base, ours, theirs))
    translate_tree(ours)
    assert "(/de/b#heat) sofort" in ours[A]


@pytest.mark.parametrize(
    ("attrs", "expected"),
    [
        ("{ leftDelimiter: '%{', rightDelimiter: '}%' }", "## Hitze %{#heat}%\n"),
        ("{ leftDelimiter: '[[', rightDelimiter: ']]' }", '## <a id="heat"></a>Hitze\n'),
        ("{ disable: true }", '## <a id="heat"></a>Hitze\n'),
    ],
)
def test_an_anchor_is_written_as_the_site_reads_it(attrs, expected):
    config = {"docs/.vitepress/config.js": f"markdown: {{ attrs: {attrs} }}"}
    tree = site(**config, **{B: "## Hitze\n\n## Dampf\n"})
    assert tree[B] == f"{expected}\n## Dampf\n"
    assert found(tree) == []


def test_a_persons_anchor_between_percent_signs_is_enough_and_outlives_an_update():
    config = {"docs/.vitepress/config.js": "leftDelimiter: '%{', rightDelimiter: '}%'"}
    own = "## Hitze %{#heat}%\n\n## Dampf %{#vapour}%\n"
    tree = site(**config, **{B: own})
    assert tree[B] == own
    tree.edit("docs/b.md", "Steam", "Steam rises")
    translate_tree(tree, translate=lambda _: "Dampf steigt")
    assert tree[B] == own.replace("Dampf", '<a id="steam-rises"></a>Dampf steigt')
