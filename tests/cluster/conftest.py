import pyarrow.parquet as pq
import pytest

from densum.cli import main
from densum.output.manifest import TABLES
from densum.output.runs import Run
from tests.cluster.standalone import SAMPLE, Cluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture(scope="session")
def result_of():
    def result(folder):
        """A finished run's counts and rows, without the times."""
        rows = {name: pq.read_table(folder / name).to_pylist() for name in TABLES}
        tables = {name: sorted(repr(row | {"seconds": 0}) for row in rows[name]) for name in TABLES}
        return {"counts": Run(str(folder)).manifest["counts"], **tables}

    return result


@pytest.fixture(scope="session")
def local_result(spark, result_of, tmp_path_factory):
    """What local mode makes of the sample."""
    folder = tmp_path_factory.mktemp("local") / "run"
    assert main(["summarize", str(SAMPLE), "--output", str(folder)]) == 0
    return result_of(folder)


@pytest.fixture(scope="session")
def old_run(spark, tmp_path_factory):
    """A run of other settings, in one partition, with a user's file in it."""
    folder = tmp_path_factory.mktemp("old") / "run"
    assert (
        main(["summarize", str(SAMPLE), "--output", str(folder), "--words", "30", "--partitions", "1"]) == 0
    )
    (folder / "notes.txt").write_text("mine")
    return folder
