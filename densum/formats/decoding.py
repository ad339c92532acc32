"""Bytes into text."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import filterfalse

lazy import chardet

NOT_TEXT = "holds NUL or bytes that are not text; --encoding names an unusual encoding"
# Stands in for a line that is no text. Text never holds a NUL, so it cannot be taken for one.
BAD_LINE = "\0\n"
# What people save. Among all that chardet knows, a rare one wins on a short text.
_ENCODINGS = """utf-16 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 iso8859-2 iso8859-5
    iso8859-7 koi8-r cp866 gb18030 big5 cp932 euc-jp cp949"""
_LEAST_CONFIDENCE = 0.005


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text in the encoding named, or else in the one detected. Other bytes raise `ValueError`."""
    with suppress(UnicodeError):
        text = data.decode(encoding or _encoding(data))
        if "\0" not in text:
            return text.removeprefix("\ufeff")
    raise ValueError(f"not {encoding} text" if encoding else NOT_TEXT)


def decode_lines(blocks: Iterable[bytes], encoding: str | None = None) -> Iterator[str]:
    """The lines in blocks of whole lines, with their ends. A corrupt line does not affect the others."""
    for block in blocks:
        lines = block.splitlines(keepends=True)
        # Lines of plain ASCII would drown the evidence, unless they declare the encoding.
        legacy = dict.fromkeys(() if encoding else filterfalse(_is_utf8, lines))
        declared = re.findall(rb"(?i)<(?:meta |\?xml )[^<>]*>", block) if legacy else []
        found = encoding or _encoding(b"".join([*declared, *legacy]))
        for line in lines:
            try:
                yield decode(line, found if encoding or line in legacy else "utf-8")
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


def _is_utf8(data: bytes) -> bool:
    """Also if it is damaged or cut short, for then any other encoding would turn it into garbage."""
    try:
        whole = codecs.utf_8_decode(data, "strict", False)[1]
    except UnicodeError:
        text = data.decode(errors="replace")
        return 3 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore"))
    return whole == len(data) or not (data[:-1].isascii() and data[-1] in "àáèéìíòóùúß".encode("cp1252"))


def _encoding(data: bytes) -> str:
    if _is_utf8(data):
        return "utf-8"
    found = chardet.detect(data, include_encodings=_ENCODINGS.split(), prefer_superset=True)
    return found["encoding"] if found["encoding"] and found["confidence"] > _LEAST_CONFIDENCE else "cp1252"
