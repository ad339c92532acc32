"""The labels that open the turns of a chat or a transcript, as in "Ana: I will look"."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import Ints, matches, number_pairs, ranges, size, to_arrow
from densum.text.lexicon import Kind, Tokens
from densum.text.words import Words

_MAY_BE_TURN = r"^(?:[^ ]* ){0,4}[^ ]+: "  # A few words, since a time may come before the name.
_LEAST_TURNS = 3


def with_labels(words: Tokens, texts: pa.Array, set_of_text: Ints) -> Tokens:
    """A label is what comes before an early colon, if several of the set's sentences have that name there."""
    turns = np.flatnonzero(matches(texts, _MAY_BE_TURN))
    if size(set_of_text[turns], 1).max() < _LEAST_TURNS:
        return words
    labels = Words.of(pc.list_element(pc.split_pattern(texts.take(to_arrow(turns)), ": ", max_splits=1), 0))
    length = size(labels.text_of_word, len(turns))
    turns, length = turns[length > 0], length[length > 0]
    name = number_pairs(set_of_text[turns], labels.form_of_word[np.cumsum(length) - 1])[0]
    recurs, kind = size(name, 0)[name] >= _LEAST_TURNS, words.kind.copy()
    kind[ranges(np.searchsorted(words.owner, turns[recurs]), length[recurs])] |= int(Kind.LABEL)
    return replace(words, kind=kind)
