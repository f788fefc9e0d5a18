"""The glossary as a CSV file, read the way spreadsheets save it and written safely for them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from dragoman.config.glossary.headings import locale_named
from dragoman.config.glossary.terms import Glossary, normal_term
from dragoman.model.failures import ConfigError
from dragoman.model.items import Term
from dragoman.model.locales import language_of, locale_key, same_locale

SIZE_LIMIT = 10 * 1024 * 1024

_Row = tuple[int, list[str]]

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\A"?sep=([,;\t|])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_HEADER_SEARCH_ROWS = 50
# No UTF-8 file can hold this character.
_LAST_ROW = "\ud800"
# A spreadsheet would run such a cell as a formula, were it not for an apostrophe before it.
_FORMULA = re.compile(r"'*[=+\-@]")
# The codes of Indonesian and Norwegian, which more often head a column of ids or numbers.
_NUMBERING = ("id", "no")


class GlossarySheet(NamedTuple):
    glossary: Glossary
    # The headings that name no language.
    ignored_columns: list[str]
    # Those of the rows that lack a term, or any translation.
    ignored_lines: list[int]


def read_glossary(path: str, data: bytes, source_locale: str) -> Glossary:
    return read_sheet(path, data, source_locale).glossary


def read_sheet(path: str, data: bytes, source_locale: str) -> GlossarySheet:
    """`ConfigError` names the line and the cause where the file cannot be understood."""
    text = _decode(path, data)
    separator, header_line, columns = _find_header(path, text, source_locale)
    source_column = _source_column(columns, source_locale)
    rows = [row for row in _rows(path, text, separator) if row[0] >= header_line]
    _check_widths(path, rows, separator)
    targets = {
        column: locale
        for column, locale in columns.items()
        if column != source_column and not _is_numbering(rows, column, source_column, len(columns))
    }
    _check_repeats(f"{path}:{header_line}", [columns[source_column], *targets.values()])
    (_, headings), *body = rows
    return GlossarySheet(
        {code: _read_terms(path, body, source_column, n, code) for n, code in targets.items()},
        [name for n, name in enumerate(headings) if name and n not in (source_column, *targets)],
        [
            line
            for line, cells in body
            if not (_cell(cells, source_column) and any(_cell(cells, n) for n in targets))
        ],
    )


def write_glossary(glossary: Mapping[str, Sequence[Term]], source_locale: str) -> bytes:
    """With a BOM, by which Excel knows UTF-8."""
    columns = [{term.source: term.target for term in terms} for terms in glossary.values()]
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow([source_locale, *glossary])
    for source in sorted({source for column in columns for source in column}):
        cells = [source, *(column.get(source, "") for column in columns)]
        writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
    return output.getvalue().encode("utf-8-sig")


def _decode(path: str, data: bytes) -> str:
    if len(data) > SIZE_LIMIT:
        raise ConfigError(f"{path}: a glossary may be at most {SIZE_LIMIT // 2**20} MiB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ConfigError(
            f'{path}:{line}: the encoding is not UTF-8. Save the glossary as "CSV UTF-8".'
        ) from None


def _rows(path: str, text: str, separator: str) -> Iterator[_Row]:
    """The rows that are not empty, each with the line where it starts."""
    # The reader accepts a quotation that never ends, so a last row shows whether it got swallowed.
    lines = io.StringIO(f"{_SEPARATOR_LINE.sub('', text)}\n{_LAST_ROW}", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    # The only error left to the reader is a cell of enormous length, which has the same cause.
    with suppress(csv.Error):
        for row in reader:
            if row == [_LAST_ROW]:
                return
            if row and row[-1].endswith(_LAST_ROW):
                break
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    raise ConfigError(f"{path}:{line}: a quotation mark is never closed.")


def _find_header(path: str, text: str, source_locale: str) -> tuple[str, int, dict[int, str]]:
    """The separator, the header's line, and the locale of each column that has one."""
    declared = _SEPARATOR_LINE.match(text)
    headers = []
    for separator in declared[1] if declared else _SEPARATORS:
        # Under the wrong separator, quotation marks need not pair up.
        with suppress(ConfigError):
            for line, cells in islice(_rows(path, text, separator), _HEADER_SEARCH_ROWS):
                columns = {n: code for n, cell in enumerate(cells) if (code := locale_named(cell))}
                if len(columns) > 1 and _source_column(columns, source_locale) >= 0:
                    headers.append((separator, line, columns))
                    break
    if not headers:
        raise ConfigError(
            f"{path}: found no header row. It needs a column for the source language and one "
            f"for each target locale, as in: {source_locale},de,pt-BR"
        )
    return min(headers, key=lambda header: header[1])


def _is_numbering(rows: Sequence[_Row], column: int, source_column: int, languages: int) -> bool:
    """Whether a column such as `ID` or `No` stands apart from the languages beside it."""
    heading, source = rows[0][1][column], rows[0][1][source_column]
    if heading.lower() not in _NUMBERING:
        return False
    language = re.split("[-_]", source)[0]
    is_spelled_alike = len(language) <= 3 and language.istitle() == heading.istitle()
    if not heading.islower() and (language.islower() or not is_spelled_alike):
        return True
    filled = [cell for _, cells in rows[1:] if (cell := _cell(cells, column))]
    is_technical = 2 * sum(bool(re.search(r"\d|\w[._]\w", cell)) for cell in filled) > len(filled)
    return is_technical or (column < source_column and languages > 2 and heading.lower() == "id")


def _check_repeats(place: str, locales: Sequence[str]) -> None:
    counts = Counter(map(locale_key, locales))
    if repeated := [code for code, count in counts.items() if count > 1]:
        raise ConfigError(f"{place}: two columns are for {repeated[0]}. Keep one of them.")


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _source_column(columns: Mapping[int, str], source_locale: str) -> int:
    """The column of that very locale, else the first of its language, else -1."""
    exact = [column for column, code in columns.items() if same_locale(code, source_locale)]
    language = language_of(source_locale)
    akin = [column for column, code in columns.items() if language_of(code) == language]
    return next(iter(exact + akin), -1)


def _check_widths(path: str, rows: Sequence[_Row], separator: str) -> None:
    width = len(rows[0][1])
    for line, cells in rows:
        if any(cells[width:]):
            raise ConfigError(
                f"{path}:{line}: this row has more cells than the header. "
                f"Put quotation marks around a term that holds {separator!r}."
            )


def _read_terms(
    path: str, rows: Sequence[_Row], source_column: int, column: int, locale: str
) -> tuple[Term, ...]:
    seen: dict[str, tuple[int, str]] = {}
    for line, cells in rows:
        source, target = (_term(f"{path}:{line}", _cell(cells, n)) for n in (source_column, column))
        if not source or not target:
            continue
        first_line, first = seen.setdefault(source, (line, target))
        if first != target:
            raise ConfigError(
                f"{path}:{line}: {source!r} is {target!r} in {locale} here, "
                f"but {first!r} on line {first_line}. Keep one of them."
            )
    return tuple(Term(source, seen[source][1]) for source in sorted(seen))


def _term(place: str, cell: str) -> str:
    if re.search("[\r\n]", cell) and any(separator in cell for separator in _SEPARATORS):
        raise ConfigError(
            f"{place}: a term runs over several rows. Is a quotation mark not closed?"
        )
    try:
        term = normal_term(cell)
    except ValueError as error:
        raise ConfigError(f"{place}: {error}.") from None
    return term.removeprefix("'") if _FORMULA.match(term) else term
