"""A set's headline: the title that best stands for it, or else a short sentence."""

import html

import numpy as np

from densum.arrays import Floats, Ints, find, largest, number_pairs, opens_group, size, to_arrow, total
from densum.text.batch import single_spaced
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

_SHORT_WORDS = 16
_MOST_CHARACTERS = 200


def headlines(vectors: Vectors) -> list[str]:
    """Each candidate scores how much the set uses its terms, over the square root of their number."""
    batch = vectors.batch
    titles = [(document.title or "").strip() for one in batch.sets for document in one.documents]
    has_title = np.array([*map(bool, titles)])
    found = [""] * len(batch.sets)
    if has_title.any():
        best = _best(np.where(has_title, _title_scores(vectors), -1), batch.set_of_document)
        found = [" ".join(html.unescape(titles[document]).split()) for document in best.tolist()]
    if not all(found):
        best = _best(_sentence_scores(vectors), batch.set_of_sentence)
        sentences = single_spaced(batch.text.take(to_arrow(best))).to_pylist()
        found = [title or sentence for title, sentence in zip(found, sentences, strict=True)]
    return [_shortened(text) for text in found]


def _title_scores(vectors: Vectors) -> Floats:
    weight = vectors.weights.sum(axis=0)
    batch, words, documents = vectors.batch, vectors.batch.title_words, len(vectors.batch.set_of_document)
    term = find(batch.stem_key(batch.set_of_document[words.owner], words.stem), vectors.keys)
    used = np.flatnonzero(term >= 0)
    used = used[number_pairs(words.owner[used], term[used])[1]]
    # What several editors put in a title counts for more than what the text repeats.
    value = np.sqrt(weight[term[used]] * size(term[used], len(weight))[term[used]])
    length = size(words.owner[~words.are(Kind.STOP)], documents)
    # A document with no sentence left is a copy, or was read on an earlier night.
    is_read = batch.document_size > 0
    scores: Floats = is_read * (1 + total(words.owner[used], value, documents) / np.sqrt(length + 3))
    return scores


def _sentence_scores(vectors: Vectors) -> Floats:
    batch = vectors.batch
    others = size(vectors.unit.indices, len(vectors.keys)) - 1  # The other sentences that hold each term.
    scores: Floats = vectors.boolean @ np.sqrt(others + 0.1) / np.sqrt(vectors.terms_in_sentence + 3)
    scores *= np.minimum(_SHORT_WORDS / np.maximum(batch.length, 1), 1) ** 2
    scores *= (1 + batch.position) ** -0.25 / (1 + batch.is_suspect)  # An opening is written to stand alone.
    return np.where(batch.is_barred, -1, scores)


def _best(scores: Floats, owner: Ints) -> Ints:
    """Each set's first item with its highest score."""
    best = np.flatnonzero(scores == largest(owner, scores, owner[-1] + 1, -1)[owner])
    return best[opens_group(owner[best])]


def _shortened(text: str) -> str:
    if len(text) <= _MOST_CHARACTERS:
        return text
    start = text[:_MOST_CHARACTERS]
    return (start.rpartition(" ")[0] if " " in start[_MOST_CHARACTERS // 2 :] else start[:-1]) + "…"
