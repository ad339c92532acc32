"""Reaching the input's files: from the driver through Hadoop, and from the executors through Spark."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pyspark.sql import DataFrame, DataFrameReader, SparkSession

from densum.formats.listing import Disk, Status
from densum.spark.filesystem import HadoopPath, at_once
from densum.spark.streams import Reader


class Hadoop(Disk):
    """Every file system that the session reaches."""

    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark
        self._systems: dict[str, HadoopPath] = {}

    def path(self, uri: str) -> HadoopPath:
        system = "file:" if uri.startswith("file:") else "/".join(uri.split("/")[:3])
        if system not in self._systems:
            self._systems[system] = HadoopPath.named(self._spark, uri)
        return self._systems[system].at(uri)

    def matches(self, pattern: str) -> list[Status]:
        return HadoopPath.named(self._spark, pattern).matches()

    def children(self, folder: str) -> list[Status]:
        return self.path(folder).children()

    def exists(self, path: str) -> bool:
        return self.path(path).exists()

    def open(self, path: str, size: int) -> Reader:
        return Reader(self.path(path).read_range, size)

    def each[T, R](self, request: Callable[[T], R], items: Iterable[T]) -> list[R]:
        if self._systems.keys() == {"file:"}:
            return super().each(request, items)
        return at_once(request, items)


def key(uri: str) -> str:
    """One spelling for a file's URI as it was listed and as Spark reports it."""
    return re.sub(r"^file:/+|(?<=://)[^/]*@", lambda found: "file:/" * found[0].startswith("file:/"), uri)


def unreachable(path: str) -> bool:
    """Hadoop cannot open a file with a colon in its name, or a name that is not Unicode."""
    return bool(re.search("[\ud800-\udfff]", path)) or ":" in path.rpartition("/")[2]


def load(spark: SparkSession, reader: DataFrameReader, paths: Sequence[str]) -> DataFrame:
    """`reader.load(paths)`, but with the paths taken literally, and sent in one call instead of one each."""
    jvm: Any = spark._jvm
    escaped = re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", "\0".join(paths))
    return DataFrame(reader._jreader.load(jvm.java.util.regex.Pattern.compile("\0").split(escaped)), spark)


def session_with(spark: SparkSession, properties: Mapping[str, str]) -> SparkSession:
    """A session with other properties. Unlike `newSession`, it keeps the caller's views and settings."""
    session = SparkSession(spark.sparkContext, spark._jsparkSession.cloneSession())
    for name, value in properties.items():
        session.conf.set(name, value)
    return session
