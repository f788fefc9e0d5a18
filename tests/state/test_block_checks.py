import pytest

from dragoman.model.items import Item
from dragoman.state.pages.block_checks import block_fault
from dragoman.state.pages.rows import open_page

ITEM = Item("a.md", "de/a.md", "de", translate_front_matter=True)
LINK = "See [the guide](guide.md) and `run`."


def fault(page, text, before=None, item=ITEM):
    source = open_page(item, item.source, page.encode())
    index = next(i for i, block in enumerate(source.document.blocks) if block.unit)
    return block_fault(item, source, index, text, before)


@pytest.mark.parametrize(
    ("page", "text", "cause"),
    [
        (LINK, "Siehe die Anleitung und `run`.", "lost guide.md"),
        (LINK, "Siehe [die Anleitung](guide.md und `run`.", "lost guide.md"),
        (LINK, "Siehe [die Anleitung](guide.md) und `lauf`.", "lost `run`"),
        (LINK, "Siehe [hier](javascript:go) und `run`.", "javascript:go"),
        ("Words.", "Wörter.\n\nMehr.", "layout"),
        ("Words.", "# Wörter", "layout"),
        ("Words.", "```", "layout"),
        ("Words.", " ", "empty"),
        ("Words.", "Wörter <script>go()</script>", "script"),
        ("Words.", "Wörter {{ secret }}", "{{ secret }}"),
        ("Some **words**.", "Einige **Wörter.", "**"),
        ("Some <b>words</b>.", "Einige <b>Wörter.", "</b>"),
        ("Some <b>words</b>.", 'Einige <b onclick="go()">Wörter</b>.', "<b>"),
        ("# Title {#top}", "Titel", "{#top}"),
        ("- [ ] Task", "Aufgabe", "[ ]"),
        ("| a | b |\n|---|---|\n", "eins | zwei", "layout"),
        ("::: tip Look\nText\n:::\n", "::: hinweis Schau", "::: tip"),
        ("---\ntitle: Tea\n---\n", "description: Tee", "title:"),
        ("---\ntitle: Tea\n---\n", "title: Tee: heiß", ""),
    ],
)
def test_text_that_breaks_the_page_is_refused(page, text, cause):
    assert cause in fault(page, text)


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (LINK, "`run` steht in [der *Anleitung*](../de/guide.md), siehe `man`."),
        ("Some **words**.", "Einige\nWörter, 3 * 4 < 13."),
        ("# Title", "Titel {#title}"),
        ("> - Words.", "Zwei\nZeilen."),
        ('An <img src="a.png" alt="cup"> here.', 'Eine <img alt="Tasse" src="a.png"> hier.'),
        ("---\ntitle: Tea\n---\n", 'title: "Tee: heiß"'),
    ],
)
def test_a_translators_choices_pass(page, text):
    assert fault(page, text) is None


def test_markup_that_the_translation_has_may_stay_and_its_anchor_must():
    assert fault(LINK, "Lies `lauf`.", before="Siehe `lauf`.") is None
    assert "{#title}" in fault("# Title", "Überschrift", before="Titel {#title}")


def test_an_expression_that_mdx_cannot_read_is_refused():
    assert fault("Words.", "Wörter {", item=Item("a.mdx", "de/a.mdx", "de"))
