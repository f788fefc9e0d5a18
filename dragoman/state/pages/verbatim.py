"""Carries a person's edits of code or front matter over to a changed source, line by line.

A `base` is the `line_digests` of the source that the person started from.
"""

import re
from collections.abc import Sequence

from dragoman.state.alignment import Mark, align
from dragoman.state.pages.line_merger import LineMerger, MergedCode
from dragoman.state.pages.lines import TOP, LineChanges, line_digests, split_digests

_KEY = re.compile(r"""["']?\w[\w.-]*+["']?(?=\s*+[:=])|\[|[-+.]{3}$""")


def merge_lines(base: str, edited: str, source: str) -> MergedCode:
    """The source with the edits applied.

    Where both changed a line's code, the source wins: wrong code is worse than an English comment.
    """
    sorted_like_base = _in_order_of_base(base, edited, source) if base else edited
    merger = LineMerger(base, sorted_like_base, source)
    merged = merger.with_all_edits() if base else merger.with_words_only()
    if sorted_like_base != edited:
        text = _in_order_of(list(_settings(edited)), merged.text)
        merged = MergedCode(text.split("\n"), merged.is_whole)
    # Lines of two versions may open and close their brackets in different places.
    if _open_brackets(source) == _open_brackets(edited) != _open_brackets(merged.text):
        return merger.with_words_only()
    return merged


def _open_brackets(code: str) -> list[int]:
    return [code.count(opener) - code.count(closer) for opener, closer in ("{}", "[]")]


def rebase(base: str, edited: str, source: str) -> str:
    """For a block that changed on both sides at once: the base with those of the source's
    changes that the person made too, in their own words. The others are still to be merged."""
    edited = _in_order_of_base(base, edited, source)
    human, new = LineChanges.between(base, edited), LineChanges.between(base, source)
    digests, now = [], split_digests(line_digests(source))
    for index, old in enumerate(["", *split_digests(base)], start=TOP):
        if index not in human.changed:
            digests.append(old)
        elif index in new.kept:
            digests.append(now[new.kept[index]])
        if human.added[index]:
            digests += (now[number] for number in new.added[index])
    return "".join(digests)


def _in_order_of_base(base: str, edited: str, source: str) -> str:
    """Lines tell nothing of a translated key that also moved, so such keys are put back first."""
    theirs, new = _settings(edited), _settings(source)
    if not theirs or not new:
        return edited
    found = align(*([Mark(one) for one in split_digests(d)] for d in (base, line_digests(source))))
    origins, places, line = {j: i for i, j in found.items()}, {}, 0
    for key, text in new.items():
        if line in origins and key in theirs:
            places[key] = origins[line]
        line += text.count("\n") + 1
    return _in_order_of(sorted(places, key=places.__getitem__), edited)


def _in_order_of(keys: Sequence[str], content: str) -> str:
    """The front matter with these keys in this order, in the places that they have between them."""
    settings = _settings(content)
    known = [key for key in keys if key in settings]
    waiting, moving = iter(known), set(known)
    parts = [settings[next(waiting) if key in moving else key] for key in settings]
    return "\n".join(parts) if parts else content


def _settings(content: str) -> dict[str, str]:
    """Front matter in parts, by their top-level keys. Empty for anything else."""
    if not content.startswith(("---", "+++")):
        return {}
    parts: list[tuple[str, list[str]]] = [("", [])]
    for line in content.split("\n"):
        # In TOML, all keys after a table's name are that table's.
        if parts[-1][1] and not parts[-1][0].startswith("[") and (key := _KEY.match(line)):
            parts.append((key[0].strip(" \t\"'"), []))
        parts[-1][1].append(line)
    settings = {key: "\n".join(lines) for key, lines in parts}
    return settings if len(settings) == len(parts) else {}
