"""The two baselines."""

from densum.arrays import place_in_group
from densum.methods.ranking import Ranking
from densum.text.vectors import Vectors


def lead(vectors: Vectors) -> Ranking:
    """Each document's first sentence, then each one's second, and so on."""
    batch = vectors.batch
    return Ranking(batch.set_of_sentence, 1 / (1 + place_in_group(batch.document_of_sentence)))


def centroid(vectors: Vectors) -> Ranking:
    """The sentences whose terms weigh most in the whole set."""
    return Ranking(vectors.batch.set_of_sentence, vectors.centroid_value)
