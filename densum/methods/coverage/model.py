"""The logistic model of the chance that a person's summary holds a concept, and its file."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from densum.arrays import Floats
from densum.methods.coverage.features import Group

WEIGHTS_FORMAT = 1


@dataclass(frozen=True)
class Weights:
    """A coefficient for each feature of words and of pairs. A feature without one counts for nothing."""

    words: dict[str, float]
    pairs: dict[str, float]

    def to_json(self, trained_on: dict[str, Any]) -> str:
        stored = {
            "format_version": WEIGHTS_FORMAT,
            "trained_on": trained_on,
            "words": self.words,
            "pairs": self.pairs,
        }
        return json.dumps(stored, indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Raises `ValueError` for a file that would give wrong summaries, or fail in every set."""
        try:
            stored = json.loads(text)
            if stored["format_version"] > WEIGHTS_FORMAT:
                raise ValueError(f"format {stored['format_version']} needs a newer densum")
            for part, known in (("words", shipped().words), ("pairs", shipped().pairs)):
                for name, value in stored[part].items():
                    if name not in known or not math.isfinite(value):
                        raise ValueError(f"{name!r} is not a feature with a finite weight")
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError):
            raise ValueError("the file is not one that 'densum train' writes") from None
        return cls(stored["words"], stored["pairs"])


@cache
def shipped() -> Weights:
    stored = json.loads((files("densum.methods.coverage") / "weights.json").read_text("utf-8"))
    return Weights(stored["words"], stored["pairs"])


def chances(groups: Iterable[Group], coefficients: dict[str, float]) -> Floats:
    def weighed(group: Group) -> Floats:
        first, *others = (coefficients.get(name, 0.0) * values for name, values in group.measures.items())
        return group.to_concepts(sum(others, first))

    logit = sum(map(weighed, groups))
    return logistic(np.asarray(logit))


def logistic(logit: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-np.clip(logit, -30, 30)))
    return chance
