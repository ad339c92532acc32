import pytest

from densum.formats import locations


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("ftp://ann:SECRET@host/x", "ftp://ann:***@host/x"),
        ("ftp://ann:SEC@RET@host/ann@example.com", "ftp://ann:***@host/ann@example.com"),
        ("ftp://ann@example.com:SECRET@host/x", "ftp://ann@example.com:***@host/x"),
        ("ftp://ann:1234@host:21/x", "ftp://ann:***@host:21/x"),
        ("no s3a://KEY:SEC/RET@bucket/x here", "no s3a://KEY:***@bucket/x here"),
        ("'wasbs://c@host/x?sv=1&sig=SECRET' failed", "'wasbs://c@host/x?sv=***&sig=***' failed"),
        ("https://host/x%3Fsig=SECRET", "https://host/x%3Fsig=***"),
        ("hdfs://nn:8020/user/ann@example.com", None),
        ("hdfs://[::1]:8020/user/ann@example.com", None),
        ("s3a://bucket/day=2024-01-0?/hour=1", None),
    ],
)
def test_secrets_are_hidden_and_the_rest_stays(given, shown):
    assert locations.without_secrets(given) == (shown or given)


def test_a_file_is_replaced_whole_by_its_path_or_its_uri(tmp_path):
    path = tmp_path / "a b.json.gz"
    locations.write(str(path), b"old")
    locations.write(f"file://{path}", b"new")
    assert locations.read(f"file:{path}") == locations.read(path.as_uri()) == path.read_bytes() == b"new"
    assert list(tmp_path.iterdir()) == [path]
