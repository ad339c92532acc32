"""The sample corpus, and a way to run the stages on any sets."""

from pathlib import Path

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


def document_sets(sets, queries=None, query=None):
    return [DocumentSet(name, own, (queries or {}).get(name, query)) for name, own in sets.items()]


def run_stages(sets, queries=None, **options):
    """The rows of each table."""
    plan = Plan.of(**options, queries="given" if queries else None)
    outputs = list(stages.run(document_sets(sets, queries, plan.settings.query), plan))
    return {name: [row for output in outputs for row in output.rows(name)] for name in SCHEMAS}
