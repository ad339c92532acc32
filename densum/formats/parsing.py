"""One file's bytes into rows, whatever its text format."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO

from densum.documents import Reason
from densum.formats import markup, nist
from densum.formats.csv_rows import csv_rows
from densum.formats.decoding import BAD_LINE, NOT_TEXT, decode, decode_lines, is_binary, is_wide
from densum.formats.folders import TABLES, File
from densum.formats.json_rows import array_rows, line_rows, spans_lines
from densum.formats.records import Columns, Content, Fault, Record, Row, flattened, record
from densum.settings import Settings

BLOCK = 256 * 1024
MAX_WHOLE = 64_000_000
TOO_LARGE = f"over {MAX_WHOLE // 10**6} MB in one piece; use Parquet, or JSON Lines or CSV in UTF-8"
_GZIP_MAGIC = b"\x1f\x8b"
_FOUND_COLUMNS = 1000


class _TooLargeError(Exception):
    pass


def blocks_of(stream: BinaryIO) -> Iterator[bytes]:
    """A file's bytes, unzipped, in blocks that end where a line ends."""
    zipped = stream.read(2) == _GZIP_MAGIC
    stream.seek(0)
    source = gzip.GzipFile(fileobj=stream) if zipped else stream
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
    """Turns files into records, and notes the columns that it meets."""

    def __init__(self, content: Content, settings: Settings) -> None:
        self.content, self.settings = content, settings
        self.columns = Columns.of(content, settings)
        self.found: set[str] = set()

    def parse(self, file: File, blocks: Iterable[bytes]) -> Iterator[tuple[Record, dict[str, Any]]]:
        """Each record of a file, with all the fields of its row."""
        return self.records(file, self._guarded_rows(file, iter(blocks)))

    def parse_part(self, file: File, blocks: Iterable[bytes]) -> Iterator[tuple[Record, dict[str, Any]]]:
        """The same for a part of a JSON Lines file, in which line numbers are unknown."""
        rows = line_rows(decode_lines(blocks, self.settings.encoding), self.columns)
        return self.records(file, (row._replace(line=None) for row in rows))

    def records(self, file: File, rows: Iterable[Row | Fault]) -> Iterator[tuple[Record, dict[str, Any]]]:
        partitions = file.partitions
        for row in rows:
            source = f"{file.path}:{row.line}" if row.line else file.path
            if isinstance(row, Fault):
                self.found.update(row.found)
                yield rejected(file, row.reason, row.detail)._replace(source=source), {}
                continue
            fields = flattened({**partitions, **row.fields})
            if len(self.found) < _FOUND_COLUMNS:
                self.found.update(fields)
            yield record(fields, self.columns, source), fields

    def _guarded_rows(self, file: File, blocks: Iterator[bytes]) -> Iterator[Row | Fault]:
        try:
            yield from self._rows(file, blocks)
        except _TooLargeError:
            yield Fault(Reason.FILE_TOO_LARGE, TOO_LARGE)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            yield Fault(Reason.BROKEN_RECORD, f"broken gzip ({error}); the rest of the file is unread")

    def _rows(self, file: File, blocks: Iterator[bytes]) -> Iterator[Row | Fault]:
        head, encoding = next(blocks, b""), self.settings.encoding
        blocks = chain([head], blocks)
        if is_binary(head, encoding):
            yield Fault(Reason.BINARY_FILE, "not text; for UTF-16 with no byte order mark, give --encoding")
        elif is_line_based(file, head, encoding):
            yield from self._table_rows(file, decode_lines(blocks, encoding))
        else:
            yield from self._whole_rows(file, _whole_text(blocks, encoding))

    def _whole_rows(self, file: File, text: str) -> Iterable[Row | Fault]:
        if file.format.startswith("json") and spans_lines(text[:BLOCK].encode(errors="replace")):
            return array_rows(text, self.columns)
        if BAD_LINE in text:
            return [Fault(Reason.UNDECODABLE, NOT_TEXT)]
        if file.format in TABLES:
            return self._table_rows(file, io.StringIO(text, newline=""))
        return self._document_rows(file, re.sub(r"\r(?!\n)", "\n", text))

    def _table_rows(self, file: File, lines: Iterable[str]) -> Iterator[Row | Fault]:
        if file.format.startswith("json"):
            return line_rows(lines, self.columns)
        return csv_rows(lines, self.columns, "\t" if file.format == "tsv" else ",")

    def _document_rows(self, file: File, text: str) -> Iterator[Row | Fault]:
        set_id, doc_id = file.set_id, file.doc_id
        if self.settings.per_document and set_id:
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
