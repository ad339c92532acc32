"""Support: the documents of a set that say what a chosen sentence says."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from densum.arrays import (
    BLOCK_ENTRIES,
    Ints,
    bounds,
    opens_group,
    owners,
    place_in_group,
    ranges,
    row_of_entry,
    size,
    with_values,
)
from densum.methods.agreement import Claims, Comparison
from densum.text.batch import Batch
from densum.text.opposites import GENERAL, JUDGEMENTS, TURNING, ends_of
from densum.text.vectors import Vectors

LISTED = 20
# A term in more of a set's chosen sentences than this finds no candidates, which keeps the work linear.
_MOST_CHOSEN = 64
# The least sum of the two shares of terms in common, and the least if the two judge something alike.
# Like the least cosine below, each is about where three in four model-labelled pairs were right.
_OVERLAP, _OVERLAP_IF_JUDGED = 1.05, 0.6
_SLACK = 0.15  # A candidate's overlap is only an estimate.
_PAIRS_AT_ONCE = 50_000
_UNEVEN = 8  # A sentence with this many times the terms of another does not say the same.
_SAME_MEANING, _MOST_EMBEDDED = 0.65, 2_000

Pairs = tuple[Ints, Ints]  # Places among the chosen sentences, and sentences.


class Support(NamedTuple):
    """For each chosen sentence, how many documents say it; and the first few of each, end to end."""

    counts: Ints
    documents: Ints


def support(vectors: Vectors, chosen: Ints) -> Support:
    """A sentence's own document counts, and is listed first."""
    batch = vectors.batch
    document, documents = batch.document_of_sentence, len(batch.set_of_document)
    end_of_stem = ends_of(batch.words.checksums, batch.settings.stemmer)
    found = [_same_wording(batch, chosen)]
    for pairs in _candidates(vectors, chosen, end_of_stem):
        found.append(_agreeing(batch, chosen, pairs, end_of_stem, by_meaning=False))
    for pairs in _close_in_meaning(vectors, chosen) if batch.settings.embeddings else ():
        found.append(_agreeing(batch, chosen, pairs, end_of_stem, by_meaning=True))

    place, sentence = map(np.concatenate, zip(*found, strict=True))
    is_other = document[sentence] != document[chosen[place]]
    keys = np.sort((2 * place + is_other) * documents + document[sentence])
    keys = keys[opens_group(keys)]
    place = keys // (2 * documents)
    return Support(size(place, len(chosen)), (keys % documents)[place_in_group(place) < LISTED])


def _same_wording(batch: Batch, chosen: Ints) -> Pairs:
    holders = np.flatnonzero(size(batch.wording[chosen], len(batch))[batch.wording])
    holders = holders[np.argsort(batch.wording[holders], kind="stable")]
    uses = batch.uses_of_wording[chosen]
    place = owners(uses)
    sentence = holders[ranges(np.searchsorted(batch.wording[holders], batch.wording[chosen]), uses)]
    is_alike = batch.is_question[sentence] == batch.is_question[chosen[place]]
    return place[is_alike], sentence[is_alike]


def _candidates(vectors: Vectors, chosen: Ints, end_of_stem: Ints) -> Iterator[Pairs]:
    """The pairs that share enough terms to be worth comparing, a bounded number at a time."""
    batch, terms = vectors.batch, np.diff(vectors.unit.indptr)
    rows, by_term = vectors.unit[chosen], with_values(vectors.by_term, np.ones(vectors.by_term.nnz))
    rows = with_values(rows, 1.0 * (size(rows.indices, rows.shape[1]) <= _MOST_CHOSEN)[rows.indices])
    rows.eliminate_zeros()
    scales, block = _scales(batch, end_of_stem), np.cumsum(rows @ np.diff(by_term.indptr)) // BLOCK_ENTRIES
    edges = np.append(np.flatnonzero(opens_group(block)), len(chosen))
    for start, end in pairwise(edges.tolist()):
        common = (rows if end - start == len(chosen) else rows[start:end]) @ by_term
        place, other = start + row_of_entry(common), common.indices.astype(np.int64)
        own = chosen[place]
        same_scales = scales[own] & scales[other]
        # Words of one scale may be one more term in common.
        overlap = (common.data + (same_scales != 0)) * (1 / terms[own] + 1 / terms[other])
        is_judged = same_scales % 2**JUDGEMENTS != 0
        is_near = overlap >= np.where(is_judged, _OVERLAP_IF_JUDGED, _OVERLAP) - _SLACK
        kept = np.flatnonzero(is_near | (same_scales % 2**JUDGEMENTS >= 2**GENERAL))
        own, other = own[kept], other[kept]
        is_even = (terms[own] < _UNEVEN * terms[other]) & (terms[other] < _UNEVEN * terms[own])
        is_new = (batch.document_of_sentence[own] != batch.document_of_sentence[other]) & (
            batch.wording[own] != batch.wording[other]
        )
        place, other = place[kept][is_even & is_new], other[is_even & is_new]
        for at in range(0, len(place), _PAIRS_AT_ONCE):
            yield place[at : at + _PAIRS_AT_ONCE], other[at : at + _PAIRS_AT_ONCE]


def _scales(batch: Batch, end_of_stem: Ints) -> Ints:
    """For each sentence, a bit for each scale of opposites that it has a word of."""
    words = batch.words
    listed = np.flatnonzero(((end_of_stem >= 0) & (end_of_stem < TURNING))[words.stem])
    bits = np.zeros(len(batch), np.int64)
    np.bitwise_or.at(bits, words.owner[listed], 1 << end_of_stem[words.stem[listed]].astype(np.int64) // 2)
    return bits


def _close_in_meaning(vectors: Vectors, chosen: Ints) -> Iterator[Pairs]:
    """Of a large set, only the wordings that are nearest to the summary's by their words are embedded."""
    assert vectors.meaning
    batch = vectors.batch
    nearness = vectors.unit @ (vectors.unit[chosen].T @ np.ones(len(chosen)))
    sentence_edges, chosen_edges = (
        bounds(batch.set_size),
        bounds(size(batch.set_of_sentence[chosen], len(batch.sets))),
    )
    for (start, end), (first, last) in zip(pairwise(sentence_edges), pairwise(chosen_edges), strict=True):
        if first == last:
            continue
        _, holder, wording = np.unique(batch.wording[start:end], return_index=True, return_inverse=True)
        nearest = np.argsort(-nearness[start + holder], kind="stable")[:_MOST_EMBEDDED]
        asked = chosen[first:last][:_MOST_EMBEDDED]
        rows = vectors.meaning.rows(np.append(asked, start + holder[nearest]))
        for place, row in enumerate(rows[: len(asked)], first):
            is_close = np.zeros(len(holder), bool)
            is_close[nearest] = rows[len(asked) :] @ row >= _SAME_MEANING
            close = start + np.flatnonzero(is_close[wording])
            yield np.full(len(close), place), close


def _agreeing(batch: Batch, chosen: Ints, pairs: Pairs, end_of_stem: Ints, *, by_meaning: bool) -> Pairs:
    place, other = pairs
    if not len(place):
        return pairs
    sentences, number = np.unique(np.concatenate([chosen[place], other]), return_inverse=True)
    this, that = number[: len(place)], number[len(place) :]
    compared = Comparison(Claims(batch, sentences, end_of_stem), this, that)
    if by_meaning:  # To a model, a sentence is close to its opposite.
        agrees = compared.has_one_tone & ~compared.swaps_a_word
    else:
        overlap = np.add(*compared.shares)
        agrees = np.where(
            compared.judges_alike,
            overlap >= _OVERLAP_IF_JUDGED,
            (overlap >= _OVERLAP) & ~compared.swaps_a_word & ~compared.shares_only_a_subject,
        )
        agrees |= compared.shares_a_quality
    agrees &= ~compared.contradicts & (batch.is_question[chosen[place]] == batch.is_question[other])
    return place[agrees], other[agrees]
