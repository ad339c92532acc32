"""Checking a set's documents and putting them in the one order that every run gives them."""

import hashlib
import math
from typing import NamedTuple

from densum.documents import Document, DocumentSet, Reason, Reject
from densum.formats.dates import timestamps
from densum.formats.markup import strip_html
from densum.settings import Settings


class Entry(NamedTuple):
    """A checked document. The fields are in sorting order."""

    time: float  # Infinite without a date, so that such documents come last.
    id: str
    text: str
    title: str


class CheckedSet(NamedTuple):
    """A set ready for tokenizing. If it has no documents, its rejects say why."""

    id: str
    documents: list[Entry]
    query: str | None
    rejects: list[Reject]
    records: int  # How many documents it came with.
    size: int = 0  # Of the text, in bytes.
    shared_ids: int = 0
    unread_dates: int = 0


def check(given: DocumentSet, settings: Settings) -> CheckedSet:
    """Drop and name the documents with nothing to read, and refuse a set that is too large or ambiguous."""
    rejects: list[Reject] = []

    def reject(reason: Reason, detail: str, document: Document) -> None:
        rejects.append(Reject(reason, detail, given.id, document.id, source=document.source))

    readable: list[tuple[Document, str]] = []
    size = 0
    for document in given.documents:
        try:
            size += len(document.text.encode()) + len((document.title or "").encode())
        except UnicodeEncodeError as error:
            reject(Reason.UNDECODABLE, str(error), document)
            continue
        if size > settings.max_set_bytes:
            return too_large(given, settings)
        text = strip_html(document.text)
        if text and not text.isspace():
            readable.append((document, text))
        else:
            reject(Reason.NO_TEXT, "the text is empty", document)
    if not readable:
        return refused(given, Reason.EMPTY_SET, "no document of the set has any text", rejects)
    try:
        times = timestamps([document.date for document, _ in readable], settings.date_order)
    except ValueError as error:
        return refused(given, Reason.AMBIGUOUS_SET, str(error), rejects)

    entries: list[Entry] = []
    named: set[Entry] = set()
    unread_dates = 0
    for (document, text), time in zip(readable, times, strict=True):
        unread_dates += time is None and bool(str(document.date or "").strip())
        entry = Entry(math.inf if time is None else time, _id(document), text, document.title or "")
        if entry in named:
            reject(Reason.DUPLICATE, "the same record came twice", document)
            continue
        entries.append(entry)
        if document.id:  # Without ids, equal texts are different people saying one thing.
            named.add(entry)
    shared_ids = len(named) - len({entry.id for entry in named})
    return CheckedSet(
        given.id, sorted(entries), given.query, rejects, len(given.documents), size, shared_ids, unread_dates
    )


def refused(given: DocumentSet, reason: Reason, detail: str, rejects: list[Reject]) -> CheckedSet:
    return CheckedSet(given.id, [], None, [*rejects, Reject(reason, detail, given.id)], len(given.documents))


def too_large(given: DocumentSet, settings: Settings) -> CheckedSet:
    detail = f"the set holds more than --max-set-bytes ({settings.max_set_bytes:,}) of text"
    return refused(given, Reason.SET_TOO_LARGE, detail, [])


def _id(document: Document) -> str:
    return document.id or hashlib.sha256(document.text.encode()).hexdigest()[:16]
