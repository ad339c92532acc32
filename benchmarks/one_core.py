"""The Python API on one core, beside its peers. Every pass is a new process, and every figure a median."""

import json
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import densum
from benchmarks import corpora, peers
from benchmarks.large_sets import QUERY
from densum.methods.registry import METHODS, Query

Rows = Iterator[Sequence[object]]
PASSES = 5
_LARGE = 5  # Megabytes.
LANGUAGES = {
    "French": "multiling_french", "German": "xquad_de", "Greek": "multiling_greek",
    "Arabic": "multiling_arabic", "Hindi": "multiling_hindi", "Chinese": "xquad_zh",
}  # fmt: skip
# A script, so that another checkout can run it too.
_CALLS = """
import json, statistics, sys, time, densum
def seconds(passages, question):
    started = time.perf_counter()
    densum.summarize(passages, query=question, words=60)
    return time.perf_counter() - started
print(statistics.median(seconds(*call) for call in json.load(sys.stdin)))
"""


def in_process(name: str, sets: list[list[str]], *, warm: int = 0) -> tuple[float, list[str]]:
    """Megabytes a second, and the summaries. The first `warm` sets also run before the clock starts."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_one_pass, (name, sets, warm))


def _one_pass(name: str, sets: list[list[str]], warm: int) -> tuple[float, list[str]]:
    def summarize(some: list[list[str]]) -> list[str]:
        if name not in METHODS:
            return list(map({"scikit-learn": peers.scikit_learn, "sumy": peers.sumy}[name], some))
        query = QUERY if METHODS[name].query is Query.NEEDED else None
        return [summary.text for summary in densum.summarize_many(some, method=name, query=query)]

    summarize(sets[:warm] or [["Imports take time. They are not what is measured."]])
    started = time.perf_counter()
    summaries = summarize(sets)
    elapsed = time.perf_counter() - started
    return _megabytes(sets) / elapsed, summaries


def _megabytes(sets: list[list[str]]) -> float:
    return sum(len(text.encode()) for own in sets for text in own) / 1e6


def english(texts: list[list[str]]) -> Rows:
    speed = {"sumy": in_process("sumy", texts[::25])[0]}
    speed |= _medians(["scikit-learn", "coverage", "lexrank", "densgsd", "dpsc", "lead"], texts)
    for name, own in speed.items():
        yield name, f"{own:.3g}", f"{own / speed['scikit-learn']:.2f}", f"{own / speed['sumy']:.0f}"


def languages(root: Path) -> Rows:
    for language, corpus in LANGUAGES.items():
        sets = corpora.read_sets(root / corpus).values()
        # XQuAD asks many questions of the same passages.
        texts = [list(own) for own in dict.fromkeys(tuple(one.text for one in own) for own in sets)]
        megabytes, cells = _megabytes(texts), []
        for given in (texts, texts * round(_LARGE / megabytes)):
            own, peer = _medians(["coverage", "scikit-learn"], given, warm=1, passes=3).values()
            cells += [f"{own:.1f}", f"{own / peer:.1f}"]
        yield language, f"{megabytes:.2f}", *cells


def one_call(folder: Path, checkouts: Sequence[Path]) -> Rows:
    sets, questions = corpora.read_sets(folder), corpora.read_queries(folder)
    calls = json.dumps([([one.text for one in sets[name]], questions[name]) for name in list(sets)[::4]])

    def seconds(checkout: Path) -> float:
        return float(
            subprocess.check_output([sys.executable, "-c", _CALLS], input=calls, text=True, cwd=checkout)
        )

    passes = [list(map(seconds, checkouts)) for _ in range(PASSES)]
    for checkout, own in zip(checkouts, zip(*passes, strict=True), strict=True):
        yield checkout.resolve().name, 1000 * median(own)


def _medians(
    names: list[str], texts: list[list[str]], *, warm: int = 0, passes: int = PASSES
) -> dict[str, float]:
    """In turns, so that a slow minute falls on all alike."""
    speeds = [{name: in_process(name, texts, warm=warm)[0] for name in names} for _ in range(passes)]
    return {name: median(one[name] for one in speeds) for name in names}
