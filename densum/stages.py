"""The three stages, each from an iterator to an iterator: tokenize, vectorize, rank.

Spark chains them with `mapPartitions`, and the Python API calls them directly. They hold one batch of sets at
a time. What was rejected earlier passes through to the last stage, which turns everything into tables.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa

from densum import tables
from densum.arrays import keep_freed_memory
from densum.documents import Reason, Reject
from densum.errors import SetTooLarge
from densum.intake import CheckedSet
from densum.methods.registry import METHODS, chosen_methods
from densum.plan import Plan
from densum.tally import Tally
from densum.text.batch import Batch
from densum.text.vectors import Vectors

# A batch is large enough to hide the cost of each NumPy call. A larger one is no faster.
_BATCH_BYTES = 2_000_000
_BATCH_SETS = 6_000
_BATCH_PAIRS = 12_000_000


class LeftOut(NamedTuple):
    """Sets that were refused, and records that belong to no set."""

    sets: list[CheckedSet]
    records: list[Reject]


class Output(NamedTuple):
    """Some rows for some of the tables, and their counts."""

    tables: dict[str, pa.Table]
    tally: Tally

    def rows(self, table: str) -> list[dict[str, Any]]:
        return list(self.tables[table].to_pylist()) if table in self.tables else []


Item: TypeAlias = CheckedSet | Reject


def tokenize(items: Iterable[Item], plan: Plan) -> Iterator[Batch | LeftOut]:
    """Gather sets into batches, and find their languages, sentences and words."""
    keep_freed_memory()
    for group in _groups(items):
        sets = [item for item in group if isinstance(item, CheckedSet)]
        records = [item for item in group if isinstance(item, Reject)]
        if (refused := [one for one in sets if not one.documents]) or records:
            yield LeftOut(refused, records)
        if readable := [one for one in sets if one.documents]:
            yield from _batches(readable, plan)


def vectorize(items: Iterable[Batch | LeftOut]) -> Iterator[Vectors | LeftOut]:
    """Weigh each sentence's terms."""
    return (Vectors(item) if isinstance(item, Batch) else item for item in items)


def rank(items: Iterable[Vectors | LeftOut], plan: Plan) -> Iterator[Output]:
    """Run every chosen method on each batch."""
    methods = chosen_methods(plan.settings)
    for item in items:
        if isinstance(item, LeftOut):
            yield _accounts(item.sets, item.records)
            continue
        failures: list[Reject] = []
        results = [output for method in methods for output in _outputs(item, method, failures)]
        noise = int(item.batch.noise_in_set.sum())
        yield _accounts(item.batch.sets, [], failures, sentences=len(item.batch), noise_sentences=noise)
        yield from results


def run(items: Iterable[Item], plan: Plan) -> Iterator[Output]:
    """All three stages, in this process."""
    return rank(vectorize(tokenize(items, plan)), plan)


def _groups(items: Iterable[Item]) -> Iterator[list[Item]]:
    group: list[Item] = []
    size = pairs = 0
    for item in items:
        own_size, documents = (item.size, len(item.documents)) if isinstance(item, CheckedSet) else (0, 0)
        own_pairs = (own_size // 130 + documents) ** 2  # A guess: the sentences are not yet known.
        if group and (
            size + own_size > _BATCH_BYTES or pairs + own_pairs > _BATCH_PAIRS or len(group) >= _BATCH_SETS
        ):
            yield group
            group, size, pairs = [], 0, 0
        group.append(item)
        size, pairs = size + own_size, pairs + own_pairs
    if group:
        yield group


def _batches(sets: list[CheckedSet], plan: Plan) -> Iterator[Batch | LeftOut]:
    """The sets as one batch or, if they cannot share one or one of them fails, in halves."""
    try:
        batch = Batch.of(sets, plan)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in sentencex, which is written in Rust, is no Exception.
        if len(sets) == 1:
            failed = sets[0]._replace(documents=[], rejects=[*sets[0].rejects, _failure(error, sets[0].id)])
            yield LeftOut([failed], [])
            return
    else:
        if len(sets) == 1 or _can_share_a_graph(batch):
            yield batch
            return
    yield from _batches(sets[: len(sets) // 2], plan)
    yield from _batches(sets[len(sets) // 2 :], plan)


def _can_share_a_graph(batch: Batch) -> bool:
    implicit = batch.set_size > batch.settings.max_exact_sentences
    return bool(implicit.all() or (not implicit.any() and (batch.set_size**2).sum() <= 2 * _BATCH_PAIRS))


def _outputs(vectors: Vectors, method: str, failures: list[Reject]) -> Iterator[Output]:
    """A method's rows for a batch. If it raises, the batch is halved until only the set at fault is lost."""
    batch = vectors.batch
    try:
        output = _output(vectors, method)
    except Exception as error:
        if len(batch.sets) == 1:
            failures.append(_failure(error, batch.sets[0].id, method))
            return
    else:
        yield output
        return
    middle = len(batch.sets) // 2
    for half in (batch.sets[:middle], batch.sets[middle:]):
        yield from _outputs(Vectors(Batch.of(half, batch.plan)), method, failures)


def _output(vectors: Vectors, method: str) -> Output:
    started = time.perf_counter()
    ranking, selection = METHODS[method].run(vectors)
    iterations = tables.iterations(vectors.batch, method, ranking, time.perf_counter() - started)
    summaries = tables.summaries(vectors, method, ranking, selection)
    rows = {"summaries": summaries, "iterations": iterations}
    if not vectors.settings.no_scores:
        rows["scores"] = tables.scores(vectors.batch, method, ranking, selection, summaries)
    return Output(rows, Tally.of_output(summaries, iterations))


def _accounts(
    sets: Sequence[CheckedSet], records: Sequence[Reject], failures: Sequence[Reject] = (), **counts: int
) -> Output:
    """The rejects and the counts of some input."""
    # A night's filter leaves most queries unused, so they are counted and not listed.
    loose = [record for record in records if record.reason != Reason.UNUSED_QUERY]
    rejects = [*loose, *(reject for one in sets for reject in one.rejects), *failures]
    tally = Tally.of_input(sets, loose, rejects)
    tally.counts.update(counts, unused_queries=len(records) - len(loose))
    return Output({"rejects": tables.rejects(rejects)} if rejects else {}, tally)


def _failure(error: BaseException, set_id: str, method: str | None = None) -> Reject:
    if isinstance(error, SetTooLarge):
        return Reject(Reason.SET_TOO_LARGE, str(error), set_id, method=method)
    return Reject(Reason.METHOD_FAILED, f"{type(error).__name__}: {error}", set_id, method=method)
