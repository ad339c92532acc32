"""Blocks: the paragraphs, headings, list items and chat lines that no sentence runs across."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import (
    Bools,
    Ints,
    from_arrow,
    from_bytes,
    matches,
    merged,
    opens_group,
    to_arrow,
    to_bytes,
)
from densum.text.lines import BULLET, NUMBER, Lines

_NAME = r"[A-ZÀ-Þ][\w.'’À-ÿ-]*"
_PLACE = rf"{_NAME}(?:,? +(?:{_NAME}|\d+|de|del|la|al))*"
_CAPITALS = rf"[A-ZÀ-Þ][A-ZÀ-Þ][A-ZÀ-Þ.'’ -]+(?:, +(?:{_NAME}|\d+)(?: +[\w.]+)?)*"
_KNOWN_AGENCY = (
    r"[(（](?i:AP|AFP|CNN\w*|Reuters|UPI|Xinhua|dpa|EFE|ANSA|PTI|IANS|AAP|Kyodo|Yonhap|Bloomberg|CBS\w*"
    r"|Associated Press)[)）]"
)
_ZONE = r"(?:[A-Z]{1,3}T|UTC)"
_DASH = r"(?:--?|[_—–―])"
# After a place that is not in capitals, only an agency that we know: "Purchase Order (PO): ..." is none.
_SURE_DATELINE = (
    rf"(?:(?:{_PLACE},? +)?{_KNOWN_AGENCY}(?: *(?:{_DASH}|:))?"
    rf"|(?:{_CAPITALS},? +)?\([A-Z][\w./& -]+\) *{_DASH}|{_PLACE},? +\([A-Z][\w./& -]+\) *--"
    rf"|{_PLACE} +_ "
    rf"|(?:(?i:updated?),? )?\d\d?:\d\d ?(?:(?i:[ap]\.?m\.?)(?: {_ZONE})?|{_ZONE}) ?(?::|{_DASH} )"
    r"|新华社[一-龥]+\d+月\d+日电 ?(?:（记者[^）]+）)?"
    r"|\([가-힣]+=[가-힣]+\) (?:[가-힣]+ 기자 = )?)"
)
_DATELINE = rf"(?:{_SURE_DATELINE}|{_CAPITALS} *(?:--|[—–―]| [_-] )) *"
# RE2 cannot look ahead, so the first character of the text is matched too, and put back.
_LEAD_IN = (
    rf"""^\x{{feff}}? *(?:{_DATELINE}([A-ZÀ-Þ一-龥가-힣\d$€£"“„«‘'`]|[a-z]+[A-Z])|(?:{BULLET})?([^ ]))"""
)
# In a shorter document, capitals before a dash are a verdict: "DO NOT BUY - It leaks."
_ARTICLE_BYTES = 400


class Blocks(NamedTuple):
    text: pa.Array  # With spaces for line feeds, and without a leading bullet or dateline.
    document: Ints
    start_byte: Ints  # In all the documents, end to end.
    end: Ints  # In characters of its document.


def blocks(texts: pa.Array, forced_starts: Ints) -> Blocks:
    """Cut texts whose white space is all spaces and line feeds. None may be empty."""
    data, document_edges = to_bytes(texts)
    line_feeds = np.flatnonzero(data == ord("\n"))
    lines = Lines(texts, line_feeds)
    is_item = lines.are_list_items()
    opens = is_item | ~lines.carry_on()

    edges = merged(merged(document_edges, lines.start_byte[opens]), forced_starts)
    unwrapped = data.copy()
    unwrapped[line_feeds] = ord(" ")
    text = from_bytes(unwrapped, edges)
    document = np.searchsorted(document_edges, edges[:-1], "right") - 1
    length = from_arrow(pc.utf8_length(text))
    end = np.cumsum(length)
    end -= np.maximum.accumulate((end - length) * opens_group(document))
    text = _without(text, np.isin(edges[:-1], lines.start_byte[is_item]), rf"^ *{NUMBER}([^ ])", r"\1")
    in_article = (np.diff(document_edges) >= _ARTICLE_BYTES)[document]
    has_lead_in = matches(text, rf"^(?:\x{{feff}}| *(?:{_DATELINE}|{BULLET}))")
    is_sure = matches(
        text, rf"^(?:\x{{feff}}| *(?:{_SURE_DATELINE}|{BULLET}))", among=has_lead_in & ~in_article
    )
    text = _without(text, is_sure | (has_lead_in & in_article), _LEAD_IN, r"\1\2")
    return Blocks(text, document, edges[:-1], end)


def _without(texts: pa.Array, among: Bools, pattern: str, kept: str) -> pa.Array:
    """Only for the marked texts, since a pattern with groups is slow."""
    if not among.any():
        return texts
    mask = to_arrow(among)
    return pc.replace_with_mask(
        texts, mask, pc.replace_substring_regex(texts.filter(mask), pattern, kept, max_replacements=1)
    )
