"""What the model knows of a concept. No feature names a word, so the weights carry to other languages."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from densum.arrays import Array, Floats, Ints, divide, matches, number_pairs, place_in_group, size, total
from densum.coverage.concepts import Concepts, Vocabulary
from densum.methods import density
from densum.methods.walk import all_pairs, implicit_graph, random_walk
from densum.settings import Settings
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

# One at a time, because all of them together would be several times the size of the text.
Named: TypeAlias = Iterator[tuple[str, Array]]

# The weights were fitted to this walk, so the options that tune the papers' methods do not move it.
_WALK = Settings(tolerance=1e-3)
_WORD_KINDS = {"stop": Kind.STOP, "reporting": Kind.REPORTING, "day": Kind.DAY, "personal": Kind.PERSONAL}


class Features:
    def __init__(self, vectors: Vectors) -> None:
        self.batch = batch = vectors.batch
        self.vocabulary = Vocabulary(batch)
        self._place = place_in_group(batch.document_of_sentence)
        self._documents = total(batch.set_of_document, batch.document_size > 0, len(batch.sets))
        self._of_sentences = dict(_of_sentences(vectors, self._place))
        self._titles = self.vocabulary.texts_holding(batch.title_words, batch.set_of_document)

    def of_words(self) -> Named:
        yield from self._of_concepts(self.vocabulary.words, self._titles[0])
        yield from self._of_own_word()

    def of_pairs(self) -> Named:
        yield from self._of_concepts(self.vocabulary.pairs, self._titles[1])
        for name, values in self._of_own_word():
            yield f"left_{name}", values[self.vocabulary.left]
            yield f"right_{name}", values[self.vocabulary.right]

    def _of_concepts(self, concepts: Concepts, titles: Ints) -> Named:
        batch = self.batch
        per_document = (1 / self._documents)[batch.set_of_sentence]
        yield "bias", np.ones(len(concepts))
        yield "set_sentences", np.log(batch.set_size)[concepts.owner]
        yield "sentences", np.log(concepts.sum(np.ones(len(batch))))
        yield "early_document_share", np.log(concepts.sum_by_document(per_document / np.sqrt(1 + self._place)))
        yield "first_sentence_share", np.sqrt(concepts.sum(per_document * (self._place == 0)))
        yield "title_share", np.sqrt(titles / self._documents[concepts.owner])
        for name, values in self._of_sentences.items():
            yield name, concepts.mean(values)

    def _of_own_word(self) -> Named:
        words, tokens = self.vocabulary.words, self.batch.words
        yield "uses", np.log(words.uses)
        yield "capitalized", total(words.concept_of_use, tokens.capitalized, len(words)) / words.uses
        for name, kind in _WORD_KINDS.items():
            yield name, tokens.kind[words.first_word] & int(kind) != 0


def _of_sentences(vectors: Vectors, place: Ints) -> Named:
    """Measures of sentences. A concept gets the mean over those that hold it."""
    batch = vectors.batch
    set_size = batch.set_size[batch.set_of_sentence]

    def against_mean(values: Floats) -> Floats:
        return np.log(0.1 + divide(values * set_size, batch.sum_by_set(values)[batch.set_of_sentence]))

    graph = implicit_graph(vectors)
    edges = density.by_sentence_and_document_density(vectors, graph)
    general = against_mean(random_walk(batch, graph, edges, np.ones(len(batch)), _WALK).scores)
    yield "densgsd", general
    yield "densqsd_lift", against_mean(random_walk(batch, graph, edges, vectors.query_similarity, _WALK).scores) - general

    early = 1 / (1 + place)
    elsewhere = graph.times(early) - all_pairs(vectors.within_documents)(early)
    yield "echo_in_other_documents", against_mean(elsewhere * (elsewhere > 1e-9))
    yield "sentence_length", np.log(batch.length)
    yield "opens_with_quotation", matches(batch.text, "^(?:[\"“„«»‘「]|``|'')")
    yield "first_person", batch.count_words(batch.words.are(Kind.PERSONAL)) > 0
    yield "reported", batch.count_words(batch.words.are(Kind.REPORTING)) > 0
    yield "has_number", batch.count_words(batch.words.are(Kind.NUMBER)) > 0
