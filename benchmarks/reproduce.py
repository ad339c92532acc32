"""`make reproduce`: the papers' tables in docs/results.md, from the Spark job and `densum evaluate`.

The argument is a folder that holds duc2004/, duc2006/ and so on. A corpus that is not there is skipped.
"""

import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import pyarrow.parquet as pq
from pyspark.sql import SparkSession

from benchmarks.markdown import print_table
from densum.plan import Plan
from densum.settings import Settings
from densum.spark import evaluate, job
from densum.spark.session import spark_session

Rows = Iterator[Sequence[object]]
CONF = Path(__file__).parent.parent / "conf"

# ROUGE-2 and ROUGE-SU4 recall in the density-based graph paper, in the order of a protocol's methods.
PAPER = {
    "duc2004": ("duc2004", ["8.53 / 12.79", "8.72 / 12.90", "8.79 / 13.17", "9.23 / 13.57"]),
    "duc2006": ("duc2006", ["8.56 / 13.94", "8.99 / 14.27", "9.07 / 14.44", "9.30 / 14.82"]),
    "duc2007": ("duc2006", ["10.51 / 15.60", "11.23 / 16.82", "11.40 / 16.90", "12.10 / 17.09"]),
    "tac2010": ("tac2010", ["6.93 / 11.22", "7.65 / 11.90", "8.75 / 12.85", "9.23 / 13.42"]),
}
PEAKS_PAPER = {"rouge-1": 39.08, "rouge-2": 9.38, "rouge-su4": 14.00}
MATCHED_DAMPING = 0.23  # 0.85 times the two density factors, each near one half.
QUERY_TASKS = ("duc2006", "duc2007", "tac2010")


class Result(NamedTuple):
    means: dict[str, Any]
    iterations: dict[str, float]

    def mean(self, method: str, metric: str = "rouge-2", kind: str = "recall") -> str:
        return f"{100 * self.means['methods'][method][metric][kind]['mean']:.2f}"

    def with_interval(self, method: str, metric: str = "rouge-2", kind: str = "recall") -> str:
        found = self.means["methods"][method][metric][kind]
        return f"{self.mean(method, metric, kind)} ({100 * found['low']:.1f} to {100 * found['high']:.1f})"


def run(spark: SparkSession, folder: Path, **options: Any) -> Result:
    queries = folder / "queries.jsonl" if folder.name in QUERY_TASKS else None
    with tempfile.TemporaryDirectory() as scratch:
        output = f"{scratch}/run"
        job.run(spark, [str(folder / "documents.jsonl")], output, Plan.of(queries=queries, **options))
        means = evaluate.run(spark, output, str(folder / "references.jsonl"), Settings())
        walks = pq.read_table(f"{output}/iterations").to_pylist()
    rounds = {
        name: fmean(row["iterations"] for row in walks if row["method"] == name) for name in means["methods"]
    }
    return Result(means, rounds)


def graph_paper(spark: SparkSession, folder: Path) -> Rows:
    protocol, figures = PAPER[folder.name]
    config = CONF / f"{protocol}.toml"
    names = tomllib.loads(config.read_text())["method"].split(",")
    plain = run(spark, folder, config=config)
    rows = [(name, name, figure, plain) for name, figure in zip(names, figures, strict=True)]
    for name, options in ((names[-1], {"renormalize": True}), (names[0], {"damping": MATCHED_DAMPING})):
        label = f"{name}, renormalized" if "renormalize" in options else f"{name} at d = {MATCHED_DAMPING}"
        rows.append((label, name, "", run(spark, folder, config=config, method=name, **options)))
    for label, name, figure, result in rows:
        yield (
            label,
            figure,
            result.with_interval(name),
            result.mean(name, "rouge-su4"),
            f"{result.iterations[name]:.1f}",
        )


def peaks_paper(spark: SparkSession, folder: Path) -> Rows:
    result = run(spark, folder, config=CONF / "density-peaks.toml")
    for metric, figure in PEAKS_PAPER.items():
        yield metric.upper(), f"{figure:.2f}", result.with_interval("dpsc", metric, "f")


def main(root: Path) -> None:
    if not any((root / name).is_dir() for name in PAPER):
        sys.exit(f"{root} holds none of {', '.join(PAPER)}")
    with spark_session("densum reproduce") as spark:
        for name in filter(lambda name: (root / name).is_dir(), PAPER):
            header = ["Method", "Paper: ROUGE-2 / SU4", "ROUGE-2", "SU4", "Iterations"]
            print_table(name, header, graph_paper(spark, root / name))
        if (root / "duc2004").is_dir():
            print_table("dpsc on duc2004", ["F", "Paper", "densum"], peaks_paper(spark, root / "duc2004"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: make reproduce CORPORA=folder")
    main(Path(sys.argv[1]))
