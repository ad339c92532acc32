"""The logistic model of the chance that a person's summary holds a concept, and its file.

Each kind of text has its own coefficients. A set gets their mean, weighted by the chance that it is of each.
"""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Self

import numpy as np

from densum.arrays import Floats
from densum.methods.coverage.features import Group

WEIGHTS_FORMAT = 2
OWN_KIND = "own"  # The one kind in weights that a user has fitted.


@dataclass(frozen=True)
class Coefficients:
    """Of one kind of text, for the features of words, of pairs and of a set's shape. One left out is 0."""

    words: dict[str, float]
    pairs: dict[str, float]
    shape: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Weights:
    kinds: dict[str, Coefficients]

    def to_json(self, trained_on: dict[str, Any]) -> str:
        stored = {"format_version": WEIGHTS_FORMAT, "trained_on": trained_on, **asdict(self)}
        return json.dumps(stored, indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Raises `ValueError` for a file that would give wrong summaries, or fail in every set."""
        try:
            weights, known = cls._parse(json.loads(text)), shipped().tables
            for part, table in weights.tables.items():
                for name, values in table.items():
                    if name not in (*known[part], "query_lift") or not all(map(math.isfinite, values)):
                        raise ValueError(f"{name!r} is not a feature with a finite weight")
        except json.JSONDecodeError, KeyError, TypeError, AttributeError:
            raise ValueError("the file is not one that 'densum train' writes") from None
        return weights

    @classmethod
    def _parse(cls, stored: dict[str, Any]) -> Self:
        if stored["format_version"] > WEIGHTS_FORMAT:
            raise ValueError(f"format {stored['format_version']} needs a newer densum")
        if stored["format_version"] == 1:
            return cls({OWN_KIND: Coefficients(stored["words"], stored["pairs"])})
        if not stored["kinds"]:
            raise ValueError("the file holds no weights")
        return cls({name: Coefficients(**own) for name, own in stored["kinds"].items()})

    @cached_property
    def tables(self) -> dict[str, dict[str, Floats]]:
        """For words, pairs and shape: each feature's coefficient in each kind."""
        parts = {
            part: [getattr(own, part) for own in self.kinds.values()] for part in ("words", "pairs", "shape")
        }
        return {
            part: {name: np.array([own.get(name, 0.0) for own in kinds]) for one in kinds for name in one}
            for part, kinds in parts.items()
        }

    def chance_of_kinds(self, shape: dict[str, Floats]) -> Floats:
        """A row for each set and a column for each kind."""
        logit = np.zeros((len(shape["bias"]), len(self.kinds)))
        for name, coefficients in self.tables["shape"].items():
            logit += shape[name][:, None] * coefficients
        return softmax(logit)

    def chances(self, part: str, groups: Iterable[Group], chance_of_kinds: Floats) -> Floats:
        table = self.tables[part]
        # Not a product of matrices, whose rounding would depend on the other sets of the batch.
        by_kind = np.array([*table.values()]).reshape(-1, len(self.kinds)).T
        blended = np.asarray(sum(map(np.outer, by_kind, chance_of_kinds.T, strict=True)))
        coefficient_of_set = dict(zip(table, blended, strict=True))

        def weighed(group: Group) -> Floats:
            rows, logit = (
                np.bincount(group.set_of_row, minlength=len(chance_of_kinds)),
                np.zeros(len(group.set_of_row)),
            )
            for name, values in group.measures.items():
                if name in table:
                    term = coefficient_of_set[name].repeat(rows)
                    logit += np.multiply(term, values, out=term)
            return group.to_concepts(logit)

        return logistic(np.asarray(sum(map(weighed, groups))))


@cache
def shipped() -> Weights:
    return Weights._parse(json.loads((files("densum.methods.coverage") / "weights.json").read_text("utf-8")))


def logistic(logit: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-np.clip(logit, -30, 30)))
    return chance


def softmax(logit: Floats) -> Floats:
    odds = np.exp(logit - logit.max(axis=1, keepdims=True))
    chance: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chance
