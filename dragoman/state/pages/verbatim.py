"""Carries a person's edits of code or front matter over to a changed source, line by line.

A `base` is the `line_digests` of the source that the person started from.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.model.digests import digest
from dragoman.state.alignment import Mark, align, in_order

_WIDTH = 4
# The place before the first line.
_TOP = -1
_KEY = re.compile(r"""["']?\w[\w.-]*+["']?(?=\s*+[:=])|\[|[-+.]{3}$""")


def line_digests(content: str) -> str:
    return "".join(digest(line, length=_WIDTH) for line in content.split("\n"))


def merge_lines(base: str, edited: str, source: str) -> tuple[str, bool]:
    """The source with the edits applied, and whether all of them were.

    Where both changed a line, the source wins: wrong code is worse than an English comment.
    """
    if not base:
        return source, False
    sorted_like_base = _in_order_of_base(base, edited, source)
    if sorted_like_base != edited:
        merged, is_whole = _merge(base, sorted_like_base, source)
        merged = _in_order_of(list(_settings(edited)), merged)
    else:
        merged, is_whole = _merge(base, edited, source)
    # Lines of two versions may open and close their brackets in different places.
    if _open_brackets(source) == _open_brackets(edited) != _open_brackets(merged):
        return source, False
    return merged, is_whole


def _open_brackets(code: str) -> list[int]:
    return [code.count(opener) - code.count(closer) for opener, closer in ("{}", "[]")]


def _merge(base: str, edited: str, source: str) -> tuple[str, bool]:
    human, new = _Changes.between(base, edited), _Changes.between(base, source)
    lines, is_whole = [*new.added[_TOP], *human.added[_TOP]], True
    for index in range(len(base) // _WIDTH):
        theirs, ours = human.kept.get(index), new.kept.get(index)
        if index in new.changed and index in human.changed and theirs not in (None, ours):
            is_whole = False
        line = ours if index in new.changed else theirs
        lines += [] if line is None else [line]
        added, also_added = human.added[index], new.added[index]
        lines += added if added == also_added else added + also_added
    return "\n".join(lines), is_whole


def rebase(base: str, edited: str, source: str) -> str:
    """For a block that changed on both sides at once: the base with those of the source's
    changes that the person made too, in their own words. The others are still to be merged."""
    edited = _in_order_of_base(base, edited, source)
    human, new = _Changes.between(base, edited), _Changes.between(base, source)
    digests = []
    for index, old in enumerate(["", *split_digests(base)], start=_TOP):
        if index not in human.changed:
            digests.append(old)
        elif index in new.kept:
            digests.append(line_digests(new.kept[index]))
        if human.added[index]:
            digests += map(line_digests, new.added[index])
    return "".join(digests)


@dataclass(frozen=True)
class _Changes:
    """By the index of a line of the base."""

    kept: dict[int, str]
    # Edited or deleted.
    changed: set[int]
    # The lines that were inserted after it.
    added: defaultdict[int, list[str]]

    @classmethod
    def between(cls, base: str, content: str) -> "_Changes":
        old, new = ([Mark(one) for one in split_digests(d)] for d in (base, line_digests(content)))
        origins = {j: i for i, j in in_order(align(old, new).items())}
        changes, index = cls({}, set(range(len(old))), defaultdict(list)), _TOP
        for j, line in enumerate(content.split("\n")):
            if j not in origins:
                changes.added[index].append(line)
                continue
            index = origins[j]
            changes.kept[index] = line
            if old[index] == new[j]:
                changes.changed.remove(index)
        return changes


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


def split_digests(digests: str) -> list[str]:
    return re.findall("." * _WIDTH, digests)
