"""The baseline, and that `translate` and `check` agree on what is broken."""

import pytest

from tests.support.model import scramble
from tests.support.trees import translate_tree, translated_tree

LONG = "This paragraph is so long that a message quotes only its first words, and not its"
PAGE = f"# Tuning\n\nRun [it](https://example.org) today.\n\nHello {{{{ name }}}}.\n\n{LONG} end.\n"
CATALOG = '{\n"hello": "Hello {name}",\n"bye": "Bye {name}"\n}\n'
FAULTS = [
    ("de/b.json", "{name}", "{Name}"),
    ("de/a.md", "](https://example.org)", "]"),
    ("de/a.md", "{{ name }}", "{{ Name }}"),
    ("de/a.md", f"# {scramble('Tuning')}\n\n", ""),
]


@pytest.fixture
def tree():
    return translated_tree({"en/a.md": PAGE, "en/b.json": CATALOG}, "model: pseudo/accents")


@pytest.fixture
def run(tree, folder, dragoman, monkeypatch):
    """Runs a command on the tree, which takes over what the command wrote."""

    def run(*arguments):
        monkeypatch.chdir(folder.write(tree.files).root)
        done = dragoman(*arguments, "--json")
        tree.files = folder.files()
        findings = (one for item in done.items.values() for one in item["findings"])
        done.errors = [(one["code"], one["path"]) for one in findings if one["is_error"]]
        return done

    return run


@pytest.fixture
def accepted(tree, run):
    for fault in FAULTS[:2]:
        tree.edit(*fault)
    translate_tree(tree)
    tree.edit("en/a.md", "its end", "its last")
    tree["en/new.md"] = "New.\n"
    assert len(run("check").errors) == 4
    assert run("check", "--update-baseline").code == 0


def test_accepted_findings_pass_but_do_not_count_as_current(accepted, run):
    done = run("check")
    assert (done.code, done.json["baseline"]) == (0, {"accepted": 4, "gone": 0})
    assert set(done.statuses.values()) == {"skipped"}
    assert done.json["coverage"]["de"]["current_files"] == 0
    assert len(run("check", "--no-baseline").errors) == 4


def test_they_outlast_edits_around_them_and_other_line_ends(accepted, tree, run):
    tree.edit("de/a.md", "\n\n", "\n\n> Anmerkung.\n\n")
    tree.edit("en/b.json", "{\n", "{\n\n")
    tree[".dragoman/baseline"] = "\ufeff" + tree[".dragoman/baseline"].replace("\n", "\r\n")
    assert run("check").errors == []


@pytest.mark.parametrize(
    ("path", "old", "new", "error"),
    [
        ("en/a.md", "its last", "its very last", ("stale", "en/a.md")),
        ("en/a.md", "Tuning", "Tuning up", ("stale", "en/a.md")),
        ("en/new.md", "New", "Newer", ("missing", "en/new.md")),
        ("de/b.json", scramble("Hello"), "Hallo", ("placeholder", "de/b.json")),
        ("de/b.json", "{name}", "{Name}", ("placeholder", "de/b.json")),
        ("de/a.md", scramble("today"), "heute", ("markup-lost", "de/a.md")),
    ],
)
def test_new_and_changed_faults_fail(accepted, tree, run, path, old, new, error):
    tree.edit(path, old, new)
    done = run("check")
    assert (done.code, done.errors) == (1, [error])


def test_a_stale_unit_beyond_those_that_are_named_is_not_hidden(tree, run):
    tree["en/a.md"] += "".join(f"\nParagraph {number}.\n" for number in range(15))
    run("check", "--update-baseline")
    tree.edit("en/a.md", "Paragraph 14", "The last paragraph")
    assert run("check").errors == [("missing", "en/a.md")]


def test_an_update_for_some_paths_keeps_the_other_lines(accepted, tree, run):
    tree.edit("de/b.json", "{Name}", "{name}")
    assert run("check").json["baseline"] == {"accepted": 3, "gone": 1}
    run("check", "--update-baseline", "de/b.json")
    assert run("check").json["baseline"] == {"accepted": 3, "gone": 0}


def test_a_damaged_baseline_is_named(accepted, tree, run):
    tree.edit(".dragoman/baseline", "\n", "\n<<<<<<< HEAD\n")
    done = run("check")
    assert (done.code, ".dragoman/baseline:2:" in done.stderr) == (2, True)


@pytest.mark.parametrize("is_recorded", [False, True])
@pytest.mark.parametrize("fault", FAULTS)
def test_translate_fails_what_check_calls_broken(tree, run, fault, is_recorded):
    run("translate")
    tree.edit(*fault)
    target, text = fault[0], tree[fault[0]]
    if is_recorded:
        translate_tree(tree)
    errors = run("check").errors
    for arguments in (["--dry-run"], [], []):
        done = run("translate", *arguments)
        assert (done.code, done.statuses[target], done.errors) == (1, "failed", errors)
    assert tree[target] == text
    run("check", "--update-baseline")
    assert run("translate").code == 0


def test_a_run_with_nothing_to_do_parses_nothing_twice(tree, run, monkeypatch):
    tree.edit(*FAULTS[0])
    tree.edit("de/a.md", scramble("today"), "heute")
    first = run("translate")
    monkeypatch.delattr("dragoman.check.repository.check_items")
    assert run("translate").errors == first.errors != []


@pytest.mark.parametrize("is_cached", [False, True])
@pytest.mark.parametrize(
    ("own_link", "change", "code"),
    [
        (None, lambda tree: tree.edit("de/c.md", tree["de/c.md"].split("\n\n")[1], ""), "anchor"),
        ("c.md#eigen", lambda tree: tree.edit("de/c.md", "## Eigen", "## Anders"), "anchor"),
        ("eigen.pdf", lambda tree: tree.apply({"de/eigen.pdf": None}), "link"),
    ],
)
def test_a_link_that_dies_in_another_file(tree, run, folder, is_cached, own_link, change, code):
    tree.edit("L10N.md", "preserve", "pin")
    tree["en/c.md"], tree["en/d.md"] = (
        "# Care\n\n## Wiping\n\nGently.\n",
        "See [it](c.md#wiping).\n",
    )
    translate_tree(tree)
    tree.apply({"de/eigen.pdf": "%", "de/c.md": tree["de/c.md"] + "\n## Eigen\n"})
    if own_link:
        tree.edit("de/d.md", "c.md#wiping", own_link)
    assert run("translate").code == 0
    change(tree)
    (folder.root / "de/eigen.pdf").unlink()
    translate_tree(tree)
    if not is_cached:
        next((folder.root / ".git").rglob("*verdicts*")).unlink()
    assert (code, "de/d.md") in run("check").errors
    assert run("translate").errors == run("check").errors


def test_outdated_text_that_is_kept_is_not_called_current(tree, run):
    tree.edit("L10N.md", "model:", "human_edits: keep\nmodel:")
    tree.edit("de/a.md", scramble("today"), "heute")
    run("translate")
    tree.edit("en/a.md", "today", "now")
    translate_tree(tree)
    done = run("translate")
    assert (done.code, done.statuses["de/a.md"]) == (0, "skipped")
