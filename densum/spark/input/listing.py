"""Listing inputs on any file system, in a few calls to the JVM however many files there are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pyspark.sql import DataFrame, DataFrameReader, SparkSession

from densum.errors import DensumError
from densum.formats.folders import Entry, local_roots, walk
from densum.spark.filesystem import locate

_LOCAL = "file:"
_STATUS = re.compile(r"(?s)\{path=(.*?); isDirectory=false; length=(\d+);.*? modification_time=(\d+)")


def expand(spark: SparkSession, pattern: str, allow_empty: bool) -> list[str]:
    """The qualified path if it exists, and otherwise its matches as a glob."""
    system, path = locate(spark, pattern)
    if (uri := path.toString()).startswith(_LOCAL):
        roots = [_LOCAL + root for root in local_roots(uri.removeprefix(_LOCAL))]
    elif system.exists(path):
        roots = [uri]
    else:
        roots = sorted(status.getPath().toString() for status in system.globStatus(path) or [])
    if not roots and not (allow_empty and re.search(r"[*?\[{]", pattern)):
        raise DensumError(f"no such file or folder: {pattern}")
    return roots


def entries(spark: SparkSession, root: str) -> Iterator[Entry]:
    """Every file under a root, with the hidden ones that Spark's own listing leaves out."""
    if root.startswith(_LOCAL):
        # Hadoop starts a process for each local file to describe it.
        for entry in walk(root.removeprefix(_LOCAL)):
            yield entry._replace(path=_LOCAL + entry.path, root=root)
        return
    system, path = locate(spark, root)
    statuses = _hadoop(spark).util.functional.RemoteIterators.toList(system.listFiles(path, True))
    found = _STATUS.findall(statuses.toString())
    if len(found) != statuses.size() or not all(name.startswith(root) for name, _, _ in found):
        # This file system describes its files in words of its own, so ask about each.
        found = [(one.getPath().toString(), one.getLen(), one.getModificationTime()) for one in statuses]
    yield from (Entry(name, root, int(size), int(modified)) for name, size, modified in found)


def unreachable(path: str) -> bool:
    """Hadoop cannot open a file with a colon in its name, or a name that is not Unicode."""
    return bool(re.search("[\ud800-\udfff]", path)) or ":" in path.rpartition("/")[2]


def head(spark: SparkSession, uri: str, size: int) -> bytes:
    system, path = locate(spark, uri)
    stream = system.open(path)
    try:
        return bytes(stream.readNBytes(size))
    finally:
        stream.close()


def load(spark: SparkSession, reader: DataFrameReader, paths: Sequence[str]) -> DataFrame:
    """`reader.load(paths)`, but with the paths taken literally, and sent in one call instead of one each."""
    jvm: Any = spark._jvm
    escaped = re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", "\0".join(paths))
    return DataFrame(reader._jreader.load(jvm.java.util.regex.Pattern.compile("\0").split(escaped)), spark)


def session_with(spark: SparkSession, properties: Mapping[str, str]) -> SparkSession:
    """A session with other properties. Unlike `newSession`, it keeps the caller's views and settings."""
    session = SparkSession(spark.sparkContext, spark._jsparkSession.cloneSession())
    for key, value in properties.items():
        session.conf.set(key, value)
    return session


def _hadoop(spark: SparkSession) -> Any:
    jvm: Any = spark._jvm
    return jvm.org.apache.hadoop
