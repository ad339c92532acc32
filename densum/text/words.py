"""Words for many texts at once. Only the distinct tokens are ever looked at one by one."""

import re
import unicodedata
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker

from densum.arrays import (
    Bools,
    Ints,
    bounds,
    from_arrow,
    from_bytes,
    matches,
    owners,
    ranges,
    to_arrow,
    to_bytes,
)

MINUS = "−"  # It stays on a negative number's form.
# Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0002ffff]"
)


_UNSEEN, _DROPPED = 0, 1
# What each character becomes in a word, filled in as each is first met: itself, or for a mark a space.
_RESPELLING = np.zeros(0x110000, np.uint32)
# Soft hyphens, joiners and the dot of a lower-cased Turkish İ never tell two words apart.
_RESPELLING[list(map(ord, "\xad\u200d\u2060\ufeff\u0307\u0640\ufe0f"))] = _DROPPED
_RESPELLING[list(map(ord, "\n'’‘ʼ"))] = list(map(ord, "\n''''"))
# In capitals these are names, and in lower case stop words, so their case is not folded.
ACRONYMS = ("IT", "US", "WHO")
_ACRONYMS = pa.array([name + after for name in ACRONYMS for after in ("", "'s", *".,;:?!")])
_NEGATIVE = r"^[(\[$€£]?[-−–][$€£]?\.?\d"
_OPENS_NEGATIVE = np.isin(np.arange(256), [mark.encode()[0] for mark in "([$€£-"])
_RAISED = re.compile("[⁰¹²³⁴-⁹⁻](?<=[0-9].)")  # NFKC alone would make 10⁶ the word "106".
_ASCII_MARKS_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))


@dataclass(frozen=True)
class Words:
    """The words of some texts, in order. A form is a word with its case and punctuation folded away."""

    forms: list[str]
    form_of_word: Ints
    text_of_word: Ints
    capitalized: Bools
    lengths: Ints  # Of each text, in the words that a budget counts.

    @classmethod
    def of(cls, texts: pa.Array) -> Self:
        """Split texts whose white space is all spaces and line feeds."""
        tokens, token_of_item, item_edges = _tokens(texts)

        folded, length_of_token = _fold(tokens)
        forms, form_of_part, parts_of_token = _parts(folded)
        parts_of_item = parts_of_token.take(token_of_item)
        part_of_word = ranges(bounds(parts_of_token).take(token_of_item), parts_of_item)
        capitalized = from_arrow(pc.not_equal(tokens, pc.utf8_lower(tokens)))
        return cls(
            forms=forms.to_pylist(),
            form_of_word=form_of_part.take(part_of_word),
            text_of_word=owners(np.diff(bounds(parts_of_item)[item_edges])),
            capitalized=capitalized.repeat(parts_of_token).take(part_of_word),
            lengths=np.diff(bounds(length_of_token[token_of_item])[item_edges]),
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


def _tokens(texts: pa.Array) -> tuple[pa.Array, Ints, Ints]:
    """The distinct runs between white space, the token of each run, and the bounds of each text's runs."""
    data, text_edges = to_bytes(texts)
    # A run keeps the space after it until the runs are distinct, so that the text need not be copied.
    is_edge = np.empty(len(data) + 1, bool)
    is_edge[1:] = (data == ord(" ")) | (data == ord("\n"))
    is_edge[text_edges] = True
    edges = np.flatnonzero(is_edge)
    encoded = pc.dictionary_encode(from_bytes(data, edges))
    tokens = pc.ascii_rtrim_whitespace(encoded.dictionary)
    return tokens, from_arrow(encoded.indices).astype(np.int64), np.searchsorted(edges, text_edges)


def _fold(tokens: pa.Array) -> tuple[pa.Array, Ints]:
    """Each token in lower case with spaces between its words, and how many words a budget counts in it."""
    lengths = np.minimum(from_arrow(pc.binary_length(tokens)), 1)
    folded = pc.if_else(pc.is_in(tokens, _ACRONYMS), tokens, pc.ascii_lower(tokens))
    beyond_ascii = pc.invert(pc.string_is_ascii(tokens))
    if beyond_ascii.true_count:
        spaced, lengths[from_arrow(beyond_ascii)] = _spaced(tokens.filter(beyond_ascii))
        folded = pc.replace_with_mask(folded, beyond_ascii, _respelt(spaced))
    # At a word's start a dash before a digit is a sign; elsewhere it joins a range or a name.
    data, edges = to_bytes(tokens)
    is_marked = _OPENS_NEGATIVE[np.append(data, np.uint8(0))[edges[:-1]]]
    if (is_negative := matches(tokens, _NEGATIVE, is_marked)).any():
        signed = pc.replace_substring_regex(folded.filter(is_negative), r"^\D*", MINUS, max_replacements=1)
        folded = pc.replace_with_mask(folded, to_arrow(is_negative), signed)
    # A web address is one word, as it is for a budget. In parts it would seem to say a great deal.
    if (is_address := pc.match_substring(tokens, "://")).true_count:
        whole = pc.replace_substring_regex(folded.filter(is_address), r"[[:punct:] ]", "")
        folded = pc.replace_with_mask(folded, is_address, whole)
    # Every other apostrophe splits a word, as French needs; this one would lose the negation.
    data, edges = to_bytes(pc.replace_substring(folded, "n't", "nt"))
    return from_bytes(
        np.frombuffer(data.tobytes().translate(_ASCII_MARKS_TO_SPACES), np.uint8), edges
    ), lengths


def _spaced(tokens: pa.Array) -> tuple[pa.Array, Ints]:
    """The tokens with spaces put into scripts that have none, and the number of words in each."""
    is_unspaced, lengths = matches(tokens, _UNSPACED.pattern), np.ones(len(tokens), np.int64)
    if not is_unspaced.any():
        return tokens, lengths
    lines = [*tokens.filter(is_unspaced).to_pylist(), ""]
    pieces = pa.array(list(WordBreaker("\n".join(lines), "und")), pa.string())
    edges = np.append(0, np.flatnonzero(from_arrow(pc.equal(pieces, "\n"))) + 1)
    is_word = from_arrow(pc.utf8_is_alnum(pc.utf8_slice_codeunits(pieces, 0, 1)))
    lengths[is_unspaced] = np.diff(bounds(is_word)[edges]).clip(min=1)
    spaced = pc.binary_join(pa.ListArray.from_arrays(edges, pieces), " ")
    return pc.replace_with_mask(tokens, to_arrow(is_unspaced), pc.ascii_rtrim_whitespace(spaced)), lengths


def _respelt(tokens: pa.Array) -> pa.Array:
    apart = _RAISED.sub(r" \g<0>", "\n".join(tokens.to_pylist())).split("\n")
    text = "\n".join(map(partial(unicodedata.normalize, "NFKC"), apart)).casefold()
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    for code in set(codes[_RESPELLING[codes] == _UNSEEN].tolist()):
        _RESPELLING[code] = code if unicodedata.category(chr(code))[0] in "LMN" else ord(" ")
    codes = _RESPELLING[codes]
    return pa.array(codes[codes != _DROPPED].tobytes().decode("utf-32-le").split("\n"), pa.string())


def _parts(folded: pa.Array) -> tuple[pa.Array, Ints, Ints]:
    """The distinct forms, the form of each part of each token, and the number of parts in each token."""
    split = pc.ascii_split_whitespace(folded)
    parts = split.flatten()
    real = from_arrow(pc.binary_length(parts)) > 0
    encoded = pc.dictionary_encode(parts.filter(to_arrow(real)))
    token_of_part = from_arrow(pc.list_parent_indices(split))[real]
    sizes = np.bincount(token_of_part, minlength=len(folded))
    return encoded.dictionary, from_arrow(encoded.indices).astype(np.int64), sizes
