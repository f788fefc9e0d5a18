import pytest

from dragoman.formats.markdown.page import parse_markdown
from tests.support.markdown import compiles, on_prose, translate

german = on_prose(lambda prose: prose.replace("Go", "Los"))


def unlinked(slug):
    return False


def page(text, **options):
    return parse_markdown("page.md", text.encode(), **options)


def test_slugs_follow_github_and_number_repeats():
    text = "# Tuning\n# tuning\n# Tuning 1\n\nThe `a.b()` *call* & [café](u)!\n---\n# Own {#mine}"
    assert page(text).slugs == ["tuning", "tuning-1", "tuning-1-1", "the-ab-call--café"]


@pytest.mark.parametrize(
    ("heading", "slug"),
    [("Café & bar", "cafe-bar"), ("build.target", "build-target"), ("1. Set up", "_1-set-up")],
)
def test_the_links_of_a_page_show_how_its_site_makes_slugs(heading, slug):
    assert slug not in page(f"# {heading}").slugs
    assert page(f"# {heading}\n[Up](#{slug})").slugs == [slug]


def test_anchors_include_explicit_ones():
    text = '# A {#b}\n\n# C\n\n<a name="d"></a>\n\n<p id="e">\n\n(f)=\nText\n{: #g }\n'
    assert page(text).anchors == set("bcdefg")


def test_destinations_are_found_where_they_are_written():
    text = (
        '> one\n> [a](#x) ![b](b.png)\n\n[c] `[d](no)`\n<a href="e.md#f">e</a>\n\n[c]: <é c.md>\n'
    )
    found = [[each.text for each in in_block] for in_block in page(text).destinations]
    assert found == [["#x", "b.png"], ["e.md#f"], ["é c.md"]]


@pytest.mark.parametrize(
    ("path", "extra", "expected"),
    [
        ("README.md", "", '# <a id="go"></a>Los\n# <a id="go-1"></a>Los\n'),
        ("content/en/a.md", "", "# Los {#go}\n# Los {#go-1}\n"),
        ("src/content/docs/a.md", "", '# <a id="go"></a>Los\n# <a id="go-1"></a>Los\n'),
        ("a.md", "{{< toc >}}", "# Los {#go}\n# Los {#go-1}\n{{< toc >}}"),
        ("a.md", "# Own {#mine}", "# Los {#go}\n# Los {#go-1}\n# Own {#mine}"),
    ],
)
def test_pins_use_a_syntax_that_the_site_reads(path, extra, expected):
    assert translate(f"# Go\n# Go\n{extra}", german, path, pin_anchors=True) == expected


def test_pinned_mdx_compiles():
    target = translate("# Go\n", german, "content/a.mdx", pin_anchors=True)
    assert 'id="go"' in target
    assert compiles([target]) == [True]


def test_an_outdated_pin_is_replaced_and_a_persons_anchor_stays():
    source = page("# Go\n# Go\n\nText", pin_anchors=True)
    _, second, text = (block.unit for block in source.blocks)
    assert source.pinned(second, '<a id="go"></a>Los', unlinked) == '<a id="go-1"></a>Los'
    assert source.pinned(second, "Los {#meins}", unlinked) == '<a id="go-1"></a>Los {#meins}'
    assert source.pinned(text, "Worte", unlinked) == "Worte"
    assert page("# Go\n# Go").pinned(second, "Los", unlinked) == "Los"


def test_a_heading_whose_slug_stays_or_that_has_the_anchor_is_left_alone():
    source = page("# Go on", pin_anchors=True)
    for content in ("GO ON!", "Los {#go-on}", 'Los <a name="go-on"></a>'):
        assert source.pinned(source.blocks[0].unit, content, unlinked) == content


def test_markdoc_has_its_own_anchors_and_no_indented_code():
    text = "# Go\n# Go on {% #on %}\n\n{% tabs %}\n    Go\n{% /tabs %}\n"
    expected = text.replace("Go", "Los").replace("# Los\n", "# Los {% #go %}\n")
    assert translate(text, german, "a.mdoc", pin_anchors=True) == expected
