"""Words for many texts at once. Only the distinct tokens are ever looked at one by one."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker

from densum.arrays import Bools, Ints, bounds, from_arrow, owners, ranges, to_arrow, total

# Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0002ffff]"
)
# Soft hyphens, joiners and the dot of a lower-cased Turkish İ never tell two words apart.
_RESPELL = str.maketrans("’‘ʼ", "'''", "\xad\u200d\u2060\ufeff\u0307\u0640\ufe0f")


@dataclass(frozen=True)
class Words:
    """The words of some texts, in order. A form is a word with its case and punctuation folded away."""

    forms: pa.Array
    form_of_word: Ints
    text_of_word: Ints
    capitalized: Bools
    lengths: Ints  # Of each text, in the words that a budget counts.

    @classmethod
    def of(cls, texts: pa.Array) -> Self:
        """Split texts whose white space is all ASCII."""
        split = pc.ascii_split_whitespace(texts)
        encoded = pc.dictionary_encode(split.flatten())
        tokens, token_of_item = encoded.dictionary, from_arrow(encoded.indices).astype(np.int64)
        text_of_item = owners(from_arrow(pc.list_value_length(split)))

        folded, length_of_token = _fold(tokens)
        forms, form_of_part, parts_of_token = _parts(folded)
        parts_of_item = parts_of_token[token_of_item]
        part_of_word = ranges(bounds(parts_of_token)[token_of_item], parts_of_item)
        capitalized = from_arrow(pc.not_equal(tokens, pc.utf8_lower(tokens)))
        return cls(
            forms=forms,
            form_of_word=form_of_part[part_of_word],
            text_of_word=np.repeat(text_of_item, parts_of_item),
            capitalized=np.repeat(capitalized, parts_of_token)[part_of_word],
            lengths=total(text_of_item, length_of_token[token_of_item], len(texts)).astype(np.int64),
        )


def word_ends(token: str) -> list[int]:
    """Where each word that a budget counts ends, in a run of text with no spaces."""
    if not _UNSPACED.search(token):
        return [len(token)]
    ends = [0]
    after_word = False
    for piece in WordBreaker(token, "und"):
        # Punctuation belongs to the word before it.
        if after_word and piece[0].isalnum():
            ends.append(ends[-1])
        ends[-1] += len(piece)
        after_word = after_word or piece[0].isalnum()
    return ends


def _fold(tokens: pa.Array) -> tuple[pa.Array, Ints]:
    """Each token in lower case with spaces between its words, and how many words a budget counts in it."""
    lengths = np.minimum(from_arrow(pc.binary_length(tokens)), 1)
    beyond_ascii = pc.invert(pc.string_is_ascii(tokens))
    segmented = [_segment(token) for token in tokens.filter(beyond_ascii).to_pylist()]
    lengths[from_arrow(beyond_ascii)] = [len(words) for words in segmented]
    respelt = [unicodedata.normalize("NFKC", " ".join(words)).casefold() for words in segmented]
    folded = pc.replace_with_mask(
        pc.ascii_lower(tokens), beyond_ascii, pa.array([text.translate(_RESPELL) for text in respelt], pa.string())
    )
    # Every other apostrophe splits a word, as French needs; this one would lose the negation.
    folded = pc.replace_substring(folded, "n't", "nt")
    return pc.replace_substring_regex(folded, r"[^\pL\pM\pN]+", " "), lengths


def _segment(token: str) -> list[str]:
    ends = word_ends(token)
    return [token[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _parts(folded: pa.Array) -> tuple[pa.Array, Ints, Ints]:
    """The distinct forms, the form of each part of each token, and the number of parts in each token."""
    split = pc.ascii_split_whitespace(folded)
    parts = split.flatten()
    real = from_arrow(pc.binary_length(parts)) > 0
    encoded = pc.dictionary_encode(parts.filter(to_arrow(real)))
    token_of_part = from_arrow(pc.list_parent_indices(split))[real]
    sizes = np.bincount(token_of_part, minlength=len(folded))
    return encoded.dictionary, from_arrow(encoded.indices).astype(np.int64), sizes
