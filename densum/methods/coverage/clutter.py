"""What a page holds besides its article: bylines, captions, credits and invitations. In English only."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from densum.arrays import Bools, matches

_DATE = r"[A-Z][a-z]+\.? \d\d?, \d\d\d\d"
_LABELLED = r"s? ?(?:[:|—–]|- |by |caption|copyright|credit|courtesy)"
_OPENINGS = "^(?:" + "|".join([
    rf"\W*(?i:photo|image|video|caption|credit|read more){_LABELLED}",
    r"[^ ]+(?: [A-Z][^ ]*)? +\[?\d\d?:\d\d(?: ?[AP]M)?\]?$",  # Who speaks in a chat, and when.
    r"(?:By|BY) (?:[A-Z][\w.'’-]*,? ?)+(?:$|and |\||/|Associated|Staff)",
    r"\(?(?:Additional r|R)eporting by |(?:Writing|Editing) by [A-Z]",
    r"CLICK HERE|Click (?:here|the link|through)\b",
    r"(?:Subscribe|Sign up) (?:(?:to|for) (?:our|my)|now|today|here)\b",
    r"(?:Follow (?:us|him|her)|Share this|Enlarge this|Skip (?:to|in)|Scroll (?:down|to))\b",
    r"(?:Image|Photo|Picture) (?:taken|shows|released|provided)",
    r"(?:A )?[Gg]eneral view",
    r"(?:We|This (?:web)?site) uses? cookies|Thanks? (?:you )?for reading|(?:Story|Article) continues",
    r"(?i:(?:first |last )?(?:published|updated|posted|modified)):? (?:on |at )?"
    r"(?:\d+[:/.]\d|\d+ (?:\w+ ago|[A-Z])|[A-Z][a-z]+\.?,? [\dA-Z]).{0,40}$",
]) + ")"  # fmt: skip
_POSES = "speak|pose|stand|walk|attend|arrive|hold|wave|sit|look|talk|gesture|listen"
_PAST = "(?:was|were|had|will|said|[a-z]{3,}ed)"
_CREDIT = r"\((?:AP|AFP|Reuters|Getty|Photo|Image|Credit)[^)]*[:/]|Getty Images|AP Photo|REUTERS/|AFP PHOTO"
_ANYWHERE = "|".join([
    _CREDIT,
    r"(?:[Ff]ile|\d,) photo|toggle caption|pic\.twitter|is a (?:developing|breaking)(?: news)? story",
    r"contributed (?:to this|reporting)|All rights reserved|©|Copyright \d",
])  # fmt: skip
_IN_ARTICLES = (
    r"[,(] ?(?:(?:second |third )?(?:from )?(?:left|right)|cent(?:er|re)|pictured[a-z ]*|[LR])[,)]| \| "
)
_OPENINGS_IN_ARTICLES = "^(?:" + "|".join([
    rf"\W*(?i:file|source|related|read|watch|see also|correction|editor.s note){_LABELLED}",
    r"\[|Click (?:to|on|for) |(?:Subscribe|Sign up) (?:to|for) |The scene (?:of|at|outside) .*\d\d\d\d\.$",
    r"(?:Get|Download|Watch|Read|Check out|See) .*\b(?:app|above|below|here)\b",
]) + ")"  # fmt: skip
# Captions give the day, in the present tense.
_DATED = rf"day, {_DATE}| [A-Z][a-z]+,? {_DATE}\.$"
_SHOWN_ON_A_DATE = rf' (?:(?:{_POSES})s|is seen|is shown) [^"“]* {_DATE}'
_NARRATED = rf" {_PAST} .*\b(?:on|since|until|from) \S+ (?:\S+ )?\d\d?, \d\d\d\d"
_POSED = rf" (?:{_POSES})s? (?:to|at|in|on|with|during|outside|near) .*[A-Z][a-z]+day\.$"
_LINK = r"https?://|www\."


class Clutter(NamedTuple):
    surely: Bools
    in_an_article: Bools  # In a ticket or a review the same words are part of the message.
    has_link: Bools


def find(texts: pa.Array, follows: Bools) -> Clutter:
    """`follows` is whether each text comes after another of its document."""
    # One pass finds the few sentences that are worth telling apart. A wildcard in it would double its time.
    suspect = matches(texts, "|".join([_ANYWHERE, _IN_ARTICLES, _LINK, r"\d, \d\d\d\d|day\.$"]))
    is_dated, is_posed = matches(texts, _DATED, suspect), matches(texts, _POSED, suspect)
    is_caption = is_dated & ~matches(texts, _NARRATED, is_dated)
    is_caption |= is_posed & ~matches(texts, f" (?:{_PAST}|is|are|ha(?:s|ve)) ", is_posed)
    # A credit that stands alone belongs to the caption before it.
    is_caption |= np.roll(matches(texts, rf"^\(?(?:{_CREDIT}).{{0,40}}$", suspect & follows), -1)
    return Clutter(
        surely=matches(texts, _OPENINGS) | matches(texts, f"{_ANYWHERE}|{_SHOWN_ON_A_DATE}", suspect),
        in_an_article=matches(texts, _OPENINGS_IN_ARTICLES)
        | matches(texts, _IN_ARTICLES, suspect)
        | is_caption,
        has_link=matches(texts, _LINK, suspect),
    )
