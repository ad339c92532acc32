"""Which of the listed files to read, in what format and for which set."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from densum.formats import compression, kinds, nist
from densum.formats.kinds import COLUMNAR, TABLES
from densum.formats.locations import without_secrets
from densum.formats.records import Content

HIDDEN = re.compile(r"\.|_[^=]*$|.*\._COPYING_$")
_MARKER = re.compile(
    r"_(SUCCESS|(common_|spark_)?metadata|(started|committed)_.*|temporary)|.*(\.crc|_\$folder\$)"
)
_COMPRESSION = 3  # About what prose gains from Parquet, ORC or gzip.


class Entry(NamedTuple):
    """A listed file. Its root is the input, or the match of a glob, under which it was found."""

    path: str
    root: str
    size: int
    modified: int
    in_matched_folder: bool = False
    uncommitted: bool = False
    beside_tables: bool = (
        False  # It lies right in a root that holds tables or partitions which are not listed.
    )

    def found_by(self, pattern: str) -> Entry:
        """Note whether a wildcard of the input stood for a folder, as in news/* and news/*/*.txt."""
        if self.root.endswith(pattern.rstrip("/").lstrip("./")):
            return self
        folders = posixpath.dirname(pattern) if self.path == self.root else pattern
        return self._replace(in_matched_folder=bool(re.search(r"[*?\[{]", folders)))

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def relative(self) -> str:
        return self.path[len(self.root) :].lstrip("/") or self.name


class File(NamedTuple):
    """A file to read, or with `skipped`, the reason not to. A skipped one that has a format is a loss."""

    path: str
    size: int
    format: str = ""
    set_id: str | None = None
    doc_id: str | None = None
    skipped: str | None = None

    @property
    def is_compressed(self) -> bool:
        return any(f"{extension}." in f"{self.path[-16:].lower()}." for extension in compression.EXTENSIONS)

    @property
    def text_size(self) -> int:
        """An estimate, in bytes."""
        return self.size * (_COMPRESSION if self.format in COLUMNAR or self.is_compressed else 1)


def partitions(path: str) -> dict[str, str | None]:
    """The columns that folders such as date=2024-01-31 stand for."""
    pairs = re.findall(r"/([^/=]+)=([^/]*)(?=/)", path)
    return {unquote(k): None if v == "__HIVE_DEFAULT_PARTITION__" else unquote(v) for k, v in pairs}


def has_telling_name(entry: Entry) -> bool:
    """Whether `plan` can do without a look at the file's first bytes."""
    name = entry.name
    return bool(kinds.by_name(name) or HIDDEN.match(name) or _MARKER.fullmatch(name) or not entry.size)


def plan(entries: Sequence[Entry], content: Content, formats: Mapping[str, str]) -> list[File]:
    """A `File` for every entry but Hadoop's markers. `formats`, by path, override the names."""
    planned = [
        (entry, _file(entry, content, formats.get(entry.path) or kinds.by_name(entry.name)))
        for entry in entries
        if not _MARKER.fullmatch(entry.name)
    ]
    if content is Content.QUERIES:  # A topic file lies beside the folders of documents.
        planned = [pair for pair in planned if pair[1].format in TABLES or "/" not in pair[0].relative]
    files = _with_sets([(entry, file) for entry, file in planned if not file.skipped])
    files += [file for _, file in planned if file.skipped]
    if content is Content.REFERENCES and any(nist.model(file.doc_id or "") for file in files):
        files = [file for file in files if nist.model(file.doc_id or "")]
    return sorted({file.path: file for file in files}.values())


def _file(entry: Entry, content: Content, format: str | None) -> File:
    path, name = entry.path, entry.name
    if HIDDEN.match(name):
        hidden = File(path, 0, skipped="hidden, as its name starts with '.' or '_'")
        # Tools describe their output in such files as _meta.json, but keep no tables so.
        is_table = name.startswith("_") and kinds.by_name(name) in set(TABLES) - {"json"} and entry.size
        return hidden._replace(size=entry.size, format=format or "") if is_table else hidden
    if entry.uncommitted:
        return File(path, 0, skipped="not in its folder's commit log")
    if nist.model(name):
        if content is not Content.REFERENCES:
            return File(path, entry.size, skipped="a model summary")
        format = "text"
    if not entry.size:
        return File(path, 0, "parquet" if format == "parquet" else "", skipped="empty")
    if format in (None, kinds.NO_DATA, kinds.OTHER_DATA):
        unknown = File(path, entry.size, skipped="unknown format; --format says how to read it")
        if format == kinds.OTHER_DATA:
            return unknown._replace(format=format)
        return unknown._replace(size=0) if entry.beside_tables else unknown
    return File(path, entry.size, format or "", doc_id=without_secrets(name))


def _with_sets(planned: list[tuple[Entry, File]]) -> list[File]:
    """A document's set is its subfolder. Folders that are themselves sets are read as their parent is."""

    def is_loose(entry: Entry, file: File) -> bool:
        return file.format not in TABLES and "/" not in entry.relative

    def own_folder(entry: Entry) -> str:
        return posixpath.dirname(entry.path) if entry.path == entry.root else entry.root.rstrip("/")

    loose = [entry for entry, file in planned if is_loose(entry, file)]
    structured = {entry.root for entry, file in planned if entry.beside_tables or not is_loose(entry, file)}
    several = len({own_folder(entry) for entry in loose}) > 1
    sets = (entry for entry in loose if entry.root not in structured and (several or entry.in_matched_folder))
    parents = {posixpath.dirname(own_folder(entry)) for entry in sets}
    files = []
    for entry, file in planned:
        if (parent := posixpath.dirname(own_folder(entry))) in parents:
            files.append(file._replace(set_id=_subfolder(entry._replace(root=parent))))
        elif is_loose(entry, file) and entry.root in structured:
            files.append(File(file.path, 0, skipped="lies beside the sets, in none of them"))
        else:
            files.append(file._replace(set_id=_subfolder(entry)))
    return files


def _subfolder(entry: Entry) -> str | None:
    """Without partition folders, and without the docs/ under which NIST keeps its sets."""
    folders = [name for name in entry.relative.split("/")[:-1] if "=" not in name]
    return "/".join(folders).removeprefix("docs/") or None
