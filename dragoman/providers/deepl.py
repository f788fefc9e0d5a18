"""DeepL's text translation. It takes no instructions, so what must not change travels as XML."""

import re
from html import escape, unescape

from dragoman.config.providers import PROVIDERS
from dragoman.formats.tags import TAG, tag_fault
from dragoman.model.batch import Batch, Brief
from dragoman.model.failures import FailureKind
from dragoman.model.locales import language_of, locale_key
from dragoman.model.units import Phrase
from dragoman.providers.credentials import Credential
from dragoman.providers.http import Response, request_json
from dragoman.providers.masking import split_protected
from dragoman.providers.replies import Reply

_FREE_URL = "https://api-free.deepl.com"
_QUOTA_EXCEEDED = 456
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f]"
_MASK = re.compile(r"""<x id=["'](\d{1,6})["'] ?(?:/>|>[^<]*</x>)""")
_SPAIN_AND_AFRICA = {"es", "ea", "ic", "gq"}


async def translate(brief: Brief, batch: Batch, credential: Credential, patience: float) -> Reply:
    phrases = [need.phrase for need in batch.needs]
    body: dict[str, object] = {
        "text": [_to_xml(phrase) for phrase in phrases],
        "source_lang": root_code(brief.source_locale).upper(),
        "target_lang": _target_code(brief.locale),
        "tag_handling": "xml",
        "tag_handling_version": "v2",
        "ignore_tags": ["x"],
        # A line break within a paragraph ends no sentence.
        "split_sentences": "nonewlines",
    }
    if context := "\n".join(filter(None, [batch.context, *(phrase.note for phrase in phrases)])):
        body["context"] = context
    if brief.glossary_id:
        body["glossary_id"] = brief.glossary_id
    response = await call("POST", "/v2/translate", body, credential, patience)
    texts = [translation["text"].text for translation in response.body["translations"].elements]
    if len(texts) != len(phrases):
        return Reply(texts)
    return Reply([_from_xml(phrase, text) for phrase, text in zip(phrases, texts, strict=True)])


async def call(
    method: str, path: str, body: object, credential: Credential, patience: float
) -> Response:
    """A successful response from the host that the key belongs to, or a `ProviderError`."""
    own_url = _FREE_URL if credential.key.endswith(":fx") else PROVIDERS["deepl"].base_url
    url = (credential.base_url or own_url).rstrip("/").removesuffix("/v2") + path
    headers = {"authorization": f"DeepL-Auth-Key {credential.key}"}
    response = await request_json(method, url, headers, body, credential, patience)
    if response.status == _QUOTA_EXCEEDED:
        raise response.error(FailureKind.CREDIT_EXHAUSTED)
    if response.status == 529:
        raise response.error(FailureKind.PROVIDER_THROTTLED)
    if response.status >= 300:
        raise response.error()
    return response


def root_code(locale: str) -> str:
    """How DeepL names a source language, or either side of a glossary."""
    language = language_of(locale)
    return "nb" if language == "no" else language


def _target_code(locale: str) -> str:
    language = root_code(locale)
    subtags = set(locale_key(locale).split("-")[1:])
    match language:
        case "en":
            return "EN-GB" if subtags - {"us", "ca"} else "EN-US"
        case "pt":
            return "PT-BR" if "br" in subtags else "PT-PT"
        case "zh":
            is_traditional = "hans" not in subtags and subtags & {"hant", "tw", "hk", "mo"}
            return "ZH-HANT" if is_traditional else "ZH-HANS"
        case "es" if subtags - _SPAIN_AND_AFRICA:
            return "ES-419"
        case _:
            return language.upper()


def _to_xml(phrase: Phrase) -> str:
    """Pairs of tags are XML as they stand. All else that is protected becomes an `<x>`."""
    pieces = split_protected(phrase, _NOT_IN_XML)
    is_nested = _has_paired_tags(phrase.text)
    xml = []
    for index, piece in enumerate(pieces):
        tag = TAG.fullmatch(piece)
        if index % 2 == 0:
            xml.append(escape(piece, quote=False))
        elif tag and not tag["empty"] and is_nested:
            xml.append(piece)
        else:
            # Seeing a placeholder's name helps DeepL to build the sentence around it.
            shown = escape(piece, quote=False) if piece.isprintable() and not tag else ""
            xml.append(f'<x id="{index}">{shown}</x>')
    return "".join(xml)


def _has_paired_tags(text: str) -> bool:
    """A catalog's text may hold something that only looks like half of a pair."""
    closed = {tag["number"] for tag in TAG.finditer(text) if tag["closes"]}
    opened = {tag["number"] for tag in TAG.finditer(text) if not (tag["closes"] or tag["empty"])}
    return opened == closed and tag_fault(text, text) is None


def _from_xml(phrase: Phrase, xml: str) -> str:
    originals = {str(n): piece for n, piece in enumerate(split_protected(phrase, _NOT_IN_XML))}
    pieces = _MASK.split(xml)
    pieces[::2] = map(unescape, pieces[::2])
    pieces[1::2] = [originals.get(number, "") for number in pieces[1::2]]
    return "".join(pieces)
