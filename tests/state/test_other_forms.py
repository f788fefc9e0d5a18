"""Adopted blocks that a translator wrote in another form than the source has."""

from dataclasses import replace

import pytest

from dragoman.config.loading import load_config
from dragoman.model.failures import FileError
from dragoman.state.lockfile import Lockfile
from dragoman.state.pages.linked_rows import LinkedRows
from dragoman.state.pages.links import link_rows
from dragoman.state.pages.pairing import pair_rows
from dragoman.state.pages.rows import open_page
from tests.state.test_adopted_sections import SOURCE, TARGET, blocks, repository, steps, updates
from tests.state.test_fusions import ERSTER, FIRST, adopt
from tests.support.model import scramble
from tests.support.trees import translate_tree

GULLS, MOEWEN = "Gulls fly over the harbour wall.", "Möwen fliegen über die Hafenmauer."
TITLE = "Was man über das Vorwärmen von Kannen wissen muss"


@pytest.mark.parametrize("heading", ["##Vögel", "**Vögel**"])
def test_a_heading_that_is_none_becomes_one_and_keeps_its_section(heading):
    tree, run = adopt(["## Birds", GULLS], [heading, MOEWEN])
    assert run.sent == ["Birds"] and [each.human for each in run.replacements] == [heading]
    assert blocks(tree)[-3:] == ["Starte `step2`.", f"## {scramble('Birds')}", MOEWEN]
    assert not translate_tree(tree).changes


def test_a_heading_without_a_space_that_runs_into_its_text_is_named():
    with pytest.raises(FileError, match=f"{TARGET}:13: this is no heading without a space"):
        adopt(["## Birds", GULLS], [f"##Vögel\n{MOEWEN}"])


def test_an_alert_that_starts_on_its_markers_line_is_made_whole():
    tree, run = adopt([f"> [!TIP]\n> {GULLS} {FIRST}"], [f"> [!TIP] {MOEWEN}\n> {ERSTER}"])
    assert blocks(tree)[-1].startswith(f"> [!TIP]\n> {scramble(GULLS)} {scramble('Warm')}")
    assert [each.human for each in run.replacements] == [f"[!TIP] {MOEWEN}", ERSTER]


def test_a_bold_line_is_no_heading_where_the_source_has_such_lines():
    tree, run = adopt(["**Birds**", GULLS, "## Tea", FIRST], ["**Vögel**", MOEWEN])
    assert blocks(tree)[-4:-2] == ["**Vögel**", MOEWEN] and not updates(run)


@pytest.mark.parametrize(
    ("source", "target"),
    [('<p align="center">{}</p>', "{}"), ("{}", '<div dir="rtl">{}</div>')],
)
def test_a_paragraph_and_one_text_in_a_tag_are_not_said_twice(source, target):
    tree, run = adopt([source.format(GULLS), FIRST], [target.format(MOEWEN), ERSTER])
    assert blocks(tree)[-3:] == ["Starte `step2`.", source.format(scramble(GULLS)), ERSTER]
    assert [each.human for each in run.replacements] == [target.format(MOEWEN)]
    assert not translate_tree(tree).changes


@pytest.mark.parametrize("box", ["::: tip{}\n{}\n:::", "> [!TIP]{}\n> {}", "!!! tip{}\n    {}"])
def test_a_long_title_that_only_the_translation_gives_a_box_stays(box):
    target = box.format(f' "{TITLE}"' if box.startswith("!") else f" {TITLE}", ERSTER)
    tree, run = adopt([box.format("", FIRST)], [target])
    assert (blocks(tree)[-1], run.sent) == (target, [])


def tagged(*tags):
    return "\n".join(["---", "tags:", *(f"  - {tag}" for tag in tags), "---"])


@pytest.mark.parametrize("settings", ["", "frontmatter: translate"])
@pytest.mark.parametrize("own", [("台所", "Anleitung"), ("Küche",), ("Küche", "Kanne", "Hilfe")])
def test_translated_tags_are_not_joined_by_the_sources(settings, own):
    source, target = tagged("Tea", "Kitchen", "Guide"), tagged("Tea", *own)
    tree = repository([source, *steps("Part", "Run")], [target, *steps("Teil", "Starte")], settings)
    translate_tree(tree)
    assert blocks(tree)[0] == target
    tree[SOURCE] = tree[SOURCE].replace("Guide\n", "Guide\n  - Water\n")
    translate_tree(tree)
    assert sorted(blocks(tree)[0].split("\n")) == sorted(tagged("Tea", *own, "Water").split("\n"))


@pytest.mark.parametrize(
    ("source", "target", "is_doubted"),
    [
        ("Use ip, id, os or db.", "Nimm `ip`, `id`, `os` oder `db`.", False),
        ("Choose `warm pot` or `cold cup`.", "Wähle `heiße Kanne` oder `kühle Tasse`.", False),
        ("Use [it](./) or `--warm`.", "Nimm `--mild` oder `--eis`.", True),
        ("Choose `--warm` or `--cold`.", "Wähle `--mild` oder `--eis`.", True),
    ],
)
def test_code_spans_that_were_only_added_or_translated_cast_no_doubt(source, target, is_doubted):
    _, run = adopt(["## Tea {#tea}", source, GULLS], ["## Tee {#tea}", target, MOEWEN])
    assert [each.human for each in run.replacements] == [target] * is_doubted
    assert len(updates(run)) == is_doubted


def test_a_section_with_a_translated_diagram_is_not_said_twice():
    def diagram(words):
        lines = (f"  A->>B{number}: {word}" for number, word in enumerate(words))
        return "\n".join(["```mermaid", *lines, "```"])

    source = diagram(
        f"tea {word}" for word in ["warm", "add", "pour", "wait", "stir", "strain", "serve", "wash"]
    )
    target = diagram(f"tea {word}" for word in "温入注待混漉出洗")
    tree, run = adopt(["## Order", source], ["## 順番", target])
    assert run.sent == [] and tree[TARGET].endswith(f"## 順番\n\n{target}\n")


@pytest.mark.parametrize("place", range(4))
def test_a_translators_own_column_is_found_wherever_it_stands(place):
    def table(*rows):
        rule = ["---"] * len(rows[0])
        return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))

    def with_own(*rows):
        own = zip(rows, ("Werte", "", "1, 2"), strict=True)
        return table(*([*row[:place], cell, *row[place:]] for row, cell in own))

    ours = ["Name", "Type", "Meaning"], ["`pot`", "string", FIRST], ["`cups`", "number", GULLS]
    theirs = ["Name", "Typ", "Sinn"], ["`pot`", "string", ERSTER], ["`cups`", "number", MOEWEN]
    tree, run = adopt([table(*ours)], [with_own(*theirs)])
    assert (run.sent, blocks(tree)[-1]) == ([], with_own(*theirs))
    tree[SOURCE] = tree[SOURCE].replace("Gulls", "Terns")
    translate_tree(tree)
    updated = scramble(GULLS.replace("Gulls", "Terns"))
    assert blocks(tree)[-1] == with_own(*theirs).replace(MOEWEN, updated)


def test_the_end_of_a_box_is_no_translation_of_a_start():
    tree = repository(["::: warning"], [":::"])
    [item] = load_config(tree).items
    rows = [open_page(item, path, tree.read(path)).rows for path in (SOURCE, TARGET)]
    assert pair_rows(*rows).sources == {}


@pytest.mark.parametrize("recorded", [0, 2])
def test_the_end_of_a_box_is_paired_as_its_start_is(recorded):
    """A lockfile from history has the start of one box, or its end, paired with another's."""
    box = ["::: tip\n`one`\n:::", "::: tip\n`two`\n:::"]
    tree = repository(box, box)
    [item] = load_config(tree).items
    sources, targets = (open_page(item, path, tree.read(path)).rows for path in (SOURCE, TARGET))
    entries = LinkedRows(item, sources, targets, None).observed().rows
    own = entries[recorded]
    entries[recorded] = replace(own, records=(own.records[0]._replace(source=""),))
    links = link_rows(sources, targets, Lockfile(rows=entries)).by_target
    for start, end in (links[0:3:2], links[3:6:2]):
        assert end.source is (start.source and sources[start.source.index + 2])


RUN, STARTE = "Run `brew --hot` with `pot`.", "Starte `brew --hot` mit `pot`."
CODE = ["```sh\nwarm --all\n```", "```sh\npour --slow\n```"]


@pytest.mark.parametrize("between", [[], ["## Later"]])
def test_a_tag_moves_along_with_the_text_that_it_holds(between):
    source = [*CODE, *between, '<Note type="a">', RUN, "</Note>"]
    target = ['<Note type="b">', STARTE, "</Note>", *CODE, *between]
    tree = repository(
        [*steps("Part", "Run"), *source], [*steps("Teil", "Starte"), *target], "", "x"
    )
    translate_tree(tree)
    written = tree[TARGET + "x"]
    assert written.count("<Note") == 1 and "\n\n".join(target[:3]) in written


@pytest.mark.parametrize("between", [[], ["## Later"]])
def test_a_translators_own_tag_holds_no_more_than_it_did(between):
    box = ["<details>", STARTE, "</details>"]
    tree, _ = adopt([*CODE, *between, RUN], [*box, *CODE, *between])
    assert "\n\n".join(box) in tree[TARGET]
