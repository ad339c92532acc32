"""Paths on any file system that Spark reaches, through Hadoop's interface."""

import os
from contextlib import closing
from typing import Any, Self

from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession

from densum.manifest import without_password


class HadoopPath:
    """The little of `pathlib.Path` that publishing needs."""

    def __init__(self, jvm: Any, system: Any, path: Any) -> None:
        self._jvm, self._system, self._path = jvm, system, path

    @classmethod
    def of(cls, spark: SparkSession, uri: str) -> Self:
        """The qualified path, with local symbolic links followed."""
        jvm: Any = spark._jvm
        path = jvm.org.apache.hadoop.fs.Path(uri)
        system = path.getFileSystem(spark._jsparkSession.sessionState().newHadoopConf())
        path = system.makeQualified(path)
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
        return type(self)(self._jvm, self._system, self._path.getParent())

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
        objects = self._jvm.java.lang.reflect.Array.newInstance(self._jvm.Class.forName("java.lang.Object"), len(paths))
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
        """Rename to a name that is free. False if it is taken, or if this path has gone."""
        try:
            return not target.exists() and bool(self._system.rename(self._path, target._path))
        except Py4JJavaError:
            if self.exists() and not target.exists():
                raise
            return False

    def delete(self, *, recursive: bool = True) -> None:
        self._system.delete(self._path, recursive)
