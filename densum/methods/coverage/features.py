"""What the model knows of a concept. No feature names a word, so the weights carry to other languages."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from densum.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    divide,
    matches,
    opens_with_a_letter,
    place_in_group,
    total,
)
from densum.methods import density
from densum.methods.coverage.concepts import Concepts, Vocabulary
from densum.methods.coverage.match import Match
from densum.methods.selection import relative_weight
from densum.methods.walk import all_pairs, implicit_graph, random_walk
from densum.settings import Settings
from densum.text.batch import Batch
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

# Weights are fitted to this walk, so the options that tune the papers' methods do not move it.
_WALK = Settings(tolerance=1e-2)
_WORD_KINDS = {
    "stop": Kind.STOP, "reporting": Kind.REPORTING, "day": Kind.DAY, "personal": Kind.PERSONAL,
    "number": Kind.NUMBER,
}  # fmt: skip
_VOTE_OF_A_SUSPECT = 0.05
_OPENING_QUOTE = "^(?:[\"“„«»‘「]|``|'')"


class Group(NamedTuple):
    """Features of sets, sentences or words, and the linear map that carries one to the concepts.

    Being linear, it can carry a weighted sum of them all at once.
    """

    measures: dict[str, Array]
    set_of_row: Ints
    to_concepts: Callable[[Floats], Floats]


class Features:
    def __init__(self, vectors: Vectors, *, with_query_lift: bool = False) -> None:
        self.vectors = vectors
        self.batch = batch = vectors.batch
        self.vocabulary = Vocabulary(batch)
        self.place = place_in_group(batch.document_of_sentence)
        self.match = Match(vectors) if vectors.query_similarity.any() else None
        self.documents = total(batch.set_of_document, batch.document_size > 0, len(batch.sets))
        self.of_sentences = self._sentence_measures(vectors)
        if with_query_lift and self.match:
            self.of_sentences["query_lift"] = _query_lift(vectors)
        self._say = relative_weight(batch) * np.where(batch.is_suspect, _VOTE_OF_A_SUSPECT, 1)

    def of_words(self) -> Iterator[Group]:
        yield from self._of_concepts(self.vocabulary.words, 0)
        yield Group(self.of_word, self.vocabulary.words.owner, np.asarray)

    def of_pairs(self) -> Iterator[Group]:
        yield from self._of_concepts(self.vocabulary.pairs, 1)
        for side, word in (("left", self.vocabulary.left), ("right", self.vocabulary.right)):
            measures = {f"{side}_{name}": values for name, values in self.of_word.items()}
            yield Group(measures, self.vocabulary.words.owner, _taking(word))

    def _of_concepts(self, concepts: Concepts, length: int) -> Iterator[Group]:
        batch, place = self.batch, self.place
        of_sets = {
            "bias": np.ones(len(batch.sets)),
            "set_sentences": np.log(batch.set_size),
            "set_words": np.log(batch.sum_by_set(batch.length)),
        }
        yield Group(of_sets, np.arange(len(batch.sets)), _taking(concepts.owner))
        yield Group(self.of_sentences, batch.set_of_sentence, concepts.mean)

        # A sentence that longer documents share was written once; in short ones, each use is a person's vote.
        vote = self._say * np.where(batch.in_short_document, 1, 1 / batch.uses_of_wording)
        per_document = self._say / self.documents[batch.set_of_sentence]
        own: dict[str, Array] = {
            "sentences": np.log(concepts.holders @ vote),
            "early_document_share": np.log(concepts.first_holders @ (per_document / np.sqrt(1 + place))),
            "first_sentence_share": np.sqrt(concepts.holders @ (per_document * (place == 0))),
        }
        own["sentences_squared"] = own["sentences"] ** 2
        if length:
            own |= self._of_both_words()
            own["sentences_of_both_stop"] = own["both_stop"] * own["sentences"]
        if self._titles:
            own["title_share"] = np.sqrt(self._titles[length] / self.documents[concepts.owner])
        if self._asked:
            own["in_query"] = self._asked[length]
        yield Group(own, concepts.owner, np.asarray)

    def _of_both_words(self) -> dict[str, Array]:
        def sides(name: str) -> tuple[Array, Array]:
            return self.of_word[name].take(self.vocabulary.left), self.of_word[name].take(
                self.vocabulary.right
            )

        uses = sides("uses")
        return {
            "both_stop": np.logical_and(*sides("stop")),
            "both_capitalized": np.multiply(*sides("capitalized")),
            "both_uses": np.multiply(*uses),
            "fewer_uses": np.minimum(*uses),
        }

    @cached_property
    def _titles(self) -> tuple[Ints, Ints] | None:
        if not any(document.title for one in self.batch.sets for document in one.documents):
            return None
        return self.vocabulary.texts_holding(self.batch.title_words, self.batch.set_of_document)

    @cached_property
    def _asked(self) -> tuple[Ints, Ints] | None:
        if not self.match:
            return None
        # A query that matches nothing must count for nothing, whatever the batch's other queries do.
        words, matched = self.batch.query_words, self.batch.sum_by_set(self.match.own) > 0
        words = replace(words, stem=np.where(matched[words.owner], words.stem, -1))
        return self.vocabulary.texts_holding(words, np.arange(len(matched)))

    @property
    def query_phrases(self) -> Floats:
        """For each sentence, the pairs that it shares with the query, the rare ones counting most."""
        assert self._asked
        holders = self.vocabulary.pairs.holders
        shared: Floats = np.sqrt(holders.T @ (self._asked[1] / np.diff(holders.indptr)))
        return shared

    @cached_property
    def of_word(self) -> dict[str, Array]:
        words, kind = self.vocabulary.words, self.vocabulary.kind_of_word
        uses = np.log(words.uses)
        return {
            "uses": uses,
            "uses_of_stop": uses * (kind & int(Kind.STOP) != 0),
            "documents": np.log(words.first_holders @ self._say),
            "capitalized": total(words.feature_of_use, self.batch.words.capitalized, len(words)) / words.uses,
            **{name: kind & int(flag) != 0 for name, flag in _WORD_KINDS.items()},
        }

    def _sentence_measures(self, vectors: Vectors) -> dict[str, Array]:
        """A concept gets the mean of each over the sentences that hold it."""
        batch, place, document = self.batch, self.place, self.batch.document_of_sentence
        early, rank = (
            1 / (1 + place),
            place_in_group(batch.set_of_sentence[place == 0])[np.cumsum(place == 0) - 1],
        )
        inside = all_pairs(vectors.within_documents)(early)
        likeness = all_pairs(vectors.unit)
        elsewhere = likeness(early) - inside
        measures = {
            "density_across_documents": against_mean(batch, elsewhere * (elsewhere > 1e-9)),
            "density_in_document": against_mean(batch, inside * (inside > 1e-9)),
            "centrality": against_mean(batch, vectors.centroid_value / batch.length),
            "sentence_length": np.log(batch.length),
            "sentence_place": np.log1p(place),
            "share_of_document_before": place / batch.document_size[document],
            "document_sentences": np.log(batch.document_size[document]),
            "first_document": rank == 0,
            "document_place": np.log1p(rank),
            "share_of_set_before": rank / self.documents[batch.set_of_sentence],
            "opens_with_quotation": matches(batch.text, _OPENING_QUOTE, ~opens_with_a_letter(batch.text)),
            "question": batch.is_question,
            "unfinished": batch.is_unfinished,
            "first_person": batch.kinds & int(Kind.PERSONAL) != 0,
            "reported": batch.kinds & int(Kind.REPORTING) != 0,
            "has_number": batch.kinds & int(Kind.NUMBER | Kind.YEAR) != 0,
        }
        if self.match:
            # Being like the sentences that match finds the ones that say the same in other words.
            asked, general = (
                against_mean(batch, likeness(own) + own * (vectors.terms_in_sentence > 0))
                for own in (vectors.query_similarity, np.ones(len(batch)))
            )
            measures |= {
                "query_match": self.match.own,
                "query_nearby": self.match.nearby,
                "like_query_matches": (asked - general) * (batch.mean_in_set(vectors.query_similarity) > 0),
            }
        return measures

    @cached_property
    def place_in_prose(self) -> Ints:
        """How many whole sentences come before each in its document. A short document has no lead."""
        is_whole = ~self.batch.is_unfinished & ~self.batch.is_suspect
        before: Ints = np.cumsum(is_whole, dtype=np.int64) - is_whole
        place: Ints = (
            before - np.maximum.accumulate(before * (self.place == 0))
        ) * ~self.batch.in_short_document
        return place

    @cached_property
    def opens_document(self) -> Bools:
        opens: Bools = np.where(self.batch.in_short_document, self.place, self.place_in_prose) == 0
        return opens

    @cached_property
    def is_informal(self) -> Bools:
        """In reviews and chat, fragments are the norm, and "it" is what everyone is talking about."""
        batch = self.batch
        unfinished = batch.mean_in_set(batch.is_unfinished * batch.length) / batch.mean_in_set(batch.length)
        is_terse = batch.in_short_document & (batch.mean_in_set(batch.in_short_document) > 0.25)
        has_turns = batch.mean_in_set(batch.kinds & int(Kind.LABEL) != 0) > 0.25
        is_informal: Bools = is_terse | has_turns | (unfinished > 0.4)
        return is_informal

    @cached_property
    def is_name(self) -> Bools:
        """Of each word: whether it nearly always has a capital."""
        is_listed = self.vocabulary.kind_of_word & int(Kind.STOP | Kind.DAY) != 0
        is_name: Bools = (self.of_word["capitalized"] > 0.9) & ~is_listed
        return is_name


def _taking(places: Ints) -> Callable[[Floats], Floats]:
    return lambda values: values[places]


def _query_lift(vectors: Vectors) -> Floats:
    """How much higher T-LexRank puts a sentence than LexRank does. Weights files of format 1 weigh it."""
    batch, graph = vectors.batch, implicit_graph(vectors)
    asked, general = (
        against_mean(batch, random_walk(batch, graph, density.plain(vectors, graph), prior, _WALK).scores)
        for prior in (vectors.query_similarity, np.ones(len(batch)))
    )
    return asked - general


def against_mean(batch: Batch, values: Floats) -> Floats:
    """On a log scale, and relative to the set, so that sets of any size look alike."""
    relative: Floats = np.log(0.1 + divide(values, batch.mean_in_set(values)))
    return relative
