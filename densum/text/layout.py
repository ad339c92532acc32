"""Blocks: the paragraphs, headings, list items and chat lines that no sentence runs across."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import (
    Bools,
    Floats,
    Ints,
    from_arrow,
    from_bytes,
    largest,
    matches,
    merged,
    opens_group,
    to_arrow,
    to_bytes,
    total,
)

_FINISHED = r"""[.!?…。！？।؟"'”’»)]$"""
_WRAP_WIDTHS = (48, 100)
_FULL_LINE_BYTES = (28, 200)
_CLOCK = r"\d\d?:\d\d"
# "alice: ...", "[10:02] ...", or a line of just a name and a time.
_TURN = (
    rf"^(?:\[?(?:[\d/.-]{{6,10}},? )?{_CLOCK}|[^ :]+(?: [^ :]+)?[:>] "
    rf"|[^ ]+(?: [^ ]+)? +\[?{_CLOCK}(?: ?[AP]M)?\]?$)"
)
_BULLET = r"(?:[-*+•·▪●–—]|#+) +"
_NUMBER = r"\d\d?[.)] +"

_NAME = r"[A-ZÀ-Þ][\w.'’À-ÿ-]*"
_PLACE = rf"{_NAME}(?:,? +(?:{_NAME}|\d+|de|del|la|al))*"
_CAPITALS = rf"[A-ZÀ-Þ][A-ZÀ-Þ][A-ZÀ-Þ.'’ -]+(?:, +(?:{_NAME}|\d+)(?: +[\w.]+)?)*"
_KNOWN_AGENCY = (
    r"[(（](?i:AP|AFP|CNN\w*|Reuters|UPI|Xinhua|dpa|EFE|ANSA|PTI|IANS|AAP|Kyodo|Yonhap|Bloomberg|CBS\w*"
    r"|Associated Press)[)）]"
)
_DASH = r"(?:--?|[_—–―])"
# After a place that is not in capitals, only an agency that we know: "Purchase Order (PO): ..." is none.
_DATELINE_WITH_AGENCY = (
    rf"(?:(?:{_PLACE},? +)?{_KNOWN_AGENCY}(?: *(?:{_DASH}|:))?"
    rf"|(?:{_CAPITALS},? +)?\([A-Z][\w./& -]+\) *{_DASH}|{_PLACE},? +\([A-Z][\w./& -]+\) *--"
    r"|新华社[一-龥]+\d+月\d+日电 ?(?:（记者[^）]+）)?"
    r"|\([가-힣]+=[가-힣]+\) (?:[가-힣]+ 기자 = )?)"
)
_DATELINE = rf"(?:{_DATELINE_WITH_AGENCY}|{_CAPITALS} *(?:--|[—–―]| [_-] )) *"
# RE2 cannot look ahead, so the first character of the text is matched too, and put back.
_LEAD_IN = (
    rf"""^\x{{feff}}? *(?:{_DATELINE}([A-ZÀ-Þ一-龥가-힣\d$€£"“„«‘'`]|[a-z]+[A-Z])|(?:{_BULLET})?([^ ]))"""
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
    line_edges = merged(document_edges, line_feeds + 1)
    document_of_line = np.searchsorted(document_edges, line_edges[:-1], "right") - 1
    lines = pc.ascii_trim_whitespace(from_bytes(data, line_edges))
    is_item = _is_list_item(lines, document_of_line, len(texts))
    opens = _opens_block(lines, document_of_line, len(texts)) | is_item

    edges = merged(np.append(line_edges[:-1][opens], len(data)), forced_starts)
    unwrapped = data.copy()
    unwrapped[line_feeds] = ord(" ")
    text = from_bytes(unwrapped, edges)
    document = np.searchsorted(document_edges, edges[:-1], "right") - 1
    length = from_arrow(pc.utf8_length(text))
    end = np.cumsum(length)
    end -= np.maximum.accumulate((end - length) * opens_group(document))
    text = _without(text, np.isin(edges[:-1], line_edges[:-1][is_item]), rf"^ *{_NUMBER}([^ ])", r"\1")
    in_article = (np.diff(document_edges) >= _ARTICLE_BYTES)[document]
    has_lead_in = matches(text, rf"^(?:\x{{feff}}| *(?:{_DATELINE_WITH_AGENCY}|{_BULLET}))")
    text = _without(text, has_lead_in | (in_article & matches(text, f"^ *{_DATELINE}")), _LEAD_IN, r"\1\2")
    return Blocks(text, document, edges[:-1], end)


def _opens_block(lines: pa.Array, document: Ints, documents: int) -> Bools:
    """Whether a line feed ends a block depends on whether a person or a word wrap put it there."""

    def count(flags: Bools) -> Floats:
        return total(document, flags, documents)[document]

    width = from_arrow(pc.utf8_length(lines))
    is_filled, is_first = width > 0, opens_group(document)
    is_finished = matches(lines, _FINISHED)
    is_continued = is_filled & np.roll(is_filled & ~is_first, -1)
    runs_on = is_continued & ~is_finished
    # A heading, unlike a wrapped line, is much shorter than the paragraph under it.
    is_usual = (width >= _WRAP_WIDTHS[0]) & (width <= _WRAP_WIDTHS[1]) & (np.roll(width, -1) < 1.5 * width)
    is_wrapped = 2 * count(runs_on & is_usual) >= count(is_continued)
    full_lines = count(runs_on & _is_full(lines, width, document, documents))
    is_wrapped |= (
        (full_lines >= 2) & (full_lines >= 0.8 * count(runs_on)) & (2 * full_lines > count(is_continued))
    )

    # A wrap does not fall before a capital every time, as the lines of a note do.
    first_letters = pc.utf8_slice_codeunits(lines, 0, 2)
    before_capital = np.roll(from_arrow(pc.utf8_is_title(first_letters)), -1)
    is_wrapped &= (count(runs_on) < 3) | (count(runs_on & ~before_capital) > 0)

    is_turn = matches(lines, _TURN)
    is_turn &= count(is_turn) >= np.maximum(count(is_filled) / 3, 2)
    # Lines that hardly ever end in a full stop are chat or notes. Wrapped prose ends its paragraphs with one.
    unfinished_ends = count(is_filled & ~is_continued & ~is_finished)
    is_chat = (count(is_finished) == 0) | (
        ~is_wrapped
        & ((count(is_turn) > 0) | (unfinished_ends > 0) & (2 * count(runs_on) > count(is_filled) + 2))
    )
    starts_small = from_arrow(pc.utf8_is_lower(pc.utf8_slice_codeunits(first_letters, 0, 1)))
    carries_on = np.roll(is_filled, 1) & ~is_chat & ~is_turn & (is_wrapped | starts_small)
    opens: Bools = is_first | (is_filled & ~carries_on)
    return opens


def _is_full(lines: pa.Array, width: Ints, document: Ints, documents: int) -> Bools:
    """Whether the next word would have made a line its document's longest, as after any word wrap."""
    next_word = np.roll(from_arrow(pc.find_substring(lines, " ")), -1)
    next_word = np.where(next_word < 0, np.roll(width, -1).clip(max=12), next_word)
    size = from_arrow(pc.binary_length(lines))
    longest, most_bytes = (largest(document, values, documents)[document] for values in (width, size))
    is_full: Bools = (width + next_word >= longest) & (most_bytes >= _FULL_LINE_BYTES[0])
    return is_full & (most_bytes <= _FULL_LINE_BYTES[1])


def _is_list_item(lines: pa.Array, document: Ints, documents: int) -> Bools:
    """It takes two: a lone "12." or dash at the start of a line was put there by a word wrap."""
    is_marked = matches(lines, f"^(?:{_BULLET}|{_NUMBER})")
    is_item: Bools = is_marked & (total(document, is_marked, documents) > 1)[document]
    return is_item


def _without(texts: pa.Array, among: Bools, pattern: str, kept: str) -> pa.Array:
    """Only for the marked texts, since a pattern with groups is slow."""
    if not among.any():
        return texts
    mask = to_arrow(among)
    return pc.replace_with_mask(
        texts, mask, pc.replace_substring_regex(texts.filter(mask), pattern, kept, max_replacements=1)
    )
