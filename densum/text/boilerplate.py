"""Learning boilerplate: sentences that recur across unrelated sets, and are not what those sets are about."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Array, Bools, Floats, Ints, number_pairs, opens_group, size, total, with_values
from densum.documents import Document, DocumentSet
from densum.settings import Settings
from densum.text.batch import Batch
from densum.text.lexicon import Kind
from densum.text.noise import LONG_DOCUMENT_WORDS
from densum.text.vectors import unit_rows

_LEAST_SETS, _COMPARED_SETS = 3, 30
_RELATED, _ABOUT = 0.2, 0.15
_PASTED_SHARE, _PERSONAL_SHARE = 0.8, 0.03
_NOTICE_WORDS, _NOTICES_SHARE = 120, 0.05
_OWN_WORDS = 12  # No two people write the same sentence of this length by chance.


def learn(set_ids: Sequence[str], texts: Sequence[str], language: str = "auto") -> tuple[str, ...]:
    """The boilerplate in a sample of documents, sorted."""
    if len(set(set_ids)) < _LEAST_SETS:
        return ()
    # Each document is a set of its own here, so that none is left out as a copy.
    batch = Batch.of([DocumentSet("", [Document(text)]) for text in texts], Settings(language=language))
    owner, count = np.unique(set_ids, return_inverse=True)[1][batch.document_of_sentence], len(batch)
    wording, first = number_pairs(np.zeros(count, np.int64), batch.key)
    once = number_pairs(wording, owner)[1]
    recurs = (size(wording[once], count) >= _LEAST_SETS)[wording] & (batch.key != 0)
    pasted = total(wording, recurs & _is_pasted(batch, wording, recurs), count)
    once = once[(pasted >= _PASTED_SHARE * size(wording, count))[wording[once]]]

    # Sentences that recur in the same sets are one passage, and are judged together.
    marks = total(wording[once], np.random.default_rng(0).integers(2**32, size=count)[owner[once]], count)
    passage = np.unique(marks, return_inverse=True)[1][wording]
    topics, passages = _vectors(batch, np.where(recurs, -1, owner), np.where(recurs, passage, -1))
    found: list[int] = []
    for one in np.unique(passage[once]):
        uses = once[passage[once] == one]
        if _unrelated(topics[np.unique(owner[uses])[:_COMPARED_SETS]], passages[[one]]) >= _LEAST_SETS:
            found += first[np.unique(wording[uses])].tolist()
    return tuple(sorted(batch.clean_text.take(np.array(found, np.int64)).to_pylist()))


def _is_pasted(batch: Batch, wording: Ints, recurs: Bools) -> Bools:
    """Whether a sentence that recurs was put there by a program, rather than by many people of one mind."""

    def in_document(values: Array) -> Floats:
        return batch.sum_by_document(values)[batch.document_of_sentence]

    length, words, uses = batch.length, in_document(batch.length), size(wording, len(batch))[wording]
    # A notice is all that a few pages hold. Where many documents recur whole, the sets share them.
    is_whole = in_document(length * recurs) >= 0.9 * words
    is_notice = (words <= _NOTICE_WORDS) & (in_document(length >= _OWN_WORDS) > 0)
    is_notice &= length[is_whole].sum() < _NOTICES_SHARE * length.sum()

    # Many people give one short verdict: "It broke.", "Would not buy again."
    opens = opens_group(batch.words.owner)
    is_statement = size(batch.words.owner[opens & batch.words.are(Kind.STOP)], len(batch)) > 0
    is_long = words >= LONG_DOCUMENT_WORDS
    in_page = is_long & (in_document(batch.count_words(Kind.PERSONAL) * ~recurs) < _PERSONAL_SHARE * words)
    is_footer = _is_paragraph(batch) & (length > 3) & (batch.position > 2) & (batch.uses_of_wording == 1)
    is_label = ((in_page | is_footer) & ~is_statement) | (uses >= 0.9 * len(batch.sets))
    is_label &= batch.kinds & int(Kind.NEGATION) == 0
    return np.where(is_whole, is_notice, is_label | (is_long & (length >= _OWN_WORDS))) & ~batch.is_suspect


def _is_paragraph(batch: Batch) -> Bools:
    """More than a space stands on both sides of it, or nothing."""
    opens = (batch.start - np.roll(batch.end, 1) > 1) | (batch.position == 0)
    is_paragraph: Bools = opens & np.roll(opens, -1)
    return is_paragraph


def _vectors(batch: Batch, *rows_of_sentence: Ints) -> list[csr_array]:
    """Unit tf-idf vectors of groups of sentences, where -1 is no group. The first groups give the idf."""
    words, counts, shape = batch.words, [], (len(batch), len(batch.words.checksums))
    for row in (rows[words.owner] for rows in rows_of_sentence):
        own = (row >= 0) & ~words.are(Kind.STOP)
        counts.append(csr_array((np.ones(own.sum()), (row[own], words.stem[own])), shape))
    rarity = np.log((len(batch.sets) + 1) / np.maximum(size(counts[0].indices, shape[1]), 1))
    return [unit_rows(with_values(one, np.sqrt(one.data) * rarity[one.indices])) for one in counts]


def _unrelated(topics: csr_array, passage: csr_array) -> float:
    """How many of the sets are unlike all before them; none if the passage is what some are about."""
    if ((topics @ passage.T).toarray() >= _ABOUT).mean() >= 0.2:
        return 0
    is_new = ~np.tril((topics @ topics.T).toarray() >= _RELATED, -1).any(axis=1)
    # A set of which the sample holds nothing else may be one story filed again, so it counts for less.
    return float(np.where(np.diff(topics.indptr) > 0, is_new, 0.3).sum())
