"""Real tables with deleted rows, through their connectors and a Hive metastore."""

import pytest

from densum.errors import DensumError
from densum.settings import Settings
from densum.spark.input.reading import read_documents
from tests.cluster.jars import jars
from tests.spark.input.inputs import outcome, read

pytestmark = pytest.mark.cluster

ROWS = "VALUES ('s', 'Live.', 1), ('s', 'Deleted.', 1), ('s', 'Later.', 2)"
COLUMNS = "(set_id string, text string, day int)"


@pytest.fixture(params=["delta", "iceberg"])
def lake(request, spark, tmp_path):
    """A table's name in SQL, its folder, and the folder of its partitions."""
    folder = tmp_path / "db/reviews"
    name, partitions = f"delta.`{folder}`", folder
    if request.param == "iceberg":
        if not jars("iceberg"):
            pytest.skip("Iceberg has no runtime for Spark 4.3, and the one for 4.1 does not load")
        spark.conf.set("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
        spark.conf.set("spark.sql.catalog.ice.type", "hadoop")
        spark.conf.set("spark.sql.catalog.ice.warehouse", str(tmp_path))
        name, partitions = "ice.db.reviews", folder / "data"
    spark.sql(f"CREATE TABLE {name} {COLUMNS} USING {request.param} PARTITIONED BY (day)")
    spark.sql(f"INSERT INTO {name} {ROWS}")
    spark.sql(f"DELETE FROM {name} WHERE text = 'Deleted.'")
    assert "Deleted." in [
        row.text for row in spark.read.parquet(*map(str, folder.rglob("day=1/*.parquet"))).collect()
    ]
    return name, folder, partitions


def test_only_live_rows_are_read_however_the_table_is_given(spark, lake):
    name, folder, partitions = lake
    for given in (folder.parent, partitions / "day=*"):
        assert read(spark, given) == ([("s", "Later."), ("s", "Live.")], [])
    assert read(spark, partitions / "day=1") == ([("s", "Live.")], [])
    with pytest.raises(DensumError, match="name the table"):
        read(spark, partitions / "day=1/*.parquet")

    def night():
        return read_documents(spark, [str(folder)], Settings(where="day = 2"))

    before = night()
    assert (outcome(before.records), before.size) == (([("s", "Later.")], []), len("Later."))
    spark.sql(f"INSERT INTO {name} VALUES ('s', 'Tomorrow.', 3)")
    (folder / "metadata/version-hint.text").unlink(missing_ok=True)  # As when a catalog keeps the table.
    assert night().fingerprint == before.fingerprint
    spark.sql(f"DELETE FROM {name} WHERE day = 2")
    assert night().fingerprint != before.fingerprint


def test_a_hive_site_file_makes_its_tables_known(spark):
    spark.sql(f"CREATE TABLE reviews {COLUMNS} STORED AS TEXTFILE")  # Only Hive knows this format.
    spark.sql(f"INSERT INTO reviews {ROWS}")
    assert read(spark, "default.reviews", format="table", where="day = 2") == ([("s", "Later.")], [])


def test_a_real_streaming_sink_with_a_replayed_batch(spark, tmp_path):
    source, sink = str(tmp_path / "source"), tmp_path / "sink"
    spark.sql("SELECT 's' set_id, 'Once.' text, 'a b:c' day").write.json(source)
    writer = spark.readStream.schema("set_id string, text string, day string").json(source).writeStream
    writer = writer.partitionBy("day").trigger(availableNow=True)
    writer.start(str(sink), "parquet", checkpointLocation=str(tmp_path / "checkpoint")).awaitTermination()
    [file] = sink.glob("*/*.parquet")
    file.with_name("part-replayed.parquet").write_bytes(file.read_bytes())
    assert read(spark, sink) == ([("s", "Once.")], [("part-replayed.parquet", "skipped_file")])
