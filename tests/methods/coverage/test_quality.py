"""Floors under ROUGE-2 on real corpora, so that a change cannot quietly spoil the summaries."""

from statistics import fmean

import pytest

from benchmarks.corpora import read_queries, read_references, read_sets
from densum.evaluation.scoring import score_set
from tests.sample import run_stages


@pytest.mark.parametrize(
    ("corpus", "words", "floor"), [("duc2004", 100, 10.7), ("tac2010", 100, 10.5), ("multinews", 250, 16.8)]
)
def test_recall(corpora, corpus, words, floor):
    folder = corpora / corpus
    queries = read_queries(folder) if (folder / "queries.jsonl").exists() else None
    rows, references = (
        run_stages(read_sets(folder), queries, words=words)["summaries"],
        read_references(folder),
    )
    scored = (
        score_set([row["summary"]], references[row["set_id"]], "en", words=words, bytes=None) for row in rows
    )
    assert 100 * fmean(one["rouge-2"].recall for (one,) in scored) > floor
