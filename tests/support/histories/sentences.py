"""A toy language in which every text says which sentence it is, in which version, and who wrote it.

    source      Harbor copies the *old* ledger daily
    translated  Harboro xab MARKC copieso theo *oldo* ledgero dailyo

The first word names the sentence and the last is its version. `xab` stands for a model's wording,
which is never the same twice, and `MARKC` for a person's edit. The two languages share no word and
have no numbers, so a text gives away no more than a real translation would.
"""

import random
import re
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

_NAMES = """Acorn Badger Candle Dolphin Ember Falcon Garnet Harbor Island Juniper Kettle Lantern
Meadow Nutmeg Orchid Pebble Quartz Raven Saddle Timber Umber Velvet Walnut Yarrow Zephyr Anvil
Beacon Cobalt Dagger Easel Fennel Glacier Hazel Ivory Jasper Kernel Lichen Marble Nectar Otter
Parsley Quiver Ribbon Sparrow Thistle Urchin Violet Wicker Almond Bramble Cinder Drizzle Elder
Ferret Gravel Heron Iris Jackal Kestrel Lupin Mantle Nettle Oyster Pepper Rafter Sorrel Tulip"""
_VERSIONS = """once twice thrice daily hourly weekly monthly yearly nightly rarely often never soon
late early slowly quickly gently loudly quietly safely freely partly wholly"""
_WORDS = """copies keeps opens sends reads moves checks counts sorts loads saves finds ledger folder
snapshot account server token window report archive message picture journal backup profile every
your some each old new large small shared hidden remote local with from into under beside before
after without button schedule printer network password invoice calendar channel mirror volume"""
NAMES, VERSIONS, WORDS = _NAMES.split(), _VERSIONS.split(), _WORDS.split()

_SOURCE = re.compile(rf"\b({'|'.join(NAMES)})\b.*?\b({'|'.join(VERSIONS)})\b", re.DOTALL)
_TRANSLATED = re.compile(
    rf"\b({'|'.join(NAMES)})o\b.*?\b({'|'.join(VERSIONS)})o\b( \{{#mark\w+\}})?", re.DOTALL
)
_MARK = re.compile(r"mark[a-z]+", re.IGNORECASE)
_WORDING = re.compile(r"\bx[a-z]+")
_MARKUP_OR_WORD = re.compile(r"(`.*?`|\]\(.*?\)|<.*?>|\{.*?\})|[A-Za-z]+")
# A person who rewrites a text ends its words in "u".
_REWRITTEN = re.compile(r"[a-z]u\b")


class Sentence(NamedTuple):
    name: str
    version: str
    text: str

    @property
    def marks(self):
        return marks_in(self.text)

    @property
    def links(self):
        return re.findall(r"\]\((.*?)\)", self.text)

    @property
    def gist(self):
        """All that a formatter cannot change."""
        return (
            self.version,
            self.marks,
            (*_WORDING.findall(self.text), *_REWRITTEN.findall(self.text)),
        )


def marks_in(text):
    return frozenset(mark.upper() for mark in _MARK.findall(text))


def letters(number):
    return (letters(number // 26 - 1) if number >= 26 else "") + ascii_lowercase[number % 26]


def version_of(name, number):
    return VERSIONS[(NAMES.index(name) + number) % len(VERSIONS)]


def sentence(name, length=6, markup=""):
    """Its first version. `markup` has `{word}` and `{name}` to fill in, and replaces one word."""
    words = random.Random(name).sample(WORDS, length)
    if markup:
        words[1] = markup.format(word=words[1], name=name.lower())
    return " ".join([name, *words, version_of(name, 0)])


@lru_cache(256)
def sources_in(text):
    return tuple(Sentence(found[1], found[2], found[0]) for found in _SOURCE.finditer(text))


@lru_cache(256)
def translations_in(text):
    return tuple(Sentence(found[1], found[2], found[0]) for found in _TRANSLATED.finditer(text))


def translated(source, *extras):
    text = _MARKUP_OR_WORD.sub(lambda found: found[1] or f"{found[0]}o", source)
    return with_words(text, *extras)


def with_words(text, *words):
    return re.sub(r"\w+", lambda name: " ".join([name[0], *words]), text, count=1)


def rewritten(text):
    """Other words for the same meaning."""
    return re.sub(rf"(?<![a-z])({'|'.join(WORDS)})o(?![a-z])", r"\1u", text)


class Model:
    """Translates faithfully. Of a person's text for the same sentence it keeps the wording."""

    def __init__(self):
        self.asked = []
        # The sentence for which it gives no translation.
        self.stumbling_block = None

    def into(self, locale):
        """Its words are the same in every language."""
        return self

    def answer(self, source, previous_human):
        (wanted,) = sources_in(source)
        if wanted.name == self.stumbling_block:
            return ""
        self.asked.append(wanted)
        human = [old.text for old in translations_in(previous_human) if old.name == wanted.name]
        if not human:
            return translated(source, f"x{letters(len(self.asked))}")
        text = translated(source, *re.findall(r"\b(?:MARK[A-Z]+|x[a-z]+)", human[0]))
        return rewritten(text) if _REWRITTEN.search(human[0]) else text
