"""One file's bytes into rows, whatever its text format."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from densum.documents import Reason
from densum.formats import compression, markup, nist
from densum.formats.csv_rows import csv_rows
from densum.formats.decoding import BAD_LINE, NOT_TEXT, decode, decode_lines, is_binary, is_wide
from densum.formats.folders import File, partitions
from densum.formats.json_rows import UnreadRestError, array_rows, line_rows, spans_lines
from densum.formats.kinds import TABLES
from densum.formats.records import Columns, Content, Fault, Record, Row, flattened, listed, matching, record
from densum.settings import Settings

BLOCK = 256 * 1024
MAX_WHOLE = 64_000_000
TOO_LARGE = f"over {MAX_WHOLE // 10**6} MB in one piece; use Parquet, or JSON Lines or CSV in UTF-8"
NO_FIELD = "no field"
_FOUND_COLUMNS = 1000


class _TooLargeError(Exception):
    pass


def blocks_of(stream: Any) -> Iterator[bytes]:
    """A file's bytes, decompressed, in blocks that end where a line ends."""
    source = compression.decompressed(stream)
    while block := source.read(BLOCK):
        rest = source.readline(MAX_WHOLE)
        if len(rest) == MAX_WHOLE:
            raise _TooLargeError
        yield block + rest


def is_line_based(file: File, head: bytes, encoding: str | None) -> bool:
    """Whether a file that begins so can be read a line at a time."""
    if file.format not in TABLES or is_wide(head, encoding) or is_binary(head, encoding):
        return False
    return not (file.format.startswith("json") and spans_lines(head))


class Parser:
    """Turns files into records, and notes the columns that it meets and the files that it loses."""

    def __init__(self, content: Content, settings: Settings) -> None:
        self.content, self.settings = content, settings
        self.columns = Columns.of(content, settings)
        self.found: set[str] = set()
        self.unread: dict[str, tuple[float, str]] = {}  # As `Loss` takes it.

    def parse(self, file: File, blocks: Iterable[bytes]) -> Iterator[tuple[Record, dict[str, Any]]]:
        """Each record of a file, with all the fields of its row."""
        return self.records(file, self._guarded_rows(file, iter(blocks)))

    def parse_part(self, file: File, blocks: Iterable[bytes]) -> Iterator[tuple[Record, dict[str, Any]]]:
        """The same for a part of a JSON Lines file, in which line numbers are unknown."""
        rows = line_rows(decode_lines(blocks, self.settings.encoding), self.columns)
        return self.records(file, (row._replace(line=None) for row in rows))

    def records(self, file: File, rows: Iterable[Row | Fault]) -> Iterator[tuple[Record, dict[str, Any]]]:
        of_folders = partitions(file.path)
        for row in rows:
            source = f"{file.path}:{row.line}" if row.line else file.path
            if isinstance(row, Fault):
                self.found.update(row.found)
                yield rejected(file, row.reason, row.detail)._replace(source=source), {}
                continue
            fields = flattened({**of_folders, **row.fields})
            if len(self.found) < _FOUND_COLUMNS:
                self.found.update(fields)
            made = record(fields, self.columns, source, is_json=file.format.startswith("json"))
            if made.text is None and not made.reason and not matching(self.columns.text, fields):
                detail = f"{NO_FIELD} {self.columns.text[0]!r} ({listed(fields)})"
                made = made._replace(reason=Reason.BROKEN_RECORD.value, detail=detail)
            yield made, fields

    def _guarded_rows(self, file: File, blocks: Iterator[bytes]) -> Iterator[Row | Fault]:
        try:
            yield from self._rows(file, blocks)
        except _TooLargeError:
            yield self._lost(file, Fault(Reason.FILE_TOO_LARGE, TOO_LARGE))
        except UnreadRestError as error:
            yield self._lost(file, *error.args)
        except Exception as error:
            if not compression.is_damage(error):
                raise
            detail = f"broken compression ({error}); the rest of the file is unread"
            yield self._lost(file, Fault(Reason.BROKEN_RECORD, detail))

    def _lost(self, file: File, fault: Fault, share: float = 1.0) -> Fault:
        """A document is one record, and is counted as one. What else is lost must be weighed by its size."""
        if file.format in TABLES or fault.reason is Reason.FILE_TOO_LARGE:
            self.unread[file.path] = share, fault.detail
        return fault

    def _rows(self, file: File, blocks: Iterator[bytes]) -> Iterator[Row | Fault]:
        head, encoding = next(blocks, b""), self.settings.encoding
        blocks = chain([head], blocks)
        if head.startswith(b"%PDF-"):  # It may begin with pages of plain ASCII.
            yield self._lost(file, Fault(Reason.BINARY_FILE, "a PDF; extract its text first"))
        elif is_binary(head, encoding):
            detail = "not text; for UTF-16 with no byte order mark, give --encoding"
            yield self._lost(file, Fault(Reason.BINARY_FILE, detail))
        elif is_line_based(file, head, encoding):
            yield from self._table_rows(file, decode_lines(blocks, encoding))
        else:
            yield from self._whole_rows(file, _whole_text(blocks, encoding))

    def _whole_rows(self, file: File, text: str) -> Iterable[Row | Fault]:
        if file.format.startswith("json") and spans_lines(text[:BLOCK].encode(errors="replace")):
            return array_rows(text, self.columns)
        if BAD_LINE in text:
            return [self._lost(file, Fault(Reason.UNDECODABLE, NOT_TEXT))]
        if file.format in TABLES:
            return self._table_rows(file, io.StringIO(text, newline=""))
        return self._document_rows(file, re.sub(r"\r(?!\n)", "\n", text))

    def _table_rows(self, file: File, lines: Iterable[str]) -> Iterator[Row | Fault]:
        if file.format.startswith("json"):
            return line_rows(lines, self.columns)
        return csv_rows(lines, self.columns, "\t" if file.format == "tsv" else ",")

    def _document_rows(self, file: File, text: str) -> Iterator[Row | Fault]:
        set_id, doc_id = file.set_id, file.doc_id
        if (self.settings.per_document or self.settings.stories) and set_id:
            doc_id = f"{set_id}/{doc_id}"  # Two folders may hold files of one name.
        if self.content is Content.REFERENCES:
            set_id, doc_id = nist.model(doc_id or "") or (set_id, doc_id)
        if self.content is Content.QUERIES:
            rows = [self._row(topic, None, query) for topic, query in nist.topics(text)]
        elif file.format == "sgml" and text.lstrip().startswith("<"):
            found = [] if next(nist.topics(text), None) else nist.articles(text)
            rows = [self._row(set_id, docno or doc_id, *rest) for docno, *rest in found]
        else:
            page = markup.READERS.get(file.format, markup.Page)(text)
            rows = [self._row(set_id, doc_id, page.text, page.date, page.title)]
        yield from rows
        if not rows:
            yield Fault(Reason.SKIPPED_FILE, f"holds no {self.content.value}")

    def _row(self, *values: str | None) -> Row:
        """Values in the order of `Columns`. One that is missing must not hide a partition's."""
        pairs = zip(self.columns, values, strict=False)
        return Row({names[0]: value for names, value in pairs if names and value is not None})


def rejected(file: File, reason: Reason, detail: str) -> Record:
    ids = (file.set_id, file.doc_id) if file.format not in TABLES else (None, None)
    return Record(*ids, source=file.path, reason=reason.value, detail=detail)


def _whole_text(blocks: Iterable[bytes], encoding: str | None) -> str:
    """All the text, with `BAD_LINE` in place of what is not text."""
    held, size = [], 0
    for block in blocks:
        held.append(block)
        if (size := size + len(block)) > MAX_WHOLE:
            raise _TooLargeError
    if not is_wide(held[0], encoding):
        return "".join(decode_lines(held, encoding))
    try:
        return decode(b"".join(held), encoding)
    except ValueError:
        return BAD_LINE
