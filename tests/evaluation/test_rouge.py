import json
import os
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import densum.evaluation
from densum.evaluation.rouge import METRICS, References, Score, english_tokens, truncate
from tests.evaluation.official_rouge import official_rouge

SAMPLE = Path(densum.evaluation.__file__).parents[1] / "sample"
ZEROS = dict.fromkeys(METRICS, Score(0, 0, 0))
# The script rounds to five places, and computes F from the rounded figures.
ROUNDING = 2e-5


def score(summary, *references):
    return References([reference.split() for reference in references]).score(summary.split())


@pytest.mark.parametrize(
    ("metric", "hits", "in_reference", "in_summary"),
    [
        ("rouge-1", 5, 6, 5),
        ("rouge-2", 3, 5, 4),
        ("rouge-4", 1, 3, 2),
        ("rouge-l", 4, 6, 5),
        # Shared: the unigrams a, b, c (d ends the summary) and the six pairs within "a b c d".
        ("rouge-su4", 3 + 6, 5 + 15, 4 + 10),
    ],
)
def test_worked_example(metric, hits, in_reference, in_summary):
    recall, precision = hits / in_reference, hits / in_summary
    expected = (recall, precision, 2 * recall * precision / (recall + precision))
    assert score("f a b c d", "a b c d e f")[metric] == pytest.approx(expected)


def test_a_repeated_word_counts_no_more_often_than_in_each_reference():
    assert score("a a a a", "a b", "a a")["rouge-1"][:2] == (3 / 4, 3 / 8)


def test_references_are_pooled_rather_than_averaged():
    assert score("a b", "a b", "c d e f g h")["rouge-1"].recall == 2 / 8


def test_su4_skips_at_most_four_words():
    assert score("a z", "a 1 2 3 4 z")["rouge-su4"].precision == 1
    assert score("a z", "a 1 2 3 4 5 z")["rouge-su4"].precision == 1 / 2


@pytest.mark.parametrize("texts", [("", "a b"), ("a b", ""), ("a b",), ("", ""), ("a b", "c d")])
def test_nothing_to_match_scores_zero(texts):
    assert score(*texts) == ZEROS


def test_references_can_be_reused_and_take_any_script():
    tokens = ["ένα", "δύο", "三", "四"]
    references = References([tokens])
    references.score(tokens[:3])
    assert list(references.score(tokens).items()) == [(metric, (1, 1, 1)) for metric in METRICS]


def plain_lcs_length(first, second):
    row = [0] * (len(second) + 1)
    for token in first:
        above, row = row, [0]
        for i, other in enumerate(second):
            row.append(above[i] + 1 if token == other else max(above[i + 1], row[i]))
    return row[-1]


def test_rouge_l_agrees_with_the_plain_table():
    rng = random.Random(0)
    for _ in range(100):
        summary, reference = (rng.choices("abcde", k=rng.randint(1, 90)) for _ in range(2))
        recall = References([reference]).score(summary)["rouge-l"].recall
        assert recall == plain_lcs_length(summary, reference) / len(reference)


def test_ten_thousand_words():
    tokens = [str(i % 3000) for i in range(10_000)]
    assert References([tokens]).score(tokens[::2])["rouge-l"][:2] == (0.5, 1)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The U.S. co-op's $1,200", "the u s co op s 1 200"),
        ("café İzmir snake_case", "caf zmir snake case"),
        ("was ran cats running", "was ran cat run"),
        ("mice mouse went Better", "mouse mous go good"),
        ("possibly possible ecology ecological", "possibl possibl ecolog ecolog"),
        ("agreement environmental professional", "agreem environ profess"),
        ("intervention representation", "intervent repres"),
        ("-- ... 三", ""),
    ],
)
def test_english_tokens(text, tokens):
    assert english_tokens(text) == tokens.split()


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ({}, " well-kept \n café -- open"),
        ({"words": 3}, "well-kept café --"),
        ({"words": 9}, "well-kept café -- open"),
        ({"bytes": 14}, "well-kept caf"),
        ({"bytes": 15}, "well-kept café"),
    ],
)
def test_truncate(limit, expected):
    assert truncate(" well-kept \n café -- open", **limit) == expected


@pytest.mark.parametrize("limit", [{"words": 5, "bytes": 5}, {"words": 0}, {"bytes": -1}])
def test_truncate_refuses_a_meaningless_limit(limit):
    with pytest.raises(ValueError, match=r"not both|at least 1"):
        truncate("some text", **limit)


def texts_by_set(path, column="text"):
    texts = defaultdict(list)
    with path.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            texts[row["set_id"]].append(row[column])
    return texts


def joined_by_set(path, column="text"):
    return {set_id: " ".join(texts) for set_id, texts in texts_by_set(path, column).items()}


def assert_agrees_with_script(summaries, references, tolerance, **limit):
    def tokens(text):
        return english_tokens(truncate(text, **limit))

    official = official_rouge(summaries, references, **limit)
    scores = [
        References([tokens(text) for text in texts]).score(tokens(summaries[set_id]))
        for set_id, texts in references.items()
    ]
    for metric in METRICS:
        mean = np.mean([of_set[metric] for of_set in scores], axis=0)
        assert tuple(mean) == pytest.approx(official[metric], abs=tolerance), metric


@pytest.mark.parametrize("limit", [{}, {"words": 60}, {"bytes": 400}], ids=str)
def test_agrees_with_the_script_on_the_sample(limit):
    summaries = joined_by_set(SAMPLE / "documents.jsonl")
    assert_agrees_with_script(summaries, texts_by_set(SAMPLE / "references.jsonl"), ROUNDING, **limit)


@pytest.mark.parametrize("limit", [{}, {"words": 4}, {"bytes": 15}], ids=str)
def test_agrees_with_the_script_on_awkward_text(limit):
    summaries = {"marks": "“Naïve” café -- it's $5\u00a0a co-op", "empty": "", "one word": "geese"}
    references = {
        "marks": ["na ve caf it s 5 a co op", "A CO-OP CAFÉ, naïve"],
        "empty": ["some words"],
        "one word": ["geese", "", "a goose"],
    }
    assert_agrees_with_script(summaries, references, ROUNDING, **limit)


@pytest.mark.skipif(not os.environ.get("DENSUM_CORPORA"), reason="DENSUM_CORPORA is not set")
@pytest.mark.parametrize(
    ("corpus", "source", "column", "n_sets", "limit"),
    [
        ("duc2004", "published/DPP.jsonl", "summary", 20, {"words": 100}),
        ("duc2004", "published/ICSISumm.jsonl", "summary", 20, {"bytes": 665}),
        ("duc2006", "duc2006/documents.jsonl", "text", 6, {"words": 250}),
    ],
)
def test_agrees_with_the_script_on_real_corpora(corpus, source, column, n_sets, limit):
    corpora = Path(os.environ["DENSUM_CORPORA"])
    # The first sets only, because the script's ROUGE-L is slow.
    references = dict(sorted(texts_by_set(corpora / corpus / "references.jsonl").items())[:n_sets])
    assert_agrees_with_script(joined_by_set(corpora / source, column), references, 1e-4, **limit)
