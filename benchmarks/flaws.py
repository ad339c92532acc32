"""Fitting the models of `coverage.flaws` to model-labelled summaries, one a line.

The files hold no text: a sentence is its document's id and its start there. In orders.jsonl the sentences are
in the order that read best. In flaws.jsonl a stray is a sentence's place in the summary, a repeat is two such
places, and a hanging word is its sentence's place and its own.
"""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import corpora
from densum.arrays import Array, Bools, Ints
from densum.methods.coverage import flaws
from densum.methods.coverage.concepts import SomeWords
from densum.methods.coverage.features import Features
from densum.methods.coverage.fitting import regression
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

LABELS = [Path(__file__).with_name(name) for name in ("flaws.jsonl", "orders.jsonl")]
_RIDGE = 0.5


class Examples(NamedTuple):
    """From one summary, a row for each sentence, word or pair of sentences."""

    measures: dict[str, Array]
    is_flawed: Bools


def fit(vectors_of_corpus: Mapping[str, list[Vectors]]) -> dict[str, dict[str, float]]:
    labels, examples = defaultdict(list), defaultdict(list)
    for row in (row for path in LABELS for row in corpora.read_lines(path)):
        labels[row["corpus"], row["set_id"]].append(row)
    for corpus, batches in vectors_of_corpus.items():
        for vectors in batches:
            features, batch = Features(vectors), vectors.batch
            documents = batch.document_ids.take(batch.document_of_sentence).to_pylist()
            places = zip(batch.set_of_sentence.tolist(), documents, batch.start.tolist(), strict=True)
            found = {place: number for number, place in enumerate(places)}
            for number, one in enumerate(batch.sets):
                for row in labels[corpus, one.id]:
                    sentences = np.array([found.get((number, *own), -1) for own in row["sentences"]])
                    if sentences.min() >= 0:  # Unless the text is split in another way now.
                        for flaw, own in _examples(features, sentences, row).items():
                            examples[flaw].append(own)
    return {flaw: _fitted(own) for flaw, own in examples.items()}


def _examples(features: Features, sentences: Ints, row: corpora.Row) -> dict[str, Examples]:
    if "strays" not in row:
        chosen = np.sort(sentences)
        return {"opening": Examples(flaws.of_openings(features, chosen), chosen != sentences[0])}
    return {
        "stray": _sentences(features, sentences, row["strays"]),
        "hanging": _words(features, sentences, row["hanging"]),
        "repeat": _pairs(features, sentences, row["repeats"]),
    }


def _sentences(features: Features, sentences: Ints, strays: list[int]) -> Examples:
    return Examples(flaws.of_sentences(features, sentences), np.isin(np.arange(len(sentences)), strays))


def _words(features: Features, sentences: Ints, hanging: list[list[int]]) -> Examples:
    """The stop words, and the others that no earlier sentence of the summary holds."""
    words = SomeWords(features.batch, sentences)
    follows = (np.diff(sentences, prepend=-2) == 1) & (features.place[sentences] > 0)
    measures = flaws.of_words(features, sentences, words) | {"after_predecessor": follows[words.owner]}
    _, first, stem = np.unique(words.stem, return_index=True, return_inverse=True)
    kept = words.are(Kind.STOP) | (words.owner[first][stem] == words.owner)
    places = np.column_stack([words.owner, words.place]).tolist()
    return _kept(measures, np.array([place in hanging for place in places]), kept)


def _pairs(features: Features, sentences: Ints, repeats: list[list[int]]) -> Examples:
    this, that, measures = flaws.of_pairs(features, sentences)
    pairs = np.column_stack([this, that]).tolist()
    return _kept(measures, np.array([pair in repeats for pair in pairs]), this < that)


def _kept(measures: dict[str, Array], is_flawed: Bools, kept: Bools) -> Examples:
    return Examples({name: values[kept] for name, values in measures.items()}, is_flawed[kept])


def _fitted(examples: list[Examples]) -> dict[str, float]:
    names, is_flawed = [*examples[0].measures], np.concatenate([one.is_flawed for one in examples])
    columns = [np.concatenate([one.measures[name] for one in examples]) for name in names]
    ones = np.ones(len(is_flawed))
    theta = regression(np.column_stack([ones, *columns]), 1.0 * is_flawed, ones, _RIDGE)
    return {name: round(float(value), 3) for name, value in zip(["bias", *names], theta, strict=True)}
