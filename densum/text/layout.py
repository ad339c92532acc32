"""Blocks: the paragraphs, headings, list items and chat lines that no sentence runs across."""

import re

_BULLET = r"(?:[-*+•·▪●–]|#{1,6}|\d{1,2}[.)]) "
_AT_PARAGRAPHS = re.compile(rf"\n(?= *(?:\n|{_BULLET}))")
_AT_NEW_STARTS = re.compile(r"\n(?! *[a-zß-öø-ÿά-ώа-џ])")
_AT_LINES = re.compile("\n")
_STOPS = tuple(".!?…。！？।؟\"'”’»)")
_WRAP_WIDTHS = range(48, 101)

_PLACE = r"[A-ZÀ-Þ][\w.'’-]*(?:,? {1,2}(?:[A-ZÀ-Þ\d][\w.'’-]*|de|del|la|al)){0,7}"
_CAPITALS = r"[A-ZÀ-Þ]{2}[A-ZÀ-Þ.'’ -]{1,30}(?:, {1,2}[A-Z\d][\w.]*(?: [\w.]+){0,2}){0,2}"
_AGENCY = r"\([A-Z][\w./& -]{1,25}\)"
_DATELINE = re.compile(
    rf" *(?:(?:{_PLACE},? {{1,3}})?{_AGENCY} {{0,3}}(?:--?|[_—–―:])|{_CAPITALS} {{0,3}}(?:--|[—–―]| _ ))"
    r" *(?=[A-ZÀ-Þ\d\"“‘'`])"
)


def blocks(text: str) -> list[str]:
    """Cut a text whose white space is all spaces and line feeds.

    The blocks, with one character between each two, are as long as the text, so offsets carry over.
    Line feeds inside a block become spaces, and so does a dateline.
    """
    found = _breaks(text).split(text) if "\n" in text else [text]
    found = [block.replace("\n", " ") for block in found]
    for index, block in enumerate(found[:7]):  # A dateline may follow a headline and a byline.
        if dateline := _DATELINE.match(block):
            found[index] = " " * dateline.end() + block[dateline.end() :]
    return found


def _breaks(text: str) -> re.Pattern[str]:
    """Which line feeds end a block: it depends on whether a person or a word wrap put them there."""
    lines = [line.strip() for line in text[:1500].split("\n")]
    continued = [line for line, below in zip(lines, lines[1:], strict=False) if line and below]
    unfinished = [line for line in continued if not line.endswith(_STOPS)]
    finished = text.rstrip().endswith(_STOPS) or any(line.endswith(_STOPS) for line in lines)
    if not finished:
        return _AT_LINES
    wrapped = sum(len(line) in _WRAP_WIDTHS for line in unfinished)
    if 2 * wrapped >= len(continued) and wrapped:
        return _AT_PARAGRAPHS
    closes_in_lines = not text.rstrip().endswith(_STOPS) and len(unfinished) > max(2, len(lines) // 2)
    return _AT_LINES if closes_in_lines else _AT_NEW_STARTS
