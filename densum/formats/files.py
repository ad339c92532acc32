"""Listed files into files to read, and local ones into documents, with no JVM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

lazy import pyarrow.dataset

from densum.documents import Document, Reason, Reject
from densum.errors import DensumError, UsageError
from densum.formats import compression, kinds
from densum.formats.folders import Entry, File, has_telling_name, plan
from densum.formats.listing import Disk, Listing
from densum.formats.parsing import Parser, blocks_of, rejected
from densum.formats.records import Columns, Content, Fault, Record, Row, check_columns, document
from densum.settings import Settings


def files_to_read(disk: Disk, entries: Sequence[Entry], content: Content, settings: Settings) -> list[File]:
    text_columns = Columns.of(content, settings).text

    def format_of(entry: Entry) -> str:
        with disk.open(entry.path, entry.size) as stream:
            return kinds.by_content(entry.name, compression.head(stream, kinds.HEAD), text_columns)

    if settings.format:
        return plan(entries, content, {entry.path: settings.format for entry in entries})
    unknown = [entry for entry in entries if not has_telling_name(entry)]
    formats = zip((entry.path for entry in unknown), disk.each(format_of, unknown), strict=True)
    return plan(entries, content, dict(formats))


def read_local(paths: Sequence[str], settings: Settings) -> Iterator[Document | Reject]:
    """Every document in these files, folders and globs, as one set, and whatever could not be read."""
    if settings.format == "table" or settings.where or settings.sets_where:
        raise UsageError("--format table, --where and --sets-where need Spark; use 'densum summarize'")
    settings = replace(settings, one_set=True, per_document=False, stories=False)
    listing, parser = Listing(Disk()).of(paths), Parser(Content.DOCUMENTS, settings)
    for lake in listing.lakes.values():
        raise DensumError(f"{lake.root} is a lake table ({lake.kind.title()}); use 'densum summarize'")
    for file in files_to_read(Disk(), listing.entries, Content.DOCUMENTS, settings):
        try:
            yield from map(document, _records(file, parser))
        except OSError as error:
            raise DensumError(f"cannot read {file.path}: {error.strerror}") from None
    if parser.found:
        check_columns(parser.found, Content.DOCUMENTS, settings)


def _records(file: File, parser: Parser) -> Iterator[Record]:
    if file.skipped:
        yield rejected(file, Reason.SKIPPED_FILE, file.skipped)
    elif file.format in kinds.COLUMNAR:
        yield from (record for record, _ in parser.records(file, _columnar_rows(file)))
    else:
        with Path(file.path).open("rb") as stream:
            yield from (record for record, _ in parser.parse(file, blocks_of(stream)))


def _columnar_rows(file: File) -> Iterator[Row | Fault]:
    try:
        for batch in pyarrow.dataset.dataset(file.path, format=file.format).to_batches(batch_size=512):
            yield from map(Row, batch.to_pylist())
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        yield Fault(Reason.BROKEN_RECORD, f"unreadable as {file.format}: {error}")
