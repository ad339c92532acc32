import re

import pyarrow as pa
import pytest

import densum
from benchmarks.corpora import read_sets
from densum.formats.records import Record
from densum.plan import Plan
from densum.settings import Settings
from densum.spark import sampling
from densum.text import learning
from tests.sample import SETS

FOOTER = "Sign up for our newsletter today."
SCHEMA = ", ".join(f"{name} {'binary' if name == 'text' else 'string'}" for name in Record._fields[:8])


def records_of(sets, footer="", dates=(None,)):
    listed = [(name, one) for name, own in sets.items() for one in own if not isinstance(one, str)]
    return [
        Record(name, one.id, f"{one.text}\n\n{footer}".encode(), dates[number % len(dates)])
        for number, (name, one) in enumerate(listed)
    ]


@pytest.mark.parametrize("boilerplate", ["auto", "off"])
def test_spark_and_python_learn_the_same(spark, monkeypatch, boilerplate):
    records = records_of(SETS, FOOTER, ["01/02/2024", "02/01/2024 10:00", "01/31/2024"])
    for module in (learning, sampling):
        monkeypatch.setattr(module, "SAMPLED_DOCUMENTS", len(records) - 2)
    frame = spark.createDataFrame([one[:8] for one in records], SCHEMA)
    plan = sampling.learned(frame, None, Plan.of(boilerplate=boilerplate))
    expected = ((FOOTER,) if boilerplate == "auto" else (), "mdy")
    assert (plan.boilerplate, plan.settings.date_order) == expected
    assert learning.learned(records, Settings(boilerplate=boilerplate)) == expected


def test_dates_of_both_orders_prove_neither():
    assert learning.learned(records_of(SETS, dates=["31/01/2024", "01/31/2024"]), Settings())[1] is None


def test_the_notices_of_scraped_pages_stay_out_of_summaries(corpora, tmp_path):
    sets = read_sets(corpora / "multinews")
    (listed := tmp_path / "listed").write_text("\n".join(learning.learned(records_of(sets), Settings())[0]))
    notice = re.compile("Tweet location|your Tweets|Wayback|Internet Archive|[Cc]rawls|are referenced")
    summaries = densum.summarize_many(sets.values(), words=250, boilerplate=listed)
    assert sum(bool(notice.search(one.text)) for one in summaries) <= 2


def test_a_set_follows_the_date_order_that_its_table_proves():
    dates = ["02/01/2024", "01/02/2024", "01/31/2024"]
    table = pa.table(
        {"set_id": ["a", "a", "b"], "date": dates, "text": ["It shut.", "It opened.", "It rained."]}
    )
    found = densum.summarize_table(table, method="lead").summaries["summary"].to_pylist()
    assert found == ["It opened. It shut.", "It rained."]
