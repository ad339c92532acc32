"""What goes into the stages, and what is left out."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

_MOST_COUNT = 1e12
# In place of a reason, these mark a record whose text is its set's `memory` or `story`.
MEMORY, STORY = "memory", "story"


@dataclass(frozen=True, slots=True)
class Document:
    """One text. Without an id it gets a hash of the text; the date orders a set's documents."""

    text: str
    id: str | None = None
    date: str | datetime.date | None = None
    title: str | None = None
    source: str | None = field(default=None, compare=False, repr=False)  # Where it was read, for rejects.
    weight: float | None = field(default=None, kw_only=True)  # Such as its helpful votes.
    # Its values of `Plan.carried`.
    kept: Sequence[Any] = field(default=(), compare=False, repr=False, kw_only=True)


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


class DocumentSet(NamedTuple):
    """The documents that get one summary. If there are none, the rejects say why."""

    id: str
    documents: Sequence[Document]
    query: str | None = None
    rejects: Sequence[Reject] = ()
    told: Sequence[str] = ()  # The sentences of its earlier summaries.
    is_ordered: bool = False  # Undated documents keep the order in which they came.

    # Under --stories or --previous. `densum.stories` packs and reads these.
    memory: bytes = b""  # What the previous run remembers of it.
    story: bytes = b""  # Its cluster, with tonight's documents.
    next_memory: bytes = b""
    has_news: bool = True

    # `intake.check` fills these in.
    times: Sequence[float] = ()  # Of each document; infinite without a date, so that it comes last.
    records: int = 0  # How many documents it came with.
    size: int = 0  # Of the text, in bytes.
    shared_ids: int = 0
    unread_dates: int = 0

    @property
    def counts(self) -> list[float]:
        """How much each document counts: once for itself, and once more for each unit of its weight.

        Most reviews have no votes, and must not vanish. Weights under 1 are in units of the smallest.
        """
        weights = [one.weight if one.weight and one.weight > 0 else 0 for one in self.documents]
        unit = min([1, *filter(None, weights)])
        return [min(1 + weight / unit, _MOST_COUNT) for weight in weights]

    def refused(self, reason: Reason, detail: str) -> DocumentSet:
        rejects = [*self.rejects, Reject(reason, detail, self.id)]
        return self._replace(documents=(), rejects=rejects, records=self.records or len(self.documents))


class Quiet(NamedTuple):
    """A remembered set that has no documents tonight."""

    memory: bytes


def id_of_text(text: bytes) -> str:
    """The id of a document that came with none."""
    return hashlib.sha256(text).hexdigest()[:16]
