"""The time and memory of --stories, beside the same job with its sets given and beside scikit-learn."""

import argparse
import multiprocessing
import os
import re
import resource
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count, islice
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks import corpora
from benchmarks.markdown import print_table
from benchmarks.speed import largest_worker, seconds
from benchmarks.stories import b_cubed, peer
from densum.text.english import STOP_WORDS

_LONGEST = 8000
_PEER_BYTES = 12 * 10**9


def articles(folders: Sequence[Path]) -> Iterator[corpora.Row]:
    """The corpora again and again. Each round spells most words anew, so that its stories are new."""

    def with_a_gap(word: re.Match[str]) -> str:
        return word[0] if word[0].lower() in STOP_WORDS else f"{word[0][:2]}\0{word[0][2:]}"

    rows = [
        (f"{folder.name}/{row['set_id']}", re.sub(r"\b[A-Za-z]{4,}", with_a_gap, row["text"][:_LONGEST]), row)
        for folder in folders
        for row in corpora.read_lines(folder / "documents.jsonl")
    ]
    for turn in count():
        mark = "".join("bdfgklmnpr"[int(digit)] for digit in str(turn))
        for number, (name, text, row) in enumerate(rows):
            ids = {"set_id": f"{name}/{turn}", "doc_id": f"{turn}/{number}"}
            yield ids | {"date": row.get("date"), "text": text.replace("\0", mark)}


def jobs(folders: Sequence[Path], sizes: Sequence[int], scratch: Path) -> Iterator[Sequence[object]]:
    for size in sizes:
        rows = list(islice(articles(folders), size))
        source, run = corpora.write_parquet(rows, scratch / "feed"), scratch / "run"
        job = "-m", "densum", "summarize", source, "--output", run, "--overwrite"
        given, peak = seconds(*job), 0
        with ThreadPoolExecutor(1) as pool:
            found = pool.submit(seconds, *job, "--stories")
            while not wait([found], timeout=0.3).done:
                peak = max(peak, largest_worker())
        story = {row["doc_id"]: row["set_id"] for row in pq.read_table(run / "documents").to_pylist()}
        quality = b_cubed([row["set_id"] for row in rows], [story.get(row["doc_id"]) for row in rows])
        yield size, given, found.result(), f"{found.result() / given:.2f}", round(peak / 1e6), quality
        shutil.rmtree(source)


def peers(folders: Sequence[Path], sizes: Sequence[int]) -> Iterator[Sequence[object]]:
    for size in sizes:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                yield size, *pool.apply(_one_peer, (folders, size))
            except MemoryError:
                yield size, "fails", f"over {_PEER_BYTES / 1e6:,.0f}", ""
                return


def _one_peer(folders: Sequence[Path], size: int) -> tuple[float, int, float]:
    rows = list(islice(articles(folders), size))
    resource.setrlimit(resource.RLIMIT_AS, (_PEER_BYTES, _PEER_BYTES))
    started = time.perf_counter()
    found = peer(rows)
    elapsed, kilobytes = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return elapsed, kilobytes // 1000, b_cubed([row["set_id"] for row in rows], found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sizes", nargs="*", type=int, default=[20_000, 100_000, 200_000])
    parser.add_argument("--peer-sizes", nargs="*", type=int, default=[5_000, 10_000, 20_000, 40_000])
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with tempfile.TemporaryDirectory() as scratch:
        header = [
            "Articles",
            "Seconds, sets given",
            "With `--stories`",
            "Times",
            "Largest worker, MB",
            "B-cubed F1",
        ]
        print_table("The whole job", header, jobs(options.folders, options.sizes, Path(scratch)))
    header = ["Articles", "Seconds", "MB", "B-cubed F1"]
    print_table("scikit-learn, grouping only", header, peers(options.folders, options.peer_sizes))


if __name__ == "__main__":
    main()
