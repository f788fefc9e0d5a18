"""An `Excerpter` for each format whose entries a regular expression can find."""

import re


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
