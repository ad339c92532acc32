"""The sample corpus, and a way to run the stages on any sets."""

from pathlib import Path

import densum
from benchmarks import corpora
from densum import stages
from densum.documents import DocumentSet
from densum.intake import check
from densum.plan import Plan
from densum.schemas import SCHEMAS
from densum.settings import Settings

FOLDER = Path(densum.__file__).parent / "sample"
SETS, QUERIES, REFERENCES = (
    corpora.read_sets(FOLDER),
    corpora.read_queries(FOLDER),
    corpora.read_references(FOLDER),
)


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
