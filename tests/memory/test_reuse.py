"""What the memory reads from a repository, and when it answers in place of a model."""

import json

import pytest

from dragoman.config.loading import load_config
from dragoman.model.plans import Assembly, Redo
from dragoman.model.progress import ItemProgress
from dragoman.sessions.preparing import memory_for, with_reused
from dragoman.state.assembly import assemble_item
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey
from dragoman.translation.doubting import judge_for
from dragoman.translation.memory.files import memory_files, pairs_in, worth_adopting
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

SENTENCE, GERMAN = "Your changes have been saved.", "Deine Änderungen sind gespeichert."
HUMAN = {"en/a.json": {"saved": SENTENCE}, "de/a.json": {"saved": GERMAN}}
PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def repository(files, *settings, **options):
    texts = {p: json.dumps(c) if isinstance(c, dict) else c for p, c in files.items()}
    return MemoryTree({"L10N.md": l10n(*settings, **options), **texts})


def pairs_of(tree):
    return pairs_in(memory_files(tree, load_config(tree).items))


def sent_by_run(tree, redo=Redo.NOTHING, rejection=""):
    """Brings the tree up to date, and gives the strings that needed the model."""
    memory, sent = memory_for(pairs_of(tree), redo), []
    for work in survey(tree, load_config(tree), redo).work:
        plan = plan_item(tree, work, redo)
        start = ItemProgress("", 0, rejection=rejection)
        reused = with_reused(memory, work.item, plan, start, redo)[0].validated
        sent += [need.phrase.text for need in plan.needs if need.id not in reused]
        replies = {need.id: scramble(need.phrase.text) for need in plan.needs} | reused
        assembly = assemble_item(tree, work, replies, redo)
        assert isinstance(assembly, Assembly), assembly
        tree.apply(assembly.changes)
    return sent


def test_a_sentence_passes_between_catalogs_and_pages_and_counts_as_machine_text():
    tree = repository({**HUMAN, "en/b.md": f"{SENTENCE}\n", "en/c.yml": f"done: {SENTENCE}\n"})

    assert sent_by_run(tree) == []
    assert tree["de/b.md"] == f"{GERMAN}\n"
    assert GERMAN in tree["de/c.yml"]
    authors = {pair.origin: pair.is_human for pair in pairs_of(tree)}
    assert authors == {"de/a.json": True, "de/b.md": False, "de/c.yml": False}


def test_markup_that_a_translator_reordered_keeps_its_meaning():
    tree = repository(
        {
            "en/a.md": "Pass `x` to **the tool** and read [the guide](g.md).\n",
            "de/a.md": "Lies [die Anleitung](de/g.md) und gib __dem Werkzeug__ `x`.\n",
            "en/b.md": "Pass `y` to **the tool** and read [the guide](h.md).\n",
        }
    )

    assert sent_by_run(tree) == []
    assert tree["de/b.md"] == "Lies [die Anleitung](h.md) und gib **dem Werkzeug** `y`.\n"


@pytest.mark.parametrize("anchor", [" {#old}", ' <a id="old"></a>'])
def test_a_heading_is_reused_without_its_anchor(anchor):
    heading = "# How to build the site\n"
    files = {"en/a.md": heading, "de/a.md": f"# So baust du sie{anchor}\n"}
    tree = repository({**files, "en/b.md": f"{heading}\nYes.\n"}, "anchors: pin")

    assert sent_by_run(tree) == ["Yes."]
    assert "So baust du sie" in tree["de/b.md"]
    assert "how-to-build-the-site" in tree["de/b.md"]
    assert "old" not in tree["de/b.md"]


def test_a_message_with_branches_is_reused_branch_by_branch():
    source = "{n, plural, one {You have one new message.} other {You have # new messages.}}"
    german = "{n, plural, one {Du hast eine Nachricht.} other {Du hast # Nachrichten.}}"
    tree = repository({"en/a.json": {"a": source, "b": source}, "de/a.json": {"a": german}})

    assert sent_by_run(tree) == []
    assert json.loads(tree["de/a.json"])["b"] == german


@pytest.mark.parametrize(
    ("source", "target", "key"),
    [
        ("Open", "Öffnen", "b"),
        ("Book a room", "Zimmer buchen", "b"),
        ("Your friend has just arrived.", "Dein Freund ist da.", "guest_female"),
        ("Your friend has just arrived.", "Dein Freund ist da.", "a_admin"),
        ("You have {{count}} new messages today.", "Du hast neue Nachrichten.", "b"),
    ],
    ids=["label", "short", "gender", "i18next context", "lost placeholder"],
)
def test_what_may_have_another_sense_or_is_broken_goes_to_the_model(source, target, key):
    english, german = {"a": source, "x": "Close"}, {"a": target, "x": "Schließen, aber sofort"}
    tree = repository({"en/a.json": english, "de/a.json": german})
    translate_tree(tree)
    tree["en/a.json"] = json.dumps(english | {key: source})

    assert sent_by_run(tree) == [source]


def test_another_msgctxt_is_another_context():
    entry = f'msgid "{SENTENCE}"\nmsgstr "%s"\n\n'
    source = PO + entry % "" + 'msgctxt "game"\n' + entry % ""
    tree = repository({"en/a.po": source, "de/a.po": PO + entry % GERMAN})

    assert sent_by_run(tree) == [SENTENCE]


def test_plural_forms_with_one_source_do_not_stand_for_each_other():
    many = "You have {{count}} new messages"
    english = {"m_one": "You have {{count}} new message", "m_other": many}
    polish = {"m_one": "Masz {{count}} wiadomość", "m_few": "Masz {{count}} wiadomości"}
    tree = repository({"en/a.json": english, "pl/a.json": polish}, targets="[pl]")

    assert sent_by_run(tree) == [many, many]


def test_a_sentence_that_people_translated_in_two_ways_is_not_reused():
    other = {"en/b.json": {"k": SENTENCE}, "de/b.json": {"k": "Gespeichert."}}

    assert sent_by_run(repository({**HUMAN, **other, "en/c.md": SENTENCE})) == [SENTENCE]


def test_people_come_before_the_machine():
    tree = repository({"en/0.json": {"k": SENTENCE}})
    translate_tree(tree)
    tree.apply(repository({**HUMAN, "en/c.md": f"{SENTENCE}\n"}).files)

    assert sent_by_run(tree) == []
    assert tree["de/c.md"] == f"{GERMAN}\n"


@pytest.mark.parametrize(("model", "sent"), [("openai/a", []), ("openai/b", [SENTENCE])])
def test_machine_text_is_reused_only_under_the_same_model(model, sent):
    tree = repository({"en/a.json": {"k": SENTENCE}}, "model: openai/a")
    translate_tree(tree)
    tree.apply({"L10N.md": l10n(f"model: {model}"), "en/b.md": SENTENCE})

    assert sent_by_run(tree) == sent


def test_text_against_the_glossary_is_not_reused():
    files = {**HUMAN, "en/b.md": SENTENCE, "terms.csv": "en,de\nchanges,Anpassungen\n"}

    assert sent_by_run(repository(files, "glossary: terms.csv")) == [SENTENCE]


def test_a_deleted_value_does_not_come_back_from_its_copy():
    tree = repository({**HUMAN, "en/b.md": SENTENCE})
    assert sent_by_run(tree) == []
    tree["de/a.json"] = "{}"

    assert sent_by_run(tree) == [SENTENCE]


def test_a_refresh_and_a_repair_ask_the_model():
    files = {**HUMAN, "en/b.md": SENTENCE}

    assert sent_by_run(repository(files), Redo.REFRESH) == [SENTENCE]
    assert sent_by_run(repository(files), rejection="the build fails") == [SENTENCE]


def test_outdated_and_fuzzy_text_is_not_in_the_memory():
    fuzzy = f'{PO}#, fuzzy\nmsgid "Close the door"\nmsgstr "Tür auf"\n'
    source = f'{PO}msgid "Close the door"\nmsgstr ""\n'
    tree = repository({**HUMAN, "en/b.po": source, "de/b.po": fuzzy})
    assert [pair.target for pair in pairs_of(tree)] == [GERMAN]

    tree.apply({"en/b.po": None, "de/b.po": None})
    translate_tree(tree)
    tree.edit("en/a.json", "have been", "have not been")
    assert pairs_of(tree) == []


def test_a_value_that_was_left_in_english_is_not_in_the_memory():
    english = {"saved": SENTENCE, "close": "Close the door."}
    tree = repository({"en/a.json": english, "de/a.json": english | {"saved": GERMAN}})

    assert [pair.target for pair in pairs_of(tree)] == [GERMAN]


def test_doubted_text_is_not_in_the_memory():
    texts = {"Upload at most 25 MB.": "Lade höchstens 250 MB hoch.", SENTENCE: GERMAN}
    tree = repository({"en/a.json": dict(zip("ab", texts, strict=True))}, "meaning_checks: true")
    [work] = survey(tree, load_config(tree), Redo.NOTHING).work
    replies = {n.id: texts[n.phrase.text] for n in plan_item(tree, work, Redo.NOTHING).needs}
    tree.apply(assemble_item(tree, work, replies, Redo.NOTHING, judge_for(work.item)).changes)

    assert "250 MB" in tree["de/a.json"]
    assert [pair.target for pair in pairs_of(tree)] == [GERMAN]


def test_a_run_for_some_paths_dates_only_so_many_other_pages(monkeypatch):
    monkeypatch.setattr("dragoman.translation.memory.files.PAGE_BYTES_AT_ONCE", 1)
    tree = translated_tree({"en/known.md": "Words."})
    for name in ("a.md", "b.md", "c.json", "wanted.md"):
        tree[f"en/{name}"], tree[f"de/{name}"] = "{}", "{}"
    items = worth_adopting(tree, load_config(tree).items, lambda item: "wanted" in item.source)
    assert [item.source[3:] for item in items] == ["a.md", "c.json", "known.md", "wanted.md"]
