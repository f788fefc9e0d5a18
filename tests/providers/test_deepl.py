import pytest

from dragoman.config.loading import load_config
from dragoman.model.failures import FailureKind
from dragoman.model.timing import Timing
from dragoman.model.units import Phrase
from dragoman.translation.sending import send_batch
from tests.support.batches import batch, brief
from tests.support.folders import l10n
from tests.support.model import Response, echo
from tests.support.services import DeepL
from tests.support.trees import MemoryTree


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


async def test_its_meaning_is_checked_like_a_chat_models(deepl):
    deepl.translate = {"Save": "Speichern", "Up to 25 MB": "Bis zu 250 MB"}.get

    outcome = await send(deepl, batch("Save", "Up to 25 MB"), checks_meaning=True)

    assert outcome.accepted == {"Save": "Speichern"}
    assert outcome.doubted == {"Up to 25 MB": "Bis zu 250 MB"}


async def test_a_lost_mask_is_rejected(deepl):
    deepl.script(Response({"translations": [{"text": 'Starte <x id="9"/>'}]}))

    assert (await send(deepl, batch("Run <g1/>"))).rejected == {"Run <g1/>": "it lost <g1/>"}


async def test_locales_become_its_language_codes(deepl):
    codes = {
        "de_AT": "DE",
        "no": "NB",
        "de-CH": "DE-CH",
        "fr_CA": "FR-CA",
        "fr-BE": "FR",
        "fil": "TL",
        "ku": "KMR",
        "fa-AF": "PRS",
        "iw": "HE",
        "pt": "PT-BR",
        "pt-PT": "PT-PT",
        "pt-AO": "PT-PT",
        "pt_BR": "PT-BR",
        "en-AU": "EN-GB",
        "es-ES": "ES",
        "es-MX": "ES-419",
        "zh-CN": "ZH-HANS",
        "zh_TW": "ZH-HANT",
        "zh-Hans-HK": "ZH-HANS",
    }
    for locale in codes:
        source_locale = "ja" if locale.startswith("en") else "en"
        assert (await send(deepl, batch("Hi"), locale=locale, source_locale=source_locale)).accepted

    assert [request.body["target_lang"] for request in deepl.requests] == list(codes.values())


@pytest.mark.parametrize(("source", "target"), [("en", "th"), ("en", "de-CH"), ("th", "de")])
async def test_a_language_without_tag_handling_gets_masked_plain_text(deepl, source, target):
    phrase = Phrase("<g1>R&D</g1> {n} < {7}", "plain", placeholders=("{n}",))

    outcome = await send(deepl, batch(phrase), source_locale=source, locale=target)

    assert deepl.requests[0].body["text"] == ["{1}R&D{3} {5} < {7}"]
    assert outcome.accepted == {phrase.text: "<g1>Р&Д</g1> {n} < {7}"}


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("en", "en-GB", "back unchanged"),
        ("zh-Hans", "zh-TW", "back unchanged"),
        ("en", "uz-Cyrl", "only one script"),
        ("en", "pa-PK", "only one script"),
    ],
)
async def test_what_it_would_get_wrong_is_not_sent(deepl, source, target, cause):
    failure = (await send(deepl, batch("Color"), source_locale=source, locale=target)).failure

    assert (failure.kind, deepl.requests) == (FailureKind.PROVIDER_REQUEST, [])
    assert cause in failure.message and "another `model`" in failure.message


@pytest.mark.parametrize(
    ("locale", "reply", "written"),
    [
        ("sr", "Љубав за GitHub", "Љубав за GitHub"),
        ("sr", "GitHub", "GitHub"),
        ("sr-Latn", "Љубав, ЊЕГОШ и џеп за GitHub", "Ljubav, NJEGOŠ i džep za GitHub"),
        ("sr-ME", "Ljubav za GitHub", "Ljubav za GitHub"),
        ("sr-Cyrl", "Ljubav za GitHub", None),
    ],
)
async def test_serbian_is_written_in_the_locales_script_or_not_at_all(
    deepl, locale, reply, written
):
    deepl.translate = lambda _: reply

    outcome = await send(deepl, batch("Love for GitHub"), locale=locale)

    assert outcome.accepted.get("Love for GitHub") == written
    assert written or "written in Cyrillic" in outcome.failure.message


async def test_guidance_goes_along_as_far_as_deepl_takes_it(deepl):
    short = "Be warm.\nKeep it\nshort.\n\nFormality: formal\n- Formality: Informal"
    long = " ".join(f"Rule {number} is a rule of middling length." for number in range(200))
    for locale, guidance in [("de", short), ("nl", short), ("de", long)]:
        assert (await send(deepl, batch("Hello"), locale=locale, guidance=guidance)).accepted

    german, dutch, cut = (request.body for request in deepl.requests)
    assert german["custom_instructions"] == ["Be warm.\nKeep it short."]
    assert german["formality"] == dutch["formality"] == "prefer_less"
    assert cut["custom_instructions"][-1].endswith("Rule 199 is a rule of middling length.")


async def test_a_locale_names_its_own_form_of_address(deepl):
    await send(deepl, batch("Hello"), locale="pt_informal", guidance="Formality: formal")

    [body] = (request.body for request in deepl.requests)
    assert (body["target_lang"], body["formality"]) == ("PT-BR", "prefer_less")


@pytest.mark.parametrize(
    ("guidance", "warned"),
    [
        ("Formality: formal", []),
        ("Be warm.", ["no guidance for nl"]),
        ("Be warm. " * 400, ["only the end of the guidance for de", "no guidance for nl"]),
    ],
)
def test_guidance_that_deepl_cannot_take_is_warned_of(guidance, warned):
    document = l10n("model: deepl/default", targets="[de, nl]", body=guidance)

    config = load_config(MemoryTree({"L10N.md": document, "docs/a.md": "A", "docs/b.md": "B"}))

    assert all(text in each.message for text, each in zip(warned, config.warnings, strict=True))
