"""Obeying a query. A model fitted to queries that only name their set's topic would ignore them."""

import numpy as np

from densum.arrays import Floats, divide, largest, total, with_values
from densum.text.vectors import Vectors

P = dict(sharp=2.0, expand=0.3, ref=0.5, lo=0.0, hi=1.0, power=2.0, base=0.0)


def focus(vectors: Vectors, value_of_sentence: Floats) -> Floats:
    """A factor from 0 to 1 for each sentence; 1 throughout a set with no query, or one that nothing matches."""
    batch, owner = vectors.batch, vectors.batch.set_of_sentence
    if not vectors.query_weights.any():
        return np.ones(len(batch))

    def against_best(values: Floats) -> Floats:
        return divide(values, largest(owner, values, len(batch.sets))[owner])

    holds = with_values(vectors.unit, np.ones(vectors.unit.nnz))
    asked = (vectors.query_weights > 0) * vectors.rarity ** P["sharp"]
    direct = against_best(holds @ asked)
    related = against_best(vectors.unit @ (vectors.rarity * (vectors.unit.T @ direct**2)))
    relevance = (1 - P["expand"]) * direct + P["expand"] * related
    served = divide(batch.sum_by_set(direct * against_best(value_of_sentence)**4), batch.sum_by_set(against_best(value_of_sentence)**4))
    P["served"] = served
    strength = P["base"] + P["power"] * np.clip((P["hi"] - served) / (P["hi"] - P["lo"]), 0, 1)
    strength *= batch.sum_by_set(direct) > 0
    return np.minimum(relevance / P["ref"] + 1e-3, 1) ** strength[owner]
