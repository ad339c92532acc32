"""Dates as people write them, into numbers that order a set's documents."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import Any

lazy from dateutil import parser

_NUMBER = re.compile(r"-?\d{1,19}(\.\d+)?([eE]\+?\d\d?)?", re.ASCII)
DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
# dateutil reads GMT+0200 as POSIX does, with the sign reversed. JavaScript adds the zone's name.
_ZONE_AND_OFFSET = re.compile(r"(?i)(?:GMT|UTC) ?([+-][\d:]+)(?: \(.*\))?")
_COMPACT = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_SPREADSHEET_DAY_OF_1970 = 25_569
_NO_YEAR = datetime(4, 1, 1)
_LONGEST = 100

Readings = tuple[float | None, float | None]  # Day first, month first.


def timestamps(dates: Sequence[str | date | None], order: str | None) -> list[float | None]:
    """Seconds since 1970 for one set's dates, or None where there is no readable date.

    01/02/2024 is read by `order` ("dmy" or "mdy"), or else as the other dates prove. If that leaves
    two readings which order the documents differently, this raises `ValueError`.
    """
    if not any(dates):
        return [None] * len(dates)
    readings = [_readings(value) for value in dates]
    dmy, mdy = [pair[0] for pair in readings], [pair[1] for pair in readings]
    if dmy == mdy or (order := order or proved_order(dates)):
        return mdy if order == "mdy" else dmy
    dmy = [second if first is None else first for first, second in readings]
    mdy = [first if second is None else second for first, second in readings]
    if _ranks(dmy) != _ranks(mdy):
        value = next(value for value, first, second in zip(dates, dmy, mdy, strict=True) if first != second)
        raise ValueError(f"the date {value!r} can be read day first or month first; give --date-order")
    return dmy


def proved_order(dates: Iterable[str | date | None]) -> str | None:
    """The order of day and month, if some of the dates can be read only in it and none only in the other."""
    pairs = map(_readings, dates)
    proved = {"mdy" if dmy is None else "dmy" for dmy, mdy in pairs if (dmy is None) != (mdy is None)}
    return proved.pop() if len(proved) == 1 else None


def _ranks(times: Sequence[float | None]) -> list[int]:
    known = [time for time in times if time is not None]
    rank_of_time = {time: rank for rank, time in enumerate(sorted(set(known)))}
    return [rank_of_time[time] for time in known]


def _readings(value: str | date | None) -> Readings:
    if value is None:
        return None, None
    text = str(value).strip()
    if text[4:5] == "-":
        try:
            time = _seconds(datetime.fromisoformat(text))
        except ValueError:
            pass
        else:
            return time, time
    return _other_readings(text) if len(text) <= _LONGEST else (None, None)


@lru_cache(maxsize=20_000)
def _other_readings(text: str) -> Readings:
    if found := DAY_AND_MONTH.search(text):
        first, _, second, year = found.groups()
        year = str(_full_year(int(year)))
        before, after = text[: found.start()], text[found.end() :]
        dmy = _spelled(f"{before}{year}-{second}-{first}{after}") if int(second) <= 12 else None
        mdy = _spelled(f"{before}{year}-{first}-{second}{after}") if int(first) <= 12 else None
        return dmy, mdy
    time = _counted(text) if _NUMBER.fullmatch(text) else _spelled(text)
    return time, time


def _counted(text: str) -> float:
    """20240131, a spreadsheet's serial day, or the time since 1970 in seconds or a smaller unit."""
    digits = text.removesuffix(".0")
    if digits.startswith(("18", "19", "20")) and len(digits) in _COMPACT:
        with suppress(ValueError):
            return _seconds(datetime.strptime(digits, _COMPACT[len(digits)]))
    number = float(text)
    if 0 <= number < 100_000:
        return (number - _SPREADSHEET_DAY_OF_1970) * 86_400
    while abs(number) >= 1e11:
        number /= 1000
    return number


def _spelled(text: str) -> float | None:
    try:
        text = _ZONE_AND_OFFSET.sub(r" \1", re.sub("[年月]", "-", text).replace("日", " "))
        moment = _parser().parse(text, _NO_YEAR, tzinfos=_offset)
        return None if moment.year == _NO_YEAR.year else _seconds(moment)
    except ValueError, ArithmeticError:
        return None


@cache
def _parser() -> Any:
    words = parser.parserinfo()
    words.convertyear = _full_year  # dateutil would choose the century by today's date.
    return parser.parser(words)


def _full_year(year: int, has_century: bool = False) -> int:
    return year if has_century or year >= 100 else year + (1900 if year >= 69 else 2000)


def _offset(zone: str | None, seconds: int | None) -> int:
    return _ZONE_HOURS.get(zone or "", 0) * 3600 if seconds is None else seconds


def _seconds(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
