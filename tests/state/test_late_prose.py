"""Text that a release did not take for prose, and text that may or may not be any."""

from dataclasses import replace

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.state.files import read_files
from dragoman.state.lockfile import read_lockfile, write_lockfile
from dragoman.state.translated import translated_pairs
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

SOURCE, TARGET, LOCKFILE = "en/a.md", "de/a.md", ".dragoman/de/a.md.lock"
PAGE = '## Timers <Badge text="beta" title="Soon" />\n\nWait <Badge text="API" /> here.\n'


def checked(tree):
    check = check_repository(tree, load_config(tree))
    assert check.has_passed
    return check.coverage["de"].percent, [one for item in check.items for one in item.findings]


def as_of_an_earlier_release(tree):
    lockfile = read_lockfile(LOCKFILE, tree.read(LOCKFILE))
    tree[LOCKFILE] = write_lockfile(replace(lockfile, summary=replace(lockfile.summary, reading=0)))


def test_only_the_new_phrases_of_a_block_are_sent_and_only_once():
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: PAGE})
    translate_tree(tree, translate=lambda text: text if text in ("beta", "API") else scramble(text))
    as_of_an_earlier_release(tree)
    percent, findings = checked(tree)
    assert (percent, [one.code for one in findings]) == (0, ["missing", "missing"])

    before = tree[TARGET]
    run = translate_tree(tree, translate={"beta": "Vorab", "API": "API"}.get)
    assert (run.sent, tree[TARGET]) == (["beta", "API"], before.replace('"beta"', '"Vorab"'))
    assert checked(tree) == (100, [])
    tree[SOURCE] += "\nMore.\n"
    assert translate_tree(tree).sent == ["More."]


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_block_that_a_person_edited_gets_them_too_and_keeps_its_words(is_recorded):
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: PAGE})
    translate_tree(tree, translate=lambda text: text if text == "beta" else scramble(text))
    tree.edit(TARGET, scramble("Timers"), "Wecker")
    if is_recorded:
        translate_tree(tree)
    as_of_an_earlier_release(tree)
    assert checked(tree)[0] == 50

    before = tree[TARGET]
    assert translate_tree(tree, translate=lambda text: "Vorab").sent == ["beta"]
    assert tree[TARGET] == before.replace('"beta"', '"Vorab"')
    assert checked(tree) == (100, [])
    tree.edit(SOURCE, "Timers", "Clocks")
    assert all(need.previous_is_human for need in translate_tree(tree).needs)


@pytest.mark.parametrize(
    ("block", "written", "garbled"),
    [
        ("See [Usage](@ref).", "(@ref Usage)", "(@ref)"),
        ("- Returns: A ship.", "Returns", "Ergebnis"),
        ("!!!\nMind it.\n!!!", ".\n!!!", ". !!!\n!!!"),
    ],
)
def test_a_models_text_with_syntax_that_was_taken_for_words_is_made_again(block, written, garbled):
    source, target = "en/A.docc/a.md", "de/A.docc/a.md"
    tree = translated_tree({source: f"Plain words.\n\n{block}\n"})
    sound, path = tree[target], f".dragoman/{target}.lock"
    tree.edit(target, written, garbled)
    translate_tree(tree)
    lockfile = read_lockfile(path, tree[path].replace("human:", "machine:").encode())
    tree[path] = write_lockfile(replace(lockfile, summary=replace(lockfile.summary, reading=0)))
    assert checked(tree)[0] == 50
    [item] = load_config(tree).items
    assert [pair.source for pair in translated_pairs(read_files(tree, item))] == ["Plain words."]
    assert len(translate_tree(tree).sent) == 1
    assert (tree[target], checked(tree)) == (sound, (100, []))


def test_a_page_that_people_wrote_keeps_what_they_left_untranslated():
    own = PAGE.replace("Timers", "Wecker").replace("Wait", "Warte").replace("here", "hier")
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: PAGE, TARGET: own})
    assert translate_tree(tree).sent == []
    as_of_an_earlier_release(tree)
    assert translate_tree(tree).sent == []


def test_check_names_what_may_be_prose_until_a_person_has_been_at_it():
    blocks = [
        "---\nbanner:\n  content: We have moved\nauthor: Ann of Kent\n---",
        "export const meta = { hello: 'Glad to see you' }",
        "<Tabs items={['First', 'Yarn', 'Second']} id=\"Two Words\" />",
        '{{< greet "Good morning to all" >}}',
        '{{< cta "Download" >}} {{< button "Start" >}} {{< param "Version" >}}',
        '<Join variant="Primary" cta="Subscribe" icon={"Star"} /> <meta itemprop="Price">',
        'Run `say "Not this one"` or [this]({{< ref "Not this one" >}}).',
    ]
    tree = translated_tree({SOURCE: "\n\n".join(blocks)}, "frontmatter: translate")
    named = [one.message.partition("see ")[2].partition(",")[0] for one in checked(tree)[1]]
    assert named == [
        "“We have moved”",
        "“Glad to see you”",
        "“First” (and 1 more)",
        "“Good morning to all”",
        "“Download”",
        "“Subscribe”",
    ]
    tree.edit(TARGET, "First", "Erstens")
    assert len(checked(tree)[1]) == 5
