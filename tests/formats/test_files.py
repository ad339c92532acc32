import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from densum.documents import Document
from densum.errors import DensumError
from densum.formats.files import read_local
from densum.formats.folders import Entry, has_telling_name, plan
from densum.formats.records import Content
from densum.settings import Settings


def sets(*paths):
    """The set of each file to be read. In a path, "//" marks the end of the input that was given."""
    entries = [Entry(path.replace("//", "/"), path.partition("//")[0], 1, 0) for path in paths]
    sniffed = {entry.path: "sgml" for entry in entries if not has_telling_name(entry)}
    return [file.set_id for file in plan(entries, Content.DOCUMENTS, sniffed) if not file.skipped]


def test_a_files_set_is_its_subfolder():
    assert sets("in//a/x.txt", "in//b/2024/x.txt", "in//README.md") == ["a", "b/2024"]
    assert sets("in//day=1/a/x.txt", "in//day=2/a/x.txt") == ["a", "a"]
    assert sets("in//docs/d1/AP1.0001", "in//models/D0602.M.250.B.D", "in//topics.xml") == ["d1"]
    assert sets("in/a//x.txt", "in/b//x.txt") == sets("in/a/x.txt", "in/b/x.txt") == ["a", "b"]
    assert sets("in//x.txt", "in//y.txt") == [None, None]


def test_a_delta_table_is_not_read_as_its_files(tmp_path):
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(DensumError, match="a lake table"):
        list(read_local([str(tmp_path)], Settings()))


def test_files_and_tables_make_one_set(tmp_path):
    (tmp_path / "a [1].md").write_text("# Port\n\nShut.")
    (tmp_path / "b.jsonl").write_text('{"text": "Open.", "date": "2024-01-31"}\n{"text": "\\ud800"}')
    pq.write_table(pa.table({"Text": ["Late."], "doc_id": [7.0]}), tmp_path / "c.parquet")
    (tmp_path / "d.parquet").write_text("cut short")
    found = list(read_local([str(tmp_path / "a [1].md"), str(tmp_path / "*.{jsonl,parquet}")], Settings()))
    assert [one if isinstance(one, Document) else one.reason for one in found] == [
        Document("Port\n\nShut.", "a [1].md", title="Port"),
        Document("Open.", date="2024-01-31"),
        "undecodable",
        Document("Late.", "7"),
        "broken_record",
    ]


def test_a_link_that_leads_back_is_followed_once(tmp_path):
    (tmp_path / "a.txt").write_text("Once.")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert list(read_local([str(tmp_path)], Settings())) == [Document("Once.", "a.txt")]


@pytest.mark.parametrize(("name", "message"), [("none.txt", "no such file"), ("a.csv", "found 'body', 'id'")])
def test_mistakes_are_named(tmp_path, name, message):
    (tmp_path / "a.csv").write_text("id,body\n1,Shut.")
    with pytest.raises(DensumError, match=message):
        list(read_local([str(tmp_path / name)], Settings()))


def test_slow_imports_wait_until_they_are_needed():
    code = "import sys, densum.formats.files, densum.formats.dates; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pyspark", "dateutil", "markdown_it", "resiliparse"} & set(loaded)
