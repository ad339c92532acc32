"""Which files to read, in what format and for which set, from their paths alone."""

# Paths stay strings here, as they may be URIs and there may be millions.
# ruff: noqa: PTH110, PTH112, PTH116, PTH207

import glob
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from densum.errors import DensumError
from densum.formats import nist
from densum.formats.records import Content

_EXTENSIONS = {
    "parquet": ("parquet", "parq", "pq"),
    "orc": ("orc",),
    "jsonl": ("jsonl", "ndjson"),
    "json": ("json",),
    "csv": ("csv",),
    "tsv": ("tsv", "tab"),
    "text": ("txt", "text"),
    "markdown": ("md", "markdown"),
    "html": ("html", "htm", "xhtml"),
    "sgml": ("sgml", "sgm", "xml", ""),
}
_FORMAT_OF_EXTENSION = {extension: name for name, group in _EXTENSIONS.items() for extension in group}
COLUMNAR = ("parquet", "orc")
TABLES = (*COLUMNAR, "jsonl", "json", "csv", "tsv")
_MARKER = re.compile(
    r"(^|/)(_SUCCESS|_(common_)?metadata|_(started|committed)_[^/]*|(_temporary|_spark_metadata)/.*)$"
    r"|\.crc$|_\$folder\$$"
)
_HIDDEN = re.compile(r"(^|/)(\.[^/]*|_[^/=]*|[^/]*\._COPYING_)(?=/|$)")


class Entry(NamedTuple):
    """A listed file. Its root is the input, or the match of a glob, under which it was found."""

    path: str
    root: str
    size: int
    modified: int
    in_matched_folder: bool = False

    def found_by(self, pattern: str) -> "Entry":
        """Note whether a wildcard of the input stood for a folder, as in news/* and news/*/*.txt."""
        if self.root.endswith(pattern.rstrip("/").lstrip("./")):
            return self
        folders = posixpath.dirname(pattern) if self.path == self.root else pattern
        return self._replace(in_matched_folder=bool(re.search(r"[*?\[{]", folders)))

    @property
    def relative(self) -> str:
        return self.path[len(self.root) :].lstrip("/") or posixpath.basename(self.path)


class File(NamedTuple):
    """A file to read, or with `skipped`, the reason not to."""

    path: str
    size: int
    format: str = ""
    set_id: str | None = None
    doc_id: str | None = None
    skipped: str | None = None

    @property
    def partitions(self) -> dict[str, str | None]:
        """The columns that folders such as date=2024-01-31 stand for."""
        pairs = re.findall(r"/([^/=]+)=([^/]*)(?=/)", self.path)
        return {unquote(k): None if v == "__HIVE_DEFAULT_PARTITION__" else unquote(v) for k, v in pairs}


def local_roots(pattern: str) -> list[str]:
    """The path itself if it exists, whatever characters it holds, and otherwise its matches as a glob."""
    if os.path.exists(pattern):
        return [pattern]
    if braces := re.search(r"\{([^{}]*)\}", pattern):
        choices = (pattern.replace(braces[0], choice, 1) for choice in braces[1].split(","))
        return [root for choice in choices for root in local_roots(choice)]
    return sorted(glob.glob(pattern, recursive=True))


def walk(root: str) -> Iterator[Entry]:
    for path in _files_under(root, set()) if os.path.isdir(root) else [root]:
        entry = Entry(path, root, 0, 0)
        with suppress(FileNotFoundError):  # A broken link is listed as an empty file.
            status = os.stat(path)
            entry = Entry(path, root, status.st_size, status.st_mtime_ns)
        yield entry


def _files_under(folder: str, above: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(folder)) in above:  # A link that leads back.
        return
    try:
        children = list(os.scandir(folder))
    except OSError as error:
        raise DensumError(f"cannot list {folder}: {error.strerror}") from None
    for child in children:
        yield from _files_under(child.path, above | {real}) if child.is_dir() else [child.path]


def plan(entries: Sequence[Entry], content: Content, format: str | None) -> list[File]:
    """A `File` for every entry but the markers that Hadoop leaves beside its output."""
    if delta := next((entry for entry in entries if entry.relative.startswith("_delta_log/")), None):
        raise DensumError(f"{delta.root} is a Delta table, and holds stale files; give --format table")
    planned = [
        (entry, _file(entry, content, format)) for entry in entries if not _MARKER.search(entry.relative)
    ]
    if content is Content.QUERIES:  # A topic file lies beside the folders of documents.
        planned = [pair for pair in planned if pair[1].format in TABLES or "/" not in pair[0].relative]
    files = _with_sets([(entry, file) for entry, file in planned if not file.skipped])
    files += [file for _, file in planned if file.skipped]
    if content is Content.REFERENCES and any(nist.model(file.doc_id or "") for file in files):
        files = [file for file in files if nist.model(file.doc_id or "")]
    return sorted({file.path: file for file in files}.values())


def _file(entry: Entry, content: Content, format: str | None) -> File:
    name = posixpath.basename(entry.path)
    if hidden := _HIDDEN.search(entry.relative):
        # One reject stands for the whole of a hidden folder.
        path = entry.path.removesuffix(entry.relative[hidden.end() :])
        return File(path, 0, skipped="hidden, as its name starts with '.' or '_'")
    if nist.model(name):
        if content is not Content.REFERENCES:
            return File(entry.path, entry.size, skipped="a model summary")
        format = "text"
    format = format or _format(name)
    if not format:
        return File(entry.path, entry.size, skipped="unknown extension; --format says how to read it")
    if not entry.size:
        return File(entry.path, 0, skipped="empty")
    return File(entry.path, entry.size, format, doc_id=name)


def _format(name: str) -> str | None:
    extension = posixpath.splitext(name.lower().removesuffix(".gz"))[1][1:]
    # Newswire has names such as APW19990707.0181.
    return _FORMAT_OF_EXTENSION.get("" if extension.isdigit() else extension)


def _with_sets(planned: list[tuple[Entry, File]]) -> list[File]:
    """A document's set is its subfolder. Folders that are themselves sets are read as their parent is."""

    def is_loose(entry: Entry, file: File) -> bool:
        return file.format not in TABLES and "/" not in entry.relative

    def own_folder(entry: Entry) -> str:
        return posixpath.dirname(entry.path) if entry.path == entry.root else entry.root.rstrip("/")

    loose = [entry for entry, file in planned if is_loose(entry, file)]
    structured = {entry.root for entry, file in planned if not is_loose(entry, file)}
    several = len({own_folder(entry) for entry in loose}) > 1
    sets = (entry for entry in loose if entry.root not in structured and (several or entry.in_matched_folder))
    parents = {posixpath.dirname(own_folder(entry)) for entry in sets}
    files = []
    for entry, file in planned:
        if (parent := posixpath.dirname(own_folder(entry))) in parents:
            files.append(file._replace(set_id=_subfolder(entry._replace(root=parent))))
        elif is_loose(entry, file) and entry.root in structured:
            files.append(file._replace(skipped="lies beside the sets, in none of them"))
        else:
            files.append(file._replace(set_id=_subfolder(entry)))
    return files


def _subfolder(entry: Entry) -> str | None:
    """Without partition folders, and without the docs/ under which NIST keeps its sets."""
    folders = [name for name in entry.relative.split("/")[:-1] if "=" not in name]
    return "/".join(folders).removeprefix("docs/") or None
