"""A run's place in time, by its documents' own dates."""

import math
from collections.abc import Mapping
from heapq import nsmallest
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from densum.formats.dates import proved_order
from densum.stories.reading import days

SAMPLED_DATES = 2000

_SHORTEST_SPAN, _DOCUMENTS_A_SPAN = 10.0, 80


class Night(NamedTuple):
    # Since 1970, the day by which nine in ten documents had come, so that a few wrong dates do not move it.
    day: float | None = None
    # The days over which reports grow less alike. In a sparse archive a month apart is still close.
    span: float = _SHORTEST_SPAN
    date_order: str | None = None
    is_empty: bool = False

    @classmethod
    def of(cls, documents: int, documents_by_date: Mapping[str, int], date_order: str | None) -> Self:
        """Only the dates with the smallest checksums are read, so the caller may leave out the others."""
        dates = nsmallest(SAMPLED_DATES, documents_by_date, key=_draw)
        date_order = date_order or proved_order(dates)
        day, counts = np.floor(days(dates, date_order)), np.array([documents_by_date[one] for one in dates])
        dated = np.argsort(day)[: np.isfinite(day).sum()]
        if not len(dated):
            return cls(date_order=date_order, is_empty=not documents)
        so_far = np.cumsum(counts[dated])
        wanted = [max(1, math.floor(share * so_far[-1])) for share in (0.25, 0.75, 0.9)]
        early, late, last = day[dated[np.searchsorted(so_far, wanted)]].tolist()
        days_a_document = 2 * (late - early) / documents
        return cls(last, max(_SHORTEST_SPAN, _DOCUMENTS_A_SPAN * days_a_document), date_order)


def _draw(date: str) -> tuple[int, str]:
    return crc32(date.encode(errors="replace")), date
