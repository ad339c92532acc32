import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from densum.documents import Reason
from densum.formats import nist, parsing
from densum.formats.folders import File
from densum.formats.markup import plain_text
from densum.formats.records import Content
from densum.settings import Settings

FORMATS = ["jsonl", "json", "csv", "tsv", "text", "markdown", "html", "sgml"]


def records(format, data, content=Content.DOCUMENTS, **settings):
    data = data if isinstance(data, bytes) else data.encode()
    parser = parsing.Parser(content, Settings(**settings))
    file = File("f", len(data), format, "set", "name")
    return [record for record, _ in parser.parse(file, parsing.blocks_of(io.BytesIO(data)))]


def read(format, data, **settings):
    """(set id, text) for a document, and (source, reason) for a reject."""
    found = records(format, data, **settings)
    return [(one.source, one.reason) if one.reason else (one.set_id, one.text.decode()) for one in found]


SAVED = [
    ("csv", 'set_id,text\n007,"Café, ""yes"""\n7,No\n'),
    ("csv", 'Text export\n\nsep=;\n TEXT ;Set ID;;\r\n"Café, ""yes""";007;;\r\n;;;\r\nNo; 7\r\n\x1a'),
    ("csv", 'set_id, text\r007, "Café, ""yes"""\rset_id, text\r7, No'),
    ("csv", 'set_id,text\n007,"Café, \\"yes\\""\n7,No\n'),
    ("csv", 'set_id\ttext\n007\tCafé, "yes"\n7\tNo\n'),
    ("jsonl", '{"set_id": "007", "text": "Café, \\"yes\\""}\r\n\r\n{"Text": "No", "setId": 7}'),
    ("json", '{"set_id": "007", "text": "Café, \\"yes\\""}\n{"text": "No", "set_id": 7}'),
    ("json", '[\n {"set_id": "007",\n "text": "Café, \\"yes\\""},\n {"text": "No", "set_id": 7},\n]'),
    ("json", '{"n": 2, "rows": [{"set_id": "007", "text": "Café, \\"yes\\""}, {"text": "No", "set_id": 7}]}'),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("format", "text"), SAVED)
def test_tables_as_people_save_them(format, text, encoding):
    expected = [("007", 'Café, "yes"'), ("7", "No")]
    assert read(format, text.encode(encoding)) == expected
    assert read(format, gzip.compress(text.encode(encoding))) == expected


@pytest.mark.parametrize(
    ("bad", "reason"),
    [(b'x,"never closed', "broken_record"), (b"x,one,more", "broken_record"), (b"x", "broken_record"),
     (b"x,\x81", "undecodable"), (b"\0\0", "undecodable")],
)  # fmt: skip
@pytest.mark.parametrize("last", [b"c,C", b'c,"C"'])
def test_a_bad_csv_row_costs_only_itself(bad, reason, last):
    data = b"\n".join([b"set_id,text", 'a,"é\n\né"'.encode(), bad, b"b,B", last])
    assert read("csv", data) == [("a", "é\n\né"), ("f:5", reason), ("b", "B"), ("c", "C")]


def test_tsv_needs_no_quoting():
    texts = ['"Great', 'It is 5"', '"Fine" it says']
    assert read("tsv", "set_id\ttext\n" + "".join(f"a\t{text}\n" for text in texts)) == [
        ("a", t) for t in texts
    ]


@pytest.mark.parametrize(
    "bad", [b'{"text": "cut', b"7", b'{"text": {"a": 1}}', b"\0\0", b"{\x81}", b"[" * 9999], ids=len
)
def test_a_bad_json_line_costs_only_itself(bad):
    good = '{"set_id": "a", "text": "é"}'.encode()
    reject, *rest = read("jsonl", b"\n".join([bad, good, good]))
    assert (reject[0], rest) == ("f:1", [("a", "é")] * 2)


def test_a_bad_array_element_costs_only_itself():
    good = ' {"set_id": "a", "text": "é"},'.encode()
    data = b"\n".join([b"[", good, b' {"text":\n"\x81"},', good])
    assert read("json", data) == [("a", "é"), ("f:3", "broken_record"), ("a", "é"), ("f:5", "broken_record")]


def test_nested_fields_and_named_encodings():
    data = '{"product": {"id": 7}, "text": ["Река.", "Мост."]}'
    for encoding in "cp1251", "utf-16-be":
        found = read("jsonl", data.encode(encoding), set_column="product.id", encoding=encoding)
        assert found == [("7", "Река.\n\nМост.")]


@pytest.mark.parametrize("format", FORMATS)
def test_a_bad_file_is_one_reject(format, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_WHOLE", 500_000)
    assert read(format, b"PK\3\4\x14\0\0\0\n\x81\n\0") == [("f", "binary_file")]
    assert read(format, gzip.compress(b"a" * 10**6)) == [("f", "file_too_large")]
    assert read(format, gzip.compress("a\n".encode("utf-16") * 10**5)) == [("f", "file_too_large")]
    assert read(format, gzip.compress(b"cut short")[:-9]) == [("f", "broken_record")]


def test_sgml_articles():
    found = records(
        "sgml",
        """<DOC><DOCNO> AP880131-0001 </DOCNO><HEAD>Port
        shut</HEAD><TEXT>\n   Ships &AMP; boats\nwait. &QL;\n   Rain fell.</TEXT></DOC>
        <doc id="XIN_ENG_20050131.0002"><text><p>One.</p><annotation>(MORE)</annotation><p>Two.</p></text>""",
    )
    assert [one[1:5] for one in found] == [
        ("AP880131-0001", b"Ships & boats\nwait.\n\nRain fell.", "1988-01-31", "Port shut"),
        ("XIN_ENG_20050131.0002", b"One.\n\nTwo.", "2005-01-31", None),
    ]


def test_model_names():
    names = ["D0602.M.250.B.D", "d30001.m.100.t.a", "D1001-A.M.100.A.H", "D1001-B.M.100.A.H", "notes.txt"]
    expected = [("D0602B", "D"), ("d30001t", "A"), ("D1001A", "H"), ("D1001A-B", "H"), None]
    assert list(map(nist.model, names)) == expected


PIECES = [
    "set_id,text\n", "text\tset_id\n", '{"text": ', '"\\ud800"', "<DOC>", "<TEXT>", "<topic>", "<title>",
    "<p>", "<ul>", "<a ", "<!--", "&#", "---\n", "title:", "NaN", "9", "a",
    *'{}[]",:;\\<>&*#\t\r\n \0é',
]  # fmt: skip
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
BYTES = st.binary() | st.builds(str.encode, TEXTS, st.sampled_from(["utf-8", "utf-16"]))


@pytest.mark.parametrize("format", FORMATS)
@given(start=st.sampled_from([b"", b"set_id,text\n", b"[{}", b"\x1f\x8b"]), data=BYTES)
def test_any_bytes_give_documents_or_rejects(format, start, data):
    for content in Content:
        for record in records(format, start + data, content):
            assert record.reason is None or (record.reason in list(Reason) and record.detail)
            assert record.source.startswith("f")


@given(TEXTS)
def test_stripping_html_keeps_the_text_before_it(text):
    assert plain_text(f"Shut. {text}").startswith("Shut.")


@pytest.mark.parametrize(
    ("format", "start", "piece"),
    [
        ("csv", "set_id,text\n", 'a","b\n'), ("csv", "set_id,text\n", 'a,"b\n'), ("json", "[\n", "{,\n"),
        ("sgml", "<DOC><TEXT>", "<a "), ("sgml", "<DOC>", "<TEXT>"), ("sgml", "<DOC><TEXT>&#", "9"),
        ("html", "", "<ul><li>"), ("html", "&#", "9"), ("markdown", "---\na:", "\n---x"),
        ("text", "<p>a", " "), ("text", "<p>a", "\n "), ("text", "<p>a", "\n"),
        ("text", "", "<b a="), ("text", "<b>", "<!--"),
    ],
)  # fmt: skip
def test_repetitive_input_is_read(format, start, piece):
    """At this length anything quadratic would hang."""
    found = records(format, start + piece * 30_000 + "<b>")
    assert found
    assert all(len(plain_text(text := (one.text or b"").decode())) <= len(text) for one in found)
