"""The parts of an email or a ticket that are not its message."""

import re

_GREETING = (
    r"(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|hallo|hola|bonjour|guten tag|"
    r"sehr geehrter?|olá|ciao)\b(?:,? [^\s,!:]+){0,3}"
)
_SIGN_OFF = (
    r"(?:(?:best|kind|warm|warmest) )?(?:regards|wishes)|best|cheers|(?:yours )?(?:sincerely|faithfully)|"
    r"(?:many )?thanks(?: again| in advance| a lot| (?:and|&) regards)?|thank you(?: very much)?|thx|"
    r"(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?|(?:bien )?cordialement|saludos|atentamente|atenciosamente"
)
_HISTORY = r"-{2,} ?(?:original|forwarded) message ?-{2,}|from: .{1,200}\n(?:sent|date): .{1,200}"
_TRACE = (
    r"traceback \(most recent call last\):(?:\n +.*)*(?:\n\S+(?:error|exception)\b.*)?|"
    r"(?:exception in thread \S+ |caused by: )?(?:\w+\.)+\w*(?:exception|error)(?::.*)?|"
    r'at [\w$.<>/]+ ?\(.*\)|file ".*", line \d+.*|\.\.\. \d+ more'
)
_LINE = rf"on .{{5,200}}(?:\n.{{0,80}})?wrote:|>.*|sent from my .{{1,40}}|(?:subject|from|to|cc|sent): .*|{_TRACE}"

# A cheap test in RE2 that spares ordinary documents the patterns below.
LOOKS_LIKE_MAIL = (
    rf"(?im)^ *(?:>|{_GREETING} ?[,!:]|{_GREETING} *$|(?:{_SIGN_OFF})[,.!]? *$|-- *$|sent from my |"
    r"-+ ?(?:original|forwarded) m|from: |subject: |traceback \(|at [\w$.]+ ?\()"
).replace(r"\b", "")

_NOISE = re.compile(
    rf"""(?im)(?:\A\s*|^ *(?=.{{0,40}}$)){_GREETING}(?: ?[,!:]? *$| ?[,!:](?= (?-i:[A-Z])))"""
    rf"""|^ *(?:{_HISTORY}) *$(?s:.*)"""
    # A sign-off takes the short lines under it, which are a name and an address.
    rf"""|^ *(?:{_SIGN_OFF}|--)[,.!]? *$(?:\n{{1,2}}(?:.{{0,70}}[^.?\s]|.{{1,25}}) *$){{0,8}}"""
    rf"""|^ *(?:{_LINE}) *$"""
)


def noise_spans(text: str) -> list[tuple[int, int]]:
    """Where the greetings, headers, signatures, quoted replies and stack traces are."""
    return [found.span() for found in _NOISE.finditer(text)]
