"""What the model knows of a concept. No feature names a word, so the weights carry to other languages."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from densum.arrays import Array, Floats, Ints, divide, matches, place_in_group, total
from densum.methods import density
from densum.methods.coverage.concepts import Concepts, Vocabulary
from densum.methods.walk import Graph, all_pairs, implicit_graph, random_walk
from densum.settings import Settings
from densum.text.batch import Batch
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

# The weights were fitted to this walk, so the options that tune the papers' methods do not move it.
_WALK = Settings(tolerance=1e-2)
_WORD_KINDS = {"stop": Kind.STOP, "reporting": Kind.REPORTING, "day": Kind.DAY, "personal": Kind.PERSONAL}


class Group(NamedTuple):
    """Features measured on sets, sentences or words, and the linear map that carries one to the concepts.

    Being linear, it can carry a weighted sum of them all at once.
    """

    measures: dict[str, Array]
    to_concepts: Callable[[Floats], Floats]


class Features:
    def __init__(self, vectors: Vectors) -> None:
        self.batch = batch = vectors.batch
        self.vocabulary = Vocabulary(batch)
        self._place = place_in_group(batch.document_of_sentence)
        self._documents = total(batch.set_of_document, batch.document_size > 0, len(batch.sets))
        self._titles = self.vocabulary.texts_holding(batch.title_words, batch.set_of_document)
        self._of_sentences, self._of_words = sentence_measures(vectors), _of_words(self.vocabulary)

    def of_words(self) -> Iterator[Group]:
        yield from self._of_concepts(self.vocabulary.words, self._titles[0])
        yield Group(self._of_words, np.asarray)

    def of_pairs(self) -> Iterator[Group]:
        yield from self._of_concepts(self.vocabulary.pairs, self._titles[1])
        for side, word in (("left", self.vocabulary.left), ("right", self.vocabulary.right)):
            yield Group({f"{side}_{name}": values for name, values in self._of_words.items()}, _taking(word))

    def _of_concepts(self, concepts: Concepts, titles: Ints) -> Iterator[Group]:
        batch = self.batch
        of_sets = {"bias": np.ones(len(batch.sets)), "set_sentences": np.log(batch.set_size)}
        yield Group(of_sets, _taking(concepts.owner))
        yield Group(self._of_sentences, concepts.mean)

        # A sentence that longer documents share was written once; in short ones, each use is a person's vote.
        vote = np.where(batch.in_short_document, 1, 1 / batch.uses_of_wording)
        per_document = (1 / self._documents)[batch.set_of_sentence]
        own = {
            "sentences": np.log(concepts.holders @ vote),
            "early_document_share": np.log(
                concepts.first_holders @ (per_document / np.sqrt(1 + self._place))
            ),
            "first_sentence_share": np.sqrt(concepts.holders @ (per_document * (self._place == 0))),
            "title_share": np.sqrt(titles / self._documents[concepts.owner]),
        }
        yield Group(own, np.asarray)


def _taking(places: Ints) -> Callable[[Floats], Floats]:
    return lambda values: values[places]


def _of_words(vocabulary: Vocabulary) -> dict[str, Array]:
    words, tokens = vocabulary.words, vocabulary.batch.words
    return {
        "uses": np.log(words.uses),
        "capitalized": total(words.feature_of_use, tokens.capitalized, len(words)) / words.uses,
        **{name: vocabulary.kind_of_word & int(flag) != 0 for name, flag in _WORD_KINDS.items()},
    }


def sentence_measures(vectors: Vectors) -> dict[str, Array]:
    """A concept gets the mean of each over the sentences that hold it."""
    batch, graph = vectors.batch, implicit_graph(vectors)
    early = 1 / (1 + place_in_group(batch.document_of_sentence))
    elsewhere = graph.times(early) - all_pairs(vectors.within_documents)(early)
    kinds = batch.kinds
    return {
        "density_across_documents": against_mean(batch, elsewhere * (elsewhere > 1e-9)),
        "query_lift": _query_lift(vectors, graph),
        "sentence_length": np.log(batch.length),
        "opens_with_quotation": matches(batch.text, "^(?:[\"“„«»‘「]|``|'')"),
        "first_person": kinds & int(Kind.PERSONAL) != 0,
        "reported": kinds & int(Kind.REPORTING) != 0,
        "has_number": kinds & int(Kind.NUMBER | Kind.YEAR) != 0,
    }


def _query_lift(vectors: Vectors, graph: Graph) -> Floats:
    """How much higher T-LexRank puts a sentence than LexRank does."""
    batch = vectors.batch
    if not vectors.query_weights.any():
        return np.zeros(len(batch))
    asked, general = (
        against_mean(batch, random_walk(batch, graph, density.plain(vectors, graph), prior, _WALK).scores)
        for prior in (vectors.query_similarity, np.ones(len(batch)))
    )
    return asked - general


def against_mean(batch: Batch, values: Floats) -> Floats:
    """On a log scale, and relative to the set, so that sets of any size look alike."""
    relative: Floats = np.log(0.1 + divide(values, batch.mean_in_set(values)))
    return relative
