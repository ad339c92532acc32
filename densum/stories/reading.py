"""The opening of each document as terms and passages, which is all that grouping reads of it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa

from densum.arrays import Floats, Ints, bounds, from_bytes, merged, place_in_group, size, to_bytes
from densum.formats.dates import timestamps
from densum.formats.markup import plain_text
from densum.settings import Settings
from densum.stories.exchange import Message, as_lists, kind
from densum.text import detection
from densum.text.lexicon import Kind, Tokens
from densum.text.sentences import plain_spaces
from densum.text.words import Words

# `row` is the caller's handle on a document. `place` counts words, stop words too, and `passage` passages.
OPENINGS = kind(
    "openings", "id", id=pa.int64(), row=pa.int64(), time=pa.float64(), terms=pa.list_(pa.uint32()),
    place=pa.list_(pa.uint16()), passage=pa.list_(pa.uint16()), passages=pa.list_(pa.int64()),
)  # fmt: skip

SECONDS_A_DAY = 86_400

# News says what happened at the start. Reading on found no more stories.
_WORDS, _CHARACTERS, _LANGUAGE_CHARACTERS = 300, 2000, 300
_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 5000, 4_000_000


def openings(records: Iterable[Sequence[Any]], settings: Settings, span: float) -> Iterator[Message]:
    """The records that have any text, each given as its row, title, date and text in UTF-8."""
    batch: list[tuple[int, int, str, str | None]] = []
    characters = 0
    for row, title, written, data in records:
        try:
            text = plain_text(data.decode()).strip()
        except Exception:  # The stages will meet the same fault, and report it.
            continue
        if text:
            opening = f"{(title or '')[:_CHARACTERS]}\n{text[:_CHARACTERS]}".encode(errors="replace").decode()
            batch.append((fingerprint(title, text), row, opening, written))
            characters += len(opening)
        if len(batch) >= _DOCUMENTS_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
            yield _read(batch, settings, span)
            batch, characters = [], 0
    if batch:
        yield _read(batch, settings, span)


def fingerprint(title: str | None, text: str) -> int:
    """A positive number by which a document is known on any night, whatever its id."""
    digest = hashlib.sha256(f"{title or ''}\n{text.strip()}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:8]) >> 4


def days(dates: Sequence[str | date | None], order: str | None) -> Floats:
    """Days since 1970. NaN where there is no date, or it can be read in two ways."""
    first, second = (np.array(timestamps(dates, order or way), float) for way in ("dmy", "mdy"))
    is_ambiguous = np.abs(first - second) > 0
    found: Floats = np.where(is_ambiguous, np.nan, np.fmin(first, second)) / SECONDS_A_DAY
    return found


def _read(batch: Sequence[Sequence[Any]], settings: Settings, span: float) -> Message:
    ids, rows, texts, dates = zip(*batch, strict=True)
    languages = [settings.language] * len(texts)
    if settings.language == "auto":
        languages = detection.detect([text[:_LANGUAGE_CHARACTERS] for text in texts])
    passages, document_of_passage = _passages(plain_spaces(texts))
    words = Tokens.of(Words.of(passages), languages, document_of_passage, settings.stemmer)
    document, stem = document_of_passage[words.owner], words.checksums[words.stem]
    place = place_in_group(document)
    is_term = ~words.are(Kind.STOP) & (place < _WORDS)
    edges = bounds(size(document[is_term], len(texts)))
    return OPENINGS.rows(
        id=ids,
        row=rows,
        time=days(dates, settings.date_order) / span,
        terms=as_lists(stem[is_term].astype(np.uint32), edges),
        place=as_lists(place[is_term].astype(np.uint16), edges),
        passage=as_lists(place_in_group(document_of_passage)[words.owner[is_term]].astype(np.uint16), edges),
        passages=as_lists(
            _hashes(stem, words.owner, len(passages)), bounds(size(document_of_passage, len(texts)))
        ),
    )


def _passages(texts: pa.Array) -> tuple[pa.Array, Ints]:
    """Lines, cut again after full stops. To find repeated text these serve as well as true sentences."""
    data, text_edges = to_bytes(texts)
    ends = (data[:-1] == ord("\n")) & (data[1:] != ord("\n")) | (data[:-1] == ord(".")) & (
        data[1:] == ord(" ")
    )
    cuts = [np.flatnonzero(ends) + 1]
    for first, second, third in ("。".encode(), "।".encode()):
        cuts.append(np.flatnonzero((data[:-2] == first) & (data[1:-1] == second) & (data[2:] == third)) + 3)
    edges = merged(np.concatenate(cuts), text_edges)
    return from_bytes(data, edges), np.searchsorted(text_edges, edges[:-1], "right") - 1


def _hashes(stem: Ints, passage: Ints, passages: int) -> Ints:
    """A number for each passage that depends on its stems and their order."""
    running = bounds(stem.astype(np.int64) * (2 * place_in_group(passage) + 1))
    return np.diff(running[bounds(size(passage, passages))])
