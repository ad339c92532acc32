"""The sample corpus, and a way to run the stages on any sets."""

from pathlib import Path

import pyarrow as pa

import densum
from benchmarks import corpora
from densum import stages
from densum.documents import DocumentSet
from densum.output.schemas import SCHEMAS
from densum.plan import Plan

FOLDER = Path(densum.__file__).parent / "sample"
SETS, QUERIES, REFERENCES = (
    corpora.read_sets(FOLDER),
    corpora.read_queries(FOLDER),
    corpora.read_references(FOLDER),
)
REVIEWS = pa.table(
    {
        "product": ["kettle", "kettle", "kettle", "kettle", "lamp|XL", "kettle", "kettle"],
        "rating": [1, 1, 5, 5, 5, 5, None],
        "text": [
            "The lid broke.", "The lid broke.", "It boils fast.", "Quiet, and it boils very fast.", "Bright.",
            None, "No stars given.",
        ],
        "url": [f"/r/{number}" for number in range(7)],
    }
)  # fmt: skip


def document_sets(sets, queries=None, query=None):
    return [DocumentSet(name, own, (queries or {}).get(name, query)) for name, own in sets.items()]


def run_stages(sets, queries=None, **options):
    """The rows of each table."""
    plan = Plan.of(**options, queries="given" if queries else None)
    outputs = list(stages.run(document_sets(sets, queries, plan.settings.query), plan))
    return {name: [row for output in outputs for row in output.rows(name)] for name in SCHEMAS}
