"""Findings that a repository has accepted, so that only new and changed ones fail its check."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.items import STATE_FOLDER
from dragoman.model.reports import ItemReport
from dragoman.repository.tree import Tree

BASELINE = f"{STATE_FOLDER}/baseline"

_HEADER = (
    "# Findings that `dragoman check` accepts. `dragoman check --update-baseline` writes this.\n"
)
_ENTRY = re.compile(r"(.+) (\S+) (\S+) ([0-9a-f]{12})")
_LINE_NUMBER = re.compile(r"(?<=\w):\d+\b")


class BaselineUse(Enum):
    APPLY = auto()
    IGNORE = auto()
    UPDATE = auto()


class Fingerprint(NamedTuple):
    """Names a finding by the text that it is about, so that it outlasts edits around that."""

    target: str
    locale: str
    code: str
    digest: str


def fingerprint(item: ItemReport, finding: Finding, subject: str) -> Fingerprint:
    about = _LINE_NUMBER.sub("", finding.message), " ".join(subject.split())
    return Fingerprint(item.target, item.locale, finding.code, digest(*about, length=12))


def read_baseline(tree: Tree) -> Counter[Fingerprint]:
    accepted: Counter[Fingerprint] = Counter()
    text = (tree.read(BASELINE) or b"").decode("utf-8-sig", "replace")
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if entry := _ENTRY.fullmatch(line):
            accepted[Fingerprint(*entry.groups())] += 1
        elif line and not line.startswith("#"):
            raise ConfigError(
                f"{BASELINE}:{number}: this line names no finding. Remove it, or write the file "
                "anew: delete it and run `dragoman check --update-baseline`."
            )
    return accepted


def write_baseline(accepted: Iterable[Fingerprint]) -> bytes | None:
    """None where nothing is accepted, so that no file is needed."""
    lines = sorted(" ".join(entry) + "\n" for entry in accepted)
    return "".join([_HEADER, *lines]).encode() if lines else None
