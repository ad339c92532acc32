"""Learning boilerplate: sentences that recur across unrelated sets, and are not what those sets are about."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, Ints, largest, number_pairs, opens_group, size, total, with_values
from densum.documents import Document, DocumentSet
from densum.settings import Settings
from densum.text.batch import Batch
from densum.text.lexicon import Kind
from densum.text.noise import LONG_DOCUMENT_WORDS
from densum.text.vectors import unit_rows

_LEAST_SETS, _COMPARED_SETS = 3, 30
_RELATED, _ABOUT = 0.2, 0.15
_OWN_WORDS = 12  # No two people write the same sentence of this length by chance.


def learn(set_ids: Sequence[str], texts: Sequence[str], language: str = "auto") -> tuple[str, ...]:
    """The boilerplate in a sample of documents, sorted."""
    if len(set(set_ids)) < _LEAST_SETS:
        return ()
    # Each document is a set of its own here, so that none is left out as a copy.
    alone = [DocumentSet(name, [Document(text)]) for name, text in zip(set_ids, texts, strict=True)]
    batch = Batch.of(alone, Settings(language=language))
    owner, count = np.unique(set_ids, return_inverse=True)[1][batch.document_of_sentence], len(batch)
    wording, first = number_pairs(np.zeros(count, np.int64), batch.key)
    once = np.sort(number_pairs(wording, owner)[1])
    recurs = size(wording[once], count) >= _LEAST_SETS
    is_pasted = total(wording, _is_pasted(batch, wording, recurs[wording]), count) >= 0.8 * size(
        wording, count
    )
    once = once[(recurs & is_pasted)[wording[once]]]

    # Sentences that recur in the same sets are one passage, and are judged together.
    marks = np.random.default_rng(0).integers(2**32, size=len(texts))
    passage_of_wording = number_pairs(
        size(wording[once], count), total(wording[once], marks[owner[once]], count)
    )[0]
    passage = passage_of_wording[wording]
    topics, passages = _vectors(
        batch, [np.where(recurs[wording], -1, owner), np.where(recurs[wording], passage, -1)]
    )
    found: list[int] = []
    for one in np.unique(passage[once]):
        uses = once[passage[once] == one]
        if _unrelated(topics[np.unique(owner[uses])[:_COMPARED_SETS]], passages[[one]]) >= _LEAST_SETS:
            found += first[np.unique(wording[uses])].tolist()
    return tuple(sorted(batch.clean_text.take(np.array(found, np.int64)).to_pylist()))


def _is_pasted(batch: Batch, wording: Ints, recurs: Bools) -> Bools:
    """Whether a sentence that recurs was put there by a program, rather than by many people of one mind."""
    document, documents = batch.document_of_sentence, len(batch.sets)
    words = batch.sum_by_document(batch.length)
    is_page = (words >= LONG_DOCUMENT_WORDS) & (
        batch.sum_by_document(batch.count_words(Kind.PERSONAL) * ~recurs) < 0.03 * words
    )
    # A notice is all that some pages hold.
    is_notice = batch.sum_by_document(batch.length * recurs) >= 0.9 * words
    is_notice &= largest(document, batch.length, documents) >= _OWN_WORDS
    is_long = (batch.length >= _OWN_WORDS) & (words >= LONG_DOCUMENT_WORDS)[document]
    # Many people give one short verdict: "It broke.", "Would not buy again."
    opens = opens_group(batch.words.owner)
    is_statement = size(batch.words.owner[opens & batch.words.are(Kind.STOP)], len(batch)) > 0
    is_set_apart = is_page[document] | (_is_paragraph(batch) & (batch.document_size[document] > 3))
    is_short = (is_set_apart & ~is_statement) | (size(wording, len(batch))[wording] >= 0.9 * documents)
    is_short &= (batch.kinds & int(Kind.NEGATION) == 0) & (batch.document_size[document] > 1)
    is_pasted: Bools = is_notice[document] | is_long | is_short
    return is_pasted & ~batch.is_suspect


def _is_paragraph(batch: Batch) -> Bools:
    """More than a space stands on both sides of it, or nothing."""
    opens = (batch.start - np.roll(batch.end, 1) > 1) | (batch.position == 0)
    is_paragraph: Bools = opens & np.roll(opens, -1)
    return is_paragraph


def _vectors(batch: Batch, rows_of_sentence: list[Ints]) -> list[csr_array]:
    """Unit tf-idf vectors of groups of sentences, where -1 is no group. The first groups give the idf."""
    words, counts = batch.words, []
    for row in (rows[words.owner] for rows in rows_of_sentence):
        own = (row >= 0) & ~words.are(Kind.STOP)
        counts += [
            csr_array((np.ones(own.sum()), (row[own], words.stem[own])), (len(batch), len(words.checksums)))
        ]
    rarity = np.log((len(batch.sets) + 1) / np.maximum(size(counts[0].indices, len(words.checksums)), 1))
    return [unit_rows(with_values(one, np.sqrt(one.data) * rarity[one.indices])) for one in counts]


def _unrelated(topics: csr_array, passage: csr_array) -> float:
    """How many of the sets are unlike all before them; none if the passage is what some are about."""
    if ((topics @ passage.T).toarray() >= _ABOUT).mean() >= 0.2:
        return 0
    is_new = ~np.tril((topics @ topics.T).toarray() >= _RELATED, -1).any(axis=1)
    # A set of which the sample holds nothing else may be one story filed again, so it counts for less.
    return float(np.where(np.diff(topics.indptr) > 0, is_new, 0.3).sum())
