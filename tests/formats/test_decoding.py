import pytest
from hypothesis import given
from hypothesis import strategies as st

from densum.formats.decoding import BAD_LINE, decode, decode_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "Öl", "¿Qué? “€5”", '<meta charset="cp1252">é'])
def test_usual_encodings_need_no_name(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["cp1251", "KOI8-R", "shift_jis", "utf-16-le", "utf-8-sig"])
def test_a_named_encoding(encoding):
    assert decode("Река".encode(encoding), encoding) == "Река"


@pytest.mark.parametrize(("data", "encoding"), [(b"PK\3\4\0", None), (b"\x81", None), (b"caf\xe9", "utf-8")])
def test_other_bytes_are_refused(data, encoding):
    with pytest.raises(ValueError, match="text"):
        decode(data, encoding)


def test_a_corrupt_line_leaves_its_neighbours_alone():
    blocks = ["é\n".encode() + b"caf\xe9\r\n", b"\x81\n" + "ü\u2028".encode()]
    assert list(decode_lines(blocks)) == ["é\n", "café\r\n", BAD_LINE, "ü\u2028"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Река вышла из берегов, и школы закрыты."),
        ("latin2", "Řeka zaplavila město a školy jsou zavřené."),
        ("gbk", "河水淹没了城镇，学校已经停课。"),
        ("euc-kr", "강이 범람해서 학교가 문을 닫았다."),
        ("shift_jis", "川が町に氾濫し、学校は休校になりました。"),
        ("koi8-r", '<meta charset="koi8-r">\nДа'),
    ],
)
def test_a_legacy_encoding_is_detected(encoding, text):
    assert decode(text.encode(encoding)) == text
    text = "The port closed.\n" * 500 + text
    assert "".join(decode_lines([text.encode(encoding)])) == text


@pytest.mark.parametrize("data", ["Река".encode()[:-1], "“Shut”".encode()[3:-1], b"\xd0 " + "Река".encode()])
def test_damaged_utf8_is_not_taken_for_another_encoding(data):
    assert list(decode_lines([data])) == [BAD_LINE]
