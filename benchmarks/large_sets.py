"""One huge set in several shapes: the time and the peak memory of a process that summarizes it."""

import multiprocessing
import random
import resource
import time
from collections.abc import Iterator, Mapping, Sequence

import densum
from benchmarks import corpora
from densum import Document

METHODS = ("coverage", "densgsd", "t-lexrank", "dpsc")
QUERY = "what officials said about the cost"


def rows(sets: Mapping[str, Sequence[Document]]) -> Iterator[Sequence[object]]:
    sentences = [sentence for pool in corpora.sentence_pools(sets) for sentence in pool]
    # The number keeps a sentence that is drawn twice from being a repeat.
    lines = [
        f"{line[:-1]} {number}." for number, line in enumerate(random.Random(0).choices(sentences, k=100_000))
    ]
    prose = " ".join(lines)
    shapes = {
        "10,000 one-line reviews": lines[:10_000],
        "100,000 one-line reviews": lines,
        "One document of 10,000 sentences": [" ".join(lines[:10_000])],
        "One document of 100,000 sentences": [prose],
        "5 MB with no punctuation": ["".join(c for c in prose if c.isalnum() or c == " ")[:5_000_000]],
        "5 MB with no spaces": [prose.replace(" ", "")[:5_000_000]],
    }
    for name, documents in shapes.items():
        yield name, *(_best_of_three(method, documents) for method in METHODS)


def _best_of_three(method: str, documents: list[str]) -> str:
    # Forks of a small server, since a child's peak memory starts from its parent's.
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        seconds, megabytes = min(pool.apply(_cost, (method, documents)) for _ in range(3))
    return f"{seconds:.2f} s, {megabytes:.0f} MB"


def _cost(method: str, documents: list[str]) -> tuple[float, float]:
    query = QUERY if method == "t-lexrank" else None
    densum.summarize("Imports take time.", method=method, query=query)
    started = time.perf_counter()
    densum.summarize(documents, method=method, query=query)
    return time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
