"""Which text of an existing translation belongs to which, where no history tells."""

import pytest

from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree

SOURCE, TARGET = "en/a.md", "de/a.md"


def repository(source, target, settings="", suffix=""):
    pages = {
        SOURCE + suffix: "\n\n".join(source) + "\n",
        TARGET + suffix: "\n\n".join(target) + "\n",
    }
    return MemoryTree({"L10N.md": l10n(f"anchors: preserve\n{settings}"), **pages})


def steps(heading, verb, count=3):
    return [f"## {heading} {n}\n\n{verb} `step{n}`." for n in range(count)]


def updates(run):
    return {need.phrase.text: need.previous for need in run.needs if need.previous_is_human}


def blocks(tree):
    return tree[TARGET].strip().split("\n\n")


def test_sections_do_not_pair_off_by_one_where_the_source_lost_one_and_gained_one():
    source = [
        "### Coffee\n\nAsk a [barista](https://example.org/a) for the [list](https://example.org/b).",
        "### Tea\n\nAfter `warm`, run this for tea:\n\n```sh\nbrew --tea\n```",
        "### Milk\n\nAfter `warm`, run this for milk:\n\n```sh\nbrew --milk\n```",
        "### Water\n\nOpen the tap.",
    ]
    target = [
        "### Saft\n\nFrag im [Laden](https://example.org/s) nach der [Karte](https://example.org/k).",
        "### Kaffee\n\nSiehe die [Liste](https://example.org/b).",
        "### Tee\n\n1. Nach `warm` dies ausführen:\n\n   ```sh\n    brew --tea\n   ```",
        "### Wasser\n\nÖffne den Hahn.",
    ]
    tree = repository([*steps("Part", "Run"), *source], [*steps("Teil", "Starte"), *target])
    run = translate_tree(tree)
    assert run.sent == ["Milk", "After <g1/>, run this for milk:"]
    assert "\n\n".join([*target[:3], f"### {scramble('Milk')}"]) in tree[TARGET]
    assert [finding.message for finding in run.findings] == [
        "taken for an addition, not for a translation (and the next 1): ### Saft"
    ]
    tree.edit(SOURCE, "run this for tea", "run this twice for tea")
    assert list(updates(translate_tree(tree)).values()) == ["Nach `warm` dies ausführen:"]


@pytest.mark.parametrize(
    ("english", "german"),
    [
        ("## {name}\n\nDo it.", "## Was {{#{name}}}\n\nTu es."),
        ("## What\n\nUse `{name}`.", "## Was\n\nNimm `{name}`."),
        ("## What\n\n[Read](/{name}.md#top).", "## Was\n\n[Lies](/de/{name}#oben)."),
        ("## What\n\nIt has {number} parts.", "## Was\n\nEs hat {number} Teile."),
        ("## What\n\nAsk {name} for it.", "## 何\n\n{name} に聞く。"),
        ("## What\n\n```sh\nget {name}  # now\n```", "## Was\n\n```sh\nget {name}  # nun\n```"),
    ],
    ids=["anchor", "code span", "link", "number", "name", "code"],
)
def test_any_one_kind_of_evidence_tells_sections_of_one_shape_apart(english, german):
    names = ["Juniper", "Almond", "Walnut", "Hazel", "Pecan"]
    source, target = (
        [text.format(name=name, number=10 + n) for n, name in enumerate(names)]
        for text in (english, german)
    )
    tree = repository(source[1:], target[:-1])
    assert updates(translate_tree(tree)) == {}
    assert tree[TARGET].startswith("\n\n".join(target[:-1]) + "\n\n## ")
    assert tree[TARGET].count("## ") == len(names)


def test_a_page_is_not_refused_for_one_list_that_differs():
    old, new = ([f"- <https://{age}.example.org/{x}>" for x in "abc"] for age in ("old", "new"))
    german = steps("Teil", "Starte")
    tree = repository([*steps("Part", "Run"), "\n".join(new[1:])], [*german, "\n".join(old)])
    assert translate_tree(tree).sent == []
    assert tree[TARGET].startswith("\n\n".join(german))
    assert all(address in tree[TARGET] for address in new[1:])


def test_a_guess_is_never_taken_for_current():
    source, target = [*steps("Part", "Run"), "One.", "Two."], [*steps("Teil", "Starte"), "Eins."]
    run = translate_tree(repository(source, target))
    assert (sorted(run.sent), [one.human for one in run.replacements]) == (
        ["One.", "Two."],
        ["Eins."],
    )

    kept = repository(source, target, "human_edits: keep\n")
    assert translate_tree(kept).codes == ["outdated"]
    assert "Eins." in blocks(kept)


@pytest.mark.parametrize(
    ("german", "is_outdated"),
    [("Es bleibt 30 Tage.", True), ("Es bleibt sieben Tage.", False), ("۷ روز می‌ماند.", False)],
)
def test_another_figure_shows_that_a_text_is_outdated(german, is_outdated):
    tree = repository(
        [*steps("Part", "Run"), "It stays 7 days."], [*steps("Teil", "Starte"), german]
    )
    assert updates(translate_tree(tree)) == ({"It stays 7 days.": german} if is_outdated else {})


def test_new_text_stays_under_its_heading_beside_a_section_that_the_source_lacks():
    source = [*steps("Part", "Run"), "```sh\nrun\n```"]
    tree = repository(source, [*steps("Teil", "Starte"), "> Nur hier.", "## Dank", "An alle."])
    translate_tree(tree)
    assert blocks(tree)[-4:] == ["> Nur hier.", "```sh\nrun\n```", "## Dank", "An alle."]


def test_sections_in_another_order_stay_so_and_get_their_own_new_text():
    german = steps("Teil", "Starte")[::-1]
    tree = repository(steps("Part", "Run"), german)
    assert TARGET not in translate_tree(tree).changes
    tree.edit(SOURCE, "`step1`.", "`step1`.\n\nWait.")
    translate_tree(tree)
    assert tree[TARGET] == "\n\n".join([*german[:2], scramble("Wait."), german[2]]) + "\n"


def test_text_follows_its_source_under_another_heading():
    source, target = steps("Part", "Run"), steps("Teil", "Starte")
    source[0] += "\n\nSet `mode`.\n\n- New"
    target[2] += "\n\nSetze `mode`."
    tree = repository(source, target)
    assert translate_tree(tree).sent == ["New"]
    assert blocks(tree)[:3] == ["## Teil 0", "Starte `step0`.", "Setze `mode`."]


def test_a_box_is_paired_with_its_own_end():
    source = [*steps("Part", "Run"), "::: tip\nUse `a`.\n:::", "::: info\n- New\n:::"]
    target = [*steps("Teil", "Starte"), "::: danger\n> Alt\n:::", "::: tip\nNimm `a`.\n:::"]
    tree = repository(source, target)
    translate_tree(tree)
    assert blocks(tree)[-3:] == [*target[-2:], f"::: info\n- {scramble('New')}\n:::"]


def test_a_component_that_new_text_uses_is_imported():
    imports = "import { Tabs } from 'ui';"
    source = [imports.replace("Tabs", "Card, Tabs"), *steps("Part", "Run"), "<Card />"]
    tree = repository(source, [imports, *steps("Teil", "Starte")], suffix="x")
    translate_tree(tree)
    assert tree[TARGET + "x"].startswith(source[0] + "\n\n## Teil 0")


def test_a_column_that_the_source_gained_shifts_no_cell_unseen():
    table = "| Name | Type | Use |\n|---|---|---|\n| `a` | Text | Greets |"
    german = "| Name | Zweck |\n|---|---|\n| `a` | Grüßt |"
    tree = repository([*steps("Part", "Run"), table], [*steps("Teil", "Starte"), german])
    run = translate_tree(tree)
    assert tree[TARGET].endswith(
        f"|---|---|---|\n| `a` | {scramble('Text')} | {scramble('Greets')} |\n"
    )
    assert {one.human for one in run.replacements} >= {"Zweck", "Grüßt"}


def test_a_rewritten_text_is_not_taken_for_one_under_a_new_heading():
    tree = repository(["# Tea", "A missing file is no error here."], ["# Tee", "Kein Fehler."])
    translate_tree(tree)
    tree[SOURCE] = "# Tea\n\nThat throws.\n\n## Code\n\nAny file can be shown as code.\n"
    assert updates(translate_tree(tree)) == {"That throws.": "Kein Fehler."}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("1. Warm the `pot`\n   and wait.", "1. Wärme den `pot`\nund warte."),
        ("1. Warm the `pot`\nand wait.", "1. Wärme den `pot`\n   und warte."),
        ("> Warm the `pot` and wait.", "> Wärme den `pot`\nund warte."),
    ],
)
def test_a_text_that_stays_keeps_the_indentation_of_its_further_lines(ours, theirs):
    tree = repository([*steps("Part", "Run"), ours, "## New"], [*steps("Teil", "Starte"), theirs])
    assert translate_tree(tree).sent == ["New"]
    assert blocks(tree)[-2] == theirs
    assert not translate_tree(tree).changes


@pytest.mark.parametrize(("start", "newline", "end"), [("\ufeff", "\r\n", "\r\n"), ("", "\n", "")])
def test_a_persons_page_keeps_the_way_it_was_saved(start, newline, end):
    def saved(blocks):
        return start + "\n\n".join(blocks).replace("\n", newline) + end

    tree = repository([*steps("Part", "Run"), "## New"], [])
    tree[TARGET] = saved(steps("Teil", "Starte"))
    translate_tree(tree)
    assert tree[TARGET] == saved([*steps("Teil", "Starte"), f"## {scramble('New')}"])
    assert not translate_tree(tree).changes


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (
            ["## Pouring", "Each cup has a rim.", "Hold the pot low and pour with a calm hand."],
            [
                "## 倒茶",
                "每个杯子都有杯沿。",
                "把壶放低，手要稳，慢慢倒。",
                "<Aside>\n  我们这里先敬长辈，再敬客人，最后才给自己倒上一杯 🍵\n</Aside>",
            ],
        ),
        (
            ["## Ordering", 'Say `"One more cup, please"`.', 'Or say `"That was all for today"`.'],
            ["## 点单", '请说 `"请再来一杯"`。', '或者说 `"今天就这些了"`。'],
        ),
    ],
    ids=["a box of their own", "quoted words in code"],
)
def test_a_translators_liberties_do_not_make_a_guess_of_their_section(source, target):
    tree = repository([*steps("Part", "Run"), *source], [*steps("部分", "运行"), *target], "", "x")
    before = tree[TARGET + "x"]
    assert (translate_tree(tree).sent, tree[TARGET + "x"]) == ([], before)


@pytest.mark.parametrize("top", ["@", "@site", "~"])
def test_a_link_from_the_top_of_a_site_pairs_with_one_to_the_translation(top):
    source = ["## Series", f"See [this]({top}/a/index.md) and [that]({top}/b/index.md).", "Enjoy."]
    target = [
        "## Reihen",
        f"Lies [dies]({top}/a/index.de.md) und [das]({top}/b/index.de.md).",
        "Viel Spaß.",
    ]
    tree = repository([*steps("Part", "Run"), *source], [*steps("Teil", "Starte"), *target])
    assert translate_tree(tree).sent == []


def test_a_paragraph_that_a_person_moved_goes_into_the_box_that_its_source_gets():
    source = ["# Tea", "Warm the `pot`.", "Add the `leaves`.", "Fill the `cup`.", "Wait for `it`."]
    target = [
        "# Tee",
        "Fülle die `cup`.",
        "Wärme den `pot`.",
        "Gib `leaves` dazu.",
        "Warte auf `it`.",
    ]
    tree = repository(source, target)
    translate_tree(tree)
    tree.edit(SOURCE, "Fill the `cup`.", "::: tip\nFill the `cup`.\n:::")
    assert translate_tree(tree).sent == []
    assert blocks(tree) == [target[0], *target[2:4], f"::: tip\n{target[1]}\n:::", target[4]]
