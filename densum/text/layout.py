"""Blocks: the paragraphs, headings, list items and chat lines that no sentence runs across."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import (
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
_BEFORE_TEXT = r""" *(?=[A-ZÀ-Þ一-龥가-힣\d$€£"“„«‘'`]|[a-z]+[A-Z])"""
_LEAD_IN = rf"\ufeff? *(?:{_SURE_DATELINE}{_BEFORE_TEXT}|(?:{BULLET})(?=[^ ]))"
_IN_ARTICLE = rf"\ufeff? *{_CAPITALS} *(?:--|[—–―]| [_-] ){_BEFORE_TEXT}|{_LEAD_IN}"
_LEAD_INS = [re.compile(rf"{pattern}|\ufeff", re.ASCII) for pattern in (_LEAD_IN, _IN_ARTICLE)]
_ITEM_NUMBER = re.compile(rf"^ *{NUMBER}(?=[^ ])")
# A cheap test that spares ordinary blocks the patterns above.
_MAY_LEAD_IN = (
    rf"^(?:\x{{feff}}| *(?:{BULLET}|{NUMBER}|新华社|(?:(?:[^a-z ]\S*|de|del|la|al) +)*[^ ，]*[-—–―_(（:]))"
)
_LONGEST_LEAD_IN = 150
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
    if (marked := matches(text, _MAY_LEAD_IN)).any():
        is_numbered = np.isin(edges[:-1], lines.start_byte[is_item])[marked].tolist()
        in_article = (np.diff(document_edges) >= _ARTICLE_BYTES)[document[marked]].tolist()
        bare = map(_without_lead_in, text.filter(marked).to_pylist(), is_numbered, in_article, strict=True)
        text = pc.replace_with_mask(text, to_arrow(marked), pa.array(bare, pa.string()))
    return Blocks(text, document, edges[:-1], end)


def _without_lead_in(block: str, is_item: bool, in_article: bool) -> str:
    block = _ITEM_NUMBER.sub("", block, 1) if is_item else block
    found = _LEAD_INS[in_article].match(block, 0, _LONGEST_LEAD_IN)
    return block[found.end() :] if found else block
