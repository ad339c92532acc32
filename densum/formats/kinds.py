"""A file's format, by its name or, where that does not tell, by its first bytes."""

import posixpath
import re
from collections.abc import Sequence

from densum.formats import compression
from densum.formats.records import matching

COLUMNAR = ("parquet", "orc")
TABLES = (*COLUMNAR, "jsonl", "json", "csv", "tsv")
HEAD = 4096  # The bytes that tell.
OTHER_DATA = "other data"  # Records, perhaps, in a format that densum does not read.
NO_DATA = "no data"

_EXTENSIONS = {
    "parquet": "parquet parq pq",
    "orc": "orc",
    "jsonl": "jsonl ndjson",
    "json": "json",
    "csv": "csv",
    "tsv": "tsv tab",
    "text": "txt text",
    "markdown": "md markdown",
    "html": "html htm xhtml",
    "sgml": "sgml sgm xml",
    OTHER_DATA: "avro arrow feather seq xls xlsx ods sqlite zip tar tgz 7z rar lz4 lzo snappy deflate br",
    # Copies and files on their way would repeat records. Pictures are many, and not worth a request each.
    NO_DATA: "bak old orig tmp temp part partial inprogress crdownload swp png jpg jpeg gif svg webp pdf",
}
_FORMAT_OF_EXTENSION = {extension: name for name, group in _EXTENSIONS.items() for extension in group.split()}
_SIGNATURES = {
    "parquet": rb"PAR1",
    "orc": rb"ORC[^ -~]|ORC[^\n]{0,200}\x00",
    OTHER_DATA: rb"Obj\x01|SEQ\x06|ARROW1|SQLite format 3|\x04\x22\x4d\x18",
    "jsonl": rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:',
    "html": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)",
}


def by_name(name: str) -> str | None:
    return _FORMAT_OF_EXTENSION.get(_extension(name))


def by_content(name: str, head: bytes, text_columns: Sequence[str]) -> str:
    """The format of a file whose name does not tell it, from its first bytes after decompression."""
    for format, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return format
    cells = re.split("[,;|\t]", head.partition(b"\n")[0].decode("utf-8-sig", "replace").replace('"', ""))
    if len(cells) > 1 and matching(text_columns, cells) and not any(". " in cell for cell in cells):
        return "csv"
    return NO_DATA if _extension(name) else "sgml"


def _extension(name: str) -> str:
    """Without compression, and without the numbers of a.jsonl.1 and of newswire's APW19990707.0181."""
    stem, extension = posixpath.splitext(name.lower())
    return (
        _extension(stem) if extension in compression.EXTENSIONS or extension[1:].isdigit() else extension[1:]
    )
