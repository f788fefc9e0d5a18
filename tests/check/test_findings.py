import pytest

from dragoman.check.coverage import Coverage
from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

PAGE = """\
# Tuning

Read [the notes](/notes) and run `tune`.

Hello {{ name }}.

```sh
tune --low
```

Check again.
"""
CATALOG = '{\n"hello": "Hello {name}",\n"files": "{n, plural, one {# file} other {# files}}"\n}\n'


def check(tree):
    return check_repository(tree, load_config(tree))


def found(tree):
    return [
        (item.status, finding.code, finding.path, finding.line, finding.is_error)
        for item in check(tree).items
        for finding in item.findings
    ]


@pytest.fixture
def tree():
    return translated_tree({"en/a.md": PAGE, "en/b.json": CATALOG})


def test_fresh_translations_and_valid_edits_are_current(tree):
    tree.edit("de/a.md", scramble("Check again."), "Noch **einmal** prüfen.\n\nAnmerkung.")
    tree.edit("de/b.json", scramble("Hello"), "Hallo")
    assert (found(tree), check(tree).has_passed) == ([], True)
    assert check(tree).coverage == {"de": Coverage(2, 2, 6, 6, 2)}


def test_a_locale_with_a_broken_file_is_not_complete(tree):
    assert check(tree).coverage["de"].percent == 100
    tree.edit("de/b.json", "{name}", "Name")
    assert check(tree).coverage["de"].percent == 99


def test_stale_missing_and_orphaned_translations_fail(tree):
    tree.edit("en/a.md", "Check again.", "Check twice.\n\n- Rest")
    tree.apply({"en/b.json": None, "en/c.md": "New.\n"})
    assert found(tree) == [
        ("stale", "stale", "en/a.md", 11, True),
        ("stale", "missing", "en/a.md", 13, True),
        ("stale", "missing", "en/c.md", None, True),
        ("stale", "orphan", "de/b.json", None, True),
    ]
    assert check(tree).coverage["de"].percent == 50


@pytest.mark.parametrize(
    ("old", "new"), [("--low", "--high"), ("\nCheck again.\n", ""), ("# T", "## T")]
)
def test_a_change_that_needs_no_model_is_stale_too(tree, old, new):
    tree.edit("en/a.md", old, new)
    assert {(status, code) for status, code, *_ in found(tree)} == {("stale", "stale")}


def test_a_move_is_stale(tree):
    tree.move("en/a.md", "en/c.md")
    assert found(tree) == [("stale", "moved", "en/c.md", None, True)]


def test_human_text_that_is_kept_though_outdated_is_stale():
    tree = translated_tree({"en/a.md": PAGE}, "human_edits: keep")
    tree.edit("de/a.md", scramble("Check again."), "Prüfen.")
    translate_tree(tree)
    tree.edit("en/a.md", "again", "twice")
    translate_tree(tree)
    assert found(tree) == [("stale", "outdated", "en/a.md", 11, True)]


@pytest.mark.parametrize("is_recorded", [False, True])
@pytest.mark.parametrize(
    ("path", "old", "new", "status", "line"),
    [
        ("de/b.json", "{name}", "{Name}", "failed", 2),
        ("de/b.json", " other {", " many {", "failed", 3),
        ("de/a.md", " `tune`", "", "current", 3),
        ("de/a.md", "](/notes)", "] (/notes)", "failed", 3),
        ("de/a.md", "{{ name }}", "{{ Name }}", "failed", 5),
        ("de/a.md", "# ", "#", "failed", 1),
        ("de/a.md", "--low\n```", "--low", "failed", 7),
        ("de/a.md", "(/notes)", "(/de/hinweise)", "current", 3),
        ("de/a.md", "# ", "## ", "current", 1),
        ("de/a.md", scramble("Check again."), "", "current", 7),
    ],
)
def test_faults_in_human_text(tree, path, old, new, status, line, is_recorded):
    tree.edit(path, old, new)
    if is_recorded:
        translate_tree(tree)
    assert {(one[0], *one[2:]) for one in found(tree)} == {(status, path, line, status == "failed")}


@pytest.mark.parametrize(
    ("source", "text", "levels"),
    [
        ("Use `env`, if `env` is set.", "Nimm `env`, wenn gesetzt.", []),
        ("Set `layout` to `home`.", "Setze `layout: home`.", []),
        ("Use `a/b`, not `a/b.html`.", "Nimm `a/b.html`.", [False]),
        ("See <i v-pre>{{ as it is }}</i>.", "Siehe <i v-pre>{{ wie es ist }}</i>.", [False]),
        ("Ask [us](https://example.org) for `it`.", "Frag uns nach `it` und `so`.", [False]),
        ("Ask [us](https://example.org) for `it`.", "Frag uns nach `it`.", [True]),
    ],
)
def test_a_translators_freedom_with_markup(source, text, levels):
    tree = translated_tree({"en/a.md": f"{source}\n"})
    tree["de/a.md"] = f"{text}\n"
    assert [finding[-1] for finding in found(tree)] == levels


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ("Setze `ttl` auf <b>null</b>.", []),
        ("Setze es auf <b>null</b>.", [False]),
        ("`ttl`", [True]),
    ],
)
def test_a_translator_may_write_jsx_as_markdown(text, levels):
    tree = translated_tree({"en/a.mdx": "Set{' '}\n<code>ttl</code> to <b>zero</b>.\n"})
    tree["de/a.mdx"] = f"{text}\n"
    assert [finding[-1] for finding in found(tree)] == levels


@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
@pytest.mark.parametrize(
    ("key", "levels"),
    [('<kbd title="Komma">,</kbd>', []), ("<kbd>,</kbd>", []), ("<kbd>Komma</kbd>", [False])],
)
def test_a_translator_may_word_a_key_and_its_tooltip(name, key, levels):
    tree = translated_tree({f"en/{name}": 'Press <kbd title="Comma">,</kbd> twice.\n'})
    tree[f"de/{name}"] = f"Drücke {key} zweimal.\n"
    assert [finding[-1] for finding in found(tree)] == levels


def test_a_models_update_of_human_text_is_counted_apart(tree):
    tree.edit("de/a.md", scramble("Check again."), "Noch einmal prüfen.")
    translate_tree(tree)
    tree.edit("en/a.md", "again", "twice")
    translate_tree(tree)
    coverage = check(tree).coverage["de"]
    assert (coverage.human_units, coverage.revised_units, coverage.percent) == (0, 1, 100)


def test_an_unreadable_target_fails_alone(tree):
    tree.edit("de/b.json", ",\n", "\n")
    assert [item.status for item in check(tree).items] == ["current", "failed"]
    assert check(tree).items[1].error.kind == "target_read"


def test_translations_without_a_lockfile_are_checked_too():
    tree = MemoryTree({"L10N.md": l10n(), "en/a.md": "Hello.\n", "de/a.md": "Hallo.\n"})
    assert check(tree).has_passed


def test_a_broken_glossary_term_is_a_warning():
    files = {"en/a.md": "Turn the peg.\n\nRun `peg`.\n", "terms.csv": "en,de\npeg,Wirbel\n"}
    tree = translated_tree(files, "glossary: terms.csv")
    assert found(tree) == [("current", "glossary", "en/a.md", 1, False)]
    tree.edit("de/a.md", scramble("Turn the peg."), "Dreh die Wirbel.")
    assert found(tree) == []


@pytest.mark.parametrize(
    "destination",
    ["#own-part", "care.md#wiping", "./care#wiping", "/docs/guide/care.html#wiping", "../#start"],
)
def test_links_to_headings_that_translation_broke(destination):
    files = {
        "en/index.md": "# Start\n",
        "en/guide/care.md": "# Wiping\n",
        "en/guide/a.md": f"# Own part\n\nSee [this]({destination}).\n\n"
        "Not [ours](https://example.org/guide/care#wiping), and [never right](#nowhere).\n",
    }
    assert found(translated_tree(files)) == [("failed", "anchor", "de/guide/a.md", 3, True)]
    assert found(translated_tree(files, "anchors: pin")) == []


CONFLICT = "<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> other"


@pytest.mark.parametrize(
    ("path", "old", "code", "line"),
    [
        ("en/a.md", "Check again.", "source_read", 11),
        ("de/a.md", scramble("Check again."), "target_read", 11),
        ("de/a.md", "tune --low", "target_read", 8),
    ],
)
def test_a_merge_conflict_is_nobodys_text(path, old, code, line):
    tree = translated_tree({"en/a.md": PAGE})
    tree.edit(path, old, CONFLICT)
    (finding,) = check(tree).items[0].findings
    assert (finding.code, finding.path, finding.line) == (code, path, line)


def test_code_may_show_a_merge_conflict():
    assert check(translated_tree({"en/a.md": f"Like so:\n\n```\n{CONFLICT}\n```\n"})).has_passed


def test_a_target_that_was_overwritten_with_its_source_is_named():
    tree = translated_tree({"en/a.md": PAGE})
    tree["de/a.md"] = PAGE
    assert [finding.code for finding in check(tree).items[0].findings] == ["untranslated"]
