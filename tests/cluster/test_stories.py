import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.stories.feeds import by_set, invented, night

pytestmark = pytest.mark.cluster


def test_a_feed_too_large_for_one_part_has_the_stories_of_one_process(cluster, tmp_path):
    feed = [{"doc_id": one["doc_id"], "text": one["text"]} for one in invented([500, *[5] * 2000])]
    pq.write_table(pa.Table.from_pylist(feed), tmp_path / "feed.parquet")
    done = cluster.submit(
        tmp_path / "feed.parquet", "--stories", "--method", "lead", "--output", tmp_path / "run"
    )
    assert done.returncode == 0, done.stdout
    found = {
        row["set_id"]: row["n_documents"] for row in pq.read_table(tmp_path / "run/summaries").to_pylist()
    }
    assert found == by_set(night(feed, stories=True, method="lead"), "n_documents")
    assert 1980 < len(found) < 2020
