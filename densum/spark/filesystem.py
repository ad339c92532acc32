"""Paths on any file system that Spark reaches, through Hadoop's interface."""

import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from pyspark.sql import SparkSession

from densum.errors import DensumError
from densum.formats.listing import Disk, Status
from densum.formats.locations import without_secrets
from densum.spark.failures import StorageError, failing_to, unless_missing

_REQUESTS_AT_ONCE = 16


def _status(status: Any) -> Status:
    uri = status.getPath().toString()
    if status.isDirectory():
        return Status(uri, True)
    return Status(uri, False, status.getLen(), status.getModificationTime())


def at_once[T, R](request: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """On an object store each request is a round trip, so several are kept under way."""
    items = list(items)
    with ThreadPoolExecutor(min(_REQUESTS_AT_ONCE, 1 + len(items) // 8)) as pool:
        return list(pool.map(request, items) if len(items) >= 8 else map(request, items))


class HadoopPath:
    """A little of `pathlib.Path`. A failure of the file system is a `StorageError` that names the path."""

    def __init__(self, path_class: Any, system: Any, uri: str) -> None:
        self._class, self._system, self.uri = path_class, system, uri

    @classmethod
    def named(cls, spark: SparkSession, name: str) -> Self:
        """The qualified path."""
        if not name:
            raise DensumError("a path is empty")
        jvm: Any = spark._jvm
        path_class = jvm.org.apache.hadoop.fs.Path
        if re.fullmatch(r"[\w+.-]+://[^/]*", name):
            name += "/"
        with failing_to("reach", name):
            # Without the "./", Hadoop would take what comes before a colon for a scheme.
            path = path_class(name if re.match(r"/|[\w+.-]+:/", name) else f"./{name}")
            system = path.getFileSystem(spark._jsparkSession.sessionState().newHadoopConf())
            uri = system.makeQualified(path).toString()
        # The other kind of local file system leaves a checksum file beside each file.
        return cls(path_class, system.getRawFileSystem() if uri.startswith("file:") else system, uri)

    @classmethod
    def of(cls, spark: SparkSession, name: str) -> Self:
        """The qualified path, with local symbolic links followed."""
        path = cls.named(spark, name)
        return path.at(f"file:{os.path.realpath(path.local)}") if path.local else path

    def at(self, uri: str) -> Self:
        """Another qualified path on this file system."""
        return type(self)(self._class, self._system, uri)

    def __truediv__(self, name: str) -> Self:
        return self.at(f"{self.uri.rstrip('/')}/{name}")

    def __str__(self) -> str:
        return without_secrets(self.uri.removeprefix("file:"))

    @property
    def _path(self) -> Any:
        return self._class(self.uri)

    @property
    def name(self) -> str:
        return self.uri.rpartition("/")[2]

    @property
    def is_root(self) -> bool:
        return bool(re.fullmatch(r"[^:]+:(//[^/]*)?/?", self.uri))

    @property
    def parent(self) -> Self:
        """A root is its own parent."""
        parent = self if self.is_root else self.at(self.uri.rpartition("/")[0])
        return parent / "" if parent.is_root else parent

    @property
    def local(self) -> Path | None:
        return Path(self.uri.removeprefix("file:")) if self.uri.startswith("file:") else None

    @property
    def renames_at_once(self) -> bool:
        """False for object stores, which copy a folder's files, and for anything that may be one."""
        return self.uri.partition(":")[0] in ("file", "hdfs", "webhdfs", "swebhdfs", "viewfs")

    def holds(self, other: Self) -> bool:
        """Whether the other path is this one or lies under it."""
        return f"{other.uri.rstrip('/')}/".startswith(f"{self.uri.rstrip('/')}/")

    def status(self) -> Status | None:
        with failing_to("read", self):
            if self.local:
                return _qualified(Status.local(str(self.local))) if os.path.lexists(self.local) else None
            with unless_missing():
                return _status(self._system.getFileStatus(self._path))._replace(uri=self.uri)
        return None

    def exists(self) -> bool:
        with failing_to("read", self):  # Not by `status`: pyspark takes long to convert an exception.
            return os.path.lexists(self.local) if self.local else bool(self._system.exists(self._path))

    def is_file(self) -> bool:
        return bool((status := self.status()) and not status.is_folder)

    def children(self) -> list[Status]:
        """What is in the folder; nothing if it is missing."""
        with failing_to("list", self), unless_missing():
            if self.local:  # Hadoop may start a process for each local file to describe it.
                return list(map(_qualified, Disk().children(str(self.local))))
            found = [_status(status) for status in self._system.listStatus(self._path)]
            # A file system may spell its paths otherwise than it was given them, as without a password.
            own = (one._replace(uri=(self / one.uri.rpartition("/")[2]).uri) for one in found)
            return [] if [one.uri for one in found] == [self.uri] else list(own)
        return []

    def names(self) -> list[str]:
        return sorted(child.uri.rpartition("/")[2] for child in self.children())

    def files(self) -> list[str]:
        """The files at any depth, relative to this folder."""
        found = []
        for child in self.children():
            path = self.at(child.uri)
            found += [f"{path.name}/{name}" for name in path.files()] if child.is_folder else [path.name]
        return sorted(found)

    def matches(self) -> list[Status]:
        """The path itself if it exists, and otherwise its matches as a glob."""
        if status := self.status():
            return [status]
        with failing_to("list", self):
            if self.local:
                return list(map(_qualified, Disk().matches(str(self.local))))
            return sorted(map(_status, self._system.globStatus(self._path) or []))

    def read(self) -> bytes | None:
        """None if there is no such file."""
        status = self.status()
        return self.read_range(0, status.size) if status and not status.is_folder else None

    def read_range(self, start: int, size: int) -> bytes:
        with failing_to("read", self):
            if self.local:
                with self.local.open("rb") as file:
                    return os.pread(file.fileno(), size, start)
            with closing(self._system.open(self._path)) as stream:
                stream.seek(start)
                return bytes(stream.readNBytes(size))

    def write(self, data: bytes) -> None:
        with failing_to("write", self), closing(self._system.create(self._path)) as stream:
            stream.write(bytearray(data))

    def mkdir(self) -> None:
        with failing_to("make", self):
            self._system.mkdirs(self._path)

    def move(self, target: Self) -> bool:
        """Rename to a name that is free. False if it is taken, or if this path or the new parent has gone."""
        if target.exists():
            return False
        try:
            with failing_to(f"move {self} to", target):
                if self.local and target.local:
                    # If a local rename fails, Hadoop copies and deletes, which a crash could leave half done.
                    self.local.rename(target.local)
                elif not self._system.rename(self._path, target._path):
                    raise OSError("the file system declined")
        except StorageError:
            # A store may fail between its copy and its deletion, so there a taken name proves no rival.
            if self.exists() and target.parent.exists() and not (self.renames_at_once and target.exists()):
                raise
            return False
        return True

    def delete(self) -> None:
        with failing_to("delete", self):
            self._system.delete(self._path, True)

    def delete_if_empty(self) -> None:
        if (status := self.status()) and status.is_folder and not self.children() and not self.is_root:
            with failing_to("delete", self):
                self._system.delete(self._path, False)


def _qualified(status: Status) -> Status:
    return status._replace(uri=f"file:{status.uri}")
