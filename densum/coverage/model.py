"""The logistic model of the chance that a person's summary holds a concept, and its file."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from densum.arrays import Floats
from densum.coverage.features import Group
from densum.errors import UsageError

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
        try:
            stored = json.loads(text)
            if stored["format_version"] > WEIGHTS_FORMAT:
                raise UsageError(f"--weights: format {stored['format_version']} needs a newer densum")
            words, pairs = (
                {name: float(value) for name, value in stored[part].items()} for part in ("words", "pairs")
            )
        except UsageError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UsageError("--weights: the file is not one that 'densum train' writes") from None
        return cls(words, pairs)


@lru_cache(maxsize=8)
def load_weights(text: str | None) -> Weights:
    """The weights in a file's text, or the shipped ones."""
    shipped = files("densum.coverage") / "weights.json"
    return Weights.from_json(shipped.read_text("utf-8") if text is None else text)


def check_weights(text: str) -> None:
    """Raise `UsageError` for a file that would give wrong summaries, or fail in every set."""
    weights, shipped = load_weights(text), load_weights(None)
    for own, known in ((weights.words, shipped.words), (weights.pairs, shipped.pairs)):
        for name, value in own.items():
            if name not in known or not math.isfinite(value):
                raise UsageError(f"--weights: {name!r} is not a feature with a finite weight")


def chances(groups: Iterable[Group], coefficients: dict[str, float]) -> Floats:
    def weighed(group: Group) -> Floats:
        first, *others = (coefficients.get(name, 0.0) * values for name, values in group.measures.items())
        return group.to_concepts(sum(others, first))

    logit = sum(map(weighed, groups))
    return logistic(np.asarray(logit))


def logistic(logit: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-np.clip(logit, -30, 30)))
    return chance
