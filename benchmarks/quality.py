"""`coverage` on every kind of text, and what each of its rules costs. Training corpora are cross-validated.

python -m benchmarks.quality FOLDER [CORPUS ...]
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import compress
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import corpora
from benchmarks.markdown import print_table
from benchmarks.weights import Corpus, Fitting
from densum import stages
from densum.evaluation.scoring import score_set
from densum.evaluation.training import FOLDS, folds
from densum.methods.coverage.model import Weights

LANGUAGES = ("arabic", "english", "french", "greek", "hindi")
# Each corpus's budget in words, and its measure: ROUGE-2 recall at the budget, F uncut, or answers kept.
TASKS = {
    "duc2004": (100, "recall"), "duc2006": (250, "recall"), "tac2010": (100, "recall"),
    "duc2002": (200, "recall"), "duc2003": (100, "recall"), "tac2009": (100, "recall"),
    "multinews": (250, "recall"), "allsides": (80, "f"),
    "fewsum": (50, "f"), "oposum": (100, "f"), "opinosis": (20, "f"), "tweetsumm": (40, "f"),
    "bc3": (120, "f"), "squality": (240, "f"), "qmsum": (70, "f"),
    **{f"xquad_{code}": (60, "answers") for code in ("en", "de", "zh")},
    **{f"multiling_{language}": (250, "recall") for language in LANGUAGES},
}  # fmt: skip
NEWS = ("duc2002", "duc2003", "tac2009", "multinews", "allsides")
# Each rule, and the values that turn it off.
RULES: dict[str, dict[str, object]] = {
    "The learned flaws": {"flaws.cost": lambda _, measures: np.zeros(len(next(iter(measures.values()))))},
    "The flaws of form": {"readability.RUINED": 1.0, "readability.AWKWARD": 1.0},
    "Near-repeats, and giving way to a later figure": {
        "repeats.NEAR_REPEAT": 1 / 0.7,
        "repeats._ALIKE_LOOSELY": 1 / 0.7,
    },
    "Starting from a document's opening": {"search.GOOD_OPENING": 2.0},
}


def rows_of(corpus: Corpus, weights: Weights | None = None, **settings: Any) -> list[dict[str, Any]]:
    plan = replace(corpus.plan, settings=replace(corpus.plan.settings, **settings), weights=weights)
    return [row for output in stages.run(corpus.sets, plan) for row in output.rows("summaries")]


def mean_score(folder: Path, rows: list[dict[str, Any]]) -> float:
    words, measure = TASKS[folder.name]
    if measure == "answers":
        answers = {row["set_id"]: row for row in corpora.read_lines(folder / "answers.jsonl")}
        return 100 * fmean(_keeps(row["sentences"], answers[row["set_id"]]) for row in rows)
    references, limit = corpora.read_references(folder), words if measure == "recall" else None
    scored = (
        score_set([row["summary"]], references[row["set_id"]], row["language"], words=limit, bytes=None)
        for row in rows
    )
    return 100 * fmean(getattr(one["rouge-2"], measure) for (one,) in scored)


def _keeps(sentences: list[dict[str, Any]], answer: dict[str, Any]) -> bool:
    own = (one for one in sentences if one["doc_id"] == answer["doc_id"])
    return any(one["start_char"] <= answer["start_char"] < one["end_char"] for one in own)


class Quality:
    def __init__(self, root: Path) -> None:
        self.root, self.fitting = root, Fitting(root)
        self.weights = [self.fitting.fit(fold) for fold in range(FOLDS)]

    def coverage(self, name: str) -> float:
        words = TASKS[name][0]
        if not (corpus := self.fitting.corpora.get(name)):
            return mean_score(self.root / name, rows_of(Corpus.read(self.root / name), words=words))
        rows, fold_of_set = [], folds(corpus.sets)
        for fold, weights in enumerate(self.weights):
            held_out = corpus._replace(sets=list(compress(corpus.sets, fold_of_set == fold)))
            rows += rows_of(held_out, weights, words=words)
        return mean_score(self.root / name, rows)

    def by_corpus(self, names: Sequence[str]) -> Iterator[Sequence[object]]:
        for name in names:
            (words, measure), corpus = TASKS[name], Corpus.read(self.root / name)
            rivals = "lead", "t-lexrank" if corpus.plan.settings.has_query else "lexrank"
            rows = rows_of(corpus, words=words, method=",".join(rivals))
            theirs = (mean_score(self.root / name, [r for r in rows if r["method"] == one]) for one in rivals)
            yield name, words, measure, *(f"{score:.2f}" for score in (self.coverage(name), *theirs))

    def by_rule(self) -> Iterator[Sequence[object]]:
        def news() -> float:
            return fmean(map(self.coverage, NEWS))

        yield "None", f"{news():.2f}"
        for rule, values in RULES.items():
            with ExitStack() as patches:
                for name, value in values.items():
                    patches.enter_context(patch(f"densum.methods.coverage.{name}", value))
                yield rule, f"{news():.2f}"


if __name__ == "__main__":
    quality, chosen = Quality(Path(sys.argv[1])), sys.argv[2:]
    header = ["Corpus", "Words", "Measure", "coverage", "lead", "lexrank"]
    print_table("coverage", header, quality.by_corpus(chosen or list(TASKS)))
    if not chosen:
        print_table("Rules", ["Turned off", "Mean ROUGE-2 on five corpora of news"], quality.by_rule())
