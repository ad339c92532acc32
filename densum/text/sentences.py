"""Sentences, with their places in their documents. sentencex finds them; this mends what it misses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sentencex

from densum.arrays import (
    Bools,
    Ints,
    bounds,
    from_arrow,
    from_bytes,
    matches,
    merged,
    to_arrow,
    to_bytes,
)
from densum.text import layout, mail

# sentencex takes quadratic time on some long texts, so it sees this many characters at once.
WINDOW = 6000

_SPACES = "\t\x0b\x0c\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
_PLAIN_SPACES = dict.fromkeys([*_SPACES, *map(chr, range(0x2000, 0x200B))], " ") | {"\r\n": " \n", "\r": "\n"}
# Half the paragraphs of news are one sentence, with nothing in them that could end another.
_ONE_SENTENCE = r"""^[^.!?;…\x{370}-\x{1fff}\x{2030}-\x{10ffff}]*[.!?]? *$"""
_THAI_PAUSE = re.compile("(?<=[\u0e00-\u0e7f]{15} )(?=[\u0e00-\u0e7f]{8})")
_FALSE_END = (
    r"(?:[A-Z]\.|(?:(?:^| )MM?|\b(?:Ms|Mrs|Messrs|Sens|Reps|Govs|Ft|Eqs?|approx|incl|excl)|т\. ?[ек]"
    r"|\((?:Jan|Feb|Aug|Sept?|Oct|Nov|Dec))\. +)$"
)
# Ends that are false if the next piece starts so: a time and its day, an ordinal, a Japanese quotation.
_FALSE_BEFORE = {
    r"[ap]\.m\. +": r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z][A-Z]?T\b|Eastern|Pacific|\()",
    r" \d\d?\. +": r"[a-zß-žа-я]",
    r"\b(?i:ch|chap|sec|sect|art|para|pp|vols?|figs?|tab|ver|ext|nr|abs|kap|tel|fax)\. +": r"[+(]?\d",
    r"[」』] *": r"(?:と|って|など)",
}
# After an article, a German number with a full stop is an ordinal.
_GERMAN_ORDINAL = (
    r"(?i)\b(?:[aiz]u?m|zur|beim|vom|ins|de[mnrs]|die|das|(?:[ms]?ein|ihr|unser)e[mnrs]?) \d{1,3}\. +$"
)
_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u200d\ufe0f"
_TRAILER = rf"(?:\[(?:\^[\w-]+|\d+|[a-z]|citation needed)\]|[¹²³⁰⁴-⁹]| ?[{_EMOJI}]| ?[:;]-?[()])"
# What misleads sentencex. It never splits inside brackets or a quotation, and takes smileys, inch marks and
# apostrophes for those. It gives a note or an emoji after a full stop to the next sentence. And it misses
# an abbreviation after a hyphen, as in "mid-Sept. 2020".
_SHORT_NAME = r"[A-Z][a-z]{1,4}\."
_MAY_MISLEAD = rf"""[.!?。！？]{_TRAILER}|\w-{_SHORT_NAME}|[:;]-?[()]|\d"|(?:^|[ (])['‘][^ ']"""
_MISLEADING = re.compile(  # The first test only saves time.
    rf"""(?![a-z])(?:((?<=[.!?。！？]){_TRAILER}++(?!\w*[a-z(])|(?<=\w)-(?={_SHORT_NAME}))"""
    r"|(?<=[:;])-?[()]"
    r"""|(?<![^ (])['‘](?:\w(?:[^'’]|['’](?=\w)){0,400}+(?<=\w)['’]|(?=\d)))"""
)
_STARS = str.maketrans({mark: "*" * len(mark.encode()) for mark in "'‘’()"})


@dataclass(frozen=True)
class Sentences:
    """The sentences of some documents, in order. Each text is its source's, with spaces for white space."""

    text: pa.Array
    document: Ints
    start: Ints
    end: Ints
    part: Ints  # Of a mail.

    @classmethod
    def of(cls, texts: Sequence[str], languages: Sequence[str], *, find_mail: bool) -> Self:
        """Split texts, none of which may be empty."""
        spaced = plain_spaces(texts)
        part_starts, parts = mail.parts(spaced) if find_mail else np.zeros((2, 1), np.int64)
        blocks = layout.blocks(spaced, part_starts)
        is_long = from_arrow(pc.binary_length(blocks.text)) > WINDOW
        several = np.flatnonzero(is_long | ~matches(blocks.text, _ONE_SENTENCE))
        language_of_block = map(languages.__getitem__, blocks.document[several].tolist())
        split = map(_split, language_of_block, _masked(uncut := blocks.text.take(several)), strict=True)
        pieces = pa.array(chain.from_iterable(split), pa.string())

        # The pieces, end to end, are those blocks, so a sentence is a range of their bytes.
        (data, block_edges), uncut_edges = to_bytes(blocks.text), to_bytes(uncut)[1]
        ends = to_bytes(pieces)[1][1:]
        owner = np.searchsorted(uncut_edges, ends).clip(min=1) - 1
        ends = ends + (block_edges[several] - uncut_edges[:-1])[owner]
        runs_on = _runs_on(pieces)
        if "de" in languages:
            document = blocks.document[several[owner]]
            runs_on |= matches(pieces, _GERMAN_ORDINAL, (np.array(languages) == "de")[document])
        edges = merged(ends[~runs_on], block_edges)
        block = np.searchsorted(block_edges, edges[:-1], "right") - 1
        untrimmed = from_bytes(data, edges)
        block_end = bounds(from_arrow(pc.utf8_length(blocks.text)))[1:]
        places, shift = bounds(from_arrow(pc.utf8_length(untrimmed))), (blocks.end - block_end)[block]
        from_start = pc.ascii_ltrim_whitespace(untrimmed)
        text = pc.ascii_rtrim_whitespace(from_start)
        # What is trimmed has a byte for each character.
        whole, rest, bare = (from_arrow(pc.binary_length(one)) for one in (untrimmed, from_start, text))
        start, end = places[:-1] + shift + (whole - rest), places[1:] + shift - (rest - bare)

        kept = end > start
        part = parts[np.searchsorted(part_starts, blocks.start_byte, "right") - 1]
        block = block[kept]
        return cls(text.filter(to_arrow(kept)), blocks.document[block], start[kept], end[kept], part[block])


def plain_spaces(texts: Sequence[str]) -> pa.Array:
    """The texts, as long as before, with only spaces and line feeds for white space."""
    # A search for one character is many times as fast as a search for any of several.
    whole = "".join(texts)
    for old, new in _PLAIN_SPACES.items():
        if old[0] in whole:
            texts = [text.replace(old, new) for text in texts]
    return pa.array(texts, pa.string())


def _split(language: str, block: str) -> list[str]:
    """Cut a block after each sentence, losing no character."""
    if len(block) > WINDOW:
        return _split_long(language, block)
    pieces: list[str] = sentencex.segment(language, block)
    if language == "th":  # Thai has no full stop: a space ends a sentence.
        return [part for piece in pieces for part in _THAI_PAUSE.split(piece)]
    return pieces


def _split_long(language: str, block: str) -> list[str]:
    pieces: list[str] = []
    done = 0
    while len(block) - done > WINDOW:
        *found, unfinished = _split(language, block[done : done + WINDOW])
        # With no sentence end in a whole window, there is none to wait for.
        found = found or [unfinished[: unfinished.rfind(" ") + 1 or None]]
        pieces += found
        done += sum(map(len, found))
    return pieces + _split(language, block[done:])


def _masked(blocks: pa.Array) -> list[str]:
    """The blocks, of as many bytes as before, without what would mislead sentencex."""
    masked: list[str] = blocks.to_pylist()
    for number in np.flatnonzero(matches(blocks, _MAY_MISLEAD)).tolist():
        block = masked[number]
        if '"' in block and not re.search(r'(?<!\d)"', block):
            block = block.replace('"', "*")
        masked[number] = _MISLEADING.sub(_mask, block)
    return masked


def _mask(found: re.Match[str]) -> str:
    """A space joins the sentence before it, and a star the word after it, which may be an abbreviation."""
    if found[1]:
        return " " * len(found[1].encode())
    opens = found.start() < 2 or found.string[found.start() - 2] in ".!?"
    return (
        found[0].translate(_STARS)
        if opens
        else " " * len(found[0][0].encode()) + found[0][1:].translate(_STARS)
    )


def _runs_on(pieces: pa.Array) -> Bools:
    """Whether each piece ends at an abbreviation: "D-N." before "Y.", "Ms.", or "5 p.m." before "Friday"."""
    runs_on = matches(pieces, _FALSE_END)
    doubtful = np.flatnonzero(matches(pieces, f"(?:{'|'.join(_FALSE_BEFORE)})$")[:-1])
    if len(doubtful):
        pairs = pc.binary_join_element_wise(pieces.take(doubtful), pieces.take(doubtful + 1), "\n")
        runs_on[doubtful] |= matches(pairs, "|".join(f"{a}\n{b}" for a, b in _FALSE_BEFORE.items()))
    return runs_on
