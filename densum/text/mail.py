"""The parts of an email or a ticket that are not its message."""

import re
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa

from densum.arrays import Ints, matches, to_arrow, to_bytes

_GREETING = (
    r"(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|hallo|hola|bonjour|guten tag|"
    r"sehr geehrter?|olá|ciao)\b(?:,? [^\s,!:]+){0,3}"
)
_SIGN_OFF = (
    r"(?:(?:best|kind|warm|warmest) )?(?:regards|wishes)|best|cheers|(?:yours )?(?:sincerely|faithfully)|"
    r"(?:many )?thanks(?: again| in advance| a lot| (?:and|&) regards)?|thank you(?: very much)?|thx|"
    r"(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?|(?:bien )?cordialement|saludos|"
    r"atentamente|atenciosamente"
)
_HISTORY = r"-{2,} ?(?:original|forwarded) message ?-{2,}|from: .{1,200}\n(?:sent|date): .{1,200}"
_TRACE = (
    r"traceback \(most recent call last\):(?:\n +.*)*(?:\n\S+(?:error|exception)\b.*)?|"
    r"(?:exception in thread \S+ |caused by: )?(?:\w+\.)+\w*(?:exception|error)(?::.*)?|"
    r'at [\w$.<>/]+ ?\(.*\)|file ".*", line \d+.*|\.\.\. \d+ more'
)
_QUOTED = r"on .{5,200}(?:\n.{0,80})?wrote:|>.*"
_HEADER = r"(?:subject|from|to|cc|sent): .*|sent from my .{1,40}"

# A cheap test in RE2 that spares ordinary documents the patterns below.
_LOOKS_LIKE_MAIL = (
    rf"(?im)^ *(?:>|{_GREETING} ?[,!:]|{_GREETING} *$|(?:{_SIGN_OFF})[,.!]? *$|-- *$|sent from my |"
    r"-+ ?(?:original|forwarded) m|from: |subject: |traceback \(|at [\w$.]+ ?\()"
).replace(r"\b", "")

_NOISE = re.compile(
    rf"""(?im)(?:\A\s*|^ *(?=.{{0,40}}$)){_GREETING}(?: ?[,!:]? *$| ?[,!:](?= (?-i:[A-Z])))"""
    rf"""|^ *(?:{_HISTORY}) *$(?s:.*)"""
    # A sign-off takes the short lines under it, which are a name and an address.
    rf"""|^ *(?:{_SIGN_OFF}|--)[,.!]? *$(?:\n{{1,2}}(?:.{{0,70}}[^.?\s]|.{{1,25}}) *$){{0,8}}"""
    rf"""|^ *(?:{_QUOTED}|{_HEADER}|{_TRACE}) *$"""
)


def noise_edges(texts: pa.Array) -> Ints:
    """The start and end of each greeting, header, signature, quoted reply and stack trace.

    They count bytes in all the texts, end to end.
    """
    is_mail = matches(texts, _LOOKS_LIKE_MAIL)
    edges = []
    for start, text in zip(
        to_bytes(texts)[1][:-1][is_mail].tolist(), texts.filter(to_arrow(is_mail)).to_pylist(), strict=True
    ):
        cuts = [0, *(edge for found in _NOISE.finditer(text) for edge in found.span())]
        edges += list(accumulate((len(text[a:b].encode()) for a, b in pairwise(cuts)), initial=start))[1:]
    return np.array(edges, np.int64)
