"""What Retype, DocC and Documenter read by its words, and Markdown that only looks like theirs."""

import re

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.detection.drafting import draft_config
from dragoman.formats.markdown.page import parse_markdown
from tests.support.markdown import add_syntax, phrases, shout, to_chinese, translate
from tests.support.trees import MemoryTree, translate_tree

DOCC = """\
# ``Harbour``

@Metadata {
    @PageKind(article)
    @TitleHeading("«release notes»")
    @PageImage(
        purpose: icon, source: "ship",
        alt: "«a ship»")
}

«moor a» ``Ship/moor(at:)``«, as» <doc:Mooring> «shows»

@TabNavigator {
    @Tab("«by day»") {
        «look out»
        - «wave»
    }
}
@Comment {
    not shown
    @Row {
    }
}
@Small { «fine print» }

> Warning: «it is deep»

> «own title: it is cold»

- Parameter berth: «where to go»
- Parameters:
  - speed: «how fast»
- Returns: «the ticket»
- term «keel»: «the spine»
- «plain: an item»
  - «speed: no parameter»

## Topics

### «essentials»

- <doc:Mooring>

## See Also
"""


def test_in_a_docc_catalog_exactly_the_prose_is_translated():
    source = re.sub("[«»]", "", DOCC)
    wanted = re.sub("«(.*?)»", lambda found: found[1].upper(), DOCC)
    assert translate(source, shout, is_docc=True) == wanted
    for model in (add_syntax, to_chinese):
        pages = (source, translate(source, model, is_docc=True))
        ours, theirs = (parse_markdown("a.md", each.encode(), is_docc=True) for each in pages)
        assert [each.fixed for each in theirs.blocks] == [each.fixed for each in ours.blocks]


def test_elsewhere_doccs_words_are_prose():
    page = "## Topics\n\n> Note: deep\n\n- Returns: a ticket\n"
    assert phrases(page) == ["Topics", "Note: deep", "Returns: a ticket"]


@pytest.mark.parametrize(
    ("page", "kinds"),
    [
        ("=== Loud\nTitle", ["paragraph"]),
        ("=== Loud ===\n\nTitle\n===", ["paragraph", "h1"]),
        ('=== "Tab"\n    Text\n\nTitle\n===', ["tab", "tab/paragraph", "h1"]),
        ("!!! note\n    Text\n\n!!!", ["admonition", "admonition/paragraph", "paragraph"]),
        ("|||\n|-|-|", ["cell", "cell", "table-rule"]),
        (">>> One\n>>> more\n>>>", ["quote/quote/quote/paragraph"]),
        ("+++ One\nmore", ["paragraph"]),
        ("> [!file] Title\n> Text", ["quote/alert", "quote/paragraph"]),
    ],
)
def test_what_only_looks_like_retype_is_read_as_before(page, kinds):
    assert [block.kind for block in parse_markdown("a.md", page.encode()).blocks] == kinds


def test_a_template_may_add_settings_to_front_matter():
    page = '---\n{{ include "data" }}\ntitle: Ships\n---\n'
    assert translate(page, shout, translate_front_matter=True) == page.replace("Ships", "SHIPS")


def translated(files):
    tree = MemoryTree(files)
    tree.apply(draft_config(tree, ["de"]).documents)
    translate_tree(tree, translate=shout)
    report = check_repository(tree, load_config(tree))
    assert [one for item in report.items for one in item.findings if one.is_error] == []
    assert translate_tree(tree, translate=shout).changes == {}
    return tree


def test_documenters_links_by_words_keep_their_heading():
    page = "# Rope & sail\n\n## Knots\n\n## Knots\n\n## [Own](@id mine)\n\n![A knot](knot.png)\n"
    page += '\n## "Hitch"\n\n!!! note\n    # Inside\n'
    files = {"docs/make.jl": "using Documenter", "docs/src/a.md": page, "docs/src/knot.png": ""}
    tree = translated({**files, "docs/src/b.md": "See [Rope & sail](@ref).\n"})
    assert tree["docs/src-de/b.md"] == "SEE [ROPE & SAIL](@ref Rope-and-sail).\n"
    assert tree["docs/src-de/a.md"].split("\n\n") == [
        "# [ROPE & SAIL](@id Rope-and-sail)",
        "## [KNOTS](@id Knots)",
        "## [KNOTS](@id Knots-2)",
        "## [OWN](@id mine)",
        "![A KNOT](knot.png)",
        '## ["HITCH"](@id "Hitch")',
        "!!! note\n    # INSIDE\n",
    ]


def test_a_persons_heading_is_named_once_a_link_of_documenter_needs_it():
    files = {
        "docs/make.jl": "using Documenter",
        "docs/src/a.md": "# Knots\n\nTie `a` well.\n\n## Sails\n\nSet `b` early.\n",
        "docs/src-de/a.md": "# Knoten\n\nBinde `a` gut.\n\n## Segel\n\nSetze `b` früh.\n",
        "docs/src/b.md": "See [Knots](@ref).\n",
    }
    wanted = files["docs/src-de/a.md"].replace("Knoten", "[Knoten](@id Knots)")
    assert translated(files)["docs/src-de/a.md"] == wanted


KNOTS = {
    "docs/make.jl": "using Documenter",
    "docs/src/a.md": "# Knots\n\nTie `a` well, as [Knots](@ref) says.\n",
    "docs/src-de/a.md": "# Knoten\n\nBinde `a` gut, wie [Knoten](@ref) sagt.\n",
    "docs/src/b.md": "See [Knots](@ref) and [`tie`](@ref).\n",
}


def findings(tree):
    items = check_repository(tree, load_config(tree)).items
    return [(one.code, one.path) for item in items for one in item.findings]


def test_a_models_link_takes_the_words_by_which_a_person_links_to_a_heading():
    tree = translated(KNOTS)
    assert tree["docs/src-de/a.md"] == KNOTS["docs/src-de/a.md"]
    assert tree["docs/src-de/b.md"] == "SEE [KNOTS](@ref Knoten) AND [`tie`](@ref).\n"
    assert (findings(tree), translate_tree(tree).changes) == ([], {})

    tree["docs/src-de/a.md"] = tree["docs/src-de/a.md"].replace("Knoten", "Die Steke")
    assert ("anchor", "docs/src-de/b.md") in findings(tree)
    assert translate_tree(tree).sent == []
    assert "[KNOTS](@ref Die-Steke)" in tree["docs/src-de/b.md"]
    assert findings(tree) == []


def test_a_persons_link_by_words_that_no_heading_has_is_an_error():
    tree = translated(KNOTS)
    tree.edit("docs/src-de/a.md", "[Knoten]", "[Steke]")
    assert findings(tree) == [("anchor", "docs/src-de/a.md")]


def test_a_persons_link_outlives_a_models_update_of_its_heading_and_its_paragraph():
    tree = translated(KNOTS)
    for old, new in [("well", "very well"), ("# Knots", "# [Good knots](@id Knots)")]:
        tree.edit("docs/src/a.md", old, new)
        translate_tree(tree, translate=shout)
        assert findings(tree) == []


def test_a_models_heading_is_named_although_an_old_link_has_its_words():
    tree = translated({"docs/make.jl": "using Documenter", "docs/src/a.md": "Text.\n"})
    tree["docs/src-de/a.md"] += "\n[KNOTS](@ref)\n"
    tree["docs/src/b.md"] = "# Knots\n"
    translate_tree(tree, translate=shout)
    assert tree["docs/src-de/b.md"] == "# [KNOTS](@id Knots)\n"


def test_doccs_links_get_the_translated_heading():
    links = "See <doc:Knots#The-bow-line>, [this](doc:Knots#The-bow-line) and <doc:#Start>.\n"
    files = {"Sea.docc/Start.md": f"# Start\n\n{links}", "Sea.docc/a/Knots.md": "## The bow line\n"}
    tree = translated(files)
    assert tree["translations/de/Sea.docc/a/Knots.md"] == "## THE BOW LINE\n"
    assert tree["translations/de/Sea.docc/Start.md"] == (
        "# START\n\n"
        "SEE <doc:Knots#THE-BOW-LINE>, [THIS](doc:Knots#THE-BOW-LINE) AND <doc:#START>.\n"
    )


def test_retypes_links_and_code_work_from_the_translation():
    page = (
        '[!ref Go](/a.md)\n\n:::code source="a.js" :::\n\n+++ :icon-x: Tür\nText\n+++\n\n## Tür\n'
    )
    tree = MemoryTree({"retype.yml": "input: site", "site/a.md": page, "site/a.js": ""})
    tree.apply(draft_config(tree, ["de"]).documents)
    translate_tree(tree, translate=lambda text: text.replace("Tür", "Tor"))
    assert tree["site/de/a.md"] == (
        '[!ref Go](/de/a.md)\n\n:::code source="../a.js" :::\n\n'
        "+++ :icon-x: Tor {#tür-1}\nText\n+++\n\n## Tor {#tür}\n"
    )
