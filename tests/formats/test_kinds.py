"""Files are known by their content where their names do not tell, and logs say which of them count."""

import bz2
import gzip
import json
import lzma

import pyarrow as pa
import pytest

from densum.documents import Document
from densum.errors import DensumError
from densum.formats.files import read_local
from densum.settings import Settings
from tests.spark.input.inputs import write

LINE = b'{"text": "Owls hunt."}\n'
PARQUET = {"text": ["Owls hunt."]}
ZSTD = pa.compress(LINE, "zstd", asbytes=True)


def found(*paths):
    read = read_local(list(map(str, paths)), Settings())
    return sorted(one.text if isinstance(one, Document) else one.reason for one in read)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.zst", ZSTD),
        ("a.jsonl.bz2", bz2.compress(LINE)),
        ("a.jsonl.xz", lzma.compress(LINE)),
        ("000000_0", PARQUET),
        ("x.c000", PARQUET),
        ("part-00000", LINE),
        ("a.jsonl.1", LINE),
        ("2024/01/31/02/name.gz", gzip.compress(LINE)),
        ("export.dat", "id;Text\n1;Owls hunt.\n"),
        ("note", "Owls hunt."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_read_whatever_its_name(tmp_path, name, content):
    assert found(write(tmp_path, {name: content})) == ["Owls hunt."]


def test_orc_is_known_by_its_first_bytes_and_prose_is_not_taken_for_it(tmp_path):
    write(tmp_path, {"a.orc": PARQUET, "b/note": "ORCHARDS bloom."})
    (tmp_path / "a.orc").rename(tmp_path / "000000_0")
    assert found(tmp_path) == ["ORCHARDS bloom.", "Owls hunt."]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("paper", b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "binary_file"),
        ("a.jsonl.bak", LINE, "skipped_file"),
        ("a.jsonl.zst", ZSTD[:-4], "broken_record"),
        ("a.bz2", bz2.compress(LINE)[:-20], "broken_record"),
    ],
    ids=["pdf", "copy", "zstd", "bzip2"],
)
def test_what_is_no_text_is_not_summarized(tmp_path, name, content, reason):
    assert found(write(tmp_path, {name: content})) == [reason]


@pytest.mark.parametrize("given", ["sink", "sink/day=1", "sink/*/*.json", ""])
def test_a_streaming_sinks_log_says_which_files_count(tmp_path, given):
    def batch(*names):
        entries = [{"path": f"s3a://moved/day=1/{name}", "action": "add"} for name in names]
        return "\n".join(["v1", *map(json.dumps, entries)])

    files = {f"day=1/part-{name}.json": [{"text": name}] for name in "abcd"}
    log = {"0": batch("part-d.json"), "1.compact": batch("part-a.json"), "2": batch("part-b.json")}
    write(tmp_path / "sink", files | {f"_spark_metadata/{name}": text for name, text in log.items()})
    assert found(tmp_path / given) == ["a", "b", "skipped_file", "skipped_file"]


@pytest.mark.parametrize("given", ["", "*.json"])
def test_databricks_commit_files_say_which_files_count(tmp_path, given):
    names = {
        text: f"part-0-tid-{tid}-{text}.json" for tid, text in enumerate(["old", "new", "dead", "plain"])
    }
    log = {
        "_committed_0": json.dumps({"added": [names["old"]], "removed": []}),
        "_committed_1": json.dumps({"added": [names["new"]], "removed": [names["old"]]}),
        "_started_2": "",
    }
    write(tmp_path, log | {name: [{"text": text}] for text, name in names.items()})
    assert found(tmp_path / given) == ["new", "plain", "skipped_file", "skipped_file"]


def test_a_hidden_folder_is_read_only_if_it_is_named(tmp_path):
    write(tmp_path, {"_old/a.txt": "Old.", "_temporary/b.txt": "Unfinished.", "new/c.txt": "New."})
    assert found(tmp_path) == found(tmp_path / "*") == ["New.", "skipped_file"]
    assert found(tmp_path / "_old") == ["Old."]


def test_a_part_of_a_table_is_known_from_inside_it(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"_delta_log/0.json": "{}", "day=1/a.parquet": PARQUET}) / "day=1")
    with pytest.raises(DensumError, match="Delta"):
        found("a.parquet")
