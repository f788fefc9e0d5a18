"""Imports, link definitions and footnotes that a person uses after the source drops them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from dragoman.state.pages.rows import CODE_SPAN, Row

_LABEL_DEFINED = re.compile(r"\s*+\[([^\[\]]++)\]:")
_LABEL_USED = re.compile(r"\[([^\[\]]++)\](?![(:]|\[[^\]^])")
_IMPORTED = re.compile(r"""^import\s([^'"]{0,5000}?)\bfrom\b""", re.MULTILINE)
_EXPORTED = re.compile(r"^export\s++(?:const|let|function)\s++(\w++)", re.MULTILINE)
_BOUND = re.compile(r"\b(?!as\b)\w++(?!\s++as\b)")
# A component, or the start of an expression.
_NAME_USED = re.compile(r"<([A-Z]\w*+)|\{\s*+(\w++)")


def definitions(rows: Iterable[Row]) -> dict[Row, set[str]]:
    """The names that some of the rows define. A label has its brackets."""
    found: dict[Row, set[str]] = {}
    names: set[str] = set()
    for row in rows:
        if row.family == "esm":
            clauses = " ".join(_IMPORTED.findall(row.text))
            found[row] = {*_BOUND.findall(clauses), *_EXPORTED.findall(row.text)}
        elif row.family == "definition" or row.kind.startswith("footnote"):
            # A footnote's further paragraphs go with its first.
            label = _LABEL_DEFINED.match(row.text)
            found[row] = names = {_as_label(label[1])} if label else names
    return found


def defined_names(rows: Iterable[Row]) -> set[str]:
    return set[str]().union(*definitions(rows).values())


def undefined_names(source: Sequence[Row], old: Sequence[Row], new: Sequence[Row]) -> set[str]:
    """Those that the new target uses, and that only the old one or the source defines."""
    labels = set(filter(is_label, defined_names(source)))
    known = labels | defined_names(old)
    lost = known and known - defined_names(new)
    used = lost and lost.intersection(_uses(new))
    # The source itself may use a name that nothing defines.
    return used and used - (set(_uses(source)) - labels)


def label_of(row: Row) -> str:
    """Empty for any row but a link's definition."""
    found = _LABEL_DEFINED.match(row.text) if row.family == "definition" else None
    return _as_label(found[1]) if found else ""


def is_label(name: str) -> bool:
    return name.startswith("[")


def _uses(rows: Iterable[Row]) -> Iterator[str]:
    for block in (cell.block for row in rows for cell in row.cells):
        if not block.kind.endswith(("code", "esm")):
            text = CODE_SPAN.sub("", block.content)
            yield from map(_as_label, _LABEL_USED.findall(text))
            yield from map("".join, _NAME_USED.findall(text))


def _as_label(text: str) -> str:
    return f"[{' '.join(text.casefold().split())}]"
