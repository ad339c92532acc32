import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def spark():
    from densum.spark.session import spark_session

    with spark_session("densum tests") as session:
        yield session


@pytest.fixture(scope="session")
def corpora():
    if "DENSUM_CORPORA" not in os.environ:
        pytest.skip("DENSUM_CORPORA is not set")
    return Path(os.environ["DENSUM_CORPORA"]).resolve()
