"""How well --stories groups and --previous updates. It prints the quality tables of docs/stories.md."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from statistics import harmonic_mean, mean
from typing import Any

import pyarrow as pa

import densum
from benchmarks.corpora import Row, read_lines
from benchmarks.markdown import print_table
from densum.documents import id_of_text
from densum.evaluation.rouge import References, english_tokens

FEEDS = ["feed_allsides", "feed_ecbplus", "feed_googlenews", "multinews", "tac2010"]


def b_cubed(true: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """F1, in percent, of each document's found story against its true one."""
    both, true_size, found_size = Counter(zip(true, found, strict=True)), Counter(true), Counter(found)
    precision = sum(shared**2 / found_size[story] for (_, story), shared in both.items())
    recall = sum(shared**2 / true_size[story] for (story, _), shared in both.items())
    return 100 * harmonic_mean([precision, recall]) / len(true)


def peer(rows: Sequence[Row]) -> list[int]:
    """scikit-learn's TF-IDF of title and text, with average linkage down to a cosine of 0.2."""
    from sklearn.cluster import AgglomerativeClustering
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_distances

    texts = [f"{row.get('title') or ''} {row['text']}" for row in rows]
    distances = cosine_distances(TfidfVectorizer(stop_words="english").fit_transform(texts))
    linkage = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=0.8)
    return list(linkage.fit_predict(distances))


def chained(nights: Sequence[Sequence[Row]], **settings: object) -> Iterator[Any]:
    previous = None
    for rows in nights:
        columns = {name: [row.get(name) for row in rows] for name in ("doc_id", "title", "date", "text")}
        if not settings.get("stories"):
            columns["set_id"] = [row["set_id"] for row in rows]
        yield (previous := densum.summarize_table(pa.table(columns), previous=previous, **settings))


def grouping(corpora: Path) -> Iterator[Sequence[object]]:
    figures = []
    for name in FEEDS:
        rows = [row for row in read_lines(corpora / name / "documents.jsonl") if row["text"].strip()]
        # In order of time, and otherwise in no order; the ids would give the stories away.
        rows.sort(key=lambda row: (row.get("date") or "", id_of_text(row["text"].encode())))
        rows = [row | {"doc_id": str(number)} for number, row in enumerate(rows)]
        thirds = [rows[len(rows) * night // 3 : len(rows) * (night + 1) // 3] for night in range(3)]
        found = [peer(rows), _stories([rows]), _stories(thirds), _stories(thirds, remember_days=10_000)]
        figures.append([b_cubed([row["set_id"] for row in rows], own) for own in found])
        yield name, len(rows), *figures[-1]
    yield "Mean", "", *map(mean, zip(*figures, strict=True))


def _stories(nights: Sequence[Sequence[Row]], **settings: object) -> list[str]:
    runs = chained(nights, stories=True, method="lead", no_scores=True, **settings)
    story = {row["doc_id"]: row["set_id"] for run in runs for row in run.documents.to_pylist()}
    return [story.get(row["doc_id"], row["doc_id"]) for rows in nights for row in rows]


def updates(corpora: Path) -> Iterator[Sequence[object]]:
    """Each story of timeline17 day by day, in 50 words, against the journalists' entry for the day."""
    entries = defaultdict(list)
    for row in read_lines(corpora / "timeline17" / "daily_references.jsonl"):
        entries[row["set_id"], row["date"]].append(row["text"])
    days = defaultdict(list)
    for row in read_lines(corpora / "timeline17" / "documents.jsonl"):
        days[row["date"]].append(row)
    dates = sorted(days)
    alone = [next(chained([days[date]], words=50)) for date in dates]
    for name, runs in (
        ("Each day alone", alone),
        ("`--previous`", chained([days[date] for date in dates], words=50)),
    ):
        told, scores = Counter[tuple[str, str]](), []
        for date, run in zip(dates, runs, strict=True):
            for row in run.summaries.to_pylist():
                told.update((row["set_id"], one["text"]) for one in row["sentences"])
                if references := entries.get((row["set_id"], date)):
                    scorer = References([*map(english_tokens, references)])
                    scores.append(scorer.score(english_tokens(row["summary"]))["rouge-2"].f)
        yield name, told.total(), told.total() - len(told), len(scores), f"{100 * mean(scores):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"a folder that holds {', '.join(FEEDS)} and timeline17")
    corpora = parser.parse_args().corpora
    header = ["Feed", "Articles", "scikit-learn", "All at once", "In three nights", "Never forgetting"]
    print_table("B-cubed F1", header, grouping(corpora))
    header = ["Run", "Sentences", "Told before", "Days with an entry", "ROUGE-2 F"]
    print_table("timeline17, day by day", header, updates(corpora))


if __name__ == "__main__":
    main()
