"""Cuts an old version of a catalog down to little more than the texts that a later one lacks.

A catalog may have a thousand versions, and reading one whole takes many times as long as this.
"""

import re
from typing import Protocol


class Excerpter(Protocol):
    def __init__(self, source: bytes) -> None:
        """Today's."""

    def excerpts(self, source: bytes, target: bytes) -> tuple[bytes, bytes] | None:
        """Of each earlier version in turn. None if the one before it had all its texts.

        A file that cannot be cut stays whole. An excerpt may be invalid, though its file is not.
        """


class _EntryExcerpter:
    """Takes out the simple entries that have not changed, and leaves all else."""

    # Its first group is the entry, and its second the key.
    entry: re.Pattern[bytes]

    def __init__(self, source: bytes) -> None:
        self._entries, self._rest = self._split(source)

    def excerpts(self, source: bytes, target: bytes) -> tuple[bytes, bytes] | None:
        later, later_rest = self._entries, self._rest
        self._entries, self._rest = entries, rest = self._split(source)
        if entries <= later and rest == later_rest:
            return None
        same = {key for _, key in entries & later} - {key for _, key in entries - later}

        def cut(data: bytes) -> bytes:
            return self.entry.sub(lambda found: b"" if found[2] in same else found[0], data)

        return cut(source), cut(target)

    def _split(self, source: bytes) -> tuple[set[tuple[bytes, bytes]], bytes]:
        parts = self.entry.split(source)
        return set(zip(parts[1::3], parts[2::3], strict=True)), b"".join(parts[::3])


class AndroidExcerpter(_EntryExcerpter):
    entry = re.compile(rb'(<string name="([^"]++)"[^<>/]*+>[^<]*+</string>)\s*+')


class ResxExcerpter(_EntryExcerpter):
    entry = re.compile(
        rb'(<data name="([^"]++)"[^<>/]*+>\s*+<value>[^<]*+</value>)'
        rb"\s*+(?:<comment>[^<]*+</comment>\s*+)?</data>\s*+"
    )


class StringsExcerpter(_EntryExcerpter):
    entry = re.compile(
        rb'^(?:/\*[^*\n]*+\*/\r?\n)?("([^"\\\n]++)" ?= ?"(?:[^"\\\n]|\\.)*+";)\r?\n\s*+',
        re.MULTILINE,
    )


class PropertiesExcerpter(_EntryExcerpter):
    """A backslash at the end of a line joins the next to it."""

    entry = re.compile(rb"^(?<!\\\n)(?<!\\\r\n)(([\w.-]++) ?=[^\r\n]*+)(?<!\\)\r?\n", re.MULTILINE)
