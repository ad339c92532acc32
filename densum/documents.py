"""What goes into the stages, and what is left out."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Document:
    """One text. Without an id it gets a hash of the text; the date orders a set's documents."""

    text: str
    id: str | None = None
    date: str | datetime.date | None = None
    title: str | None = None
    source: str | None = field(default=None, compare=False, repr=False)  # Where it was read, for rejects.


class DocumentSet(NamedTuple):
    """The documents that get one summary."""

    id: str
    documents: Sequence[Document]
    query: str | None = None


class Reason(StrEnum):
    """Why something is in `rejects/`."""

    BROKEN_RECORD = "broken_record"
    UNDECODABLE = "undecodable"
    BINARY_FILE = "binary_file"
    FILE_TOO_LARGE = "file_too_large"
    NO_SET_ID = "no_set_id"
    NO_TEXT = "no_text"
    SKIPPED_FILE = "skipped_file"
    DUPLICATE = "duplicate"
    UNUSED_QUERY = "unused_query"
    EMPTY_SET = "empty_set"
    AMBIGUOUS_SET = "ambiguous_set"
    SET_TOO_LARGE = "set_too_large"
    METHOD_FAILED = "method_failed"


# Only these count toward failing a run: the others are ordinary in a healthy corpus.
UNREADABLE = (
    Reason.BROKEN_RECORD,
    Reason.UNDECODABLE,
    Reason.BINARY_FILE,
    Reason.FILE_TOO_LARGE,
    Reason.NO_SET_ID,
)
FAILED = (Reason.AMBIGUOUS_SET, Reason.SET_TOO_LARGE, Reason.METHOD_FAILED)
ENDS_A_SET = (Reason.EMPTY_SET, *FAILED)


class Reject(NamedTuple):
    """A row of `rejects/`."""

    reason: Reason
    detail: str
    set_id: str | None = None
    doc_id: str | None = None
    method: str | None = None
    source: str | None = None
