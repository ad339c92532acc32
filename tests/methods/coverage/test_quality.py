"""Floors under the scores on real corpora, so that a change cannot quietly spoil the summaries."""

import pytest

from benchmarks.quality import TASKS, mean_score, rows_of
from benchmarks.weights import Corpus

FLOORS = {
    "duc2004": 10.3, "tac2010": 10.2, "multinews": 18.4, "oposum": 22, "opinosis": 10, "tweetsumm": 13,
    "squality": 5.5, "xquad_en": 82.5,
}  # fmt: skip


@pytest.mark.parametrize(("name", "floor"), FLOORS.items())
def test_floor(corpora, name, floor):
    assert mean_score(corpora / name, rows_of(Corpus.read(corpora / name), words=TASKS[name][0])) > floor
