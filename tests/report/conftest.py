import json
from dataclasses import asdict

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from densum import stages
from densum.documents import Document, DocumentSet
from densum.evaluation.means import means_of
from densum.evaluation.totals import SCHEMA, Totals
from densum.methods.registry import chosen_methods
from densum.output.schemas import SCHEMAS
from densum.output.tally import Tally
from densum.plan import Plan


@pytest.fixture
def make_run(tmp_path_factory):
    """Write a run's folder with no JVM, from {set id: [text or Document]} and {set id: reference}."""

    def make(sets, references=None, **given):
        folder, plan = tmp_path_factory.mktemp("run"), Plan.of(**{"method": "lexrank,lead"} | given)
        settings = plan.settings
        given = (
            DocumentSet(set_id, list(map(_document, texts)), settings.query) for set_id, texts in sets.items()
        )
        outputs = list(stages.run(given, plan))
        for name, schema in SCHEMAS.items():
            parts = [output.tables[name] for output in outputs if name in output.tables]
            _write(folder / name, pa.concat_tables([schema.empty_table(), *parts]))
        manifest = {
            "format_version": 1,
            "densum_version": "0",
            "methods": chosen_methods(settings),
            "settings": asdict(settings) | dict([settings.budget]),
            "inputs": {"paths": ["documents.jsonl"]},
            "times": {"finished": "2024-01-31T02:00:00+00:00", "seconds": 1},
            **sum((output.tally for output in outputs), Tally()).report(),
        }
        (folder / "_manifest.json").write_text(json.dumps(manifest))
        if references:
            _evaluate(folder, references, Totals(manifest["methods"], manifest["settings"]))
        return folder

    return make


def _document(given):
    return Document(given) if isinstance(given, str) else given


def _evaluate(folder, references, totals):
    summaries, rows = pq.read_table(folder / "summaries").to_pylist(), []
    for set_id, reference in references.items():
        own = {row["method"]: row["summary"] for row in summaries if row["set_id"] == set_id}
        rows += totals.score(set_id, own, [reference], "en")
    _write(folder / "rouge", pa.Table.from_pylist(rows, SCHEMA))
    (folder / "rouge" / "_means.json").write_text(json.dumps(means_of(totals)))


def _write(folder, table):
    folder.mkdir()
    pq.write_table(table, folder / "part-0.parquet", row_group_size=50)  # So that a set spans several.
