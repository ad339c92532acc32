"""A set's shape, from which the model tells what kind of text it is."""

import numpy as np

from densum.arrays import Array, Floats
from densum.methods.coverage.features import Features
from densum.text.lexicon import Kind

# Only English has these words listed.
LISTED = ("first_person", "reported", "negated")


def shape_of(features: Features) -> dict[str, Floats]:
    batch, measures = features.batch, features.of_sentences
    documents = features.documents
    words = batch.sum_by_set(batch.length)
    is_english = np.array([language == "en" for language in batch.languages])

    def share(value_of_sentence: Array) -> Floats:
        root: Floats = np.sqrt(batch.sum_by_set(value_of_sentence) / batch.set_size)
        return root

    listed = measures["first_person"], measures["reported"], batch.kinds & int(Kind.NEGATION) != 0
    # Past the ends of what was fitted, more of the same says nothing new.
    return {
        "bias": np.ones(len(documents)),
        "documents": np.log(documents.clip(max=100)),
        "few_documents": 1.0 * (documents < 5),
        "document_words": np.log((words / documents).clip(10, 5000)),
        "sentence_words": np.log((words / batch.set_size).clip(5, 40)),
        "questions": share(batch.is_question),
        "unfinished": share(batch.is_unfinished),
        "unlisted": 1.0 * ~is_english,
        **{name: share(values) * is_english for name, values in zip(LISTED, listed, strict=True)},
    }
