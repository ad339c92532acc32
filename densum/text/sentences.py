"""Sentences, with their places in their documents. sentencex finds them; this mends what it misses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sentencex

from densum.arrays import Bools, Ints, bounds, from_arrow, matches, opens_group, owners, to_arrow
from densum.text import layout, mail

# sentencex takes quadratic time on some long texts, so it sees this many characters at once.
WINDOW = 6000

_OTHER_SPACE = "[\t\x0b\x0c\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
_THAI_PAUSE = re.compile("(?<=[\u0e00-\u0e7f]{15} )(?=[\u0e00-\u0e7f]{8})")
_MARKER = r"^\x{feff}? *(?:(?:[-*+•·▪●–]|#{1,6}|\d{1,2}[.)]) +)?([^ ])"
_FALSE_END = r"(?:[A-Z]\.|(?:\b(?:Ms|Mrs|Messrs|Sens|Reps|Govs)|\((?:Jan|Feb|Aug|Sept?|Oct|Nov|Dec))\. +)$"
_AFTER_TIME = r"^(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,2}T\b|Eastern|Pacific|\()"


@dataclass(frozen=True)
class Sentences:
    """The sentences of some documents, in order. Each text is its source's, with spaces for white space."""

    text: pa.Array
    document: Ints
    start: Ints
    end: Ints
    in_mail_noise: Bools

    @classmethod
    def of(cls, texts: Sequence[str], languages: Sequence[str], *, find_mail: bool) -> Self:
        spaced = plain_spaces(texts)
        is_mail = matches(spaced, mail.LOOKS_LIKE_MAIL) if find_mail else np.zeros(len(texts), bool)
        pieces: list[str] = []
        block_ends, document_ends, noisy = [], [], []
        for text, language, mailed in zip(spaced.to_pylist(), languages, is_mail.tolist(), strict=True):
            for part, is_noise in _mail_parts(text) if mailed else ((text, False),):
                before = len(pieces)
                for block in layout.blocks(part):
                    pieces += _pieces(block + " ", language)
                    block_ends.append(len(pieces))
                pieces[-1] = pieces[-1][:-1]  # No line feed stood after the last block.
                if is_noise:
                    noisy += range(before, len(pieces))
            document_ends.append(len(pieces))
        return cls._joined(pa.array(pieces, pa.string()), block_ends, document_ends, noisy)

    @classmethod
    def _joined(cls, pieces: pa.Array, block_ends: list[int], document_ends: list[int], noisy: list[int]) -> Self:
        """Join the pieces that a false full stop parted, and trim markers and spaces."""
        opens = np.concatenate([[True], ~_runs_on(pieces)])
        opens[block_ends] = True
        edges = np.flatnonzero(opens)
        first_piece = edges[:-1]
        raw = pc.binary_join(pa.ListArray.from_arrays(to_arrow(edges.astype(np.int32)), pieces), "")
        document = owners(np.diff([0, *document_ends]))[first_piece]

        offsets = bounds(from_arrow(pc.utf8_length(raw)))
        document_start = np.maximum.accumulate(offsets[:-1] * opens_group(document))
        unmarked = pc.replace_substring_regex(raw, _MARKER, r"\1", max_replacements=1)
        text = pc.ascii_rtrim_whitespace(unmarked)
        start = offsets[1:] - document_start - from_arrow(pc.utf8_length(unmarked))
        end = start + from_arrow(pc.utf8_length(text))
        kept = end > start
        is_noise = np.isin(first_piece, noisy)
        return cls(text.filter(to_arrow(kept)), document[kept], start[kept], end[kept], is_noise[kept])


def plain_spaces(texts: Sequence[str]) -> pa.Array:
    """The texts, as long as before, with only spaces and line feeds for white space."""
    one_line_end = [text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text for text in texts]
    return pc.replace_substring_regex(pa.array(one_line_end, pa.string()), _OTHER_SPACE, " ")


def _mail_parts(text: str) -> Iterator[tuple[str, bool]]:
    done = 0
    for start, end in mail.noise_spans(text):
        yield text[done:start], False
        yield text[start:end], True
        done = end
    yield text[done:], False


def _pieces(block: str, language: str) -> list[str]:
    """Cut a block after each sentence, losing no character."""
    pieces: list[str] = []
    done = 0
    while len(block) - done > WINDOW:
        found = _segment(block[done : done + WINDOW], language)
        # The last piece is unfinished. If it is the only one, there is no sentence end to wait for.
        found = found[:-1] or [found[0][: found[0].rfind(" ") + 1 or None]]
        pieces += found
        done += sum(map(len, found))
    return pieces + _segment(block[done:], language)


def _segment(text: str, language: str) -> list[str]:
    pieces: list[str] = sentencex.segment(language, text) or [text]
    if language == "th":  # Thai has no full stop: a space ends a sentence.
        return [part for piece in pieces for part in _THAI_PAUSE.split(piece)]
    return pieces


def _runs_on(pieces: pa.Array) -> Bools:
    """Whether each piece ends at an abbreviation: "D-N." before "Y.", "Ms.", or "5 p.m." before "Friday"."""
    before_date = np.roll(matches(pieces, _AFTER_TIME), -1)
    return matches(pieces, _FALSE_END) | (matches(pieces, r"[ap]\.m\. +$") & before_date)
