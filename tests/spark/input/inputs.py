"""Writing small inputs, and what is read from them."""

import json

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq

from densum.formats.records import Record
from densum.settings import Settings
from densum.spark.input.reading import read_documents


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            (pa.orc if name.endswith(".orc") else pq).write_table(pa.table(content), str(path))
        elif isinstance(content, list):
            path.write_text("".join(json.dumps(row) + "\n" for row in content))
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def outcome(records):
    """The documents as (set id, text), and the rejects as (end of the source, reason)."""
    assert records.dtypes == [(name, "binary" if name == "text" else "string") for name in Record._fields]
    rows = records.collect()
    documents = [(row.set_id, row.text.decode()) for row in rows if not row.reason]
    rejects = [(row.source.rpartition("/")[2], row.reason) for row in rows if row.reason]
    return sorted(documents, key=str), sorted(rejects)


def read(spark, *paths, **settings):
    return outcome(read_documents(spark, list(map(str, paths)), Settings(**settings)).records)
