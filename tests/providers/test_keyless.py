"""The two models that run in this process. t5-small is the real one, downloaded if need be."""

import os
import subprocess
import sys

import pytest

from dragoman.model.failures import FailureKind
from dragoman.model.timing import Timing
from dragoman.model.units import Phrase
from dragoman.providers.credentials import Credential
from dragoman.providers.local.sentences import Kept, cut
from dragoman.providers.local.weights import prepare
from dragoman.translation.sending import send_batch
from tests.support.batches import batch, brief
from tests.support.model import StandInModel

pytestmark = pytest.mark.slow

T5 = "local/t5-small"
PAGES = Phrase("Page %(page)d of %(total)d", "python-format", "", ("%(page)d", "%(total)d"))
PREPARE = f"from dragoman.providers.local.weights import prepare; prepare({T5!r}, print)"


async def translate(model, *phrases, locale="de"):
    outcome = await send_batch(brief(model, locale), batch(*phrases), Credential(), Timing())
    assert (outcome.failure, outcome.rejected) == (None, {})
    assert (outcome.usage.cost, outcome.usage.unpriced_requests) == (0, 0)
    return list(outcome.accepted.values())


async def test_pseudo_accents_everything_but_tags_and_placeholders():
    assert await translate("pseudo/accents", "Run <g1>it</g1> <g2/>", PAGES) == [
        "Ŕúñ <g1>íţ</g1> <g2/>",
        "Þáĝé %(page)d óƒ %(total)d",
    ]


async def test_t5_writes_real_german():
    save, pages, umlauts = await translate(
        T5,
        "Click <g1>Save</g1> and restart <g2/>.",
        PAGES,
        "Open the file. Changes are saved\nautomatically.",
    )

    assert save.startswith("Klicken Sie auf <g1>Speichern</g1>")
    assert pages == "Seite %(page)d von %(total)d"
    assert umlauts == "Öffnen Sie die Datei. Änderungen werden automatisch gespeichert."


async def test_t5_writes_french_and_romanian():
    assert "en œuvre" in (await translate(T5, "The implementation is slow.", locale="fr_CA"))[0]
    assert "sigur" in (await translate(T5, "Are you sure?", locale="ro"))[0]


async def test_t5_keeps_what_it_cannot_spell_and_invents_nothing():
    signs, number = await translate(T5, "See note [1] about the © sign → in Ørsted.", "42 <g1/>")

    assert all(kept in signs for kept in ("[1]", "©", "→", "Ørsted"))
    assert number == "42 <g1/>"


async def test_t5_refuses_a_language_that_it_would_answer_in_german():
    outcome = await send_batch(brief(T5, "es"), batch("Hello"), Credential(), Timing())

    assert outcome.failure.kind == FailureKind.CONFIGURATION


def test_a_phrase_is_cut_into_masked_sentences():
    parts = cut(Phrase("<g1>Go on.</g1> Use <g2/>, e.g. as in [1]. Done"), lambda _: True)

    assert [part.masked for part in parts if not isinstance(part, Kept)] == [
        "Go on.",
        "Use [1], e.g. as in [2].",
        "Done",
    ]


@pytest.mark.parametrize("answer", ["Nur [1] hier", "[2] hier [1]", "Hier [1] [2]", "[1]a[2][2]"])
def test_an_answer_with_damaged_masks_is_not_used(answer):
    [sentence] = cut(Phrase("Click <g1>here</g1> now"), lambda _: True)

    assert sentence.unmask(answer) is None


def first_use(cache, **variables):
    return subprocess.Popen(
        [sys.executable, "-P", "-c", PREPARE],
        env={**os.environ, "DRAGOMAN_CACHE": str(cache), **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_two_first_uses_at_once_leave_one_whole_model(tmp_path, monkeypatch):
    processes = [first_use(tmp_path), first_use(tmp_path)]
    outputs = [process.communicate()[0] for process in processes]

    assert [process.returncode for process in processes] == [0, 0], outputs
    assert "Downloading google-t5/t5-small" in "".join(outputs)
    [folder] = [path for path in (tmp_path / "models").iterdir() if path.is_dir()]
    assert (folder / "model.bin").stat().st_size > 50_000_000
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path))
    prepare(T5, announce=pytest.fail)


def test_a_failed_download_says_so_and_leaves_no_model(tmp_path):
    with StandInModel() as not_a_hub:
        process = first_use(tmp_path, HF_ENDPOINT=not_a_hub.url, HF_HOME=str(tmp_path / "hub"))
        output = process.communicate()[0]

    assert "ConfigError: Cannot download google-t5/t5-small" in output
    assert not list(tmp_path.rglob("model.bin"))
