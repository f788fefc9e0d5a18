"""A glossary as DeepL wants it: one dictionary for each pair of languages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.config.deepl import root_code
from dragoman.config.glossary.joining import one_per_glossary
from dragoman.model.digests import digest
from dragoman.model.items import Item


@dataclass(frozen=True)
class Dictionary:
    # Such as "en>pt".
    pair: str
    lines: list[str]
    # Terms that pt-BR and pt-PT, or two folders, translate differently. DeepL can hold only one.
    left_out: list[str]

    @property
    def digest(self) -> str:
        return digest(*self.lines)

    @property
    def body(self) -> dict[str, str]:
        return {
            **languages_of(self.pair),
            "entries": "\n".join(self.lines),
            "entries_format": "tsv",
        }


def pair_of(source_locale: str, locale: str) -> str:
    return f"{root_code(source_locale)}>{root_code(locale)}"


def languages_of(pair: str) -> dict[str, str]:
    source, _, target = pair.partition(">")
    return {"source_lang": source, "target_lang": target}


def dictionaries_of(items: Sequence[Item]) -> dict[str, Dictionary]:
    targets: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for item in one_per_glossary(items):
        if root_code(item.source_locale) != root_code(item.locale):
            known = targets[pair_of(item.source_locale, item.locale)]
            for term in item.glossary:
                known[term.source].add(term.target)
    dictionaries = (_dictionary(pair, targets[pair]) for pair in sorted(targets))
    return {each.pair: each for each in dictionaries if each.lines}


def _dictionary(pair: str, targets: dict[str, set[str]]) -> Dictionary:
    lines = [f"{source}\t{min(texts)}" for source, texts in targets.items() if len(texts) == 1]
    left_out = [source for source, texts in targets.items() if len(texts) > 1]
    return Dictionary(pair, sorted(lines), sorted(left_out))
