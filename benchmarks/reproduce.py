"""`make reproduce`: the tables of docs/results.md, from the Spark job and `densum evaluate`.

The argument is a folder that holds duc2004/, duc2006/ and so on. A corpus that is not there is skipped.
"""

import re
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import pyarrow.parquet as pq
from pyspark.sql import SparkSession

from benchmarks.ablation import ablation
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
LANGUAGES = ("arabic", "english", "french", "greek", "hindi")
BUDGETS = {
    "duc2004": {"words": 100}, "duc2006": {"words": 250}, "tac2010": {"words": 100},
    "multinews": {"words": 250}, "opinosis": {"sentences": 2},
} | {f"multiling_{language}": {"words": 250} for language in LANGUAGES}  # fmt: skip
QUERY_TASKS = ("duc2006", "duc2007", "tac2010")
TRAINING = ("duc2002", "duc2003", "tac2009")
DANGLING = re.compile(
    r"\W*(He|She|It|They|His|Her|Its|Their|This|That|These|Those|But|And|However|Also|So|Yet)\b"
)


class Result(NamedTuple):
    means: dict[str, Any]
    summaries: list[str]  # Those of coverage.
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
        summaries, walks = (
            pq.read_table(f"{output}/{name}").to_pylist() for name in ("summaries", "iterations")
        )
    rounds = {
        name: fmean(row["iterations"] for row in walks if row["method"] == name) for name in means["methods"]
    }
    return Result(means, [row["summary"] for row in summaries if row["method"] == "coverage"], rounds)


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


def coverage(results: dict[str, Result]) -> Rows:
    for name, result in results.items():
        kind = result.means["measure"]
        rivals = [
            result.mean(method, kind=kind) for method in result.means["methods"] if method != "coverage"
        ]
        own = result.with_interval("coverage", "rouge-1", kind), result.with_interval("coverage", kind=kind)
        budget = " ".join(f"{size} {unit}" for unit, size in BUDGETS[name].items())
        yield name, budget + (", F" if kind == "f" else ""), *own, *rivals


def flaws(results: dict[str, Result]) -> Rows:
    for name in ("duc2004", "duc2006", "tac2010", "multinews"):
        if summaries := name in results and results[name].summaries:
            odd = sum(len(re.findall("``|''|[\"“”]", summary)) % 2 for summary in summaries)
            yield name, len(summaries), sum(bool(DANGLING.match(summary)) for summary in summaries), odd


def main(root: Path) -> None:
    if not any((root / name).is_dir() for name in (*PAPER, *BUDGETS)):
        sys.exit(f"{root} holds none of {', '.join(PAPER | BUDGETS)}")
    with spark_session("densum reproduce") as spark:
        for name in filter(lambda name: (root / name).is_dir(), PAPER):
            header = ["Method", "Paper: ROUGE-2 / SU4", "ROUGE-2", "SU4", "Iterations"]
            print_table(name, header, graph_paper(spark, root / name))
        if (root / "duc2004").is_dir():
            print_table("dpsc on duc2004", ["F", "Paper", "densum"], peaks_paper(spark, root / "duc2004"))
        results = {}
        for name in filter(lambda name: (root / name).is_dir(), BUDGETS):
            rivals = "t-lexrank,densqsd" if name in QUERY_TASKS else "lexrank,densgsd"
            results[name] = run(spark, root / name, method=f"coverage,lead,{rivals}", **BUDGETS[name])
    print_table(
        "coverage",
        ["Corpus", "Budget", "ROUGE-1", "ROUGE-2", "lead", "lexrank", "densgsd"],
        coverage(results),
    )
    print_table(
        "Reading", ["Corpus", "Summaries", "Dangling opening", "Unbalanced quotation"], flaws(results)
    )
    if all((root / name).is_dir() for name in TRAINING):
        print_table(
            "Ablation", ["Features", "ROUGE-2", "Log loss"], ablation([root / name for name in TRAINING])
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: make reproduce CORPORA=folder")
    main(Path(sys.argv[1]))
