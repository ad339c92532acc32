"""Listing inputs level by level, which leaves unopened the folders that are hidden, ruled out or tables."""

# Paths stay strings here, as they may be URIs and there may be millions.
# ruff: noqa: PTH100, PTH110, PTH116, PTH207

import glob
import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import compress
from typing import Any, NamedTuple
from urllib.parse import unquote

from densum.errors import DensumError
from densum.formats import lakes
from densum.formats.folders import HIDDEN, Entry
from densum.formats.locations import without_secrets

_MAY_BE_IN_A_LAKE = re.compile(r"\.(parquet|orc|avro)$|/part-[^/]*$")


class Status(NamedTuple):
    uri: str
    is_folder: bool
    size: int = 0
    modified: int = 0

    @classmethod
    def local(cls, path: str) -> Status:
        try:
            facts = os.stat(path)
        except FileNotFoundError:
            return cls(path, False)  # A broken link is listed as an empty file.
        return cls(path, stat.S_ISDIR(facts.st_mode), facts.st_size, facts.st_mtime_ns)


class Disk:
    """The local files. A subclass reaches others."""

    def matches(self, pattern: str) -> list[Status]:
        """The path itself if it exists, whatever characters it holds, and otherwise its matches as a glob."""
        if os.path.exists(pattern):
            return [Status.local(pattern)]
        if braces := re.search(r"\{([^{}]*)\}", pattern):
            choices = (pattern.replace(braces[0], choice, 1) for choice in braces[1].split(","))
            return [root for choice in choices for root in self.matches(choice)]
        return [Status.local(path) for path in sorted(glob.glob(pattern, recursive=True))]

    def children(self, folder: str) -> list[Status]:
        with suppress(FileNotFoundError, NotADirectoryError):
            return [Status.local(child.path) for child in os.scandir(folder)]
        return []

    def exists(self, path: str) -> bool:
        return os.path.exists(path)

    def open(self, path: str, size: int) -> Any:
        return open(path, "rb", buffering=0)  # noqa: PTH123

    def each[T, R](self, request: Callable[[T], R], items: Iterable[T]) -> list[R]:
        return list(map(request, items))


class Lake(NamedTuple):
    """A table, and the folders or files in it that were asked for. "" is all of it."""

    kind: str
    root: str
    wanted: list[str]


class Listing:
    """The files and the tables under some inputs. `keep` says which paths a filter may have use for."""

    def __init__(self, disk: Disk, keep: Callable[[list[str]], Sequence[bool]] | None = None) -> None:
        self._disk, self._keep = disk, keep or (lambda paths: [True] * len(paths))
        self.roots: list[str] = []
        self.entries: list[Entry] = []
        self.lakes: dict[str, Lake] = {}
        self._sinks: set[str] = set()
        self._unlisted: set[str] = set()  # The roots in which a folder was ruled out.

    def of(self, inputs: Sequence[str], *, allow_empty: bool = False) -> Listing:
        found: dict[Status, str] = {}
        for pattern in inputs:
            roots = self._disk.matches(pattern)
            if not roots and not (allow_empty and re.search(r"[*?\[{]", pattern)):
                raise DensumError(f"no such file or folder: {without_secrets(pattern)}")
            found |= dict.fromkeys(roots, pattern)
        self.roots = sorted(root.uri for root in found)
        self._walk(found)
        self._look_above()
        stale = self._uncommitted()
        self._unlisted |= {root for root in self.roots for lake in self.lakes if lake.startswith(f"{root}/")}
        self.entries = [
            entry._replace(
                uncommitted=entry.path in stale,
                beside_tables=entry.root in self._unlisted and "/" not in entry.relative,
            )
            for entry in self.entries
        ]
        return self

    def _walk(self, patterns: dict[Status, str]) -> None:
        level: list[tuple[Status, Status, frozenset[str]]] = [(root, root, frozenset()) for root in patterns]
        while level:
            folders = []
            kept = self._keep([status.uri + "/" * status.is_folder for status, _, _ in level])
            self._unlisted |= {root.uri for (_, root, _), keep in zip(level, kept, strict=True) if not keep}
            for status, root, above in compress(level, kept):
                if status.is_folder and not _is_hidden(status, patterns[root] if status is root else "*"):
                    if (real := os.path.realpath(status.uri.removeprefix("file:"))) not in above:
                        folders.append((status.uri, root, above | {real}))  # Or it is a link that leads back.
                else:
                    entry = Entry(
                        status.uri, root.uri, 0 if status.is_folder else status.size, status.modified
                    )
                    self.entries.append(entry.found_by(patterns[root]))
            listed = self._disk.each(self._disk.children, [folder for folder, _, _ in folders])
            level = [
                (child, root, above)
                for (folder, root, above), children in zip(folders, listed, strict=True)
                if not self._is_lake(_absolute(folder), _names(children), [""])
                for child in children
            ]

    def _is_lake(self, folder: str, names: list[str], wanted: list[str]) -> bool:
        if lakes.STREAM_LOG in names:
            self._sinks.add(folder)
        if kind := lakes.table_kind(names, lambda name: _names(self._disk.children(f"{folder}/{name}"))):
            self.lakes.setdefault(folder, Lake(kind, folder, [])).wanted.extend(wanted)
        return bool(kind)

    def _look_above(self) -> None:
        """An input may be a part of a table. The folders above it are asked, and not listed."""

        @cache
        def lake_at_or_above(folder: str) -> str | None:
            if not re.search(r"/[^/]", folder):
                return None
            names = []
            for name in (*lakes.MARKERS, lakes.STREAM_LOG):
                with suppress(PermissionError):  # One may be allowed to read a folder and not its parents.
                    names += [name] * self._disk.exists(f"{folder}/{name}")
            return folder if self._is_lake(folder, names, []) else lake_at_or_above(folder.rpartition("/")[0])

        def parent(root: str) -> str:
            return _absolute(root).rpartition("/")[0]

        suspect = {parent(entry.root) for entry in self.entries if _MAY_BE_IN_A_LAKE.search(entry.path)}
        # A glob may have matched only a log, if the filter ruled out every partition.
        suspect |= {parent(root) for root in self.roots if posixpath.basename(root) in lakes.MARKERS}
        inside = {root: lake_at_or_above(parent(root)) for root in self.roots if parent(root) in suspect}
        for root, table in inside.items():
            if table:
                self.lakes[table].wanted.append(_absolute(root)[len(table) :].strip("/"))
        self.entries = [entry for entry in self.entries if not inside.get(entry.root)]

    def _uncommitted(self) -> set[str]:
        stale: set[str] = set()
        for sink in self._sinks:
            log = {
                posixpath.basename(one.uri): one for one in self._disk.children(f"{sink}/{lakes.STREAM_LOG}")
            }
            batches = self._disk.each(self._read, [log[name] for name in lakes.stream_batches(log)])
            uris = [unquote(uri) for batch in batches for uri in lakes.streamed_files(batch, sink)]
            # The folder may have moved since, so only the ends of the paths can be compared.
            listed = {uri[slash.start() :] for uri in uris for slash in re.finditer("/", uri)}
            own = (entry.path for entry in self.entries if _absolute(entry.path).startswith(f"{sink}/"))
            stale.update(path for path in own if _absolute(path)[len(sink) :] not in listed)
        paths = (
            entry.path for entry in self.entries if lakes.has_transaction(posixpath.basename(entry.path))
        )
        for folder in {posixpath.dirname(path) for path in paths}:
            children = self._disk.children(folder or ".")
            commits = {
                one.uri: self._read(one) for one in children if re.search(r"/_committed_\w+$", one.uri)
            }
            stale.update(
                posixpath.join(folder, name) for name in lakes.uncommitted(_names(children), commits)
            )
        return stale

    def _read(self, file: Status) -> bytes:
        with self._disk.open(file.uri, file.size) as stream:
            return bytes(stream.read(file.size))


def _is_hidden(folder: Status, pattern: str) -> bool:
    """A hidden folder is read if it was asked for by name."""
    is_named = not re.search(r"[*?\[{]", posixpath.basename(pattern.rstrip("/")))
    return not is_named and bool(HIDDEN.match(posixpath.basename(folder.uri.rstrip("/"))))


def _absolute(path: str) -> str:
    return path.rstrip("/") if re.match(r"[\w+.-]+:/", path) else os.path.abspath(path)


def _names(children: Iterable[Status]) -> list[str]:
    return [posixpath.basename(child.uri) for child in children]
