"""`make bench`: densum beside its peers. It prints the tables of docs/performance.md."""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks import corpora, features, large_sets, nights, one_core, peers
from benchmarks.large_sets import QUERY
from benchmarks.markdown import print_table
from densum.methods.registry import METHODS, Query

Rows = Iterator[Sequence[object]]


def seconds(*command: object) -> float:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, command)], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started


def largest_worker() -> int:
    """The resident bytes of the largest of Spark's Python workers under this process."""
    sizes = [0]
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "pyspark.daemon" in child.cmdline():
                sizes.append(child.memory_info().rss)
    return max(sizes)


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.sets, self.options, self.scratch = corpora.read_sets(*options.folders), options, scratch
        self.root = options.folders[0].parent
        self.output = scratch / "run"
        self.workload = cache(self._workload)

    def _workload(self, megabytes: float) -> Path:
        return corpora.write_parquet(
            list(corpora.repeated(self.sets, megabytes)), self.scratch / f"{megabytes}mb"
        )

    def job(self, source: Path, *options: str) -> float:
        shutil.rmtree(self.output, ignore_errors=True)
        return seconds("-m", "densum", "summarize", source, "--output", self.output, *options)

    def peer_job(self, source: Path) -> float:
        shutil.rmtree(self.output, ignore_errors=True)
        return seconds(peers.__file__, source, self.output)

    def core(self) -> Rows:
        return one_core.english([[document.text for document in own] for own in self.sets.values()])

    def languages(self) -> Rows:
        return one_core.languages(self.root)

    def call(self) -> Rows:
        return one_core.one_call(self.root / "xquad_en", [Path(), *self.options.beside])

    def jobs(self) -> Rows:
        tiny = corpora.write_parquet(list(corpora.reviews(self.sets, 100_000, 3)), self.scratch / "tiny")
        for name, source, runs in (
            ("2 MB", self.workload(2), [[]]),
            (f"{self.options.megabytes:g} MB", self.workload(self.options.megabytes), [["--no-scores"], []]),
            ("100,000 sets of 3 reviews", tiny, [[]]),
        ):
            passes = [
                [self.peer_job(source), *(self.job(source, *options) for options in runs)]
                for _ in range(self.options.repeats)
            ]
            peer, *ours = map(median, zip(*passes, strict=True))
            for options, own in zip(runs, ours, strict=True):
                yield name, " ".join(options) or "none", own, peer, f"{peer / own:.2f}"

    def nights(self) -> Rows:
        return nights.rows(list(corpora.repeated(self.sets, 2)), self.scratch, self.job)

    def features(self) -> Rows:
        return features.rows([self.workload(2), self.workload(50)], self.scratch, seconds)

    def preview(self) -> Rows:
        articles = next(own for own in self.sets.values() if len(own) >= 10)[:10]
        paths = [self.scratch / f"article-{number}.txt" for number in range(10)]
        for path, article in zip(paths, articles, strict=True):
            path.write_text(article.text, encoding="utf-8")
        (joined := self.scratch / "articles.txt").write_text(
            "\n\n".join(one.text for one in articles), encoding="utf-8"
        )
        for command in (
            ["densum", "preview", *paths],
            ["sumy", "lex-rank", "--length=4", f"--file={joined}"],
        ):
            yield f"{command[0]} {command[1]}", f"{median(seconds('-m', *command) for _ in range(5)):.2f}"

    def interfaces(self) -> Rows:
        rows, source = list(corpora.repeated(self.sets, 50)), self.workload(50)
        alone = [name for name, method in METHODS.items() if method.query is not Query.NEEDED]
        job = partial(self.job, source, "--no-scores")
        yield "each method in a job of its own, in sum", sum(job("--method", name) for name in alone)
        yield "`--method all`", job("--method", "all")
        yield "`--query`", job("--query", QUERY)
        for name, path in self._in_each_format(rows):
            yield f"from {name}", self.job(path, "--no-scores")
        yield "from Parquet", job()
        openings = [row | {"text": " ".join(row["text"].split()[:100])} for row in rows]
        given = "--references", corpora.write_parquet(openings, self.scratch / "references")
        yield "`evaluate`, a reference a document", seconds("-m", "densum", "evaluate", self.output, *given)
        yield "`report`", seconds("-m", "densum", "report", self.output)
        yield (
            "`train`",
            seconds("-m", "densum", "train", source, *given, "--output", self.scratch / "weights"),
        )

    def _in_each_format(self, rows: list[corpora.Row]) -> Iterator[tuple[str, Path]]:
        (lines := self.scratch / "documents.jsonl").write_text(
            "".join(json.dumps(row) + "\n" for row in rows)
        )
        yield "JSON Lines", lines
        with (table := self.scratch / "documents.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
        yield "CSV", table
        for number, row in enumerate(corpora.repeated(self.sets, 100)):
            if number < 20_000:
                (folder := self.scratch / "files" / row["set_id"].replace("/", "-")).mkdir(
                    parents=True, exist_ok=True
                )
                (folder / f"{number}.txt").write_text(row["text"][:3000], encoding="utf-8")
        yield "20,000 text files", self.scratch / "files"

    def large(self) -> Rows:
        return large_sets.rows(self.sets)

    def skew(self) -> Rows:
        small = list(corpora.repeated(self.sets, 50))
        huge = [row | {"set_id": "huge"} for row in corpora.repeated(self.sets, 20)]
        for number, (name, rows) in enumerate(
            {"50 MB of ordinary sets": small, "One set of 20 MB": huge, "Both": small + huge}.items()
        ):
            yield name, self.job(corpora.write_parquet(rows, self.scratch / f"skew-{number}"), "--no-scores")

    def growth(self) -> Rows:
        for megabytes in (50, 200, 500, 2000):
            source, peak = self.workload(megabytes), 0
            with ThreadPoolExecutor(1) as pool:
                job = pool.submit(self.job, source, "--no-scores")
                while not wait([job], timeout=0.5).done:
                    peak = max(peak, largest_worker())
            yield megabytes, job.result(), round(peak / 1e6)


# Each part's title and columns.
PARTS = {
    "core": ["summarize_many on one core", "Summarizer", "MB/s", "Times scikit-learn", "Times sumy"],
    "languages": [
        "Other languages on one core",
        "Language",
        "MB",
        "MB/s",
        "Times scikit-learn",
        "Repeated to 5 MB: MB/s",
        "Times",
    ],
    "call": ["One call on five passages with a question", "Checkout", "Milliseconds"],
    "nights": nights.COLUMNS,
    "features": ["Other interfaces and options", "Work", "2 MB", "50 MB"],
    "jobs": ["The whole job", "Input", "Options", "Seconds", "The scikit-learn job", "Times as fast"],
    "preview": ["Ten articles from the command line", "Command", "Seconds"],
    "interfaces": ["Other work, on 50 MB with --no-scores", "Work", "Seconds"],
    "large": ["One huge set, in process", "Set", *large_sets.METHODS],
    "skew": ["One huge set among small ones, with --no-scores", "Input", "Seconds"],
    "growth": ["Growth, with --no-scores", "MB", "Seconds", "Largest worker, MB"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--megabytes", type=float, default=500, help="the size of the large job")
    parser.add_argument("--repeats", type=int, default=3, help="of each whole job")
    parser.add_argument(
        "--beside", nargs="+", type=Path, default=[], help="other checkouts to time a call in"
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # pyarrow obeys the first too.
    with tempfile.TemporaryDirectory() as scratch:
        peers.untrained_punkt(Path(scratch))
        bench = Bench(options, Path(scratch))
        for name in options.only:
            title, *header = PARTS[name]
            print_table(title, header, getattr(bench, name)())


if __name__ == "__main__":
    main()
