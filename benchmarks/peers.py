"""What one would run instead of densum. As a script: peers.py INPUT OUTPUT runs the scikit-learn job.

Punkt is untrained here, which takes the same time as a trained model and needs no download.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

BUDGET = 100


def scikit_learn(texts: Sequence[str]) -> str:
    """LexRank from Punkt, TfidfVectorizer and NumPy."""
    from nltk.tokenize import PunktSentenceTokenizer
    from sklearn.feature_extraction.text import TfidfVectorizer

    splitter = PunktSentenceTokenizer()
    sentences: list[str] = [one for text in texts for one in splitter.tokenize(text)]
    tfidf = TfidfVectorizer(stop_words="english").fit_transform(sentences)
    links = (tfidf @ tfidf.T).toarray()
    np.fill_diagonal(links, 0)
    links *= links >= 0.05
    steps, n = links / links.sum(axis=0).clip(min=1e-12), len(sentences)
    scores, change = np.ones(n) / n, 1.0
    while change >= 1e-6:
        stepped = 0.85 * steps.dot(scores) + 0.15 / n
        scores, change = stepped, abs(stepped - scores).sum()

    taken: list[int] = []
    room = BUDGET
    for candidate in scores.argsort()[::-1]:
        if room <= 0:
            break
        if (links[candidate, taken] < 0.7).all():
            taken.append(candidate)
            room -= len(sentences[candidate].split())
    return " ".join(sentences[number] for number in taken)


def sumy(texts: Sequence[str]) -> str:
    """sumy's LexRank. Its tokenizer needs `untrained_punkt`."""
    from sumy.nlp.stemmers import Stemmer
    from sumy.nlp.tokenizers import Tokenizer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    lexrank = LexRankSummarizer(Stemmer("english"))
    lexrank.stop_words = get_stop_words("english")
    parsed = PlaintextParser("\n\n".join(texts), Tokenizer("english"))
    return " ".join(str(sentence) for sentence in lexrank(parsed.document, 4))


def untrained_punkt(folder: Path) -> None:
    """Give NLTK, in this process and its children, an empty model in place of the one it would download."""
    model = folder / "tokenizers" / "punkt_tab" / "english"
    model.mkdir(parents=True)
    for name in ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt"):
        (model / name).touch()
    os.environ["NLTK_DATA"] = str(folder)


def spark_job(source: str, target: str) -> None:
    import pandas
    from pyspark.sql import SparkSession

    def summarize(key: tuple[Any, ...], documents: pandas.DataFrame) -> pandas.DataFrame:
        return pandas.DataFrame([(key[0], scikit_learn(documents["text"].tolist()))])

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    spark = SparkSession.builder.config("spark.ui.enabled", False).getOrCreate()
    spread = spark.read.parquet(source).repartition(spark.sparkContext.defaultParallelism * 4, "set_id")
    spread.groupby("set_id").applyInPandas(summarize, "set_id string, summary string").write.parquet(target)


if __name__ == "__main__":
    spark_job(*sys.argv[1:])
