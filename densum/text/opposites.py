"""English words in pairs of opposite ends. The words at one end say much the same in a review or a report."""

from functools import cache

import numpy as np
import pyarrow as pa

from densum.arrays import Ints, find, owners
from densum.text.lexicon import Tokens
from densum.text.words import Words

# The better end comes first.
_JUDGEMENTS = """
    good great excellent superb fantastic wonderful amazing awesome outstanding perfect terrific fabulous nice
      best brilliant incredible exceptional impressive ideal love enjoy pleased happy satisfied phenomenal
      / bad poor terrible awful horrible worst lousy dreadful disappointing useless junk garbage rubbish
      mediocre hate sucks unhappy crap abysmal;
    works / broke broken breaks cracked snapped died fails defective faulty;
    fast quick quickly speedy prompt rapid swift / slow slowly sluggish laggy;
    easy easily simple intuitive straightforward effortless
      / difficult hard confusing complicated tricky awkward cumbersome;
    cheap inexpensive affordable bargain / expensive overpriced pricey costly;
    quiet silent / loud noisy;
    clean spotless immaculate tidy / dirty filthy stained dusty smelly;
    friendly courteous polite helpful attentive welcoming pleasant accommodating
      / rude unfriendly unhelpful impolite surly;
    comfortable comfy cozy / uncomfortable;
    delicious tasty yummy flavorful / bland tasteless disgusting inedible;
    sturdy durable solid robust / flimsy fragile;
    beautiful gorgeous cute stylish attractive elegant / ugly;
    clear crisp sharp / blurry fuzzy muffled grainy;
    accurate correct precise / inaccurate wrong incorrect;
    reliable dependable stable / unreliable unstable;
    fresh / stale; safe / unsafe dangerous; smooth / rough bumpy; convenient / inconvenient;
    big large huge spacious roomy enormous / small tiny cramped compact;
    lightweight / heavy bulky; bright / dim dark
"""
_DIRECTIONS = """
    long longer / short shorter; high higher / low lower; hot warm / cold chilly; early / late;
    tight snug / loose; thick / thin; wide / narrow; strong stronger / weak weaker; better / worse;
    rose rise risen increase climbed grew grow gained surged jumped raised soared up
      / fell fall fallen decrease dropped declined shrank plunged slumped reduced down;
    open reopened / closed shut; won win / lost lose defeated; guilty convicted / innocent acquitted;
    approved accepted passed allowed backed / rejected refused denied banned blocked opposed;
    before / after; above / below; more / less fewer; bought buy / sold sell
"""
SCALES = [*_JUDGEMENTS.split(";"), *_DIRECTIONS.split(";")]
JUDGEMENTS = _JUDGEMENTS.count(";") + 1  # The first scales are those that judge a thing.
GENERAL = 2  # And the first of those name no particular quality.

# These stand among the ends, past the last scale's.
TURNING, WISHING, LIKING = range(2 * len(SCALES), 2 * len(SCALES) + 3)
GOOD = 0
_TURNING = "stopped quit barely scarcely lacks"  # Before a word of a scale, each means its other end.
_WISHING = "if would wish want hope should could expected supposed"  # What follows is not asserted.
_LIKING = "like"  # It is praise in "I like", and grammar in "feels like".


def ends_of(checksums: Ints, stemmer: str) -> Ints:
    """For each stem, twice its scale's number, plus 1 at the second end; -1 for a stem that is on none."""
    listed, ends = _listed(stemmer)
    end_of_stem = np.full(len(checksums) + 1, -1, np.int16)
    end_of_stem[find(listed, checksums)] = ends
    return end_of_stem[:-1]


@cache
def _listed(stemmer: str) -> tuple[Ints, Ints]:
    scales = [end for scale in SCALES for end in scale.split("/")]
    ends = [end.split() for end in (*scales, _TURNING, _WISHING, _LIKING)]
    words = Words.of(pa.array([word for end in ends for word in end]))
    tokens = Tokens.of(words, ["en"], np.zeros(len(words.lengths), np.int64), stemmer)
    return tokens.checksums[tokens.stem], owners(np.array([len(end) for end in ends]))[tokens.owner]
