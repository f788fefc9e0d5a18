"""What a model is shown of a block that is more than one phrase, when its source changes."""

import pytest

from dragoman.model.plans import need_id
from tests.support.model import scramble
from tests.support.trees import translate_tree, translated_tree

SOURCE, TARGET = "en/a.md", "de/a.md"
WORDS = [
    f"{size} {food}"
    for size in ("big", "small", "tiny")
    for food in ("eggs", "figs", "nuts", "oats", "peas")
]
TEXTS = [f"Fresh {one} with {other}" for one in WORDS for other in WORDS if one != other]


def table(texts, cell="<td>{text}</td>"):
    rows = (cell.format(text=text, slug=text.replace(" ", "-")) for text in texts)
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>\n"


def previous_after(old, new):
    tree = translated_tree({SOURCE: old})
    tree[SOURCE] = new
    return {need.phrase.text: need.previous for need in translate_tree(tree).needs}


def test_each_phrase_goes_with_its_own_translation_alone():
    cell = '<td><a href="https://example.org/{slug}">See</a> {text}</td>'
    changed = ["Salt", *TEXTS[:100], *TEXTS[120:]]
    found = list(previous_after(table(TEXTS, cell), table(changed, cell)).values())
    assert found == ["", *(scramble(f"<g1>See</g1> {text}") for text in changed[1:])]


@pytest.mark.parametrize("place", [0, 70, len(TEXTS)])
def test_without_clues_a_phrase_gets_each_that_may_be_its_own(place):
    found = previous_after(table(TEXTS), table([*TEXTS[:place], "Salt", *TEXTS[place:]]))
    assert all(scramble(text) in found[text].split("\n") for text in TEXTS)
    assert max(text.count("\n") for text in found.values()) == 1


def test_a_persons_wording_goes_to_the_model_as_theirs():
    tree = translated_tree({SOURCE: table(TEXTS)})
    tree.edit(TARGET, scramble(TEXTS[5]), "Frisches Obst")
    translate_tree(tree)
    tree.edit(SOURCE, TEXTS[9], "Salt")
    [need] = (need for need in translate_tree(tree).needs if need.phrase.text == TEXTS[5])
    assert (need.previous, need.previous_is_human) == ("Frisches Obst", True)


@pytest.mark.parametrize(
    "block",
    [
        "**{}**",
        "[{}](https://a.test/)",
        "## [{}](https://a.test/) {{#eggs}}",
        "![{}](a.png)",
        "- [x] {}",
        '## `cook` <Badge text="{}" />',
        "::: warning {}\n:::",
        "<details>\n<summary>{}</summary>",
        "---\ntitle: '{}'\n---",
        "| _{}_ |\n|-|",
    ],
)
def test_nothing_around_a_phrase_goes_along_that_a_model_could_repeat(block):
    tree = translated_tree({SOURCE: block.format("Fresh eggs") + "\n"}, "frontmatter: translate")
    tree.edit(TARGET, scramble("Fresh eggs"), "Frische Eier")
    translate_tree(tree)
    tree.edit(SOURCE, "Fresh eggs", "Very fresh eggs")
    [need] = translate_tree(tree).needs
    assert (need.previous, need.previous_is_human) == ("Frische Eier", True)


def test_its_tags_have_the_numbers_of_todays_source():
    block = '[Eggs](https://a.test/ "Fresh") or [figs](https://b.test/)'
    tree = translated_tree({SOURCE: f"{block} now.\n"})
    tree[TARGET] = '[Feigen](https://b.test/) oder [Eier](https://a.test/ "Frisch") jetzt.\n'
    translate_tree(tree)
    tree[SOURCE] = f"{block} later.\n"
    found = [need.previous for need in translate_tree(tree).needs]
    assert found == ["<g2>Feigen</g2> oder <g1>Eier</g1> jetzt.", "Frisch"]


def test_a_reply_is_filed_under_the_whole_text_as_the_first_release_did():
    tree = translated_tree({SOURCE: "**Fresh eggs**\n"})
    old = tree[TARGET].strip()
    tree.edit(SOURCE, "Fresh", "Very fresh")
    [need] = translate_tree(tree).needs
    assert need.id == need_id(need.phrase, old, previous_is_human=False)
