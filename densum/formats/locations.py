"""Files named by a path or a URI, for code that cannot count on Spark, and URIs that are fit to print."""

import os
import posixpath
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

lazy import pyarrow.fs
lazy from pyarrow.fs import FileSystem

from densum.errors import DensumError

type Locator = Callable[[str], tuple[FileSystem, str] | None]

# A password may hold "@" or "/". What follows the colon is a port if it is a number that ends the authority.
_PASSWORD = re.compile(r"(?<=://)([^/:\s\[]*):(?!\d+(?![^/\s]*@))[^@\n]{0,500}@(?:[^/\s]*@)?")
_QUERY = re.compile(r"(\?|%3F)[\w.-]+=[^\s'\"]*")
_locators: list[Locator] = []


def without_secrets(text: str) -> str:
    """The text without the passwords of its URIs and the values of their queries."""
    text = _PASSWORD.sub(r"\1:***@", text)
    return _QUERY.sub(lambda query: re.sub(r"=[^&]*", "=***", query[0]), text)


@contextmanager
def located_by(locator: Locator) -> Iterator[None]:
    """Within this, `locator` is asked first for whatever is not on the local disk."""
    _locators.append(locator)
    try:
        yield
    finally:
        _locators.remove(locator)


def locate(name: str) -> tuple[FileSystem, str]:
    """The file system that holds a file or folder, and its path there."""
    if path := _local(name):
        return pyarrow.fs.LocalFileSystem(), os.path.realpath(path)
    for locator in reversed(_locators):
        if found := locator(name):
            return found[0], found[1]
    if "://" not in name:
        return pyarrow.fs.LocalFileSystem(), os.path.realpath(name)
    try:
        system, path = pyarrow.fs.FileSystem.from_uri(re.sub("^s3a:", "s3:", name).replace(" ", "%20"))
    except pyarrow.ArrowException as error:
        raise DensumError(without_secrets(f"cannot reach {name}: {error}")) from None
    return system, str(path).rstrip("/")


def read(name: str) -> bytes:
    """A file's bytes. The `OSError` that this may raise has a `strerror`."""
    if path := _local(name):
        return path.read_bytes()
    system, remote = locate(name)
    try:
        with system.open_input_file(remote) as file:
            return bytes(file.read())
    except OSError as error:
        error.strerror = error.strerror or str(error)
        raise


def write(name: str, data: bytes) -> None:
    """Replace a file, which is never seen half written."""
    system, path = locate(name)
    draft = posixpath.join(posixpath.dirname(path), f".{posixpath.basename(path)}.{uuid.uuid4().hex[:12]}")
    try:
        with system.open_output_stream(draft, compression=None) as stream:
            stream.write(data)
        system.move(draft, path)
    except BaseException:
        with suppress(OSError):
            system.delete_file(draft)
        raise


def _local(name: str) -> Path | None:
    if name.startswith("file:"):
        path = re.sub("^file:(//[^/]*)?", "", name)  # Hadoop takes it as it stands, and others escape it.
        return Path(unquote(path) if Path(unquote(path)).exists() else path)
    # On a Hadoop cluster, the job takes a path with no scheme to be on the cluster's file system.
    on_a_cluster = bool({"HADOOP_CONF_DIR", "YARN_CONF_DIR"} & os.environ.keys()) and name.startswith("/")
    if re.match(r"[\w+.-]{2,}:/", name) or (on_a_cluster and not Path(name).parent.exists()):
        return None
    return Path(name)
