"""Learning boilerplate: sentences that recur across unrelated sets, at one edge of longer documents."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, Floats, Ints, number_pairs, place_in_group, size, total, with_values
from densum.text import detection
from densum.text.batch import single_spaced
from densum.text.incidence import Incidence
from densum.text.noise import sentence_keys
from densum.text.sentences import Sentences
from densum.text.vectors import unit_rows
from densum.text.words import Words

_LEAST_SETS = 3
_LONG_SENTENCES, _LONG_WORDS = 4, 25
_EDGE_SENTENCES = 4
# A common complaint also turns up in short reviews and in the middle of long ones; boilerplate does not.
_EDGE_SHARE = 0.8
_RELATED = 0.2
_COMPARED = 30


def learn(set_ids: Sequence[str], texts: Sequence[str], language: str = "auto") -> tuple[str, ...]:
    """The boilerplate in a sample of documents, sorted."""
    if len(set(set_ids)) < _LEAST_SETS:
        return ()
    languages = [language] * len(texts)
    if language == "auto":
        languages = detection.detect([detection.sample([text]) for text in texts])
    sentences = Sentences.of(texts, languages, find_mail=False)
    words, document = Words.of(sentences.text), sentences.document
    set_of_sentence = np.unique(set_ids, return_inverse=True)[1][document]
    wording, first = number_pairs(np.zeros(len(document), np.int64), sentence_keys(words))

    uses, (at_start, at_end) = size(wording, len(first)), _edges(document, words.lengths, len(texts))
    at_one_edge = np.maximum(total(wording, at_start, len(first)), total(wording, at_end, len(first)))
    at_edge = np.flatnonzero(at_start | at_end)
    once_a_set = at_edge[number_pairs(wording[at_edge], set_of_sentence[at_edge])[1]]
    recurs = size(wording[once_a_set], len(first)) >= _LEAST_SETS
    suspects = np.flatnonzero(recurs & (at_one_edge >= _EDGE_SHARE * uses))

    topics = _topics(words, document, ~np.isin(wording, suspects), len(texts))
    found = []
    for suspect in suspects:
        holders = topics[document[once_a_set[wording[once_a_set] == suspect][:_COMPARED]]]
        if _unrelated((holders @ holders.T).toarray(), np.diff(holders.indptr) > 0) >= _LEAST_SETS:
            found.append(int(first[suspect]))
    return tuple(sorted(single_spaced(sentences.text.take(np.array(found, np.int64))).to_pylist()))


def _edges(document: Ints, lengths: Ints, documents: int) -> tuple[Bools, Bools]:
    """Whether each sentence is near the start of a long document, and whether near its end."""
    count, place = size(document, documents)[document], place_in_group(document)
    is_long = (count >= _LONG_SENTENCES) & (total(document, lengths, documents)[document] >= _LONG_WORDS)
    width = np.minimum(count * 2 // 5, _EDGE_SENTENCES) * is_long
    return place < width, count - place <= width


def _topics(words: Words, document: Ints, counted: Bools, documents: int) -> csr_array:
    """A unit tf-idf vector for each document, from its counted sentences."""
    own = counted[words.text_of_word]
    counts = Incidence(document[words.text_of_word[own]], words.form_of_word[own], documents).counts.T.tocsr()
    rarity = np.log((documents + 1) / np.maximum(size(counts.indices, counts.shape[1]), 1))
    return unit_rows(with_values(counts, np.sqrt(counts.data) * rarity[counts.indices]))


def _unrelated(similarity: Floats, has_topic: Bools) -> int:
    """How many documents are unlike every one before them. One story in many sets counts once."""
    return int((has_topic & ~np.tril(similarity >= _RELATED, -1).any(axis=1)).sum())
