"""JSON Lines and JSON arrays."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from densum.documents import Reason
from densum.formats.decoding import BAD_LINE, NOT_TEXT
from densum.formats.records import Columns, Fault, Number, Row, flattened, matching

# Numbers stay as they were written, since ids are often numbers.
_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=lambda _: None, strict=False)
_OVER_LINES = re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:\[\s*+[{\]]|\{[ \t]*+[\r\n]\s*+")')
_BETWEEN_ELEMENTS = re.compile(r"[\s,\[\]]*")
_MOST_FAULTS = 100  # For each error, `json` counts the lines from the top of the file.


class UnreadRestError(Exception):
    """Its arguments are the `Fault` that ended the reading, and the share of the file that is left."""


def spans_lines(head: bytes) -> bool:
    """Whether a file begins as an array or an indented object. Its extension does not tell."""
    return bool(_OVER_LINES.match(head))


def line_rows(lines: Iterable[str], columns: Columns) -> Iterator[Row | Fault]:
    for number, line in enumerate(lines, 1):
        if line == BAD_LINE:
            yield Fault(Reason.UNDECODABLE, NOT_TEXT, number)
        elif line := line.strip().rstrip(",\x1a"):
            try:
                yield from _rows(_DECODER.decode(line), columns, number)
            except (ValueError, RecursionError) as error:
                yield Fault(Reason.BROKEN_RECORD, f"{_problem(error)}: {line[:60]!r}", number)


def array_rows(text: str, columns: Columns) -> Iterator[Row | Fault]:
    """Read an element at a time, so that each has its line and a broken one costs no other."""
    text = text.rstrip().rstrip("\x1a")
    line, start, end, faults = 1, 0, 0, 0
    while (gap := _BETWEEN_ELEMENTS.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            element, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            faults += 1
            end = _next_element(text, start) if faults < _MOST_FAULTS else -1
            if end < 0:
                fault = Fault(
                    Reason.BROKEN_RECORD, f"{_problem(error)}; the rest of the file is unread", line
                )
                raise UnreadRestError(fault, 1 - start / len(text)) from None
            yield Fault(Reason.BROKEN_RECORD, _problem(error), line)
        else:
            yield from _rows(element, columns, line)
    if text.lstrip().startswith("[") and "]" not in text[end:]:
        yield Fault(Reason.BROKEN_RECORD, "the array is not closed, so the file may be cut short", line)


def _next_element(text: str, start: int) -> int:
    """The next line on which an object opens with the same indent as at `start`, or -1."""
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    return text.find(f"\n{indent}{{", start)


def _rows(value: Any, columns: Columns, line: int) -> Iterator[Row | Fault]:
    for element in _unwrapped(value, columns):
        if isinstance(element, dict):
            yield Row(element, line)
        else:
            yield Fault(Reason.BROKEN_RECORD, "not a JSON object", line)


def _unwrapped(value: Any, columns: Columns) -> list[Any]:
    """The records in {"count": 2, "results": [...]}, and otherwise the value alone."""
    if not isinstance(value, dict) or columns.text[0] in value or _is_record(value, columns):
        return [value]
    lists = [held for held in value.values() if isinstance(held, list) and held]
    tables = [held for held in lists if isinstance(held[0], dict) and _is_record(held[0], columns)]
    return tables[0] if len(tables) == 1 else [value]


def _is_record(value: dict[str, Any], columns: Columns) -> bool:
    return bool(matching(columns.set + columns.text, flattened(value)))


def _problem(error: Exception) -> str:
    return f"invalid JSON ({error.msg if isinstance(error, json.JSONDecodeError) else 'nested too deeply'})"
