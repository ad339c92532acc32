"""Checking a set's documents and putting them in the one order that every run gives them."""

import math
from dataclasses import replace
from operator import itemgetter

from densum.documents import Document, DocumentSet, Reason, Reject, id_of_text
from densum.formats.dates import timestamps
from densum.formats.markup import plain_text
from densum.settings import Settings


def check(given: DocumentSet, settings: Settings) -> DocumentSet:
    """The set with an id and a plain text for each document, and a reject for each with nothing to read."""
    if given.rejects:  # It was refused as it was read.
        return given
    rejects: list[Reject] = []

    def reject(reason: Reason, detail: str, document: Document) -> None:
        rejects.append(Reject(reason, detail, given.id, document.id, source=document.source))

    try:
        "".join([document.id or "" for document in given.documents]).encode()
    except UnicodeEncodeError:
        return given.refused(Reason.METHOD_FAILED, "a document's id holds a lone surrogate, which is no text")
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
        text = plain_text(document.text)
        if text and not text.isspace():
            readable.append((document, text))
        else:
            reject(Reason.NO_TEXT, "the text is empty", document)
    if not readable:
        return given._replace(rejects=rejects).refused(
            Reason.EMPTY_SET, "no document of the set has any text"
        )
    try:
        times = timestamps([document.date for document, _ in readable], settings.date_order)
    except ValueError as error:
        return given._replace(rejects=rejects).refused(Reason.AMBIGUOUS_SET, str(error))

    keyed: list[tuple[tuple[float, str, str, str], Document]] = []
    named, unread_dates = set(), 0
    for (document, text), time in zip(readable, times, strict=True):
        unread_dates += bool(time is None and document.date and str(document.date).strip())
        own_id = document.id or id_of_text(document.text.encode())
        key = math.inf if time is None else time, own_id, text, document.title or ""
        if key in named:
            reject(Reason.DUPLICATE, "the same record came twice", document)
            continue
        if document.id:  # Without ids, equal texts are different people saying one thing.
            named.add(key)
        keyed.append((key, document))
    keyed.sort(key=(lambda pair: pair[0][0]) if given.is_ordered else itemgetter(0))
    documents, uses = [], dict[str, int]()
    for (_, own_id, text, _), document in keyed:
        if not document.id:  # Equal texts are told apart by a number.
            uses[own_id] = use = uses.get(own_id, 0) + 1
            own_id += f"-{use}" * (use > 1)
        is_ready = document.id and text is document.text
        documents.append(document if is_ready else replace(document, text=text, id=own_id))
    return given._replace(
        documents=documents,
        rejects=rejects,
        records=len(given.documents),
        times=[key[0] for key, _ in keyed],
        size=size,
        shared_ids=len(named) - len({key[1] for key in named}),
        unread_dates=unread_dates,
    )


def too_large(given: DocumentSet, settings: Settings) -> DocumentSet:
    detail = f"the set holds more than --max-set-bytes ({settings.max_set_bytes:,}) of text"
    return given.refused(Reason.SET_TOO_LARGE, detail)
