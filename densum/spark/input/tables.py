"""Tables that only Spark's catalog or a connector can read."""

import re
from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from densum.errors import DensumError
from densum.formats.folders import HIDDEN, partitions
from densum.formats.lakes import iceberg_versions
from densum.formats.listing import Lake
from densum.spark.failures import root_cause
from densum.spark.filesystem import HadoopPath
from densum.spark.input.columns import quoted

# The options of spark-submit that add each connector.
_CONNECTORS = {
    "delta": "--packages io.delta:delta-spark_{spark}_2.13:VERSION"
    " --conf spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension"
    " --conf spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "iceberg": "--packages org.apache.iceberg:iceberg-spark-runtime-{spark}_2.13:VERSION",
    "hudi": "--packages org.apache.hudi:hudi-spark{spark}-bundle_2.13:VERSION"
    " --conf spark.serializer=org.apache.spark.serializer.KryoSerializer",
}
_NO_CONNECTOR = re.compile("DATA_SOURCE_NOT_FOUND|DELTA_CONFIGURE_SPARK_SESSION")


def catalog_table(spark: SparkSession, name: str) -> DataFrame:
    try:
        return spark.table(name)
    except AnalysisException as error:
        raise DensumError(f"cannot read the table {name}: {root_cause(error).partition('. ')[0]}") from None


def lake_table(spark: SparkSession, lake: Lake) -> DataFrame:
    """The live rows of the parts that were asked for."""
    try:
        frame = spark.read.format(lake.kind).load(_address(spark, lake))
    except (Py4JJavaError, PySparkException) as error:
        if not _NO_CONNECTOR.search(str(error)):
            raise
        raise DensumError(
            f"{lake.root} is a lake table ({lake.kind.title()}), whose files also hold deleted rows, and this"
            f" Spark has no connector for it; give spark-submit {_connector(spark, lake.kind)}"
        ) from None
    wanted = [re.sub("^data(/|$)", "", part) if lake.kind == "iceberg" else part for part in lake.wanted]
    wanted = [
        part for part in wanted if not re.match(r"metadata|deletion_vector", part) and not HIDDEN.match(part)
    ]
    if "" in wanted:
        return frame
    return frame.where(reduce(or_, (_in_partition(frame, lake, part) for part in wanted), F.lit(False)))


def measured(records: DataFrame) -> tuple[int, str]:
    """The bytes of text, and a fingerprint. Files would not do: a log changes with every new partition."""
    values: Sequence[Column] = [
        F.col(quoted(name)).cast("binary" if name == "text" else "string") for name in records.columns
    ]
    hashes = F.sum(F.xxhash64(*values).cast("decimal(38, 0)"))
    [(size, total)] = records.select(F.sum(F.length("text")), hashes).collect()
    return size or 0, str(total)


def _address(spark: SparkSession, lake: Lake) -> str:
    if lake.kind != "iceberg":
        return lake.root
    metadata = HadoopPath.named(spark, lake.root) / "metadata"
    if "version-hint.text" in (names := metadata.names()):
        return lake.root
    (number, newest), *older = iceberg_versions(names)  # A catalog keeps this table.
    if older and older[0][0] == number:
        raise DensumError(f"only its catalog knows the state of {lake.root}; name it with --format table")
    return (metadata / newest).uri


def _connector(spark: SparkSession, kind: str) -> str:
    line = ".".join(spark.version.split(".")[:2])
    return _CONNECTORS[kind].format(spark=line)


def _in_partition(frame: DataFrame, lake: Lake, part: str) -> Column:
    if lake.kind == "hudi" and not part.endswith(".parquet"):
        return F.concat("_hoodie_partition_path", F.lit("/")).startswith(f"{part}/")
    values, kinds = partitions(f"/{part}/"), dict(frame.dtypes)
    if len(values) != len(part.split("/")) or not values.keys() <= kinds.keys():
        raise DensumError(
            f"{part} is no partition by the columns of the table {lake.root}, and its files may hold deleted"
            " rows; name the table, and choose rows with --where"
        )
    if lake.kind == "iceberg":  # It spells its folders as the fields of a web form are spelled.
        values = partitions(f"/{part.replace('+', ' ')}/".replace("=null/", "=__HIVE_DEFAULT_PARTITION__/"))
    tests = (F.col(quoted(name)).eqNullSafe(F.lit(value).cast(kinds[name])) for name, value in values.items())
    return reduce(and_, tests)
