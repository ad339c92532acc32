"""Lines, and whether a person or a word wrap put the line feed before each."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import (
    Bools,
    Ints,
    from_arrow,
    from_bytes,
    largest,
    matches,
    merged,
    opens_group,
    opens_with_a_letter,
    size,
    to_bytes,
)

BULLET = r"(?:[-*+•·▪●–—]|#+) +"
NUMBER = r"\d\d?[.)] +"
_FINISHED = r"""[.!?…。！？।؟"'”’»)]$"""
_CLOCK = r"\d\d?:\d\d"
# "alice: ...", "[10:02] ...", or a line of just a name and a time.
_TURN = (
    rf"^(?:\[?(?:[\d/.-]{{6,10}},? )?{_CLOCK}|[^ :]+(?: [^ :]+)?: "
    rf"|[^ ]+(?: [^ ]+)? +\[?{_CLOCK}(?: ?[AP]M)?\]?$)"
)
_USUAL_WIDTHS = (48, 100)
_FULL_LINE_BYTES = (28, 200)


class Lines:
    """The lines that are not blank, of texts whose white space is all spaces and line feeds."""

    def __init__(self, texts: pa.Array, line_feeds: Ints) -> None:
        data, document_edges = to_bytes(texts)
        edges = merged(document_edges, line_feeds + 1)
        trimmed = pc.ascii_trim_whitespace(from_bytes(data, edges))
        filled = np.flatnonzero(from_arrow(pc.binary_length(trimmed)))
        self.text, self.start_byte = trimmed.take(filled), edges[filled]
        self.document: Ints = np.searchsorted(document_edges, self.start_byte, "right") - 1
        self._documents = len(texts)
        self._follows = ~opens_group(filled - np.arange(len(filled))) & ~opens_group(self.document)

    def are_list_items(self) -> Bools:
        """It takes two: a lone "12." or dash at the start of a line was put there by a word wrap."""
        is_marked = matches(self.text, f"^(?:{BULLET}|{NUMBER})", ~opens_with_a_letter(self.text))
        is_item: Bools = is_marked & (self._count(is_marked) > 1)[self.document]
        return is_item

    def carry_on(self) -> Bools:
        """Whether each line belongs to the same block as the one above it."""
        if not self._follows.any():
            return self._follows
        count, is_continued = self._count, np.roll(self._follows, -1)
        is_finished, first_letters = matches(self.text, _FINISHED), pc.utf8_slice_codeunits(self.text, 0, 2)
        runs_on, lines = is_continued & ~is_finished, count(np.ones(len(self.text), bool))
        width = from_arrow(pc.utf8_length(self.text))
        is_wrapped = self._are_wrapped(width, runs_on, count(is_continued))
        # A wrap does not fall before a capital every time, as the lines of a note do.
        before_capital = np.roll(from_arrow(pc.utf8_is_title(first_letters)), -1)
        is_wrapped &= (count(runs_on) < 3) | (count(runs_on & ~before_capital) > 0)

        is_turn = matches(self.text, _TURN, among=self._have_colons())
        has_turns = count(is_turn) >= np.maximum(lines / 3, 2)
        # Lines that hardly ever end in a full stop are chat or notes. Prose ends its paragraphs with one.
        is_unpunctuated = (count(~is_continued & ~is_finished) > 0) & (2 * count(runs_on) > lines + 2)
        is_prose = (count(is_finished) > 0) & (is_wrapped | ~(has_turns | is_unpunctuated))
        starts_small = from_arrow(pc.utf8_is_lower(pc.utf8_slice_codeunits(first_letters, 0, 1)))
        may_join = self._follows & is_prose[self.document] & ~(is_turn & has_turns[self.document])
        # No wrap leaves two lines in a row half empty, as a signature does.
        is_full = 2 * width >= largest(self.document, width, self._documents).clip(max=72)[self.document]
        joins: Bools = may_join & (
            (is_wrapped[self.document] & (is_full | np.roll(is_full, 1))) | starts_small
        )
        return joins

    def _are_wrapped(self, width: Ints, runs_on: Bools, continued: Ints) -> Bools:
        """For each document, whether its unfinished lines have a usual width, or else are all full."""
        # A heading, unlike a wrapped line, is much shorter than the paragraph under it.
        is_usual = (
            (width >= _USUAL_WIDTHS[0]) & (width <= _USUAL_WIDTHS[1]) & (np.roll(width, -1) < 1.5 * width)
        )

        # A line is full if the next word would have made it its document's longest.
        next_word = np.roll(from_arrow(pc.find_substring(self.text, " ")), -1)
        next_word = np.where(next_word < 0, np.roll(width, -1).clip(max=12), next_word)
        widest = largest(self.document, width, self._documents)
        full = self._count(runs_on & (width + next_word >= widest[self.document]))
        most_bytes = largest(self.document, from_arrow(pc.binary_length(self.text)), self._documents)
        are_full = (full >= 2) & (full >= 0.8 * self._count(runs_on)) & (2 * full > continued)
        are_full &= (most_bytes >= _FULL_LINE_BYTES[0]) & (most_bytes <= _FULL_LINE_BYTES[1])
        are_wrapped: Bools = are_full | (2 * self._count(runs_on & is_usual) >= continued)
        return are_wrapped

    def _have_colons(self) -> Bools:
        data, edges = to_bytes(self.text)
        return np.diff(np.searchsorted(np.flatnonzero(data == ord(":")), edges)) > 0

    def _count(self, lines: Bools) -> Ints:
        return size(self.document[lines], self._documents)
