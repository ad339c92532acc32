"""The three stages, each from an iterator to an iterator: tokenize, vectorize, rank.

Spark chains them with `mapPartitions`, and the Python API calls them directly. They hold one batch of sets at
a time. What was rejected earlier passes through to the last stage, which turns everything into tables.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from densum.documents import DocumentSet, Quiet, Reason, Reject
from densum.errors import SetTooLarge
from densum.methods.registry import METHODS, chosen_methods
from densum.output import tables
from densum.output.tally import Tally
from densum.plan import Plan
from densum.stories import memory, novelty
from densum.text import embeddings
from densum.text.batch import Batch
from densum.text.intake import check
from densum.text.vectors import Vectors

# A batch is large enough to hide the cost of each NumPy call. A larger one is no faster.
_BATCH_BYTES = 2_000_000
_BATCH_SETS = 6_000
_BATCH_PAIRS = 12_000_000

# A set, or a record that belongs to none. Past the first stage, a set stands alone only if it was refused.
type Item = DocumentSet | Quiet | Reject


class Output(NamedTuple):
    """Some rows for some of the tables, and their counts."""

    tables: dict[str, pa.Table]
    tally: Tally

    def rows(self, table: str) -> list[dict[str, Any]]:
        return list(self.tables[table].to_pylist()) if table in self.tables else []


def tokenize(items: Iterable[Item], plan: Plan) -> Iterator[Batch | list[Item]]:
    """Check the sets, gather them into batches, and find their languages, sentences and words."""
    _keep_freed_memory()
    for group in _groups(_checked(items, plan)):
        left_out = [item for item in group if not isinstance(item, DocumentSet) or not item.documents]
        if sets := [item for item in group if isinstance(item, DocumentSet) and item.documents]:
            yield from _guarded(partial(_batch, plan), sets, left_out)
        if left_out:
            yield left_out


def vectorize(items: Iterable[Batch | list[Item]], plan: Plan) -> Iterator[Vectors | list[Item]]:
    """Weigh each sentence's terms."""
    for item in items:
        left_out = [] if isinstance(item, Batch) else item
        if isinstance(item, Batch):
            yield from _guarded(partial(_vectors, plan, item), item.sets, left_out)
        if left_out:
            yield left_out


def rank(items: Iterable[Vectors | list[Item]], plan: Plan) -> Iterator[Output]:
    """Run every chosen method on each batch."""
    methods = chosen_methods(plan.settings)
    if plan.settings.embeddings:  # Unguarded, since a model that cannot be had is no fault of one set.
        embeddings.load(plan.settings.embeddings)
    for item in items:
        if isinstance(item, list):
            yield _accounts([one for one in item if not isinstance(one, Quiet)])
            yield from _remembered([one for one in item if not isinstance(one, Reject)], [], plan)
            continue
        batch, results, failures = item.batch, list[Output](), list[Reject]()
        for method in methods:
            failed: list[Any] = []
            results += _guarded(partial(_output, plan, item, method), batch.sets, failed)
            failures += [one.rejects[-1]._replace(method=method) for one in failed]
        noise = int(batch.noise_in_set.sum())
        yield _accounts(batch.sets, failures, sentences=len(batch), noise_sentences=noise)
        documents = tables.with_own_columns("documents", tables.documents(batch), batch, plan.carried)
        yield Output({"documents": documents}, Tally())
        yield from results
        yield from _remembered(batch.sets, results, plan)


def run(items: Iterable[Item], plan: Plan) -> Iterator[Output]:
    """All three stages, in this process."""
    return rank(vectorize(tokenize(items, plan), plan), plan)


@cache
def _keep_freed_memory() -> None:
    """Stop glibc from returning each batch's arrays to the kernel, only to fault them in again.

    It learns from the largest block that it has freed, up to 32 MB, how much to keep. See mallopt(3).
    """
    np.empty(31 << 20, np.uint8)


def _guarded[T](
    step: Callable[[Sequence[DocumentSet]], T], sets: Sequence[DocumentSet], failed: list[Item]
) -> list[T]:
    """A step's result for the sets. If it raises, they are halved until only the set at fault is lost."""
    try:
        return [step(sets)]
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A panic in a library that is written in Rust is no Exception.
        if len(sets) == 1:
            if isinstance(error, SetTooLarge):
                failed.append(sets[0].refused(Reason.SET_TOO_LARGE, str(error)))
            else:
                failed.append(sets[0].refused(Reason.METHOD_FAILED, f"{type(error).__name__}: {error}"))
            return []
    middle = len(sets) // 2
    return _guarded(step, sets[:middle], failed) + _guarded(step, sets[middle:], failed)


def _checked(items: Iterable[Item], plan: Plan) -> Iterator[Item]:
    def step(sets: Sequence[DocumentSet]) -> Item:
        checked = check(sets[0], plan.settings)
        return novelty.recalled(checked, plan.night, plan.settings.remember_days) if plan.night else checked

    for item in items:
        failed: list[Item] = []
        yield from _guarded(step, [item], failed) or failed if isinstance(item, DocumentSet) else [item]


def _groups(items: Iterable[Item]) -> Iterator[list[Item]]:
    group: list[Item] = []
    size = pairs = 0
    for item in items:
        own_size, documents = (item.size, len(item.documents)) if isinstance(item, DocumentSet) else (0, 0)
        own_pairs = (own_size // 130 + documents) ** 2  # A guess: the sentences are not yet known.
        own_size += len(getattr(item, "memory", b""))
        if group and (
            size + own_size > _BATCH_BYTES or pairs + own_pairs > _BATCH_PAIRS or len(group) >= _BATCH_SETS
        ):
            yield group
            group, size, pairs = [], 0, 0
        group.append(item)
        size, pairs = size + own_size, pairs + own_pairs
    if group:
        yield group


def _batch(plan: Plan, sets: Sequence[DocumentSet]) -> Batch:
    batch = Batch.of(sets, plan.settings, plan.boilerplate)
    batch = novelty.unread(batch) if plan.night else batch
    implicit = batch.set_size > plan.settings.max_exact_sentences
    if (
        len(sets) > 1
        and not implicit.all()
        and (implicit.any() or (batch.set_size**2).sum() > 2 * _BATCH_PAIRS)
    ):
        raise ValueError("these sets cannot share a graph")  # So the guard halves them.
    return batch


def _vectors(plan: Plan, batch: Batch, sets: Sequence[DocumentSet]) -> Vectors:
    return Vectors(batch if sets is batch.sets else _batch(plan, sets))


def _output(plan: Plan, whole: Vectors, method: str, sets: Sequence[DocumentSet]) -> Output:
    vectors = whole if sets is whole.batch.sets else Vectors(_batch(plan, sets))
    started = time.perf_counter()
    ranking, selection = METHODS[method].run(vectors, plan.weights)
    selection = novelty.only_news(vectors, selection) if plan.night else selection
    iterations = tables.iterations(vectors.batch, method, ranking, time.perf_counter() - started)
    summaries = tables.summaries(vectors, method, ranking, selection)
    summaries = tables.with_own_columns("summaries", summaries, vectors.batch, plan.carried)
    rows = {"summaries": summaries, "iterations": iterations}
    if not plan.settings.no_scores:
        rows["scores"] = tables.scores(vectors.batch, method, ranking, selection, summaries)
    return Output(rows, Tally.of_output(summaries, iterations))


def _remembered(
    sets: Sequence[DocumentSet | Quiet], results: Sequence[Output], plan: Plan
) -> Iterator[Output]:
    """The sets' rows of `memory/`."""
    if plan.night:
        summaries = [output.tables["summaries"] for output in results]
        if kept := novelty.remembered(sets, summaries, plan.settings.remember_days):
            yield Output({"memory": memory.table(kept)}, Tally())


def _accounts(items: Sequence[Item], failures: Sequence[Reject] = (), **counts: int) -> Output:
    """The rejects and the counts of some input."""
    sets = [item for item in items if isinstance(item, DocumentSet)]
    # A night's filter leaves most queries unused, so they are counted and not listed.
    loose = [item for item in items if isinstance(item, Reject) and item.reason != Reason.UNUSED_QUERY]
    rejects = [*loose, *(reject for one in sets for reject in one.rejects), *failures]
    tally = Tally.of_input(sets, loose, rejects)
    tally.counts.update(counts, unused_queries=len(items) - len(sets) - len(loose))
    return Output({"rejects": tables.rejects(rejects)} if rejects else {}, tally)
