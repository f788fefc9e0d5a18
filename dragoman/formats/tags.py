"""Numbered tags, which stand for markup in what a model sees: `<g1>words</g1>` and `<g2/>`."""

import re
from collections import Counter
from collections.abc import Mapping

TAG = re.compile(r"<(?P<closes>/?)g(?P<number>\d{1,6})(?P<empty> ?/)?>")


def tag_fault(source: str, translation: str) -> str | None:
    """Why the translation's tags are wrong. Each may move, but comes back once and nested."""
    if "<" not in source and "<" not in translation:
        return None
    wanted = Counter(_spelling(tag) for tag in TAG.finditer(source))
    found = Counter(_spelling(tag) for tag in TAG.finditer(translation))
    if lost := wanted - found:
        return f"it lost {', '.join(lost)}"
    if invented := found - wanted:
        return f"it invented or repeated {', '.join(invented)}"
    open_tags: list[str] = []
    for tag in TAG.finditer(translation):
        if tag["empty"]:
            continue
        if not tag["closes"]:
            open_tags.append(tag["number"])
        elif not open_tags or open_tags.pop() != tag["number"]:
            return f"{tag[0]} is not properly nested"
    if emptied := _empty_pairs(translation) - _empty_pairs(source):
        return f"it left nothing inside {', '.join(sorted(emptied))}"
    return None


def renumbered(text: str, numbers: Mapping[int, int]) -> str:
    """`numbers` gives the new number for an old one."""

    def spell(tag: re.Match[str]) -> str:
        number = int(tag["number"])
        return f"<{tag['closes']}g{numbers.get(number, number)}{tag['empty'] or ''}>"

    return TAG.sub(spell, text)


def _empty_pairs(text: str) -> set[str]:
    return set(re.findall(r"(<g\d+>)\s*+</g", text))


def _spelling(tag: re.Match[str]) -> str:
    return tag[0].replace(" ", "")
