"""DeepL's text translation. What must not change is masked, as XML where the language allows."""

import re
from collections.abc import Sequence
from html import escape, unescape

from dragoman.config import deepl as languages
from dragoman.config.providers import PROVIDERS
from dragoman.formats.tags import TAG, tag_fault
from dragoman.model.batch import Batch, Brief
from dragoman.model.failures import FailureKind
from dragoman.model.units import Phrase
from dragoman.providers.credentials import Credential
from dragoman.providers.http import Response, request_json
from dragoman.providers.masking import split_protected
from dragoman.providers.replies import ProviderError, Reply

_FREE_URL = "https://api-free.deepl.com"
_QUOTA_EXCEEDED = 456
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f]"
_XML_MASK = re.compile(r"""<x id=["'](\d{1,6})["'] ?(?:/>|>[^<]*</x>)""")
_PLAIN_MASK = re.compile(r"\{ ?(\d{1,6}) ?\}")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_LATIN_LETTERS = [*"abvgdđežzijklmnoprstćufhcčš", "lj", "nj", "dž"]
_SERBIAN_LATIN = dict(zip("абвгдђежзијклмнопрстћуфхцчшљњџ", _LATIN_LETTERS, strict=True))
_OTHER_MODEL = "Set another `model` for this locale."


async def translate(
    brief: Brief, batch: Batch, credential: Credential, timeout_seconds: float
) -> Reply:
    if cause := languages.why_unsupported(brief.source_locale, brief.locale):
        raise ProviderError(FailureKind.PROVIDER_REQUEST, cause, advice=_OTHER_MODEL)
    phrases = [need.phrase for need in batch.needs]
    is_xml = languages.has_tag_handling(brief.source_locale, brief.locale)
    sent = list(map(_to_xml if is_xml else _to_plain, phrases))
    body = {"text": sent, **_options(brief, batch)}
    if is_xml:
        body |= {"tag_handling": "xml", "tag_handling_version": "v2", "ignore_tags": ["x"]}
    response = await call("POST", "/v2/translate", body, credential, timeout_seconds)
    texts = [translation["text"].text for translation in response.body["translations"].elements]
    if len(texts) != len(phrases):
        return Reply(texts)
    if languages.root_code(brief.locale) == "sr":
        texts = _in_serbian_script(brief.locale, sent, texts)
    return Reply(list(map(_from_xml if is_xml else _from_plain, phrases, texts)))


async def call(
    method: str, path: str, body: object, credential: Credential, timeout_seconds: float
) -> Response:
    """A successful response from the host that the key belongs to, or a `ProviderError`."""
    own_url = _FREE_URL if credential.key.endswith(":fx") else PROVIDERS["deepl"].base_url
    url = (credential.base_url or own_url).rstrip("/").removesuffix("/v2") + path
    headers = {"authorization": f"DeepL-Auth-Key {credential.key}"}
    response = await request_json(method, url, headers, body, credential, timeout_seconds)
    if response.status == _QUOTA_EXCEEDED:
        raise response.error(FailureKind.CREDIT_EXHAUSTED)
    if response.status == 529:
        raise response.error(FailureKind.PROVIDER_THROTTLED)
    if response.status >= 300:
        raise response.error()
    return response


def _options(brief: Brief, batch: Batch) -> dict[str, object]:
    context = [batch.context, *(need.phrase.note for need in batch.needs)]
    options = {
        "source_lang": languages.root_code(brief.source_locale).upper(),
        "target_lang": languages.target_code(brief.locale),
        # A line break within a paragraph ends no sentence.
        "split_sentences": "nonewlines",
        "context": "\n".join(filter(None, context)),
        "glossary_id": brief.glossary_id,
        "formality": languages.formality(brief.guidance, brief.locale),
        "custom_instructions": languages.custom_instructions(brief.guidance, brief.locale),
    }
    return {name: value for name, value in options.items() if value}


def _in_serbian_script(locale: str, sent: Sequence[str], texts: list[str]) -> list[str]:
    """DeepL has one code for both scripts, and does not say which it writes.

    Cyrillic converts to Latin exactly. The other way would garble foreign names.
    """
    if languages.script_of(locale) == "Latn":
        return [re.sub(r"\w+", lambda word: _serbian_latin(word[0]), text) for text in texts]
    # A name or an abbreviation that came back as it was may be Latin in either script.
    new_words = _words(texts) - _words(sent)
    if new_words and not any(map(_CYRILLIC.search, new_words)):
        cause = f"DeepL wrote Serbian in Latin letters, but {locale} is written in Cyrillic"
        raise ProviderError(FailureKind.PROVIDER_REQUEST, cause, advice=_OTHER_MODEL)
    return texts


def _words(texts: Sequence[str]) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", " ".join(texts).casefold()))


def _serbian_latin(word: str) -> str:
    letters = (
        _SERBIAN_LATIN.get(each) or _SERBIAN_LATIN.get(each.lower(), each).title()
        if _CYRILLIC.match(each)
        else each
        for each in word
    )
    return "".join(letters).upper() if word.isupper() else "".join(letters)


def _to_plain(phrase: Phrase) -> str:
    """Each tag and placeholder becomes a number in braces."""
    pieces = _plain_pieces(phrase)
    pieces[1::2] = [f"{{{index}}}" for index in range(1, len(pieces), 2)]
    return "".join(pieces)


def _from_plain(phrase: Phrase, text: str) -> str:
    return _unmask(_PLAIN_MASK.split(text), _plain_pieces(phrase))


def _plain_pieces(phrase: Phrase) -> list[str]:
    return split_protected(phrase, _PLAIN_MASK.pattern)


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
    pieces = _XML_MASK.split(xml)
    pieces[::2] = map(unescape, pieces[::2])
    return _unmask(pieces, split_protected(phrase, _NOT_IN_XML))


def _unmask(pieces: list[str], originals: Sequence[str]) -> str:
    """`pieces` has prose at even indexes, and at odd ones an index into `originals`."""
    protected = {str(index): originals[index] for index in range(1, len(originals), 2)}
    pieces[1::2] = [protected.get(number, "") for number in pieces[1::2]]
    return "".join(pieces)
