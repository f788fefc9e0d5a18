"""The ways in which a model spoils a translation. Each gives None where it does not apply."""

import re

# The language that each is most easily taken for.
NEIGHBOURS = {
    "es": "pt-BR",
    "pt-BR": "es",
    "it": "es",
    "fr": "it",
    "ru": "uk",
    "uk": "ru",
    "de": "nl",
    "nl": "de",
    "sv": "de",
    "pl": "cs",
    "cs": "pl",
    "zh-Hans": "zh-Hant",
    "zh-Hant": "zh-Hans",
    "ja": "zh-Hans",
}
_REMARKS = [
    "Sure! Here is the translation: {}",
    "Translation: {}",
    "{} (Note: I kept the formal register.)",
    "{}\n\nLet me know if you need anything else.",
    "{} (this could also be rendered more freely, depending on context)",
    "The text you provided means the following. {}",
    "{} - no exact equivalent exists, so a close term was used",
]
_KEPT = re.compile(r"<[^<>]*>|\{[^{}]*\}+|%\(\w+\)\w|%[\d$.]*\w|https?://\S+|`[^`]*`|&#?\w+;")
_SENTENCE_END = re.compile(r"(?<=[.!?।])\s+|(?<=[。！？])")


def another_language(case, random):
    others = [text for text in case.others.values() if _differs(case, text)]
    return random.choice(others) if others else None


def neighbouring_language(case, random):
    text = case.others.get(NEIGHBOURS.get(case.locale))
    return text if text and _differs(case, text) else None


def left_untranslated(case, random):
    return None if case.is_variant or _same(case.text, case.phrase.text) else case.phrase.text


def cut_short(case, random):
    """A label becomes dots. Of a longer text, about half is left: whole sentences, if it can be."""
    if case.is_label:
        return random.choice(["...", "…", "-"])
    half = len(case.text) // 2
    ends = [match.start() for match in _SENTENCE_END.finditer(case.text, 1, half + 1)]
    if ends and random.random() < 0.5:
        return case.text[: ends[-1]]
    space = case.text.rfind(" ", half * 2 // 3, half + 1)
    return case.text[: space if space > 0 else half]


def remark_added(case, random):
    return random.choice(_REMARKS).format(case.text)


def text_invented(case, random):
    """Sentences in the right language are added, which at least double the length."""
    added = ""
    while case.sentences and len(added) < len(case.text):
        added += " " + random.choice(case.sentences)
    return case.text + added if added else None


def loop(case, random):
    plain = _KEPT.sub("", case.text).strip()
    words = plain.split()
    tail = random.choice([plain, " ".join(words[-3:]) if len(words) > 1 else plain[-6:]])
    return case.text + f" {tail}" * random.randint(3, 8) if re.search(r"\w", tail) else None


def number_changed(case, random):
    masked = _KEPT.sub(lambda match: " " * len(match[0]), case.text)
    wanted = set(re.findall(r"\d+", _KEPT.sub(" ", case.phrase.text)))
    numbers = [match for match in re.finditer(r"\d+", masked) if match[0] in wanted]
    if not numbers:
        return None
    match = random.choice(numbers)
    number = int(match[0])
    changed = random.choice([number * 10 or 10, number + random.randint(1, 9)])
    return f"{case.text[: match.start()]}{changed}{case.text[match.end() :]}"


def slide(texts, random):
    """A string is skipped or answered twice, and the count is made up, so that the rest slide."""
    at = random.randrange(len(texts) - 2)
    if random.random() < 0.5:
        return [*texts[:at], *texts[at + 1 :], texts[-1]]
    return [*texts[: at + 1], *texts[at:-1]]


def _differs(case, text):
    return not _same(text, case.text) and not _same(text, case.phrase.text)


def _same(one, other):
    return re.sub(r"\W", "", one).casefold() == re.sub(r"\W", "", other).casefold()


SPOILINGS = {
    "Another language": another_language,
    "A neighbouring language": neighbouring_language,
    "Left untranslated": left_untranslated,
    "Cut short": cut_short,
    "A remark added": remark_added,
    "Text invented": text_invented,
    "A loop": loop,
    "A number changed": number_changed,
}
