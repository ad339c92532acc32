"""Paths on any file system that Spark reaches, through Hadoop's interface."""

import os
import re
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession

from densum.errors import DensumError
from densum.output.manifest import without_password


def locate(spark: SparkSession, name: str) -> tuple[Any, Any]:
    """Hadoop's file system for a path or URI, and the qualified path."""
    if not name:
        raise DensumError("a path is empty")
    jvm: Any = spark._jvm
    # Without the "./", Hadoop would take what comes before a colon for a scheme.
    path = jvm.org.apache.hadoop.fs.Path(name if re.match(r"/|[\w+.-]+:/", name) else f"./{name}")
    system = path.getFileSystem(spark._jsparkSession.sessionState().newHadoopConf())
    return system, system.makeQualified(path)


class HadoopPath:
    """The little of `pathlib.Path` that publishing needs."""

    def __init__(self, jvm: Any, system: Any, path: Any) -> None:
        self._jvm, self._system, self._path = jvm, system, path

    @classmethod
    def of(cls, spark: SparkSession, uri: str) -> Self:
        """The qualified path, with local symbolic links followed."""
        jvm: Any = spark._jvm
        system, path = locate(spark, uri)
        if path.toUri().getScheme() == "file":
            system = system.getRawFileSystem()  # The other kind leaves a checksum file beside each file.
            path = jvm.org.apache.hadoop.fs.Path("file", None, os.path.realpath(path.toUri().getPath()))
        return cls(jvm, system, path)

    def __truediv__(self, name: str) -> Self:
        fs = self._jvm.org.apache.hadoop.fs
        return type(self)(self._jvm, self._system, fs.Path(self._path, fs.Path(None, None, f"./{name}")))

    def __str__(self) -> str:
        return without_password(self.uri.removeprefix("file:"))

    @property
    def uri(self) -> str:
        return str(self._path.toString())

    @property
    def name(self) -> str:
        return str(self._path.getName())

    @property
    def parent(self) -> Self:
        if self._path.isRoot():
            raise DensumError(
                f"{self} is the root of a file system, which cannot be renamed; name a subfolder"
            )
        return type(self)(self._jvm, self._system, self._path.getParent())

    @property
    def is_local(self) -> bool:
        return self.uri.startswith("file:")

    @property
    def renames_at_once(self) -> bool:
        """False for object stores, which copy a folder's files, and for anything that may be one."""
        return self.uri.partition(":")[0] in ("file", "hdfs", "webhdfs", "swebhdfs", "viewfs")

    def holds(self, other: Self) -> bool:
        """Whether the other path is this one or lies under it."""
        return f"{other.uri.rstrip('/')}/".startswith(f"{self.uri.rstrip('/')}/")

    def exists(self) -> bool:
        return bool(self._system.exists(self._path))

    def is_file(self) -> bool:
        return bool(self._system.isFile(self._path))

    def names(self) -> list[str]:
        """What is in the folder; nothing if it is missing."""
        if not self._system.isDirectory(self._path):
            return []
        paths = self._jvm.org.apache.hadoop.fs.FileUtil.stat2Paths(self._system.listStatus(self._path))
        # Joined in the JVM, which spares a call for each. py4j takes no Path[] for an Object[].
        objects = self._jvm.java.lang.reflect.Array.newInstance(
            self._jvm.Class.forName("java.lang.Object"), len(paths)
        )
        self._jvm.System.arraycopy(paths, 0, objects, 0, len(paths))
        joined = self._jvm.org.apache.commons.lang3.StringUtils.join(objects, "\0")
        return sorted(uri.rpartition("/")[2] for uri in joined.split("\0") if uri)

    def read(self) -> bytes | None:
        if not self.is_file():
            return None
        with closing(self._system.open(self._path)) as stream:
            return bytes(self._jvm.org.apache.commons.io.IOUtils.toByteArray(stream))

    def write(self, data: bytes) -> None:
        with closing(self._system.create(self._path)) as stream:
            stream.write(bytearray(data))

    def mkdir(self) -> None:
        self._system.mkdirs(self._path)

    def move(self, target: Self) -> bool:
        """Rename to a name that is free. False if it is taken, or if this path or the new parent has gone."""
        if target.exists():
            return False
        try:
            if not self.is_local:
                return bool(self._system.rename(self._path, target._path))
            # If a local rename fails, Hadoop copies and deletes, which a crash could leave half done.
            Path(self._path.toUri().getPath()).rename(target._path.toUri().getPath())
        except (Py4JJavaError, OSError):
            if self.exists() and target.parent.exists() and not target.exists():
                raise
            return False
        return True

    def delete(self) -> None:
        self._system.delete(self._path, True)

    def delete_if_empty(self) -> None:
        if self._system.isDirectory(self._path) and not self.names():
            self._system.delete(self._path, False)
