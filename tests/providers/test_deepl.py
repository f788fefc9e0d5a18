import pytest

from dragoman.model.options import Timing
from dragoman.model.units import Phrase
from dragoman.translation.sending import send_batch
from tests.support.batches import batch, brief
from tests.support.model import Response, echo
from tests.support.services import DeepL


@pytest.fixture
def deepl():
    with DeepL() as service:
        yield service


async def send(deepl, sent, **fields):
    return await send_batch(brief(deepl.name, **fields), sent, deepl.credential, Timing())


async def test_sends_tags_as_xml_with_the_context_and_the_glossary(deepl):
    phrase = Phrase("<g1>R&D</g1> <g2/> {n}", note="A menu.", placeholders=("{n}",))

    await send(deepl, batch(phrase, context="# Teams"), glossary_id="abc")

    body = deepl.requests[0].body
    assert body["text"] == ['<g1>R&amp;D</g1> <x id="5"></x> <x id="7">{n}</x>']
    assert (body["context"], body["glossary_id"]) == ("# Teams\nA menu.", "abc")


@pytest.mark.parametrize(
    "text", ["a <b>bold</b> &amp; a < b", "only <g1> opens", '<x id="1">x</x>', "\x1b[1mloud"]
)
async def test_text_that_is_not_well_formed_xml_comes_back_as_it_was(deepl, text):
    deepl.translate = echo

    assert (await send(deepl, batch(Phrase(text, "plain")))).accepted == {text: text}


async def test_a_lost_mask_is_rejected(deepl):
    deepl.script(Response({"translations": [{"text": 'Starte <x id="9"/>'}]}))

    assert (await send(deepl, batch("Run <g1/>"))).rejected == {"Run <g1/>": "it lost <g1/>"}


async def test_locales_become_its_language_codes(deepl):
    codes = {
        "de_AT": "DE",
        "no": "NB",
        "pt": "PT-PT",
        "pt_BR": "PT-BR",
        "en-AU": "EN-GB",
        "es-ES": "ES",
        "es-MX": "ES-419",
        "zh-CN": "ZH-HANS",
        "zh_TW": "ZH-HANT",
        "zh-Hans-HK": "ZH-HANS",
    }
    for locale in codes:
        await send(deepl, batch("Hello"), locale=locale)

    assert [request.body["target_lang"] for request in deepl.requests] == list(codes.values())
