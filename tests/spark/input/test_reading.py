import datetime
import gzip
import hashlib
import json

import pyarrow as pa
import pyarrow.orc
import pytest

from densum.errors import DensumError, UsageError
from densum.settings import Settings
from densum.spark.input import text_files
from densum.spark.input.reading import read_documents, read_queries, read_references, to_records
from tests.spark.input.inputs import outcome, read, write


def test_every_format_and_every_kind_of_bad_file(spark, tmp_path):
    folder = write(
        tmp_path / "night [1] {a}*+%20 é",
        {
            "a.jsonl": '{"set_id": 7, "text": "Seven."}\n{"set_id"\n',
            "a2.jsonl": [{"set_id": 9007199254740993, "text": "Big."}],
            "b.csv.gz": gzip.compress("Text;Set ID\r\nCafé.;007\r\n".encode("cp1252")),
            "c.json": '[\n{"set_id": "j", "text": "Array."}\n]'.encode("utf-16"),
            "d.parquet": {"set_id": [7.0], "text": ["Double."]},
            "d2.parquet": {"set_id": [8.5], "text": ["Half."]},
            "e.orc": {"set_id": ["o"], "text": ["Orc."]},
            "story/f.html": "<p>Page.</p>",
            "story/zip.txt": b"PK\x03\x04\x14\0\0\0",
            "story/at 10:30.txt": "Colon.",
            "story/g.pdf": "%PDF",
            "_draft.jsonl": "{}",
            ".git/a/b": "x",
            ".git/c": "x",
            "empty.csv": "",
            "README.md": "About.",
            "_SUCCESS": "",
        },
    )
    documents, rejects = read(spark, folder)
    assert documents == [
        ("007", "Café."), ("7", "Double."), ("7", "Seven."), ("8.5", "Half."),
        ("9007199254740993", "Big."), ("j", "Array."), ("o", "Orc."), ("story", "Page."),
    ]  # fmt: skip
    skipped = [".git", "README.md", "_draft.jsonl", "at 10:30.txt", "empty.csv", "g.pdf"]
    faults = [("a.jsonl:2", "broken_record"), ("zip.txt", "binary_file")]
    assert rejects == sorted(faults + [(name, "skipped_file") for name in skipped])


def test_partitions_keep_their_values_and_are_pruned(spark, tmp_path):
    write(
        tmp_path,
        {
            "day=9/set_id=007/a.parquet": {"text": ["Old."]},
            "day=10/set_id=007/a.parquet": {"TEXT": ["New."], "stars": [4.5]},
            "day=10/set_id=7/a.parquet": {"stars": [1.0], "text": ["Other."]},
        },
    )
    before = spark.conf.get("spark.sql.sources.partitionColumnTypeInference.enabled")
    assert read(spark, tmp_path / "day=1*") == ([("007", "New."), ("7", "Other.")], [])
    assert read(spark, tmp_path, sets_where="stars > 4") == ([("007", "New."), ("007", "Old.")], [])
    records = read_documents(spark, [str(tmp_path)], Settings(where="day > 9")).records
    plan = records._jdf.queryExecution().executedPlan().toString()
    assert "PartitionFilters: [isnotnull(day" in plan
    assert "Python" not in plan
    assert spark.conf.get("spark.sql.sources.partitionColumnTypeInference.enabled") == before


def test_parquet_files_that_disagree_or_are_corrupt(spark, tmp_path):
    moment = pa.array([datetime.datetime(2024, 1, 31)], pa.timestamp("ns"))
    files = {
        "a.parquet": {"set_id": [1], "text": ["One."], "date": moment},
        "b.parquet": {"text": ["Two."], "set_id": ["b"]},
        "c.parquet": "cut short",
    }
    expected = [("1", "One."), ("b", "Two.")], [("c.parquet", "broken_record")]
    assert read(spark, write(tmp_path, files)) == expected


def test_large_files_are_split_streamed_or_refused(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(text_files, "SMALL_FILE", 10)
    monkeypatch.setattr(text_files, "MAX_WHOLE", 50)
    texts = [f"Line {n},\r\n\r\nand é more." for n in range(3000)]
    table = "set_id,text\n" + "".join(f'c,"{text}"\n' for text in texts)
    files = {
        "a.csv": table + "ragged\n",
        "b.json": [{"set_id": "j", "text": text} for text in texts] + [7],
        "c.json": json.dumps([{"set_id": "x", "text": "An array. " * 9}]),
        "d.jsonl.gz": gzip.compress(b'{"set_id": "z", "text": "Zipped, and over the limit."}\n\x81\n'),
    }
    session = spark.newSession()
    session.conf.set("spark.sql.files.maxPartitionBytes", "50000")
    documents, rejects = read(session, write(tmp_path, files))
    assert documents[:-1] == sorted(((name, text) for name in "cj" for text in texts), key=str)
    assert documents[-1][0] == "z"
    assert rejects == [
        ("a.csv:9002", "broken_record"), ("b.json", "broken_record"),
        ("c.json", "file_too_large"), ("d.jsonl.gz:2", "undecodable"),
    ]  # fmt: skip


@pytest.mark.parametrize("ansi", ["true", "false"])
def test_filters_see_the_other_columns_of_text_formats(spark, tmp_path, ansi):
    files = {
        "day=1/a.csv": "set_id,text,Stars\na,Good.,4.5\na,Fair.,4\nb,Unrated.,\nragged\n",
        "day=2/b.jsonl": [{"set_id": "b", "text": "Best.", "stars": 5, "by": {"verified": True}}],
    }
    session = spark.newSession()
    session.conf.set("spark.sql.ansi.enabled", ansi)
    broken = [("a.csv:5", "broken_record")]
    assert read(session, write(tmp_path, files), where="stars > 4") == (
        [("a", "Good."), ("b", "Best.")],
        broken,
    )
    chosen = read(session, tmp_path, sets_where="by.verified AND day = 2")
    assert chosen == ([("b", "Best."), ("b", "Unrated.")], broken)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("version = '1.10'", "A"),
        ("stars > 4", "A"),
        ("date >= DATE '2024-01-31'", "AB"),
        ("date = '2024-01-31'", "AB"),
        ("meta.lang = 'en'", "D"),
    ],
)
def test_filters_see_values_as_they_were_meant(spark, tmp_path, where, expected):
    files = {
        "a.csv": "set_id,text,version,stars,date\n"
        "s,A,1.10,4.5,2024-01-31\ns,B,1.1,n/a,31 Jan 2024\ns,C,beta,1,1/30/2024\n",
        "b.jsonl": [
            {"set_id": "s", "text": "D", "meta": {"lang": "en"}},
            {"set_id": "s", "text": "E", "meta": []},
        ],
    }
    assert read(spark, write(tmp_path, files), where=where) == ([("s", text) for text in expected], [])


def test_a_filter_does_not_guess_a_date(spark, tmp_path):
    write(tmp_path, {"a.csv": "set_id,text,date\ns,A,01/02/2024\n"})
    assert read(spark, tmp_path, where="date = '2024-02-01'") == ([], [("a.csv:2", "broken_record")])
    assert read(spark, tmp_path, where="date = '2024-02-01'", date_order="dmy") == ([("s", "A")], [])


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("lang = 'en'", "A"),
        ("lang IS NULL", "BC"),
        ("by.staff OR text = 'C'", "AC"),
        ("date = '2024-01-31 23:00'", "B"),
        ("date < DATE '2024-01-31'", "A"),
    ],
)
def test_filters_over_parquet_files_that_differ(spark, tmp_path, where, expected):
    def day(number, zone):
        return pa.array([datetime.datetime(2024, 1, number, 23)], pa.timestamp("ns", zone))

    files = {
        "a.parquet": {
            "set_id": ["7"],
            "text": ["A"],
            "lang": ["en"],
            "by": [{"staff": True}],
            "date": day(1, "UTC"),
        },
        "b.parquet": {
            "set_id": [7],
            "text": ["B"],
            "lang": [None],
            "by": [{"age": 3}],
            "date": day(31, None),
        },
        "c.parquet": {"set_id": [7], "text": ["C"], "title": [{"rendered": "T"}]},
    }
    session = spark.newSession()
    session.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    assert read(session, write(tmp_path, files), where=where) == ([("7", text) for text in expected], [])


def test_each_row_of_a_file_whose_text_has_another_name_is_a_fault(spark, tmp_path):
    files = {
        "a.parquet": {"set_id": ["s"], "text": ["A"]},
        "b.parquet": {"set_id": ["s"] * 12, "body": ["B"] * 12},
        "c.jsonl": [{"set_id": "s", "body": "C"}] * 12,
        "d.csv": "set_id,body\n" + "s,D\n" * 12,
        "e.jsonl": [{"set_id": "s", "text": "E", "date": {"$date": 0}}],
    }
    documents, rejects = read(spark, write(tmp_path, files))
    assert documents == [("s", "A"), ("s", "E")]
    assert [reason for _, reason in rejects] == ["broken_record"] * 36


@pytest.mark.parametrize("pattern", ["", "*", "*/"])
def test_a_glob_of_folders_gives_the_sets_that_their_parent_does(spark, tmp_path, pattern):
    write(
        tmp_path,
        {"fire/a.txt": "A", "fire/monday/b.txt": "B", "storm/monday/c.txt": "C", "strike/d.txt": "D"},
    )
    expected = [("fire", "A"), ("fire/monday", "B"), ("storm/monday", "C"), ("strike", "D")]
    assert read(spark, f"{tmp_path}/{pattern}") == (expected, [])


@pytest.mark.parametrize("pattern", ["*", "*/*.txt"])
def test_a_glob_may_match_just_one_set(spark, tmp_path, pattern):
    assert read(spark, write(tmp_path, {"fire/a.txt": "A"}) / pattern) == ([("fire", "A")], [])


@pytest.mark.parametrize(("name", "content"), [("q.xlsx", "PK"), ("q.csv", ""), ("q.parquet", "cut short")])
def test_queries_that_cannot_be_read_at_all_stop_the_run(spark, tmp_path, name, content):
    with pytest.raises(DensumError, match="no query could be read"):
        read_queries(spark, str(write(tmp_path, {name: content}) / name), Settings())


def test_a_callers_columns_are_named_converted_and_grouped(spark):
    frame = spark.sql("""
        SELECT named_struct('id', id) AS product, array('One.', 'Two.') AS body, doc_id,
               timestamp'2024-01-31 10:00:00Z' AS date
        FROM VALUES (1e10D, X'61'), (2.5D, X'ff'), (double('nan'), NULL) AS t(id, doc_id)
    """)
    rows = to_records(frame, Settings(set_column="product.id", text_column="body")).collect()
    assert [row[:2] for row in rows] == [("10000000000", "a"), ("2.5", "FF"), (None, None)]
    assert datetime.datetime.fromisoformat(rows[0].date).timestamp() == 1706695200
    alone = to_records(frame, Settings(per_document=True, text_column="body")).collect()
    assert [row.set_id for row in alone] == ["a", "FF", hashlib.sha256(b"One.\n\nTwo.").hexdigest()[:16]]
    assert to_records(frame, Settings(one_set=True, text_column="body")).first().set_id == "all"


def test_catalog_tables(spark, tmp_path):
    write(tmp_path, {"a.parquet": {"set_id": ["a"], "text": ["Listed."]}})
    spark.read.parquet(str(tmp_path)).createOrReplaceTempView("reading_articles")
    found = read_documents(spark, ["reading_articles"], Settings(format="table"))
    assert outcome(found.records) == ([("a", "Listed.")], [])
    assert (found.size, found.roots) == (len("Listed."), [f"file:{tmp_path}"])


def test_another_file_system(spark, tmp_path):
    write(tmp_path, {"x/a/one two.txt": "One.", "x/a/.hidden": "x", "y/b/two.txt": "Two."})
    session = spark.newSession()
    session.conf.set("fs.viewfs.mounttable.reading.link./data", tmp_path.as_uri())
    expected = [("a", "One."), ("b", "Two.")], [(".hidden", "skipped_file")]
    assert read(session, "viewfs://reading/data/{x,y}") == expected


@pytest.mark.parametrize(
    ("name", "settings", "error", "message"),
    [
        ("none.csv", {"allow_empty": True}, DensumError, "no such file or folder"),
        ("*.orc", {}, DensumError, "no such file or folder"),
        ("a.parquet", {"text_column": "body"}, DensumError, r"no column 'body' \(found 'set_id', 'text'\)"),
        ("a.parquet", {"date_column": "day"}, DensumError, "no column 'day'.*--date-column"),
        ("b.csv", {"one_set": True}, DensumError, r"no column 'text' \(found 'body', 'story'\)"),
        ("a.parquet", {"where": "stars > 4"}, UsageError, "--where.*stars.*found 'set_id', 'text'"),
        ("a.parquet", {"sets_where": "a >"}, UsageError, "--sets-where.*Syntax error"),
        ("c.txt", {}, DensumError, "--one-set or --per-document"),
        ("c.txt", {"one_set": True, "where": "stars > 4"}, UsageError, "--where.*stars.*found 'doc_id'"),
        (None, {"format": "table"}, DensumError, "cannot read the table absent"),
    ],
)
def test_mistakes_get_one_line(spark, tmp_path, name, settings, error, message):
    write(
        tmp_path, {"a.parquet": {"set_id": ["a"], "text": ["A."]}, "b.csv": "story;body\n1;B.", "c.txt": "C."}
    )
    with pytest.raises(error, match=message) as raised:
        read(spark, tmp_path / name if name else "absent", **settings)
    assert "\n" not in str(raised.value)


def test_no_input_is_an_empty_input(spark, tmp_path):
    assert read(spark, tmp_path, tmp_path / "*.csv", allow_empty=True, sets_where="stars > 4") == ([], [])


def test_the_fingerprint_follows_the_files(spark, tmp_path):
    def fingerprint(*names):
        return read_documents(spark, [str(tmp_path / name) for name in names], Settings()).fingerprint

    write(tmp_path, {name: {"set_id": ["a"], "text": ["A."]} for name in ("a.parquet", "b.parquet")})
    before = fingerprint("a.parquet", "b.parquet")
    assert fingerprint("b.parquet", "a.parquet") == before
    write(tmp_path, {"b.parquet": {"set_id": ["a"], "text": ["Longer."]}})
    assert fingerprint("a.parquet", "b.parquet") != before


def test_queries_and_references_ignore_the_documents_options(spark, tmp_path):
    files = {
        "q.tsv": "story\tquery\n7\tferries\n",
        "r.parquet": {"set_id": [7], "summary": ["Ferries stopped."]},
        "nist/topics.sgml": "<topic><num> D0699A </num><title>Ferries</title><narr>Why?</narr></topic>",
        "nist/docs/D0699A/APW19990101.0001": "<DOC><TEXT>An article.</TEXT></DOC>",
        "nist/models/D0699.M.250.A.B": "A model.",
    }
    write(tmp_path, files)
    settings = Settings(set_column="story", format="orc", where="false", per_document=True)
    for reader, name, expected in [
        (read_queries, "q.tsv", ("7", "ferries")),
        (read_queries, "nist", ("D0699A", "Ferries. Why?")),
        (read_references, "r.parquet", ("7", "Ferries stopped.")),
        (read_references, "nist", ("D0699A", "A model.")),
    ]:
        assert outcome(reader(spark, str(tmp_path / name), settings).records) == ([expected], [])


@pytest.mark.parametrize("corpus", ["duc2004", "duc2006", "tac2010"])
def test_nist_corpora_as_distributed(spark, corpora, corpus):
    def rows(name):
        return [json.loads(line) for line in (corpora / corpus / name).read_text().splitlines()]

    native = corpora / corpus / "native"
    records = read_documents(spark, [str(native)], Settings()).records.collect()
    assert {row.reason for row in records} == {None, "skipped_file"}
    found = {(row.set_id, row.doc_id): row for row in records if not row.reason}
    sets = {set_id for set_id, _ in found}
    expected = {
        (row["set_id"], row["doc_id"]): row for row in rows("documents.jsonl") if row["set_id"] in sets
    }
    assert found.keys() == expected.keys()
    for key, row in expected.items():
        assert (found[key].date[:10], found[key].title) == (row["date"], row.get("title"))
        assert found[key].text.decode().split() == row["text"].split()
    models = read_references(spark, str(native / "models"), Settings()).records.collect()
    references = {(row["set_id"], row["ref_id"]) for row in rows("references.jsonl") if row["set_id"] in sets}
    assert {row[:2] for row in models} == references
    for topics in native.glob("*topics*"):
        queries = {(row["set_id"], row["query"]) for row in rows("queries.jsonl")}
        assert set(outcome(read_queries(spark, str(topics), Settings()).records)[0]) == queries
