import pytest

from densum.settings import Settings
from densum.spark.input.conditions import may_match
from densum.spark.input.reading import read_documents
from tests.spark.input.inputs import outcome, read, write


@pytest.mark.parametrize(
    ("where", "days"),
    [
        ("day = 2", "2"),
        ("DAY > 2 AND stars > 4", "10"),
        ("stars > 4 AND `day` BETWEEN 1 AND 2", "1 2"),
        ("(day = 1 AND stars > 4) OR (day = 10 AND text = ') or (')", "1 10"),
        ("day = 1 OR stars > 4", "1 2 10"),
        ("NOT (day = 1 AND stars > 4)", "1 2 10"),
        ("CASE WHEN stars > 4 AND day = 1 AND stars < 9 THEN false ELSE true END", "1 2 10"),
        ("stars BETWEEN 1 AND day -- AND day = 1", "1 2 10"),
        ("day > '9'", "10"),
        ("user = 'ann' AND day = 1", "1"),
    ],
)
def test_only_folders_that_cannot_match_are_ruled_out(spark, where, days):
    folders = [{"day": day} for day in ("1", "2", "10")]
    *kept, plain = may_match(spark, where, [*folders, {}])
    assert [one["day"] for one, keep in zip(folders, kept, strict=True) if keep] == days.split()
    assert plain


def test_a_night_is_read_sized_and_fingerprinted_alone(spark, tmp_path):
    def night(path):
        return read_documents(spark, [str(path)], Settings(where="day = 2"))

    row = {"set_id": ["s"], "text": ["Parquet."]}
    write(tmp_path, {"day=2/a.parquet": row, "day=2/b.jsonl": [{"set_id": "s", "text": "Lines."}]})
    alone = night(tmp_path / "day=2")
    write(tmp_path, {"day=1/a.jsonl": "broken\n" * 20, "day=3/a.parquet": "cut short", "_SUCCESS": ""})
    among = night(tmp_path)
    assert outcome(among.records) == ([("s", "Lines."), ("s", "Parquet.")], [])
    assert (among.size, among.files, among.fingerprint) == (alone.size, 2, alone.fingerprint)


def test_what_lies_beside_the_partitions_does_not_spoil_an_empty_night(spark, tmp_path):
    write(
        tmp_path, {"day=1/a.jsonl": [{"set_id": "s", "text": "A"}], "README.md": "About.", "logo.png": "PNG"}
    )
    night = read_documents(spark, [str(tmp_path)], Settings(where="day = 2"))
    assert outcome(night.records) == ([], [("README.md", "skipped_file"), ("logo.png", "skipped_file")])
    assert not night.loss.all_skipped


def test_a_column_with_words_in_it_is_still_compared_by_number(spark, tmp_path):
    write(tmp_path, {"a.csv": "set_id,text,stars\ns,A,3.5\ns,B,5\ns,C,unrated\ns,D,3\n"})
    assert read(spark, tmp_path, where="stars > 3") == ([("s", "A"), ("s", "B")], [])


def test_an_instant_is_compared_in_utc_however_it_is_spelled(spark, tmp_path):
    spellings = {"A": "2024-01-30T23:00:00-05:00", "B": "2024-01-31 04:00", "C": "2024-01-31T04:00:00+09:00"}
    files = {
        "a.jsonl": [{"set_id": "j", "text": text, "date": date} for text, date in spellings.items()],
        "b.parquet": {"set_id": ["p"] * 3, "text": list(spellings), "date": list(spellings.values())},
    }
    zones = spark._jvm.java.util.TimeZone
    own = zones.getDefault()
    zones.setDefault(zones.getTimeZone("Asia/Tokyo"))
    try:
        documents, _ = read(spark, write(tmp_path, files), where="date >= '2024-01-31'")
    finally:
        zones.setDefault(own)
    assert documents == [(name, text) for name in "jp" for text in "AB"]


def test_records_of_another_kind_need_no_text_if_the_filter_leaves_them_out(spark, tmp_path):
    rows = [
        {"set_id": "s", "kind": "review", "text": "A"},
        {"kind": "click"},
        {"kind": "review", "body": "B"},
    ]
    expected = [("s", "A")], [("a.jsonl:3", "broken_record")]
    assert read(spark, write(tmp_path, {"a.jsonl": rows}), where="kind = 'review'") == expected
