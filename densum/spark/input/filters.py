"""The parts of an input into one DataFrame, filtered and given their sets as the settings say."""

from collections.abc import Iterator, Sequence
from functools import reduce

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from densum.documents import id_of_text
from densum.errors import UsageError
from densum.formats.records import ONE_SET, Record, listed
from densum.settings import Settings, option
from densum.spark.input.carried import with_carried
from densum.spark.input.columns import Part, fields_of, quoted
from densum.spark.input.conditions import by_meaning


def filter_sql(settings: Settings) -> str:
    """Both filters in lower case, to look for a column's name in."""
    return f"{settings.where or ''} {settings.sets_where or ''}".strip().lower()


def combined(parts: Sequence[Part], settings: Settings) -> DataFrame:
    parts = with_carried(parts, settings)
    if sql := filter_sql(settings):
        parts = list(_with_the_same_columns(parts, sql))
    records = reduce(lambda these, those: these.union(those), (_filtered(part, settings) for part in parts))
    if settings.one_set or settings.per_document:
        records = records.withColumn("set_id", F.lit(ONE_SET) if settings.one_set else _own_id())
    if not settings.sets_where:
        return records
    # A semi join, but one that keeps the rejects and so needs no third scan to find them.
    chosen = records.where("matches").select("set_id", F.lit(True).alias("chosen")).distinct()
    joined = records.join(chosen, "set_id", "left")
    return joined.where("chosen OR matches OR reason IS NOT NULL").select(*Record._fields)


def _own_id() -> Column:
    given = F.when(F.col("doc_id").rlike(r"(?U)\S"), F.col("doc_id"))
    hashed = F.udf(lambda text: None if text is None else id_of_text(text), useArrow=False)
    return F.coalesce(given, hashed(F.when(given.isNull(), F.col("text"))))


def _with_the_same_columns(parts: Sequence[Part], sql: str) -> Iterator[Part]:
    """Each part, with nulls for the columns that a filter names and only other parts have."""
    kinds = [{name.lower(): kind for name, _, kind in fields_of(part.frame.schema)} for part in parts]
    named = {name: kind for own in kinds for name, kind in own.items() if name.rpartition(".")[2] in sql}
    found = {name for part in parts for name in part.found}
    for part, own in zip(parts, kinds, strict=True):
        frame = part.frame
        for name in sorted(named.keys() - own.keys()):
            top, _, inner = name.partition(".")
            nulls = F.lit(None).cast(named[name])
            if not inner or top not in named:
                frame = frame.withColumn(name, nulls)
            elif isinstance(own.get(top, named[top]), StructType):
                frame = frame.withColumn(top, F.col(quoted(top)).withField(inner, nulls))
        yield part._replace(frame=frame, found=found) if part.found else part


def _filtered(part: Part, settings: Settings) -> DataFrame:
    frame = part.frame
    record = [column.alias(name) for name, column in zip(Record._fields, part.record, strict=True)]
    unreadable = part.record[Record._fields.index("reason")].isNotNull()
    if settings.where:
        frame = frame.where(unreadable | _condition(part, "where", settings.where))
    if settings.sets_where:
        record.append((~unreadable & _condition(part, "sets_where", settings.sets_where)).alias("matches"))
    return frame.select(*record)


def _condition(part: Part, setting: str, sql: str) -> Column:
    if not part.found:  # Rejects alone have no columns to test.
        return F.lit(False)
    meant = by_meaning(sql, part.frame)
    try:
        part.frame.where(meant)
    except AnalysisException as error:
        said = str(error).strip().partition("\n")[0].partition(" Did you mean")[0].partition(" SQLSTATE")[0]
        raise UsageError(f"{option(setting)} {sql!r}: {said} (columns {listed(part.found)})") from None
    return F.expr(meant)
