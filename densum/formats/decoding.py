"""Bytes into text."""

import codecs
from collections.abc import Iterable, Iterator

from charset_normalizer import CharsetMatch, from_bytes

USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
NOT_TEXT = "holds NUL or bytes that are not text; --encoding names an unusual encoding"
# Stands in for a line that is no text. Text never holds a NUL, so it cannot be taken for one.
BAD_LINE = "\0\n"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text in UTF-8, UTF-16 or cp1252, or in the encoding named. Other bytes raise `ValueError`."""
    match = _match(data, encoding)
    if match is None or "\0" in str(match):
        raise ValueError(f"not {encoding} text" if encoding else NOT_TEXT)
    return str(match).removeprefix("\ufeff")


def decode_lines(blocks: Iterable[bytes], encoding: str | None = None) -> Iterator[str]:
    """The lines in blocks of whole lines, with their ends. A corrupt line does not affect the others."""
    for block in blocks:
        match = _match(block, encoding)
        if match and match.encoding == "utf_8" and b"\0" not in block:
            yield from (line.decode().removeprefix("\ufeff") for line in block.splitlines(keepends=True))
            continue
        for line in block.splitlines(keepends=True):
            try:
                yield decode(line, encoding)
            except ValueError:
                yield BAD_LINE


def is_wide(head: bytes, encoding: str | None) -> bool:
    """Whether a line ends in more than one byte, as in UTF-16, so that the bytes cannot be cut into lines."""
    if encoding:
        return b"\0" in "\n".encode(encoding)
    return head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def is_binary(head: bytes, encoding: str | None) -> bool:
    """Whether a file begins with no text, rather than with text that has a corrupt line."""
    if b"\0" not in head[:1024] or is_wide(head, encoding):
        return False
    lines = list(decode_lines([head[:8192]], encoding))
    return 2 * lines.count(BAD_LINE) > len(lines)


def _match(data: bytes, encoding: str | None) -> CharsetMatch | None:
    allowed = [codecs.lookup(encoding).name.removesuffix("-sig")] if encoding else USUAL_ENCODINGS
    # With no sample to find odd, the first encoding that fits wins, and UTF-8 is tried first.
    return from_bytes(data, steps=1, chunk_size=0, cp_isolation=allowed, preemptive_behaviour=False).best()
