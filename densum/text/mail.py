"""The parts of an email or a ticket that are not its message. In doubt, a line is kept."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa

from densum.arrays import Ints, matches, to_arrow, to_bytes

_HELLO = (
    r"(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|hallo|hola|bonjour|guten tag|"
    r"sehr geehrter?|olá|ciao|merhaba|здравствуйте|добрый день|您好|你好)"
)
_CAPITALIZED = r"(?-i:[A-ZÀ-ÞА-Я])[^\s,!:.?]*"
_ADDRESSEE = (
    rf"(?:(?:mr|mrs|ms|dr|prof)\.|{_CAPITALIZED}|all|everyone|there|folks|guys|team|support|customer|service|"
    r"help|desk|sir|madam|or|and)"
)
_FAREWELL = (
    r"(?:(?:with )?(?:best|kind|warm|warmest|thanks (?:and|&)) )?(?:regards|wishes)|all the best|"
    r"(?:yours )?(?:sincerely|faithfully)|yours truly|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?|"
    r"(?:bien )?cordialement|(?:un )?saludos?(?: cordial(?:es)?)?|atentamente|atenciosamente|cordiali saluti|"
    r"met vriendelijke groet(?:en)?|с уважением|saygılarımla|此致|祝好|よろしくお願い(?:いた)?します"
)
_THANKS = (
    r"(?:many )?thanks(?: again| in advance| a lot)?|thank you(?: very much)?|thx|best|cheers|"
    r"(?:muchas )?gracias|merci|danke|спасибо|teşekkürler|谢谢"
)
_SIGN_OFF_END = r"[,.!，。！]? *"
_NAME = rf"{_CAPITALIZED}\.?(?: {_CAPITALIZED}\.?){{0,3}}"
# A name, a title or an address: short, and not a sentence or a postscript.
_SIGNATURE_LINE = r"\n{1,2}(?!p\.?s\b)(?:.{0,70}(?:[^.?。\s]|\b(?:inc|ltd|co|corp|llc|jr|\w)\.)|.{1,12}) *$"
_LEGAL = r"confidentiality notice|disclaimer:|this (?:e-?mail|message|communication)"
_LEGAL_PROOF = r"(?:intended (?:only|solely|recipient|for the (?:sole |exclusive )?use)|privileged)"
_TRACE = (
    r"traceback \(most recent call last\):(?:\n +.*)*(?:\n\S+(?:error|exception)\b.*)?|"
    r"(?:exception in thread \S+ |caused by: )?(?:\w+\.)+\w*(?:exception|error)(?::.*)?|"
    r'at (?:async |new )?[\w$.<>/]+ ?\(.*\)|at .{1,300}:\d+:\d+\)?|file ".*", line \d+.*|\.\.\. \d+ more'
)
_QUOTED = r"on .{5,200}(?:\n.{0,80})?wrote:|>.*"
_HEADER = r"(?:subject|from|to|b?cc|sent|date|reply-to|message-id|mime-version|content-type): .*"
_DIVIDER = r"-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:"

# A cheap test in RE2 that spares ordinary documents the patterns below.
_LOOKS_LIKE_MAIL = (
    rf"(?im)^ *(?:>|{_HELLO}(?:[ ,!:.，！]|$)|(?:{_FAREWELL}|{_THANKS})(?:{_SIGN_OFF_END}$|, )|"
    rf"-- *$|sent from my |"
    rf"{_DIVIDER}|from: |subject: |traceback \(|at [\w$.<>]+ ?\(|at \S+:\d+:\d|{_LEGAL})"
)

_NOISE = re.compile(
    rf"""(?im)^ *{_HELLO}(?:,? {_ADDRESSEE}){{0,4}}(?: ?[,!:.，！]? *$| ?[,!:](?= (?-i:[A-Z])))"""
    rf"""|^ *{_HELLO}(?: \w+){{1,2}}, *$"""
    rf"""|^ *(?:{_FAREWELL}|--)(?:, {_NAME})?{_SIGN_OFF_END}$(?:{_SIGNATURE_LINE}){{0,8}}"""
    # People also say thanks in mid-message, so here a signature must start with a name.
    rf"""|^ *(?:{_THANKS})(?:(?:, |{_SIGN_OFF_END}\n{{1,2}} *){_NAME} *$(?:{_SIGNATURE_LINE}){{0,7}}"""
    rf"""|{_SIGN_OFF_END}$)"""
    rf"""|^ *(?:{_LEGAL})(?=(?s:.{{0,300}}?){_LEGAL_PROOF})(?:\n?.)*"""
    rf"""|^ *(?:{_QUOTED}|{_HEADER}|{_DIVIDER}|{_TRACE}|sent from my .{{1,40}}) *$"""
)
_EARLIER_MESSAGE = re.compile(
    rf"(?im)^ *(?:(?:{_DIVIDER}) *$|from: .{{1,200}}\n(?:sent|date): )(?:.*)(?:\n{{1,2}}{_HEADER})*"
)
_FORWARDED = re.compile(r"(?im)forwarded message|^subject: fwd?:")
_POINTS_DOWN = re.compile(r"(?i)\b(?:below|fyi|forward(?:ing|ed))\b")


def noise_edges(texts: pa.Array) -> Ints:
    """The start and end of each greeting, header, signature, quoted reply and stack trace.

    They count bytes in all the texts, end to end.
    """
    is_mail = matches(texts, _LOOKS_LIKE_MAIL)
    edges = []
    for start, text in zip(
        to_bytes(texts)[1][:-1][is_mail].tolist(), texts.filter(to_arrow(is_mail)).to_pylist(), strict=True
    ):
        sizes = (len(text[a:b].encode()) for a, b in pairwise([0, *_edges(text)]))
        edges += list(accumulate(sizes, initial=start))[1:]
    return np.array(edges, np.int64)


def _edges(text: str) -> Iterator[int]:
    history = _start_of_history(text)
    for found in _NOISE.finditer(text, 0, history):
        yield from found.span()
    yield from (history, len(text))


def _start_of_history(text: str) -> int:
    """Where the mail that a reply quotes begins. A mail that is only passed on is the message itself."""
    start = 0
    for header in _EARLIER_MESSAGE.finditer(text):
        own = _NOISE.sub("", text[start : header.start()]).strip()
        passes_on = not own or _FORWARDED.search(header[0]) or (len(own) < 100 and _POINTS_DOWN.search(own))
        if not passes_on:
            return header.start()
        start = header.end()
    return len(text)
