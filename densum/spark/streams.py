"""Hadoop's files as Python's and pyarrow's, so that they are read with the job's own jars and credentials."""

import io
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pyarrow as pa
from pyarrow.fs import FileInfo, FileSelector, FileSystem, FileSystemHandler, FileType, PyFileSystem
from pyspark.sql import SparkSession

from densum.formats.listing import Status
from densum.spark.failures import StorageError
from densum.spark.filesystem import HadoopPath


class Reader(io.RawIOBase):
    """A file that holds nothing open between reads."""

    def __init__(self, read_range: Callable[[int, int], bytes], size: int) -> None:
        self._read_range, self._size, self._position = read_range, size, 0
        # A library may report this as damage to the file, or not at all.
        self.failure: StorageError | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        wanted = min(len(buffer), self._size - self._position)
        try:
            data = self._read_range(self._position, wanted) if wanted > 0 else b""
        except StorageError as error:
            self.failure = error
            raise
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def locate(spark: SparkSession, name: str) -> tuple[FileSystem, str] | None:
    """A `Locator`. It leaves to pyarrow the schemes for which Spark has no jar."""
    try:
        path = HadoopPath.of(spark, name)
    except StorageError as error:
        if "UnsupportedFileSystemException" in str(error) or "ClassNotFoundException" in str(error):
            return None
        raise
    handler = _Handler(path)
    return PyFileSystem(handler), handler.inner(path.uri)


class _Draft(io.BytesIO):
    def __init__(self, path: HadoopPath) -> None:
        super().__init__()
        self._path = path

    def close(self) -> None:
        if not self.closed:
            data = self.getvalue()
            super().close()
            self._path.write(data)


@FileSystemHandler.register
class _Handler:
    """As much of a file system as opening a run and writing a page need."""

    def __init__(self, path: HadoopPath) -> None:
        while not path.is_root:
            path = path.parent
        self._root = path
        # py4j connects anew for each thread, and to Python each call from pyarrow's pool is a new thread.
        self._threads = ThreadPoolExecutor(4)

    def inner(self, uri: str) -> str:
        return uri.removeprefix(self._root.uri.rstrip("/")).rstrip("/")

    def get_type_name(self) -> str:
        return "hadoop"

    def normalize_path(self, path: str) -> str:
        return path

    def get_file_info(self, paths: list[str]) -> list[FileInfo]:
        return [self._info(path, self._call(self._at(path).status)) for path in paths]

    def get_file_info_selector(self, selector: FileSelector) -> list[FileInfo]:
        found = []
        for child in self._call(self._at(selector.base_dir).children):
            found.append(self._info(self.inner(child.uri), child))
            if child.is_folder and selector.recursive:
                found += self.get_file_info_selector(FileSelector(found[-1].path, recursive=True))
        return found

    def open_input_file(self, path: str) -> pa.PythonFile:
        file = self._at(path)
        if not (status := self._call(file.status)):
            raise FileNotFoundError("No such file")
        return pa.PythonFile(Reader(lambda *span: self._call(file.read_range, *span), status.size), "r")

    open_input_stream = open_input_file

    def open_output_stream(self, path: str, metadata: object) -> pa.PythonFile:
        return pa.PythonFile(_Draft(self._at(path)), "w")

    def move(self, source: str, target: str) -> None:
        self.delete_file(target)
        if not self._at(source).move(self._at(target)):
            raise StorageError(f"another program is writing {self._at(target)}")

    def delete_file(self, path: str) -> None:
        if self._at(path).is_file():
            self._at(path).delete()

    def _at(self, path: str) -> HadoopPath:
        return self._root / path.strip("/")

    def _call[R](self, request: Callable[..., R], *arguments: Any) -> R:
        return self._threads.submit(request, *arguments).result()

    @staticmethod
    def _info(path: str, status: Status | None) -> FileInfo:
        if status is None:
            return FileInfo(path, FileType.NotFound)
        return FileInfo(path, FileType.Directory if status.is_folder else FileType.File, size=status.size)
