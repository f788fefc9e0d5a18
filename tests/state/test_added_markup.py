"""Markup that a translator added to a text outlives the model's update of it."""

import random

import pytest
from markdown_it import MarkdownIt

from tests.support.trees import MemoryTree, l10n, translate_tree
from tests.support.working_copies import WorkingCopy

SOURCE, TARGET = "en/a.md", "de/a.md"
PLAIN = [
    '<abbr title="Antwort">Response</abbr>',
    "[Response](https://wiki.test/Antwort)",
    "**[Response](https://wiki.test/Antwort)**",
    "*Response*",
    "`Response`",
]
OTHERS = ["Response[^1]", "Response ![ein *Brief*](brief.png)", "<Term>Response</Term>"]


def page(block, title="Acme"):
    return f"# {title}\n\n{block}\n"


def updated(source, text, new, reply):
    """Without git, so the earlier source is unknown."""
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: page(source)})
    translate_tree(tree, translate=lambda words: words)
    tree[TARGET] = page(text)
    assert translate_tree(tree).sent == []
    tree[SOURCE] = page(new)
    [need] = translate_tree(tree, translate=lambda _: reply).needs
    assert translate_tree(tree).changes == {}
    return need.previous, tree[TARGET].removeprefix("# Acme\n\n").removesuffix("\n")


def updated_in_git(folder, source, text, new, reply):
    site = WorkingCopy(folder, {SOURCE: page(source), TARGET: page(text)})
    site.commit({SOURCE: page(new)})
    [need] = site.translate(model=lambda _: reply).needs
    return need.previous, site[TARGET].removeprefix("# Acme\n\n").removesuffix("\n")


def around(own):
    return (
        "The response comes [now](https://a.test/).",
        f"Die {own} kommt [jetzt](https://a.test/).",
        "The response goes [now](https://a.test/).",
        "Die Response geht <g1>jetzt</g1>.",
    )


@pytest.mark.parametrize("own", PLAIN)
def test_the_model_sees_only_its_words_and_they_get_it_back(own):
    previous, text = updated(*around(own))
    assert previous == "Die Response kommt [jetzt](https://a.test/)."
    assert text == f"Die {own} geht [jetzt](https://a.test/)."


@pytest.mark.slow
@pytest.mark.parametrize("own", PLAIN + OTHERS)
def test_history_shows_that_any_markup_is_a_persons_own(tmp_path, own):
    previous, text = updated_in_git(tmp_path, *around(own))
    assert " ".join(previous.split()) == "Die Response kommt [jetzt](https://a.test/)."
    assert text == f"Die {own} geht [jetzt](https://a.test/)."


@pytest.mark.slow
@pytest.mark.parametrize("gone", PLAIN + OTHERS)
def test_what_the_source_has_dropped_does_not_return(tmp_path, gone):
    texts = f"The {gone} comes.", f"Die {gone} kommt.", "The Response goes.", "Die Response geht."
    previous, text = updated_in_git(tmp_path, *texts)
    assert (previous.split(), text) == (["Die", "Response", "kommt."], "Die Response geht.")


@pytest.mark.parametrize("gone", ["[Response](https://a.test/old)", *OTHERS])
def test_without_history_neither_does_what_may_be_broken_by_now(gone):
    texts = f"The {gone} comes.", f"Die {gone} kommt.", "The Response goes.", "Die Response geht."
    assert updated(*texts)[1] == "Die Response geht."


@pytest.mark.parametrize(
    ("text", "reply", "wanted"),
    [
        ("Ein Tag, ein *Tag*, ein Tag.", "Tag, Tag und Tag.", "Tag, *Tag* und Tag."),
        ("Ein _Tag_, ein _Tag_, ein Tag.", "Tag, Tag und Tag.", "_Tag_, _Tag_ und Tag."),
        ("Der *Tag* kommt.", "Am Tage geht der Tag.", "Am Tage geht der *Tag*."),
        ("Die <b>Request</b>s kommen.", "Die Requests gehen.", "Die <b>Request</b>s gehen."),
        ("Das *Log\nFile* kommt.", "Das Log File geht.", "Das *Log\nFile* geht."),
        ("これは`設定`です。", "あれが設定でした。", "あれが`設定`でした。"),
        ("Der *Tag* kommt.", "Die Nacht geht.", "Die Nacht geht."),
        ('<a id="tag"></a>Der Tag kommt.', "Ein Morgen.", '<a id="tag"></a>Ein Morgen.'),
        ('Der Tag kommt. <a id="tag"></a>', "Ein Morgen.", 'Ein Morgen. <a id="tag"></a>'),
        # Emphasis cannot end between a mark and a letter.
        ("これは **「設定」** です。", "あれが「設定」でした。", "あれが「設定」でした。"),
    ],
)
def test_it_goes_back_around_the_same_words_where_it_works(text, reply, wanted):
    assert updated("The day comes.", text, "The day goes.", reply)[1] == wanted


def test_words_in_an_anchor_are_left_alone():
    _, update = updated("## The issue", "## Das *issue*", "## An issue", "Ein issue")
    assert update.endswith("Ein *issue*")


def test_words_in_an_address_or_in_the_sources_new_link_are_left_alone():
    text, new = "Die *docs* und das [Buch](https://b.test/).", "See [it](https://a.test/docs/)."
    _, update = updated("The docs and the book.", text, new, "Siehe <g1>das Buch</g1>.")
    assert update == "Siehe [das Buch](https://a.test/docs/)."


@pytest.mark.parametrize("seed", range(40))
def test_a_reader_sees_the_models_words_and_no_stray_mark(seed):
    chance, words = random.Random(seed), ["Tag", "Nacht", "Log", "設定", "am Tag", "(Log)"]
    marks = ["{}", "{}", "*{}*", "**{}**", "`{}`", "<i>{}</i>", "[{}](https://b.test/Tag)"]
    text = " ".join(chance.choice(marks).format(chance.choice(words)) for _ in range(6))
    reply = "".join(chance.choice(words) + chance.choice([" ", ", ", ""]) for _ in range(6)) + "."
    _, update = updated("The day comes at last.", f"Der {text}.", "The day goes at last.", reply)
    [line] = MarkdownIt().parseInline(update)
    shown = (each.content for each in line.children if each.type in ("text", "code_inline"))
    assert "".join(shown) == reply


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Note&nbsp;: d&eacute;j&#224; vu.", "Note\u00a0: déjà vu."),
        (r"Nimm 2 \* 3 &lt; 7 &amp; mehr.", "Nimm 2 * 3 < 7 & mehr."),
    ],
)
def test_a_model_that_repeats_a_persons_escapes_leaves_the_page_as_it_read(text, shown):
    previous, update = updated("The day comes.", text, "The day goes.", shown)
    assert previous == shown
    assert MarkdownIt().render(update) == MarkdownIt().render(text)
