"""What cannot be read is named and weighed, and a run that lacks much of its input is not published."""

import bz2
import gzip
import json
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from densum.cli import main
from densum.errors import DensumError
from densum.settings import Settings
from densum.spark.input import text_files
from densum.spark.input.reading import read_documents
from tests.spark.input.inputs import outcome, read, write

ROW = {"set_id": ["s"], "text": ["Owls hunt at night."]}
LINE = {"set_id": "s", "text": "Owls hunt at night."}


@pytest.fixture
def summarize(spark, tmp_path, capsys):
    def run(files):
        """The exit status and the messages."""
        options = ["--output", tmp_path / "run", "--allow-empty", "--method", "lead", "--boilerplate", "off"]
        status = main(["summarize", *map(str, [write(tmp_path / "in", files), *options, "--partitions", 1])])
        assert (tmp_path / "run").exists() == (status == 0)
        return status, capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"a.parquet": ROW} | {f"b{n}.parquet": b"PAR1" for n in range(9)}, "b0.parquet"),
        ({"a.jsonl": [LINE] + [{"set_id": "s", "body": "Lost."}] * 999}, "'body'"),
        ({"a.parquet": ROW, "b.avro": b"Obj\x01" * 1000}, "b.avro"),
        ({"a.parquet": ROW, "at 10:30.jsonl": [LINE] * 100}, "at 10:30.jsonl"),
        ({"a.jsonl": [LINE], "b.jsonl.gz": gzip.compress(json.dumps(LINE).encode())[:-9]}, "b.jsonl.gz"),
        ({"a.unknown": "Who knows?"}, "every file was skipped"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_run_that_lacks_much_of_its_input_is_not_published(summarize, files, named):
    status, said = summarize(files)
    assert status == 1
    assert named in said


def test_a_little_loss_and_what_is_no_data_do_not_stop_a_run(spark, tmp_path):
    files = {"a.parquet": ROW, "b.parquet": "PAR1", "logo.png": bytes(9999), ".DS_Store": bytes(9999)}
    loss = read_documents(spark, [str(write(tmp_path, files))], Settings()).loss
    assert (loss.files, loss.share) == (1, 4 / (4 + (tmp_path / "a.parquet").stat().st_size))


def test_damage_behind_a_sound_footer_costs_only_its_file(summarize, tmp_path):
    folder = write(tmp_path / "in", {f"{n}.parquet": ROW | {"doc_id": [n]} for n in range(40)})
    page = bytearray((folder / "7.parquet").read_bytes())
    page[4:40] = b"\xff" * 36
    pq.write_table(pa.table(ROW), folder / "brotli.parquet", compression="brotli")
    late = ROW | {"date": pa.array([2**62], pa.timestamp("ms"))}
    early = ROW | {"date": pa.array([-62135596800 * 10**6], pa.timestamp("us", "UTC"))}
    assert summarize({"7.parquet": bytes(page), "late.parquet": late, "early.parquet": early})[0] == 0
    rejects = pq.read_table(tmp_path / "run/rejects").to_pylist()
    assert sorted(row["source"].rpartition("/")[2] for row in rejects) == [
        "7.parquet",
        "brotli.parquet",
        "late.parquet",
    ]
    assert pq.read_table(tmp_path / "run/summaries")["n_documents"].to_pylist() == [40]


def test_no_file_is_held_open_after_its_footer_is_read(spark, tmp_path):
    write(tmp_path, {f"{n}.orc": ROW for n in range(30)})
    found = read_documents(spark, [str(tmp_path)], Settings())
    for process in ("self", spark._jvm.java.lang.ProcessHandle.current().pid()):
        assert not [link for link in Path(f"/proc/{process}/fd").glob("*") if link.resolve().suffix == ".orc"]
    assert found.records.count() == 30


def test_files_that_differ_only_in_other_columns_are_one_scan(spark, tmp_path):
    write(tmp_path, {f"{n}.parquet": {f"extra{n}": [n], **ROW} for n in range(200)})
    records = read_documents(spark, [str(tmp_path)], Settings()).records
    assert records._jdf.queryExecution().executedPlan().toString().count("FileScan") == 1
    assert outcome(records) == ([("s", ROW["text"][0])] * 200, [])


def test_large_compressed_files_are_streamed_and_a_broken_one_is_a_reject(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(text_files, "SMALL_FILE", 10)
    monkeypatch.setattr(text_files, "MAX_WHOLE", 10)
    texts = sorted(random.Random(n).randbytes(99).hex() for n in range(3000))
    lines = "".join(json.dumps({"set_id": "s", "text": text}) + "\n" for text in texts).encode()
    files = {"a.jsonl.zst": pa.compress(lines, "zstd", asbytes=True), "b.jsonl.bz2": bz2.compress(lines)}
    documents, rejects = read(spark, write(tmp_path, files | {"c.jsonl.gz": gzip.compress(lines)[:999]}))
    assert documents == sorted([("s", text) for text in texts] * 2)
    assert rejects == [("c.jsonl.gz", "broken_record")]


@pytest.mark.parametrize("given", ["", "table", "table/day=1", "table/day=*", "table/*/*.parquet"])
@pytest.mark.parametrize(
    ("kind", "log"),
    [
        ("delta", "_delta_log/0.json"),
        ("iceberg", "metadata/v1.metadata.json"),
        ("hudi", ".hoodie/hoodie.properties"),
    ],
)
def test_a_lake_table_with_no_connector_is_refused_with_the_line_that_adds_it(
    spark, tmp_path, kind, log, given
):
    write(tmp_path / "table", {log: "{}", "day=1/a.parquet": ROW})
    with pytest.raises(DensumError, match=rf"table is a lake table.*--packages \S+{kind}"):
        read(spark, tmp_path / given)
