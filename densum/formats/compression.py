"""Compressed files, known by their first bytes."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from typing import IO, Any

lazy import pyarrow

from densum.errors import DensumError

EXTENSIONS = (".gz", ".gzip", ".bz2", ".zst", ".zstd", ".xz")
_BZIP2 = re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)")
_ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")


def decompressed(raw: Any) -> IO[bytes]:
    """The bytes of a stream, which is not asked to seek."""
    stream = io.BufferedReader(raw, 16384)
    start = stream.peek(10)
    opened: Any = stream
    if start.startswith(b"\x1f\x8b"):
        opened = gzip.GzipFile(fileobj=stream)
    elif _BZIP2.match(start):
        opened = bz2.BZ2File(stream)
    elif start.startswith(b"\xfd7zXZ\0"):
        opened = lzma.LZMAFile(stream)  # noqa: SIM115
    elif _ZSTD.match(start):
        opened = io.BufferedReader(pyarrow.CompressedInputStream(stream, "zstd"))
    return opened  # type: ignore[no-any-return]


def is_damage(error: Exception) -> bool:
    """Whether a decompressor raised this over the bytes, and not the file system over the reading."""
    if isinstance(error, OSError):
        return error.errno is None and not isinstance(error, DensumError)
    return isinstance(error, EOFError | zlib.error | lzma.LZMAError)


def head(raw: Any, size: int) -> bytes:
    """The first bytes after decompression. Damage is left for the reader to report."""
    try:
        return decompressed(raw).read(size)
    except Exception as error:
        if not is_damage(error):
            raise
        return b""
