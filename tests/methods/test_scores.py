import networkx
import numpy as np
import pytest

import densum
from tests.methods.oracles import VOCABULARY, Dense, as_documents, dpsc_scores, random_set
from tests.sample import SETS as SAMPLE

GENERIC = ["lexrank", "dsr-g", "densgs", "densgsd"]
FOCUSED = ["t-lexrank", "dsr-q", "densqs", "densqsd"]
QUERY = [VOCABULARY[3], VOCABULARY[9], VOCABULARY[9]]
SETS = [random_set(seed) for seed in range(12)]


def scores(method, **options):
    query = " ".join(QUERY) if method in FOCUSED else None
    options = {"language": "en", "keep_noise": True, "tolerance": 1e-12, **options}
    return [
        one.scores
        for one in densum.summarize_many(map(as_documents, SETS), method=method, query=query, **options)
    ]


@pytest.mark.parametrize("method", GENERIC + FOCUSED)
@pytest.mark.parametrize("renormalize", [False, True])
@pytest.mark.parametrize("implicit", [False, True])
def test_the_walk_equals_a_direct_solve(method, renormalize, implicit):
    found = scores(method, renormalize=renormalize, max_exact_sentences=0 if implicit else 5000)
    for documents, own in zip(SETS, found, strict=True):
        oracle = Dense(documents, QUERY, threshold=0 if implicit else 0.05)
        assert own == pytest.approx(oracle.scores(method, renormalize), abs=1e-9)


@pytest.mark.parametrize("method", ["lexrank", "t-lexrank"])
def test_lexrank_equals_pagerank(method):
    for documents, own in zip(SETS, scores(method), strict=True):
        oracle = Dense(documents, QUERY)
        prior = dict(enumerate(oracle.prior(method)))
        graph = networkx.from_numpy_array(oracle.links)
        expected = networkx.pagerank(graph, personalization=prior, tol=1e-13, max_iter=1000)
        assert own == pytest.approx([expected[node] for node in graph], abs=1e-9)


def test_dpsc_equals_its_loops():
    for documents, own in zip(SETS, scores("dpsc"), strict=True):
        assert own == pytest.approx(dpsc_scores(documents), abs=1e-9)


def test_the_densest_sentence_is_measured_against_the_farthest():
    documents = [
        [["bark", "damp"], ["bark", "gork", "kump"], ["bark", "damp", "zazb", "mork", "gump", "kork"]]
    ]
    assert densum.summarize(as_documents(documents), method="dpsc").scores == pytest.approx(
        dpsc_scores(documents)
    )


@pytest.mark.parametrize("method", ["dpsc", "dsr-g"])
def test_blocks_of_rows_change_nothing(method, monkeypatch):
    whole = scores(method, max_exact_sentences=0)
    monkeypatch.setattr("densum.arrays.BLOCK_ENTRIES", 100)
    assert scores(method, max_exact_sentences=0) == whole


def test_centroid_is_the_centroid_value():
    for documents, own in zip(SETS, scores("centroid"), strict=True):
        assert own == pytest.approx(Dense(documents).centroid_value)


def test_lead_takes_each_documents_openings_in_turn():
    documents = [
        densum.Document("Owls hunt. Owls sleep.", "a"),
        densum.Document("Bees hum. Bees sting.", "b"),
    ]
    assert densum.summarize(documents, method="lead", sentences=3).text == "Owls hunt. Owls sleep. Bees hum."


def test_each_density_factor_saves_rounds():
    def rounds(method):
        return np.mean([one.iterations for one in densum.summarize_many(SAMPLE.values(), method=method)])

    assert rounds("densgsd") < rounds("densgs") < rounds("lexrank")


def test_a_walk_that_is_stopped_says_so():
    summary = densum.summarize(as_documents(SETS[0]), method="lexrank", max_iterations=2)
    assert (summary.iterations, summary.converged) == (2, False)


@pytest.mark.parametrize("method", [*GENERIC, "centroid"])
def test_a_duplicate_never_outranks_its_original(method):
    doubled = [[own + own for own in documents] for documents in SETS]
    for summary in densum.summarize_many(map(as_documents, doubled), method=method, keep_noise=True):
        last_rank = {}
        for sentence in summary.ranking:
            assert sentence.rank > last_rank.get((sentence.doc_id, sentence.text), 0)
            last_rank[sentence.doc_id, sentence.text] = sentence.rank
