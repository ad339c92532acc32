"""`make weights`: fit the shipped weights again. The argument is the folder that holds the corpora."""

import json
import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import densum
from benchmarks import corpora, flaws
from densum import stages
from densum.arrays import Bools
from densum.documents import DocumentSet
from densum.evaluation.training import folds
from densum.formats.records import Record
from densum.methods.coverage.fitting import TrainingExamples
from densum.methods.coverage.model import Weights
from densum.plan import Plan
from densum.text.learning import learned
from densum.text.vectors import Vectors

SHIPPED = Path(densum.__file__).parent / "methods/coverage/weights.json"
KINDS = {
    "newswire": ("duc2002", "duc2003", "tac2009"),
    "web news": ("multinews", "allsides"),
    "reviews": ("fewsum", "oposum", "opinosis"),
    "chat": ("tweetsumm",),
    "mail": ("bc3",),
    "meeting": ("qmsum",),
    "long text": ("squality",),
}


class Corpus(NamedTuple):
    """A corpus's sets, and the plan with the boilerplate that the job would learn from them."""

    sets: list[DocumentSet]
    plan: Plan

    @classmethod
    def read(cls, folder: Path) -> Corpus:
        # Opinosis's queries only repeat the names of its sets, and its task has none.
        asked = (folder / "queries.jsonl").exists() and folder.name != "opinosis"
        queries, sets = corpora.read_queries(folder) if asked else {}, corpora.read_sets(folder)
        plan = Plan.of(queries="given" if asked else None, no_scores=True)
        records = [Record(name, one.id, one.text.encode()) for name, own in sets.items() for one in own]
        plan = replace(plan, boilerplate=learned(records, plan.settings)[0])
        return cls([DocumentSet(name, own, queries.get(name)) for name, own in sets.items()], plan)


class Fitting:
    def __init__(self, root: Path) -> None:
        self._examples, self._kinds = TrainingExamples(), []
        self.corpora = {name: Corpus.read(root / name) for names in KINDS.values() for name in names}
        self.vectors: dict[str, list[Vectors]] = {name: [] for name in self.corpora}
        for kind, names in KINDS.items():
            for name in names:
                (sets, plan), references = self.corpora[name], corpora.read_references(root / name)
                for vectors in stages.vectorize(stages.tokenize(sets, plan), plan):
                    assert isinstance(vectors, Vectors)
                    self._examples.add(vectors, references)
                    self.vectors[name].append(vectors)
                self._kinds += [kind] * len(sets)
        self._folds = np.concatenate([folds(one.sets) for one in self.corpora.values()])

    def fit(self, held_out: int | None = None, without: Collection[str] = ()) -> Weights:
        used: Bools = self._folds != held_out
        return self._examples.fit(self._kinds, used, without)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: make weights CORPORA=folder")
    fitting = Fitting(Path(sys.argv[1]))
    sizes = {name: len(one.sets) for name, one in fitting.corpora.items()}
    SHIPPED.write_text(fitting.fit().to_json({"sets": sizes}), encoding="utf-8")
    of_flaws = json.dumps(flaws.fit(fitting.vectors), indent=2)
    SHIPPED.with_name("flaws.json").write_text(of_flaws + "\n", encoding="utf-8")
    print(f"Wrote weights.json and flaws.json in {SHIPPED.parent}.")
