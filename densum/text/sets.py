"""From records in runs of one set, as the shuffle or a sort leaves them, to sets."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from densum.documents import MEMORY, STORY, Document, DocumentSet, Quiet, Reason, Reject
from densum.formats.records import Record, document
from densum.settings import Settings
from densum.text.intake import too_large

_UNREAD = Document("")
_TEXT, _REASON = map(Record._fields.index, ("text", "reason"))


def sets(rows: Iterable[Any], settings: Settings) -> Iterator[DocumentSet | Quiet | Reject]:
    """Each set, and each record that cannot join one.

    A row is a `Record`'s values, then whether it is a query, then the size of its text.
    """
    for set_id, group in groupby(rows, itemgetter(0)):
        documents: list[Document] = []
        queries: set[str] = set()
        total, has_records = 0, False
        remembered = {MEMORY: b"", STORY: b""}
        for row in group:
            if row[_REASON] in remembered:
                remembered[row[_REASON]] = max(remembered[row[_REASON]], bytes(row[_TEXT]))
                continue
            found, (is_query, size) = document_in(row), row[-2:]
            has_records |= not is_query and getattr(found, "reason", None) != Reason.SKIPPED_FILE
            if isinstance(found, Reject):
                yield found
            elif is_query:
                queries.add(found.text.strip())
            else:
                total += size  # Past the limit the rest is only counted.
                documents.append(found if total <= settings.max_set_bytes else _UNREAD)
        queries.discard("")
        if documents and (documents[0].kept or settings.weight_column):
            # Of records that are otherwise equal, the order of the rows must not say which comes first.
            documents.sort(key=lambda one: (-(one.weight or 0), repr(tuple(one.kept))))
        query = min(queries, default=settings.query)
        given = DocumentSet(set_id, documents, query, memory=remembered[MEMORY], story=remembered[STORY])
        if set_id is None:
            continue
        if not has_records:
            yield from [Quiet(given.memory)] if given.memory else []
            yield from (Reject(Reason.UNUSED_QUERY, "no document is in this set", set_id) for _ in queries)
        elif total > settings.max_set_bytes:
            yield too_large(given, settings)
        elif len(queries) > 1:
            yield given.refused(
                Reason.AMBIGUOUS_SET, f"--queries holds {len(queries)} different queries for it"
            )
        else:
            yield given


def document_in(row: Any) -> Document | Reject:
    found = document(row)
    if row[0] is None and isinstance(found, Document):
        return Reject(Reason.NO_SET_ID, "the record names no set", None, found.id, source=found.source)
    return found
