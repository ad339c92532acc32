"""The sample corpus, and ways to run the stages on any sets."""

import json
from collections import defaultdict
from importlib.resources import files

from densum import Document, stages
from densum.documents import DocumentSet
from densum.intake import check
from densum.plan import Plan
from densum.schemas import SCHEMAS
from densum.settings import Settings

FOLDER = files("densum") / "sample"


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_sets(folder=FOLDER):
    sets = defaultdict(list)
    for row in read_lines(folder / "documents.jsonl"):
        sets[row["set_id"]].append(Document(row["text"], row["doc_id"], row.get("date"), row.get("title")))
    return dict(sets)


def read_references(folder=FOLDER):
    references = defaultdict(list)
    for row in read_lines(folder / "references.jsonl"):
        references[row["set_id"]].append(row["text"])
    return dict(references)


def read_queries(folder=FOLDER):
    return {row["set_id"]: row["query"] for row in read_lines(folder / "queries.jsonl")}


def checked(sets, settings, queries=None):
    asked = queries or {}
    return [
        check(DocumentSet(name, own, asked.get(name, settings.query)), settings) for name, own in sets.items()
    ]


def run_stages(sets, queries=None, **options):
    """The rows of each table."""
    settings = Settings.of(**options, queries="given" if queries else None)
    outputs = list(stages.run(checked(sets, settings, queries), Plan.of(settings)))
    return {name: [row for output in outputs for row in output.rows(name)] for name in SCHEMAS}
