"""A run that has memos of a large file does just what one without them does."""

import json
from dataclasses import replace
from random import Random

import pytest
import yaml

from cli import memo_files
from dragoman.check.items import has_bad_human_text
from dragoman.check.repository import check_items
from dragoman.config.loading import load_config
from dragoman.formats.markdown import passages
from dragoman.model import memos
from dragoman.model.cache import LruCache
from dragoman.model.plans import Redo, Work
from dragoman.state import files
from dragoman.state.evidence.departures import WantedSources
from dragoman.state.files import read_files
from dragoman.state.pages import rows
from dragoman.state.planning import plan_item
from dragoman.translation.memory.files import memory_files, pairs_in
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

WORDS = ["Open the Dashboard", "Dashboard", "Hello {{name}}", "Bye {name}", "<b>Save</b> it", "42"]
# Each of these changes how other texts of its file are read.
TELLING = ["{n, plural, one {# day} other {# days}}", "{'@'} me", "One | {n} more", "&File", "a''b"]
SUFFIXES = ["", "", "", "_admin", "_one", "_other", "_plural", "_male"]
NOTES = ["", "", "", "A button", "max-length:9"]
# Some are read otherwise once another is there.
BLOCKS = [
    "# Brew it",
    "See [the steps](#brew-it) and `brew()`.",
    "Read [the guide] *first*.",
    "- Brew it\n- Pour it ![A cup](cup.png)",
    "| Brew it | Then |\n|---|---|\n| [Wait](#own) | `1` |",
    "```sh\nbrew --now\n```",
    "## Brew it",
    "Brew it",
    '## <a id="own"></a>Wait',
    '[the guide]: guide.md "Guide"',
    '> Pour <b title="Slowly">it</b>\n> out.',
]
SLIPS = [("](#", "](#x"), ("`", ""), ("# ", "# Neu "), ("brew", "brau")]
PAGE_CACHES = [(rows, "_sources"), (rows, "_targets"), (files, "_page_states")]
EXCLUDING = 'exclude_keys: ["k1*"]'


def as_json(entries):
    notes = {f"@{key}": note for key, (_, note) in entries.items() if note}
    texts = {key: text for key, (text, _) in entries.items()}
    return json.dumps({"list": [*texts.values()][:2], "app": texts | notes, "n": 1}, indent=2)


def as_yaml(entries):
    lines = (f"  # {note}\n  {key}: {json.dumps(text)}\n" for key, (text, note) in entries.items())
    return "en:\n" + "".join(lines)


def as_gettext(entries):
    return 'msgid ""\nmsgstr ""\n' + "".join(
        f'\n#. {note}\nmsgctxt "{key}"\nmsgid {json.dumps(text)}\nmsgstr ""\n'
        for key, (text, note) in entries.items()
    )


def change_entries(random, entries):
    key, other = random.choice([*entries]), f"k{random.randrange(12)}{random.choice(SUFFIXES)}"
    text, note = entries[key]
    match random.randrange(7):
        case 0:
            entries[other] = entries.pop(key)
        case 1 if len(entries) > 8:
            del entries[key]
        case 2:
            entries[key] = text, random.choice(NOTES)
        case 3:
            entries[f"{key}_admin"] = text, note
        case 4:
            entries[other] = random.choice(TELLING), note
        case _:
            entries[random.choice([key, other])] = random.choice(WORDS), note


def edit_by_hand(random, tree, item):
    catalog = read_files(tree, item).open_catalog().catalog
    texts = ["Zum Dashboard", "Das Dashboard", "Hallo {{nom}}", "<b>Los", ""]
    chosen = random.sample(catalog.units, 3)
    tree[item.target] = catalog.write({unit.key: random.choice(texts) for unit in chosen})


def all_that_a_run_does(tree):
    config = load_config(tree)
    [item] = config.items
    work = Work(item, 0)
    plan = plan_item(tree, work, Redo.NOTHING)
    wanted = WantedSources(tree, [work]).of_item
    pairs = pairs_in(memory_files(tree, config.items))
    run = translate_tree(tree)
    [check] = check_items(tree, config, config.items, ())
    errors = [finding for finding in check.report.findings if finding.is_error]
    # Only a page's requests show what is settled.
    return (
        plan if item.site else replace(plan, settled=[]),
        wanted,
        pairs,
        run,
        errors,
        has_bad_human_text(tree, item),
    )


def assert_same_with_memos(monkeypatch, tree):
    results = []
    for least, copy in ((10**9, tree.copy()), (0, tree)):
        monkeypatch.setattr(memos, "LEAST_BYTES", least)
        for module, cache in PAGE_CACHES:
            monkeypatch.setattr(module, cache, LruCache(10**6))
        results.append(all_that_a_run_does(copy))
    assert results[0] == results[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "spell", "settings"),
    [("en/a.json", as_json, EXCLUDING), ("en/a.yml", as_yaml, ""), ("en/a.pot", as_gettext, "")],
)
def test_skipping_the_sound_keys_of_a_catalog_changes_nothing(monkeypatch, path, spell, settings):
    random, skipped = Random(path + settings), 0
    entries = {f"k{number}": (random.choice(WORDS), "") for number in range(10)}
    tree = MemoryTree({"L10N.md": l10n(settings, targets="[ru]"), path: spell(entries)})
    [item] = load_config(tree).items
    for _ in range(15):
        assert_same_with_memos(monkeypatch, tree)
        if random.random() < 0.4:
            edit_by_hand(random, tree, item)
        change_entries(random, entries)
        tree[path] = spell(entries)
        skipped += len(read_files(tree, item).open_unsettled().catalog.skipped)
    assert skipped > 20


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
def test_recalling_the_blocks_of_a_page_changes_nothing(monkeypatch, name):
    random, blocks = Random(name), BLOCKS[:6]
    tree = MemoryTree({"L10N.md": l10n("anchors: pin")})
    for _ in range(15):
        place = random.randrange(len(blocks))
        blocks[place : place + random.randrange(3)] = random.sample(BLOCKS, random.randint(1, 2))
        tree[f"en/{name}"] = "\n\n".join(blocks) + "\n"
        assert_same_with_memos(monkeypatch, tree)
        if random.random() < 0.3:
            tree[f"de/{name}"] = tree[f"de/{name}"].replace(*random.choice(SLIPS), 1)


@pytest.fixture
def next_process(monkeypatch, tmp_path):
    """Runs every step as a new process would, and gives the keys that it could skip."""
    monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path))
    monkeypatch.setattr(memos, "LEAST_BYTES", 0)
    tree = translated_tree({"en/a.yml": yaml.dump({"a": "Open it", "b": "Close it"})})
    [item] = load_config(tree).items

    def run():
        monkeypatch.setattr(memos, "_latest", LruCache(100))
        tree.edit("en/a.yml", "Close", f"Close {tmp_path.name}")
        with memo_files.keeping_memos(tmp_path):
            skipped = [*read_files(tree, item).open_unsettled().catalog.skipped]
            all_that_a_run_does(tree)
        return skipped

    return run


def test_a_new_process_parses_only_the_new_blocks_of_a_page(monkeypatch, tmp_path):
    monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path))
    monkeypatch.setattr(memos, "LEAST_BYTES", 0)
    tree = MemoryTree({"L10N.md": l10n("anchors: pin"), "en/b.md": "\n\n".join(BLOCKS[:7])})
    for number in range(3):
        for module, cache in (*PAGE_CACHES, (memos, "_latest")):
            monkeypatch.setattr(module, cache, LruCache(10**6))
        monkeypatch.setattr(passages, "_splits", {})
        tree["en/b.md"] += f"\n\nWait *{number}* minutes."
        with memo_files.keeping_memos(tmp_path):
            all_that_a_run_does(tree)
    # The memory takes the last run's new block apart for the first time.
    assert sorted(text.split("*")[1] for text, _ in passages._splits) == ["1", "1", "2", "2"]


def test_memos_last_until_the_code_changes(next_process, monkeypatch):
    assert [next_process(), next_process()] == [[], ["a"]]
    monkeypatch.setattr(memo_files, "_installation", lambda: "0" * 16)
    assert [next_process(), next_process()] == [[], ["a"]]


def test_a_damaged_file_of_memos_is_replaced(next_process, tmp_path):
    next_process()
    [file] = (tmp_path / "memos").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert [next_process(), next_process()] == [[], ["a"]]
