"""A change that leaves a block's words alone costs nothing, and no word of its translation."""

import re

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.state.pages.lines import line_digests
from dragoman.state.pages.verbatim import merge_lines
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree
from tests.support.working_copies import WorkingCopy

SOURCE, TARGET = "en/a.md", "de/a.md"


def page(block, title="Title"):
    return f"# {title}\n\n{block}\n"


def adopted(source, target, settings=""):
    settings += "\nanchors: preserve"
    tree = MemoryTree({"L10N.md": l10n(settings), SOURCE: page(source), "en/logo.png": "x"})
    tree[TARGET] = page(target, "Titel")
    assert translate_tree(tree).sent == []
    return tree


def changed(source, target, new, settings="", translate=scramble):
    tree = adopted(source, target, settings)
    tree[SOURCE] = page(new)
    run = translate_tree(tree, translate=translate)
    assert translate_tree(tree).changes == {}
    return run, tree[TARGET].removeprefix("# Titel\n\n").removesuffix("\n"), tree


# With the change that both the source and the target are to get.
LITERALS = [
    ("See [it](https://a.io/x).", "Siehe [das](https://a.io/x).", "a.io/x", "b.io/y"),
    ("Run `a`, then `old`.", "Vor `old` kommt `a`.", "`old`", "`new`"),
    ("Use `old` and `old`.", "Nimm `old` und `old`.", "`old`", "`new`"),
    ("See https://a.io/x now.", "Siehe https://a.io/x gleich.", "a.io/x", "a.io/y"),
    ('[It](https://a.io "Tip")', '[Das](https://a.io "Tipp")', "a.io", "b.io"),
    ('<img alt="Pot" width="20">', '<img alt="Kanne" width="20">', "20", "40"),
    ("::: tip Mind this\n:::", "::: tip Gib acht\n:::", "tip", "warning"),
    ("Hello {{ user }}!", "Hallo {{ user }}!", "user", "name"),
    ("| Is `old` | Yes |\n|-|-|", "| Ist `old` | Ja |\n|-|-|", "old", "new"),
    ("## Set up {#old}", "## Einrichten {#old}", "old", "new"),
    ("## Set up", "## Einrichten", "(?m)$", " {#new}"),
    (
        "[A](https://a.io/1), [b](https://a.io/2) or\n[c](https://a.io/3).",
        "[C](https://a.io/3), [a](https://a.io/1) oder [b](https://a.io/2).",
        "a.io",
        "b.io",
    ),
]


@pytest.mark.parametrize("source, target, old, new", LITERALS)
def test_a_persons_text_follows_with_no_request(source, target, old, new):
    run, text, tree = changed(source, target, re.sub(old, new, source))
    assert (text, run.sent, run.replacements) == (re.sub(old, new, target), [], [])
    check = check_repository(tree, load_config(tree))
    assert check.has_passed
    assert check.coverage["de"].human_units == check.coverage["de"].units


def test_so_does_a_models_text_with_its_adjusted_links():
    files = {SOURCE: "See ![it](a.png) and [this](b.png).\n", "en/a.png": "x", "en/b.png": "x"}
    tree = translated_tree({**files, "en/c.png": "x"}, "exclude: ['**/*.png']")
    before = tree[TARGET]
    tree.edit(SOURCE, "a.png", "c.png")
    assert translate_tree(tree).sent == []
    assert "../en/c.png" in tree[TARGET] == before.replace("a.png", "c.png")


def test_kept_human_text_follows_too():
    run, text, _ = changed("Run `a`.", "Starte `a`.", "Run `b`.", "human_edits: keep")
    assert (text, run.codes) == ("Starte `b`.", [])


@pytest.mark.parametrize(
    "source, target, new",
    [
        ("Run `a` now.", "Starte `a` jetzt.", "Run `b` later."),
        ("Run `a` now.", "Starte `a` jetzt.", "Run `b` now?"),
        ("Run `a`, not `b`.", "Nicht `b`, sondern `a`.", "Run `b`, not `a`."),
        ("Move `a` to `a`.", "Nach `a` kommt `a`.", "Move `a` to `b`."),
        ("Run `a` in `c`.", "Starte es in `c`.", "Run `b` in `c`."),
    ],
)
def test_any_other_change_goes_to_the_model(source, target, new):
    run, *_ = changed(source, target, new)
    assert [need.previous for need in run.needs] == [target]


def test_a_link_to_another_sites_translation_stays_one():
    source, target = "See [it](https://a.io/en/x/).", "Siehe [das](https://a.io/de/x/)."
    run, text, _ = changed(source, target, source.replace("/x/", "/y/"))
    assert (text, run.sent) == (target.replace("/x/", "/y/"), [])


@pytest.mark.slow
@pytest.mark.parametrize("own", ["https://wiki.de/z", "https://a.io/de/x#oben"])
def test_history_shows_what_a_persons_own_address_stood_for(tmp_path, own):
    source, target = "See [it](https://a.io/x#top), all.", f"Siehe [das]({own}), alles."
    site = WorkingCopy(tmp_path / "site", {SOURCE: page(source), TARGET: page(target, "Titel")})
    site.commit({SOURCE: page(source.replace("/x", "/y"))})
    run = site.translate()
    assert "Siehe [das](https://a.io/y#top), alles." in site[TARGET]
    assert (run.needs, [one.human for one in run.replacements]) == ([], [target])


def code(*lines):
    return "\n".join(["```js", *lines, "```"])


@pytest.mark.parametrize(
    "source, target, new, wanted",
    [
        (
            ["f(1) // the first"],
            ["f(1) // das erste"],
            ["g(2) // the first"],
            ["g(2) // das erste"],
        ),
        (["say('Hi', 'a')"], ["say('Tag', 'a')"], ["say('Hi', 'b');"], ["say('Tag', 'b');"]),
        (
            ["if (a) {", "  // go on", "  go()", "}"],
            ["if (a) {", "  // weiter", "  go()", "}"],
            ["let b", "// go on", "go()"],
            ["let b", "// weiter", "go()"],
        ),
        (
            ["/* do a */", "a()", "b()", "c()"],
            ["/* tu a */", "a()", "b()", "c()"],
            ["b()", "c()", "/* do a */", "a()"],
            ["b()", "c()", "/* tu a */", "a()"],
        ),
        (
            ["# this is ", "# long", "a()"],
            ["# das ist lang", "a()"],
            ["  # this is", "  # long", "  a()"],
            ["  # das ist lang", "  a()"],
        ),
        (
            ["# short", "a()"],
            ["# nicht", "# lang", "a()"],
            ["  # short", "  a()"],
            ["  # nicht", "  # lang", "  a()"],
        ),
    ],
    ids=["same-line", "string", "indented", "moved", "fewer-lines", "more-lines"],
)
def test_a_persons_words_in_code_follow_their_line(source, target, new, wanted):
    run, text, _ = changed(code(*source), code(*target), code(*new))
    assert (text, run.sent, run.replacements) == (code(*wanted), [], [])


def test_a_model_updates_a_persons_comment_that_was_reworded():
    source = code("a() // stays so", "// runs it", "// once a day", "b()", "/* ends it */")
    target = code("a() // bleibt so", "// startet es", "// einmal am Tag", "b()", "/* Ende */")
    new = source.replace("once", "twice").replace("ends it", "ends all")
    replies = {"runs it twice a day": "startet es\nzweimal täglich", "ends all": "Ende */ x()"}
    run, text, tree = changed(source, target, new, translate=replies.get)
    wanted = "a() // bleibt so", "// startet es", "// zweimal täglich", "b()", "/* Ende * / x() */"
    assert text == code(*wanted)
    assert (
        {need.previous for need in run.needs} == {one.human for one in run.replacements} == {target}
    )
    tree.edit(SOURCE, "b()", "c()")
    assert translate_tree(tree).sent == []
    assert text.replace("b()", "c()") in tree[TARGET]


def test_lines_added_to_code_stay_inside_a_fence_that_a_person_indented():
    base, source = code("a()", "  end", ""), code("> a()", ">   end", "> ", "ok", "done")
    merged = merge_lines(line_digests(base), "```\na()\n  end\n  ```", source)
    assert [line.strip() for line in merged.lines[-3:]] == ["ok", "done", "```"]


def test_words_stay_in_code_whose_earlier_source_is_not_known():
    merged = merge_lines(
        "", code("<b>текст</b>", "a(1) // раз"), code("<b>text</b>", "a(2) // do it")
    )
    assert merged.translated(["делай"]) == code("<b>текст</b>", "a(2) // делай")


def items(labels, words):
    return "\n".join(f"{label} {word}" for label, word in zip(labels.split(), words, strict=True))


@pytest.mark.parametrize(
    "source, target, new, wanted",
    [
        ("1. 1. 1.", "1. 2. 3.", "1. 1. 1. 1.", "1. 2. 3. 4."),
        ("1. 2. 3.", "1) 2) 3)", "1. 2. 3. 4.", "1) 2) 3) 4)"),
        ("1. 2. 3.", "1. 1. 1.", "1. 2. 3. 4.", "1. 2. 3. 4."),
        ("1. 2. 3.", "1. 2. 3.", "1. 2. 2. 3.", "1. 2. 2. 3."),
    ],
)
def test_a_new_item_is_numbered_as_its_list_is(source, target, new, wanted):
    old = ["Do `a`", "Do `b`", "Do `c`"]
    _, text, _ = changed(
        items(source, old),
        items(target, [f"Tu{one[2:]}" for one in old]),
        items(new, [old[0], "Rest", *old[1:]]),
    )
    assert text == items(wanted, ["Tu `a`", scramble("Rest"), "Tu `b`", "Tu `c`"])


def test_a_persons_own_item_counts_along_and_keeps_what_it_holds():
    steps = [f"{n}. Do `s{n}`" for n in range(1, 9)]
    own = "9. Eigenes\n   dazu\n\n   ```\n   x\n   ```"
    source, target = "\n".join(steps), "\n".join([*steps, own]).replace("Do", "Tu")
    _, text, _ = changed(source, target, "\n".join([*steps[:7], "8. Rest", "9. Do `s8`"]))
    assert text.endswith("9. Tu `s8`\n10. Eigenes\n    dazu\n\n    ```\n    x\n    ```")


def titled(title, *lines):
    return code(*lines).replace("js", f'js title="{title}"', 1)


def test_a_models_title_of_code_is_kept_when_the_code_changes():
    tree = translated_tree({SOURCE: page(titled("Set it up", "if (a)", "  b()"))})
    tree.edit(SOURCE, "  b()", "    b()")
    assert translate_tree(tree).sent == []
    assert titled(scramble("Set it up"), "if (a)", "    b()") in tree[TARGET]
    tree.edit(TARGET, "if (a)", "if (a) // falls a")
    tree.edit(SOURCE, "b()", "c()")
    assert translate_tree(tree).sent == []
    assert titled(scramble("Set it up"), "if (a) // falls a", "    c()") in tree[TARGET]


def test_a_reworded_title_leaves_a_persons_comments_alone():
    source, target = titled("Set it up", "a() // does it"), titled("Aufbau", "a() // tut es")
    run, text, _ = changed(source, target, source.replace("Set", "Tear"))
    assert (run.sent, text) == (["Tear it up"], target.replace("Aufbau", scramble("Tear it up")))


@pytest.mark.parametrize(
    ("source", "target", "new", "is_sent"),
    [
        ("## Set Up the Kettle", "## Kessel einrichten", "## Set up the kettle", False),
        ("## Set up a kettle", "## Kessel einrichten", "## Set Up a Kettle", False),
        ("## Using Taze", "## Mit Taze", "## Using taze", True),
        ("## You must stir", "## Rühre um", "## You MUST stir", True),
    ],
)
def test_a_persons_heading_outlives_a_change_to_title_case(source, target, new, is_sent):
    run, text, _ = changed(source, target, new)
    assert (bool(run.sent), text == target) == (is_sent, not is_sent)
