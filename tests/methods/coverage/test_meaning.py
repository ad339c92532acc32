"""`--embeddings`, with a real model."""

import shutil

import pyarrow.parquet as pq
import pytest

import densum
from benchmarks.quality import mean_score, rows_of
from benchmarks.weights import Corpus
from densum.methods import support
from densum.text import embeddings, meaning
from tests.cluster.standalone import Cluster
from tests.methods.coverage.questions import PASSAGES, QUESTIONS

pytestmark = pytest.mark.embeddings

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def test_the_questions_avoid_their_answers_words():
    for question, answer in QUESTIONS.items():
        [sentence] = [one for passage in PASSAGES for one in passage.split(". ") if answer in one]
        assert densum.summarize(sentence, query=question).query_status == "unmatched", question


def test_questions_in_other_words_keep_their_answers():
    def kept(**settings):
        summaries = (densum.summarize(PASSAGES, query=one, words=30, **settings) for one in QUESTIONS)
        return sum(
            answer in summary.text for summary, answer in zip(summaries, QUESTIONS.values(), strict=True)
        )

    by_words, by_meaning = kept(), kept(embeddings=MODEL)
    print(f"Of {len(QUESTIONS)} answers, words keep {by_words} and meaning {by_meaning}")
    assert by_words < len(QUESTIONS) / 4
    assert by_meaning >= len(QUESTIONS) * 3 / 4


def test_questions_in_the_same_words_lose_nothing(corpora):
    corpus = Corpus.read(corpora / "xquad_en")
    corpus = corpus._replace(sets=corpus.sets[::10])
    plain, embedded = (
        mean_score(corpora / "xquad_en", rows_of(corpus, words=60, embeddings=model))
        for model in (None, MODEL)
    )
    assert embedded >= plain


@pytest.mark.parametrize("method", ["coverage", "lexrank"])
def test_a_repeat_in_other_words_is_left_out_and_an_opposite_is_not(method):
    def count(*texts, **settings):
        return len(densum.summarize(texts, method=method, **settings).sentences)

    twice = "The physician purchased an automobile.", "The doctor bought a car."
    assert (count(*twice), count(*twice, embeddings=MODEL)) == (2, 1)
    assert count("The case charges the phone.", "The case does not charge the phone.", embeddings=MODEL) == 2


def test_the_status_follows_the_meaning():
    status = [
        densum.summarize(PASSAGES[1], query=query, embeddings=MODEL).query_status
        for query in ("Where do I put my bike?", "quantum chromodynamics")
    ]
    assert status == ["matched", "unmatched"]


def test_a_large_set_is_embedded_only_up_to_the_bound(monkeypatch):
    embedded = []
    monkeypatch.setattr(
        meaning, "embed", lambda model, texts: embedded.append(len(texts)) or embeddings.embed(model, texts)
    )
    monkeypatch.setattr(meaning, "MOST_FOR_A_QUERY", 20)
    monkeypatch.setattr(meaning, "MOST_IN_A_SET", 30)
    monkeypatch.setattr(support, "_MOST_EMBEDDED", 10)
    reviews = [f"Part {number} of the kettle broke in week {number % 7}." for number in range(500)]
    assert densum.summarize(reviews, query="What failed?", embeddings=MODEL).text
    assert 20 < sum(embedded) <= 1 + 30 + 10  # The query, the choice and the support.


def test_a_folder_is_the_same_model(tmp_path):
    embeddings.load(MODEL).save(str(tmp_path))
    assert embeddings.fingerprint(str(tmp_path)) == embeddings.fingerprint(MODEL)


def test_a_folder_that_is_no_model_is_a_usage_error(tmp_path):
    with pytest.raises(densum.UsageError, match="--embeddings"):
        densum.summarize("Owls hunt.", embeddings=tmp_path)
    with pytest.raises(densum.UsageError, match="no such folder"):
        densum.summarize("Owls hunt.", embeddings="./lost")


def test_a_model_reaches_the_executors_in_an_archive(tmp_path):
    embeddings.load(MODEL).save(str(tmp_path / "saved"))
    archive = shutil.make_archive(tmp_path / "model", "gztar", tmp_path / "saved")
    (manual := tmp_path / "manual.txt").write_text("The lid is blue. The maker repairs any defect for free.")
    options = ["--one-set", "--sentences", 1, "--query", "Is there a warranty?", "--embeddings", "./model"]
    with Cluster(tmp_path) as cluster:
        cluster.start()
        conf = {"spark.archives": f"{archive}#model", "spark.cores.max": 1}
        done = cluster.submit(manual, *options, "--output", tmp_path / "run", conf=conf)
    assert done.returncode == 0, done.stdout
    [row] = pq.read_table(tmp_path / "run/summaries").to_pylist()
    assert row["summary"] == "The maker repairs any defect for free."
