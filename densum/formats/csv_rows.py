"""CSV and TSV, as spreadsheets, databases and people write them."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from itertools import chain, islice, tee
from typing import Any, NamedTuple

from densum.documents import Reason
from densum.formats.decoding import BAD_LINE, NOT_TEXT
from densum.formats.records import Columns, Fault, Row, listed, matching

HEADER_WITHIN_LINES = 50
MAX_FIELD = 25_000_000
DELIMITERS = ",\t;|"
# RFC 4180, then the backslashes that Spark and MySQL write. Much TSV has no quoting at all.
_CSV_STYLES: list[dict[str, Any]] = [{}, {"escapechar": "\\"}]
_TSV_STYLES = [*_CSV_STYLES, {"quoting": csv.QUOTE_NONE}]


class _Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str
    padded: bool

    def fits(self, cells: list[str]) -> bool:
        """Spreadsheets add and drop empty columns at the right."""
        if len(cells) == len(self.names):
            return True
        return not any(cell.strip() for cell in cells[len(self.names) :] + self.names[len(cells) :])


def csv_rows(lines: Iterable[str], columns: Columns, delimiter: str) -> Iterator[Row | Fault]:
    """The rows below the header. `delimiter` is the one to prefer, if the header does not decide."""
    csv.field_size_limit(MAX_FIELD)
    lines = iter(lines)
    top = list(islice(lines, HEADER_WITHIN_LINES))
    header = _find_header(top, columns, delimiter)
    if header is None:
        yield Fault(Reason.BROKEN_RECORD, "no header row")
        return
    texts, records = matching(columns.text, header.names), _split(chain(top[header.line :], lines), header)
    if not texts:
        detail = f"no column {columns.text[0]!r} ({listed(header.names)})"
        # A fault for each row, so that the loss weighs what it should.
        for line, _ in chain([next(records, (header.line, None))], records):
            yield Fault(Reason.BROKEN_RECORD, detail, line, header.names)
        return
    for line, cells in records:
        if isinstance(cells, Fault):
            yield cells
        elif any(trimmed := [cell.strip() for cell in cells]) and trimmed != header.names:
            fields: dict[str, str] = {}
            for name, cell, trim in zip(header.names, cells, trimmed, strict=False):
                # Offsets count from the start of the text as it was written.
                fields[name] = fields.get(name) or (cell if name in texts else trim)
            yield Row(fields, line)


def _find_header(top: list[str], columns: Columns, preferred: str) -> _Header | None:
    """The first line that names the most of the wanted columns: a title may stand above it."""
    candidates = []
    for number, line in enumerate(top, 1):
        for delimiter in dict.fromkeys(preferred + DELIMITERS):
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                names = [cell.strip(" \t\r\n\x1a") for cell in cells]
                if line != BAD_LINE and any(names):
                    candidates.append(_Header(number, names, delimiter, delimiter + " " in line))

    def merit(header: _Header) -> tuple[int, bool, int, int]:
        named = sum(bool(matching(names, header.names)) for names in columns)
        return named, len(header.names) > 1 and not named, -header.line, len(header.names)

    return max(candidates, key=merit, default=None)


def _split(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str] | Fault]]:
    """Each record's first line and its cells. After a broken record, go on from its second line."""
    (lines,) = tee(lines, 1)  # A copy of this looks ahead without consuming it.
    number, wasted, furthest = header.line + 1, 0, 0
    while first := next(copy(lines), None):
        # Trying again from every line would be quadratic in a file that is all stray quotes.
        hopeless = number < furthest and wasted > 5 * furthest + 1000
        cells, span = _next_record(iter([first]) if hopeless else lines, header)
        if cells is not None and header.fits(cells):
            yield number, Fault(Reason.UNDECODABLE, NOT_TEXT, number) if "\0" in "".join(cells) else cells
        else:
            wasted, furthest, span = wasted + span, max(furthest, number + span), 1
            if first.strip(" \t\r\n\x1a" + header.delimiter):
                yield number, _fault(first, cells, header, number)
        number += len(list(islice(lines, span)))


def _next_record(lines: Iterator[str], header: _Header) -> tuple[list[str] | None, int]:
    """The cells by the first style of quoting that fits, or else by RFC 4180, and the lines they span."""
    misfits = []
    for style in _TSV_STYLES if header.delimiter == "\t" else _CSV_STYLES:
        reader = csv.reader(
            copy(lines), delimiter=header.delimiter, skipinitialspace=header.padded, strict=True, **style
        )
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if cells is not None and header.fits(cells) and not _swallows_rows(lines, reader.line_num, header):
            return cells, reader.line_num
        misfits.append((cells, reader.line_num))
    return misfits[0][0], max(span for _, span in misfits)


def _swallows_rows(lines: Iterator[str], span: int, header: _Header) -> bool:
    """In TSV without quoting, a text that starts with a quote can pair with one that ends in a quote."""
    if span == 1 or header.delimiter != "\t" or len(header.names) == 1:
        return False
    return all(line.count("\t") == len(header.names) - 1 for line in islice(copy(lines), span))


def _fault(line: str, cells: list[str] | None, header: _Header, number: int) -> Fault:
    if line == BAD_LINE:
        return Fault(Reason.UNDECODABLE, NOT_TEXT, number)
    if cells is None:
        return Fault(Reason.BROKEN_RECORD, "a quote is unclosed or out of place", number)
    return Fault(Reason.BROKEN_RECORD, f"{len(cells)} fields, and the header has {len(header.names)}", number)
