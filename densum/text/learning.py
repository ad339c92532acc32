"""What a whole input tells about each of its sets: its boilerplate, and the order of its dates."""

from collections.abc import Sequence
from heapq import nsmallest
from zlib import crc32

from densum.formats.dates import proved_order
from densum.formats.markup import plain_text
from densum.formats.records import Record
from densum.settings import Settings
from densum.text import boilerplate

SAMPLED_DOCUMENTS, EDGE_BYTES = 2500, 3000


def learns_boilerplate(settings: Settings) -> bool:
    return settings.boilerplate == "auto" and not settings.one_set and not settings.keep_noise


def learned(records: Sequence[Record], settings: Settings) -> tuple[tuple[str, ...], str | None]:
    """The boilerplate and the date order, from the same sample that `densum.spark.sampling` draws."""
    usable = [one for one in records if one.reason is None and one.text and one.set_id is not None]
    rows = ((str(one.set_id), one.doc_id or "", _ends(one.text or b"")) for one in usable)
    drawn = ((crc32((name + own).encode(errors="replace") + text), name, text) for name, own, text in rows)
    sample = nsmallest(SAMPLED_DOCUMENTS, drawn) if learns_boilerplate(settings) else []
    order = settings.date_order or proved_order({one.date for one in usable})
    return boilerplate_of([row[1:] for row in sample], settings), order


def boilerplate_of(sample: Sequence[tuple[str, bytes]], settings: Settings) -> tuple[str, ...]:
    """From pairs of a set's id and a document."""
    rows = [
        (name, text) for name, data in sample if (text := plain_text(data.decode(errors="ignore")).strip())
    ]
    return boilerplate.learn([name for name, _ in rows], [text for _, text in rows], settings.language)


def _ends(text: bytes) -> bytes:
    return text if len(text) <= 2 * EDGE_BYTES else text[:EDGE_BYTES] + b"\n\n" + text[-EDGE_BYTES:]
