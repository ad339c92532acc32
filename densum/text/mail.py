"""The parts of an email or a ticket that may not be its message."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa

from densum.arrays import Ints, matches, to_arrow, to_bytes


class Part(IntEnum):
    MESSAGE = 0
    ASIDE = 1  # A greeting, a legal notice, an exception's message.
    SIGN_OFF = 2
    HEADER = 3
    QUOTED = 4
    TRACE = 5


_HELLO = (
    r"(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|hallo|hola|bonjour|guten tag|"
    r"sehr geehrter?|estimad[oa]s?|olá|ciao|merhaba|здравствуйте|добрый день|您好|你好)"
)
_NAME = r"(?-i:[A-ZÀ-ÞА-Я])[^\s,!:.?]*"
_ADDRESSEE = rf"(?:(?:mr|mrs|ms|dr|prof)\.|{_NAME}|all|everyone|there|folks|team|support|or|and|und)"
_FAREWELL = (
    r"(?:(?:\w+ ){0,2}(?:regards|wishes|sincerely|grü(?:ß|ss)en?|cordialement|saludos?)|(?:all the )?best|"
    r"(?:many )?thank(?:s| you)(?: again| in advance| a lot| very much)?|cheers|gracias|merci|danke|--)"
)
_END = r" ?[,!:.，。！：]? *$"
_LEGAL = r"(?:confidentiality notice|disclaimer:|this (?:e-?mail|message|communication))"
_FRAME = (
    r"traceback \(most recent call last\):|at (?:async |new )?[\w$<>/]*\.[\w$.<>/]+ ?\([^()\n]*\)|"
    r'at (?:[^\n(]{1,100}\()?\S*[a-z]:\d+:\d+\)?|file "[^"\n]*", line \d+.*(?:\n    .*)?|\.\.\. \d+ more'
)
_EXCEPTION = r"(?:exception in thread \S+ |caused by: )?[\w.]+(?-i:Exception|Error)"
_LABEL = r"[^\s:：]{1,20}(?: [^\s:：]{1,10})? ?(?:: |：)"
# What no list of facts holds, but a mail's header does in any language: a sender, or a year and a time.
_TIME = r"(?:19|20)\d\d.{1,8}\b\d\d?:\d\d"
_OPENS_HEADER = re.compile(rf"^.*\w@\w|{_TIME}")
_FIELD = (
    rf"{_LABEL} *(?:(?:re|aw|fwd?|wg): .*|.{{0,60}}\d\d?:\d\d[\w :+()-]{{0,15}}|"
    rf"(?:(?:{_NAME}|[\d<\"(][^\s,]*+|[^\s@]++@\S++)[ ,;.]*+)++) *$"
)

# A cheap test in RE2 that spares ordinary documents the patterns below.
_LOOKS_LIKE_MAIL = (
    rf"(?im)^ *(?:>|{_HELLO}(?:[ ,!:.，！：]|$)|{_FAREWELL}(?:{_END}|, )|sent from my |get outlook |{_LEGAL}|"
    rf"traceback \(|at \S+(?: ?\(|:\d+:\d)|---+ ?\w)|(?:: |：).*(?:\w@\w|{_TIME})"
)
_PARTS = re.compile(
    rf"(?im)^ *(?:(?P<TRACE>(?:{_FRAME}) *$)"
    rf"|(?P<SIGN_OFF>{_FAREWELL}(?:,(?: {_NAME}){{1,3}})?{_END})"
    rf"|(?P<ASIDE>{_HELLO}(?:,? {_ADDRESSEE}){{0,4}}(?:{_END}| ?[,!:](?= (?-i:[A-Z])))"
    rf"|{_HELLO}(?: \w+){{1,3}}, *$"
    rf"|{_LEGAL}(?=(?s:.{{0,300}}?)(?:intended (?:only|solely|recipient|for the)|and privileged))(?:\n?.)*"
    rf"|(?:sent from my|get outlook for) .{{1,30}}$|{_EXCEPTION}(?::.*)? *$|---+ ?\w[\w ]{{1,40}}--+ *$"
    r"|(?=.*[\d@]).{5,200}: *$(?=\s*+>))"  # Who wrote the quotation under it.
    r"|(?P<QUOTED>>(?! ?[\d=]).*(?:\n *>.*)*)"
    rf"|(?P<HEADER>{_LABEL}.*(?:\n *{_LABEL}.*)+))"
)
_HEADER_LINE = re.compile(rf"(?im)^ *{_FIELD}")


def parts(texts: pa.Array) -> tuple[Ints, Ints]:
    """Where each part starts, in bytes of all the texts end to end, and which `Part` it is."""
    is_mail = matches(texts, _LOOKS_LIKE_MAIL)
    starts, kinds = [0], [Part.MESSAGE]
    mails = texts.filter(to_arrow(is_mail)).to_pylist()
    for offset, text in zip(to_bytes(texts)[1][:-1][is_mail].tolist(), mails, strict=True):
        found = list(_spans(text))
        sizes = (len(text[a:b].encode()) for a, b in pairwise([0, *(at for _, span in found for at in span)]))
        starts += list(accumulate(sizes, initial=offset))[1:]
        kinds += [kind for part, _ in found for kind in (part, Part.MESSAGE)]
    return np.array(starts), np.array(kinds)


def _spans(text: str) -> Iterator[tuple[Part, tuple[int, int]]]:
    for found in _PARTS.finditer(text):
        part = Part[str(found.lastgroup)]
        if part is Part.HEADER:  # A subject, or a form's answer, is part of the message.
            lines = _HEADER_LINE.finditer(text, *found.span()) if _OPENS_HEADER.search(found[0]) else ()
            yield from ((part, line.span()) for line in lines)
        elif part is not Part.QUOTED or found[0].strip() != text.strip():
            yield part, found.span()
