"""The parts of an email or a ticket that are not its message. In doubt, a line is kept."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa

from densum.arrays import Ints, matches, to_arrow, to_bytes

_HELLO = (
    r"(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|hallo|hola|bonjour|guten tag|"
    r"sehr geehrter?|estimad[oa]s?|olá|ciao|merhaba|здравствуйте|добрый день|您好|你好)"
)
_CAPITALIZED = r"(?-i:[A-ZÀ-ÞА-Я])[^\s,!:.?]*"
_ADDRESSEE = (
    rf"(?:(?:mr|mrs|ms|dr|prof)\.|{_CAPITALIZED}|all|everyone|there|folks|guys|team|support|customer|service|"
    r"help|desk|sir|madam|or|and|und|señora?|à tous|a todos)"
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
# Not prose, a list item, a postscript or a label, unless it labels a number or an address.
_NOT_SIGNATURE = (
    r" *(?:[-*•]|p\.?s\b)|.*(?-i:(?: [a-zà-ÿа-я]+\b){3})|.*[:：](?! ?(?:[+(]?\d[\d ()-]{6}|\S*[@/.]\w))"
)
_SHORT_LINE = r"(?:.{0,70}(?:[^.?!。\s]|\b(?:inc|ltd|co|corp|llc|jr|\w)\.)|\S{1,12}) *$"
_SIGNATURE_LINE = rf"\n{{1,2}}(?={_SHORT_LINE})(?!{_NOT_SIGNATURE}).*"
_LEGAL = r"confidentiality notice|disclaimer:|this (?:e-?mail|message|communication)"
_LEGAL_PROOF = r"(?:intended (?:only|solely|recipient|for the (?:\w+ )?use)|confidential \S+ privileged)"
_TRACE = (
    r"traceback \(most recent call last\):(?:\n +.*)*(?:\n\S+(?:error|exception)\b.*)?|"
    r"(?:exception in thread \S+ |caused by: )?(?:\w+\.)+\w*(?:exception|error)(?::.*)?|"
    r"at (?:async |new )?[\w$.<>/]+ ?\(.*\)|at (?:[^\n(]{1,100}\()?\S*[a-z]:\d+:\d+\)?|"
    r'file ".*", line \d+.*|\.\.\. \d+ more'
)
_QUOTED = r"on .{5,200}(?:\n.{0,80})?wrote:|>(?![\d=]).*"
_FROM, _SENT = "(?:from|von|de) ?: ", "(?:sent|date|gesendet|enviado(?: el)?|envoyé) ?: "
_HEADER = (
    rf"(?:{_FROM}|{_SENT}|(?:subject|to|b?cc|reply-to|message-id|mime-version|content-type|an|betreff): ).*"
)
_FROM_A_PHONE = r"sent from my |get outlook for "
_DIVIDER = r"-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:"

# A cheap test in RE2 that spares ordinary documents the patterns below.
_LOOKS_LIKE_MAIL = (
    rf"(?im)^ *(?:>|{_HELLO}(?:[ ,!:.，！]|$)|(?:{_FAREWELL}|{_THANKS})(?:{_SIGN_OFF_END}$|, )|"
    rf"-- *$|{_FROM_A_PHONE}|{_DIVIDER}|{_FROM}|subject: |"
    rf"traceback \(|at [\w$.<>]+ ?\(|at \S+:\d+:\d|{_LEGAL})"
)

_NOISE = re.compile(
    rf"""(?im)^ *{_HELLO}(?:,? {_ADDRESSEE}){{0,4}}(?: ?[,!:.，！]? *$| ?[,!:](?= (?-i:[A-Z])))"""
    rf"""|^ *{_HELLO}(?: \w+){{1,2}}, *$"""
    rf"""|^ *(?:{_FAREWELL}|--)(?:, {_NAME})?{_SIGN_OFF_END}$(?:{_SIGNATURE_LINE}){{0,8}}"""
    # People also say thanks in mid-message, so here a signature must start with a name.
    rf"""|^ *(?:{_THANKS})(?:(?:, |{_SIGN_OFF_END}\n{{1,2}} *){_NAME} *$(?:{_SIGNATURE_LINE}){{0,7}}"""
    rf"""|{_SIGN_OFF_END}$)"""
    rf"""|^ *(?:{_LEGAL})(?=(?s:.{{0,300}}?){_LEGAL_PROOF})(?:\n?.)*"""
    rf"""|^ *(?:{_QUOTED}|{_HEADER}|{_DIVIDER}|{_TRACE}|(?:{_FROM_A_PHONE}).{{1,40}}) *$"""
)
_ANOTHER_MESSAGE = re.compile(
    rf"(?im)^ *(?:(?:{_DIVIDER}) *$|{_FROM}(?=.*@|.*\n.*\n{_HEADER}).*\n{_SENT}.*)(?:\n{{1,2}}{_HEADER})*"
)
_REPLY = re.compile(r"(?im)^subject: re:")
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
    start, is_oldest_first = 0, False
    for header in _ANOTHER_MESSAGE.finditer(text):
        own, is_reply = _NOISE.sub("", text[start : header.start()]).strip(), _REPLY.search(header[0])
        if not own and not start:  # The document's own header. If it is no reply, the replies came later.
            is_oldest_first = not is_reply and bool(_REPLY.search(text, header.end()))
        passes_on = not own or _FORWARDED.search(header[0]) or (len(own) < 100 and _POINTS_DOWN.search(own))
        if not passes_on and not (is_oldest_first and is_reply):
            return header.start()
        start = header.end()
    return len(text)
