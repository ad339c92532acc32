"""Local files into documents, with no JVM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from densum.documents import Document, Reason, Reject
from densum.errors import DensumError, UsageError
from densum.formats.folders import COLUMNAR, File, local_roots, plan, walk
from densum.formats.parsing import Parser, blocks_of, rejected
from densum.formats.records import Content, Fault, Record, Row, check_columns, document
from densum.settings import Settings


def read_local(paths: Sequence[str], settings: Settings) -> Iterator[Document | Reject]:
    """Every document in these files, folders and globs, as one set, and whatever could not be read."""
    if settings.format == "table" or settings.where or settings.sets_where:
        raise UsageError("--format table, --where and --sets-where need Spark; use 'densum summarize'")
    settings = replace(settings, one_set=True, per_document=False)
    entries = [entry for path in paths for root in _existing(path) for entry in walk(root)]
    parser = Parser(Content.DOCUMENTS, settings)
    for file in plan(entries, Content.DOCUMENTS, settings.format):
        try:
            yield from map(document, _records(file, parser))
        except OSError as error:
            raise DensumError(f"cannot read {file.path}: {error.strerror}") from None
    if parser.found:
        check_columns(parser.found, Content.DOCUMENTS, settings)


def _existing(path: str) -> list[str]:
    if roots := local_roots(path):
        return roots
    raise DensumError(f"no such file or folder: {path}")


def _records(file: File, parser: Parser) -> Iterator[Record]:
    if file.skipped:
        yield rejected(file, Reason.SKIPPED_FILE, file.skipped)
    elif file.format in COLUMNAR:
        yield from (record for record, _ in parser.records(file, _columnar_rows(file)))
    else:
        with Path(file.path).open("rb") as stream:
            yield from (record for record, _ in parser.parse(file, blocks_of(stream)))


def _columnar_rows(file: File) -> Iterator[Row | Fault]:
    import pyarrow.dataset

    try:
        for batch in pyarrow.dataset.dataset(file.path, format=file.format).to_batches(batch_size=512):
            yield from map(Row, batch.to_pylist())
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        yield Fault(Reason.BROKEN_RECORD, f"unreadable as {file.format}: {error}")
