import datetime
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from densum.formats.dates import timestamps

JANUARY_31 = 1_706_659_200
DAY = 86_400
SPELLINGS = [
    "2024-01-31", " 2024-01-31T02:00:00+02:00", "2024/1/31", "31.01.2024", "1/31/24 12:00 AM", "31-Jan-24",
    "January 31st, 2024", "Tue, 30 Jan 2024 19:00:00 EST", "2024年1月31日", "20240131", "20240131000000",
    "1706659200", "1706659200000", "1706659200000000000", "1.7066592E9", "45322", datetime.date(2024, 1, 31),
    datetime.datetime(2024, 1, 31), "Wed Jan 31 2024 02:00:00 GMT+0200", "30 Jan 2024 19:00 UTC-5",
    "Wed Jan 31 2024 01:00:00 GMT+0100 (Central European Standard Time)",
]  # fmt: skip


@pytest.mark.parametrize("value", SPELLINGS)
def test_spellings_of_one_day(value):
    assert timestamps([value], None) == [JANUARY_31]


@pytest.mark.parametrize("value", [None, "", "soon", "March 3", "10:30", "2024-02-31", "31/31/2024"])
def test_no_date_is_made_up(value):
    assert timestamps([value], None) == [None]


def test_day_and_month_follow_the_option_or_the_other_dates():
    assert timestamps(["01/02/2024"], "dmy") == [JANUARY_31 + DAY]
    assert timestamps(["01/02/2024"], "mdy") == [JANUARY_31 - 29 * DAY]
    assert timestamps(["01/02/2024", "31/01/2024"], None) == [JANUARY_31 + DAY, JANUARY_31]
    assert timestamps(["02/01/2024", "01/31/2024"], None) == [JANUARY_31 + DAY, JANUARY_31]
    assert timestamps(["31/01/2024", "01/31/2024"], None) == [JANUARY_31, JANUARY_31]


def test_ambiguity_matters_only_if_it_changes_the_order():
    earlier, later = timestamps(["01/02/2024", "01/03/2024"], None)
    assert earlier < later
    with pytest.raises(ValueError, match=r"'01/02/2024'.*--date-order"):
        timestamps(["01/02/2024", "02/01/2024"], None)


PIECES = ["2024", "31", "1", "0", "99999999999", "Jan", "pm", "UTC", "e9", *"-/.:+, TZ²٣"]


@given(st.lists(st.text() | st.lists(st.sampled_from(PIECES)).map("".join), max_size=20))
def test_any_text_gives_a_time_or_none(values):
    assert all(time is None or math.isfinite(time) for time in timestamps(values, "dmy"))
