"""The SQL of a filter: comparing strings by what they mean, and ruling out partition folders."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import types as T

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_UNREAD = rf"{_STRING}|--[^\n]*|/\*.*?\*/"
_NAME = r"(?:`[^`]+`|[^\W\d]\w*)(?:\.(?:`[^`]+`|\w+))*"
_TOKEN = re.compile(rf"(?s){_UNREAD}|{_NAME}|\S")
_VALUE = r"""(?:-?\d+(?:\.\d+)?(?![\w.])|'\d{4}-\d\d-\d\d[^'\\]*'|"\d{4}-\d\d-\d\d[^"\\]*")"""
_OPERATOR = r"(?:<=|>=|<>|!=|==|=|<|>)"
_COMPARISON = re.compile(
    rf"""(?isx) (?P<start>(?:^|[(,]|\b(?:and|or|not|when)\b)\s*)
    (?P<comparison>
        (?P<left>{_NAME})\s*
        (?:{_OPERATOR}\s*{_VALUE} | (?:not\s+)?between\s+{_VALUE}\s+and\s+{_VALUE}
           | (?:not\s+)?in\s*\(\s*{_VALUE}(?:\s*,\s*{_VALUE})*\s*\))
        | {_VALUE}\s*{_OPERATOR}\s*(?P<right>{_NAME})
    )(?=\s*(?:$|[),]|(?:and|or|then)\b))
    | {_UNREAD} | `[^`]+`"""
)
# These have a value in any table, but not the row's: where no column is named user, it is the session's user.
_OF_THE_ROW = re.compile(r"(?i)\b((rand\w*|uuid|input_file_name)\s*\(|(current_|session_)?user\b)")


def by_meaning(sql: str, frame: DataFrame) -> str:
    """The filter, with a string column compared to a number as a number and to a date as an instant.

    Spark would not read '3.5' as a number to compare it with 3, and it compares dates as spelled.
    """
    strings = set(_string_columns(frame.schema))

    def rewritten(found: re.Match[str]) -> str:
        side = "left" if found["left"] else "right"
        if not found[side] or found[side].replace("`", "").lower() not in strings:
            return found[0]
        before = sql[found.start("comparison") : found.start(side)]
        after = sql[found.end(side) : found.end()]
        quoted = {value[0] in "'\"" for value in re.findall(_VALUE, f"{before} {after}")}
        if quoted == {False}:  # A double would take two long ids for one.
            kind = "decimal(38, 10)" if re.search(r"\d{15}", before + after) else "double"
            return f"{found['start']}{before}try_cast({found[side]} AS {kind}){after}"
        if quoted != {True}:
            return found[0]
        before, after = (re.sub(_STRING, r"try_cast(\g<0> AS timestamp)", part) for part in (before, after))
        as_instants = f"{before}try_cast({found[side]} AS timestamp){after}"
        return f"{found['start']}coalesce({as_instants}, {found['comparison']})"

    return _COMPARISON.sub(rewritten, sql)


def _string_columns(schema: T.StructType, above: str = "") -> Iterator[str]:
    for field in schema.fields:
        if isinstance(field.dataType, T.StructType):
            yield from _string_columns(field.dataType, f"{above}{field.name.lower()}.")
        elif isinstance(field.dataType, T.StringType):
            yield above + field.name.lower()


def may_match(spark: SparkSession, sql: str, folders: Sequence[Mapping[str, str | None]]) -> list[bool]:
    """For the partition values of each folder, whether a row in it could pass the filter."""
    words = {word.strip("`").lower() for word in _TOKEN.findall(sql)}
    named = [tuple({k.lower(): v for k, v in one.items() if k.lower() in words}.items()) for one in folders]
    passing = {()}
    for keys in {tuple(key for key, _ in pairs) for pairs in named if pairs}:
        alike = [pairs for pairs in set(named) if tuple(key for key, _ in pairs) == keys]
        passing.update(compress(alike, _evaluated(spark, sql, keys, [[v for _, v in one] for one in alike])))  # type: ignore[arg-type]
    return [pairs in passing for pairs in named]


def _evaluated(
    spark: SparkSession, sql: str, keys: Sequence[str], rows: list[list[str | None]]
) -> list[bool]:
    """Spark works on a table of literals in the driver, with no job."""

    def literal(value: str | None) -> str:
        return "string(NULL)" if value is None else f"string(X'{value.encode(errors='replace').hex()}')"

    values = ", ".join(f"({number}, {', '.join(map(literal, row))})" for number, row in enumerate(rows))
    frames = [spark.sql(f"VALUES {values}").toDF("__folder", *keys)]
    if re.search(r"""['"]-?[\d.]+['"]""", sql):  # To the text formats these are numbers, so 10 > '9'.
        frames.append(
            frames[0].selectExpr("__folder", *(f"try_cast(`{key}` AS double) `{key}`" for key in keys))
        )
    passing = set()
    for frame in frames:
        passing |= {row[0] for row in frame.where(implied(sql, frame)).select("__folder").collect()}
    return [number in passing for number in range(len(rows))]


def implied(sql: str, frame: DataFrame) -> str:
    """A condition on the frame's columns that holds wherever the filter does."""
    for word in ("or", "and"):
        if len(parts := _split(sql, word)) > 1:
            return f" {word} ".join(f"({implied(part, frame)}\n)" for part in parts)
    if inner := re.fullmatch(r"(?s)\s*\((.*)\)\s*", sql):
        depths = [depth for _, depth in _tokens(sql)]
        if 0 not in depths[:-1]:
            return implied(inner[1], frame)
    condition = by_meaning(sql, frame)
    try:
        frame.where(condition)
    except PySparkException:  # It needs the rows' own columns.
        return "true"
    return "true" if _OF_THE_ROW.search(sql) else condition


def _split(sql: str, word: str) -> list[str]:
    parts, start, in_between = [], 0, False
    for token, depth in _tokens(sql):
        said = "" if depth else token[0].lower()
        if said == "between" or (in_between and said == "and"):
            in_between = said == "between"
        elif said == word:
            parts.append(sql[start : token.start()])
            start = token.end()
    return [*parts, sql[start:]]


def _tokens(sql: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, and how many brackets and CASEs are open after it."""
    opened: list[str] = []
    for token in _TOKEN.finditer(sql):
        said = token[0].lower()
        if opened and said == opened[-1]:
            opened.pop()
        elif said in ("(", "case"):
            opened.append(")" if said == "(" else "end")
        yield token, len(opened)
