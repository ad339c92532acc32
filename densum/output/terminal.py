"""Printing users' text so that it stays text."""

import re
import sys

from densum.formats.locations import without_secrets

# Control characters and the marks that reorder a line; a terminal would obey them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on."""
    return _UNSAFE.sub(lambda found: ascii(found.group())[1:-1], text)


def say(message: str) -> None:
    """Tell the user something, on standard error, which keeps standard output for results."""
    print(printable(without_secrets(message)), file=sys.stderr, flush=True)


def count(number: int, noun: str) -> str:
    """'1 set', '2,000 sets'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
