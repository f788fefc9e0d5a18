"""What a request tells a model besides its strings."""

import json
from dataclasses import replace

import pytest

from dragoman.config.loading import load_config
from dragoman.model.memory import MemoryPair
from dragoman.model.plans import Redo
from dragoman.providers.http import compact_json
from dragoman.sessions.preparing import brief_for
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey
from dragoman.translation import prompt
from dragoman.translation.batching import make_batches
from dragoman.translation.excerpts import size_of
from dragoman.translation.memory.examples import CATALOG_BYTES, PAGE_BYTES, with_examples
from dragoman.translation.memory.search import Memory
from tests.support.batches import batch, brief, send_until_settled
from tests.support.model import completion, wrong_length
from tests.support.trees import MemoryTree, l10n

PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def message_for(files):
    tree = MemoryTree({"L10N.md": l10n(), **files})
    [work] = survey(tree, load_config(tree), Redo.NOTHING).work
    [only] = make_batches(plan_item(tree, work, Redo.NOTHING), work.item, "", None)
    return json.loads(prompt.message(brief_for(work.item), only))


def nearest(pairs, text):
    return [match.pair.target for match in Memory(pairs).nearest(text, 3)]


def test_a_shared_term_counts_for_more_than_shared_filler():
    pairs = [MemoryPair(f"Do you want to open the file {n}?", "Datei") for n in range(30)]
    pairs += [MemoryPair("New workspace", "Arbeitsbereich"), MemoryPair("Zoom", "Lupe")]

    found = nearest(pairs, "Do you want to delete workspaces?")

    assert found[0] == "Arbeitsbereich"
    assert "Lupe" not in found


def test_a_label_is_offered_in_each_of_its_human_senses():
    pairs = [MemoryPair("Open", "Auf", False), MemoryPair("Open", "Öffnen")]

    assert nearest([*pairs, MemoryPair("Open", "Offen")], "Open") == ["Öffnen", "Offen"]


def test_a_source_without_spaces_is_searched():
    pairs = [MemoryPair("ファイルを保存します", "Saves"), MemoryPair("設定を開く", "Opens")]

    assert nearest(pairs, "画像を保存しますか") == ["Saves"]


def test_every_string_gets_a_pair_within_the_budget():
    nouns = ["anchor", "basket", "candle", "dragon", "engine", "falcon", "garden", "hammer"]
    pairs = [MemoryPair(f"Remove {noun} {n}", "ü" * 50) for noun in nouns for n in range(5)]
    memory, asked = Memory(pairs), batch(*(f"Add a {noun}" for noun in nouns))
    chat = brief("openai/m", needs_context=False)

    examples = with_examples(chat, asked, memory).examples
    for_page = with_examples(replace(chat, needs_context=True), asked, memory).examples

    assert {source.split()[1] for source, _ in examples} == set(nouns)
    assert size_of(compact_json(examples)) <= CATALOG_BYTES
    assert 0 < size_of(compact_json(for_page)) <= PAGE_BYTES
    assert not with_examples(replace(chat, model="deepl/default"), asked, memory).examples


def examples_for(text, pairs):
    memory = Memory(MemoryPair(*pair) for pair in pairs)
    return with_examples(brief("openai/m"), batch(text), memory).examples


def test_only_the_nearest_pair_may_be_far_off():
    far = [(f"Describe the {noun} that you want, and we draw it", "…") for noun in ("map", "cat")]
    near = [("Draw a line", "Linie zeichnen"), ("Draw a box", "Kasten zeichnen")]

    assert len(examples_for("Draw a star", far)) == 1
    assert sorted(examples_for("Draw a star", far + near)) == sorted(near)


def test_a_model_is_shown_each_sense_of_a_label():
    senses = [("Open", "Offen"), ("Open", "Öffnen")]

    assert sorted(examples_for("Open", senses)) == senses


LIBRARY = MemoryPair("This will clear your library.", "Das leert deine ganze Bibliothek.")
CANVAS, GERMAN_CANVAS = "This will clear your canvas.", "Das leert deine ganze Leinwand."


@pytest.mark.parametrize("reply", [wrong_length(), completion('{"translations": ["', "length")])
async def test_a_reply_of_the_wrong_shape_is_asked_for_again_without_examples(model, reply):
    model.fault = lambda request: (
        request.examples and (reply(request) if callable(reply) else reply)
    )
    strings = [f"This will clear your {noun}." for noun in ("map", "list", "page", "file")]

    accepted, _ = await send_until_settled(model, batch(*strings), memory=Memory([LIBRARY]))

    assert list(accepted) == strings
    assert [bool(request.examples) for request in model.requests].count(True) == 1


async def test_a_string_that_fails_twice_goes_without_examples(model):
    model.script(*[completion({"translations": [""]})] * 2)

    await send_until_settled(model, batch(CANVAS), memory=Memory([LIBRARY]))

    assert [bool(request.examples) for request in model.requests] == [True, True, False]


@pytest.mark.parametrize(
    ("source", "expected"),
    [(CANVAS, GERMAN_CANVAS), ("This will clear your Library!", LIBRARY.target)],
)
async def test_an_example_is_no_answer_for_a_text_that_says_something_else(model, source, expected):
    model.script(completion({"translations": [LIBRARY.target]}))
    model.translate = lambda _: GERMAN_CANVAS

    accepted, _ = await send_until_settled(
        model, batch(source), memory=Memory([LIBRARY]), checks_meaning=True
    )

    assert accepted == {source: expected}
    assert not any(request.examples for request in model.requests[1:])


async def test_a_model_that_finds_an_examples_words_by_itself_is_believed(model):
    source, model.translate = "This will empty your library.", lambda _: LIBRARY.target

    accepted, _ = await send_until_settled(
        model, batch(source), memory=Memory([LIBRARY]), checks_meaning=True
    )

    assert (accepted, len(model.requests)) == ({source: LIBRARY.target}, 2)


def test_a_plural_comes_with_the_forms_that_it_has():
    source = json.dumps({"f_one": "{{count}} file", "f_other": "{{count}} files"})

    sent = message_for({"en/a.json": source, "de/a.json": '{"f_one": "{{count}} Akte"}'})

    assert sent["forms"] == {"0": {"one": "{{count}} Akte"}}


def test_a_gettext_entry_comes_with_its_files_and_the_source_of_its_fuzzy_text():
    entry = 'msgid "Shut the door"\nmsgstr "%s"\n'
    source = PO + "#: ui/door.py:12 ui/door.py:40 ui/car.py:7 ui/boat.py:1\n" + entry % ""
    target = PO + '#, fuzzy\n#| msgid ""\n#| "Open the "\n#| "\\"door\\""\n' + entry % "Tür auf"

    sent = message_for({"en/a.po": source, "de/a.po": target})

    assert sent["notes"] == {"0": "Used in ui/door.py, ui/car.py."}
    assert sent["previous_human"] == {"0": "Tür auf"}
    assert sent["previous_source"] == {"0": 'Open the "door"'}


def test_placeholders_come_with_their_descriptions():
    described = {"who": {"description": "The host.", "example": "Ada"}, "n": {"type": "int"}}
    source = {
        "a": "{who} invited {n}",
        "@a": {"description": "A toast.", "placeholders": described},
    }

    sent = message_for({"en/a.arb": json.dumps(source)})

    assert sent["notes"] == {"0": "Key: a. A toast. Placeholder who: The host, such as Ada."}
