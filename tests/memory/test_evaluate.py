import json
import os
import signal

import pytest

from tests.support import model as replies
from tests.support.folders import QUICK_TIMING, l10n

HUMAN = {
    "Delete the file": "Die Datei löschen",
    "Rename the file": "Die Datei umbenennen",
    "Delete the folder": "Den Ordner löschen",
    "Rename the folder": "Den Ordner umbenennen",
    "Upload at most 25 MB to the folder.": "Lade höchstens 25 MB in den Ordner hoch.",
}


@pytest.fixture
def evaluate(folder, model, dragoman, monkeypatch):
    for name, value in {**model.environment, "DRAGOMAN_TIMING": json.dumps(QUICK_TIMING)}.items():
        monkeypatch.setenv(name, value)
    folder.write(
        {
            "L10N.md": l10n(f"model: {model.name}", sources={"en.json": "{locale}.json"}),
            "en.json": json.dumps({f"k{n}": text for n, text in enumerate([*HUMAN, "New"])}),
            "de.json": json.dumps({f"k{n}": text for n, text in enumerate(HUMAN.values())}),
        }
    )
    return lambda *arguments: dragoman("evaluate", folder.root, *arguments)


def test_held_out_text_never_reaches_the_model_and_nothing_is_written(folder, model, evaluate):
    before = folder.files()
    model.translate = HUMAN.get
    model.script(replies.throttled())

    result = evaluate("--sample", 2, "--memory", "both", "--json")

    scores = [(s["with_memory"], s["strings"], s["chrf"]) for s in result.json["scores"]]
    assert (result.code, scores) == (0, [(False, 2, 100.0), (True, 2, 100.0)])
    assert result.json["scores"][1]["usage"]["cost"] > 0
    _, without, with_memory = model.requests
    assert without.strings == with_memory.strings
    assert not without.examples
    assert with_memory.examples
    assert not with_memory.examples.keys() & {*without.strings}
    assert folder.files() == before


def test_doubts_and_failures_are_counted(folder, model, evaluate):
    folder.write({"L10N.md": folder.read("L10N.md").replace("checks: false", "checks: true")})
    model.translate = lambda text: HUMAN[text].replace("25", "250") * (text != "Delete the file")

    [score] = evaluate("--json").json["scores"]

    assert (score["doubts"], score["failed"]) == (1, 1)
    assert 50 < score["chrf"] < 95


def test_a_model_that_cannot_be_used_gets_no_score_and_the_others_do(model, evaluate):
    unknown = replies.unknown_model()
    model.fault = lambda request: unknown(request) if request.body["model"] == "gone" else None

    result = evaluate("--model", "openai/gone", "--model", model.name)

    _, gone, scrambling = (line.split() for line in result.stdout.splitlines())
    assert (result.code, gone[:5]) == (1, ["openai/gone", "de", "on", "5", "-"])
    assert float(scrambling[4]) < 10
    assert "error: openai/gone:" in result.stderr


def test_batches_are_as_large_as_asked_and_progress_shows(model, evaluate, monkeypatch):
    monkeypatch.setattr("cli.commands.evaluate.LINE_INTERVAL", 0)

    result = evaluate("--batch-size", 3, "--concurrency", 1)

    assert [len(request.strings) for request in model.requests] == [3, 2]
    assert "5 strings into de, with 0 texts in the memory" in result.stderr
    assert "5/5 strings · 2 requests" in result.stderr


def test_ctrl_c_keeps_the_scores_that_are_finished(model, evaluate):
    model.fault = lambda request: os.kill(os.getpid(), signal.SIGINT) if request.examples else None
    # A shell has its background jobs ignore Ctrl-C, and the tests may run as one.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = evaluate("--sample", 2, "--memory", "both", "--json")
    finally:
        signal.signal(signal.SIGINT, before)

    assert (result.code, result.json["status"]) == (130, "cancelled")
    assert [score["with_memory"] for score in result.json["scores"]] == [False]


def test_without_human_text_there_is_nothing_to_compare(folder, model, evaluate):
    folder.write({"de.json": "{}"})

    result = evaluate()

    assert (result.code, model.requests) == (2, [])
    assert "no current translation by a person" in result.stderr
