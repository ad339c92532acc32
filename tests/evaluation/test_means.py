import json
import random

import pytest

from densum.errors import DensumError
from densum.evaluation.means import as_json, as_table, means_of, notes
from densum.evaluation.totals import Gap, Totals

METHODS = ["long", "exact", "twin"]
SUMMARIES = {"long": "a b c d w x y z e", "exact": "a b c", "twin": "a b c"}


def totals_of(sets, words=100):
    totals = Totals(METHODS, {"words": words, "bytes": None})
    for set_id, reference in sets:
        totals.score(set_id, SUMMARIES, [reference], "en")
    return totals


def alike(sets):
    return [(str(number), "a b c d") for number in range(sets)]


def test_the_table_ranks_by_recall_under_a_limit_on_length():
    expected = """\
Mean recall in percent over 30 sets, cut at 100 words, with 95% intervals.

method  ROUGE-1        ROUGE-2        ROUGE-4        ROUGE-L        ROUGE-SU4      against the best
long    100.00         100.00         100.00         100.00         100.00         best
        100.00-100.00  100.00-100.00  100.00-100.00  100.00-100.00  100.00-100.00
exact   75.00          66.67          0.00           75.00          55.56          worse (p < 0.001)
        75.00-75.00    66.67-66.67    0.00-0.00      75.00-75.00    55.56-55.56
"""
    assert as_table(means_of(totals_of(alike(30)))).startswith(expected)


def test_without_a_limit_f_decides_and_a_tie_is_not_worse():
    means = means_of(totals_of(alike(30), words=None))
    assert means["best"] == "exact"
    assert "unclear (p = 1.000)" in as_table(means)
    assert "highest ROUGE-2 F" in as_table(means)


def test_json_holds_the_means_alone():
    printed = json.loads(as_json(means_of(totals_of(alike(2)))))
    assert list(printed) == METHODS
    assert list(printed["exact"]) == ["rouge-1", "rouge-2", "rouge-4", "rouge-l", "rouge-su4"]
    assert printed["exact"]["rouge-1"] == pytest.approx({"recall": 3 / 4, "precision": 1, "f": 6 / 7})


def test_more_sets_than_buckets_give_the_plain_mean_however_they_are_split():
    draw = random.Random(0)
    sets = [(str(number), " ".join(draw.choices("abcdefg", k=7))) for number in range(2500)]
    merged = totals_of([])
    for start in (2, 0, 1):
        merged.add_table(totals_of(sets[start::3]).to_table())
    means = means_of(merged)
    assert means == means_of(totals_of(sets))
    plain = sum(len(set(reference) & set("abc")) / 7 for _, reference in sets) / len(sets)
    assert means["methods"]["exact"]["rouge-1"]["recall"]["mean"] == pytest.approx(plain, abs=1e-10)


def test_gaps_are_counted_in_full_and_named_in_part():
    merged = totals_of(alike(1))
    for letters in ("zyxwvdcba", "efghijk"):
        part = totals_of([])
        for letter in letters:
            part.note(Gap.NO_REFERENCE, letter)
        merged.add_table(part.to_table())
    expected = "Sets with no reference, left out: 16 (a; b; c; d; e; f; g; h; i; j; ...)."
    assert notes(means_of(merged)) == [expected]


@pytest.mark.parametrize(
    ("gaps", "problem"),
    [
        ({Gap.NO_SET: "7"}, "the run has no sets"),
        ({Gap.NO_REFERENCE: "7", Gap.UNREADABLE: "a.csv"}, "no reference could be read; see a.csv"),
        ({Gap.NO_REFERENCE: "007", Gap.NO_SET: "7"}, "such as '007', and the references such as '7'"),
    ],
)
def test_nothing_to_score_says_why(gaps, problem):
    totals = totals_of([])
    for gap, name in gaps.items():
        totals.note(gap, name)
    with pytest.raises(DensumError, match=problem):
        means_of(totals)
