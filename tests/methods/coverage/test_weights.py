import json
import re

import pytest

import densum
from benchmarks import flaws
from benchmarks.weights import Fitting
from densum.evaluation.training import Training
from densum.methods.coverage.flaws import coefficients
from densum.methods.coverage.model import OWN_KIND, shipped
from densum.plan import Plan
from tests.sample import REFERENCES, SETS, document_sets

STORM = SETS["harbour-storm"]


class TestWeights:
    @pytest.fixture(scope="class")
    @staticmethod
    def training():
        return Training(document_sets(SETS), REFERENCES, Plan.of())

    def test_fitted_weights_can_be_used(self, training, tmp_path):
        (path := tmp_path / "weights.json").write_text(training.fit().to_json({}))
        assert training.fit().kinds[OWN_KIND].pairs["early_document_share"] > 0
        assert densum.summarize(STORM, weights=path).scores != densum.summarize(STORM).scores

    def test_the_verdict_gives_both_scores_and_the_gain(self, training):
        before, fitted, gain = map(float, re.findall(r"[+-]?\d+\.\d\d", training.verdict())[:3])
        assert min(before, fitted) > 10
        assert gain == pytest.approx(fitted - before, abs=0.02)

    @pytest.mark.parametrize(
        ("stored", "message"),
        [
            ([], "not one that"),
            ({"format_version": 99}, "newer"),
            ({"format_version": 1, "words": {"luck": 1}, "pairs": {}}, "luck"),
        ],
    )
    def test_a_wrong_file_is_a_usage_error(self, tmp_path, stored, message):
        (path := tmp_path / "weights.json").write_text(json.dumps(stored))
        with pytest.raises(densum.UsageError, match=message):
            densum.summarize(STORM, weights=path)


def test_the_shipped_weights_are_what_fitting_gives(corpora):
    """If not, run `make weights`."""
    fitting = Fitting(corpora)
    for flaw, weights in flaws.fit(fitting.vectors).items():
        assert weights == pytest.approx(coefficients()[flaw], abs=0.02), flaw
    fitted = fitting.fit()
    assert fitted.kinds.keys() == shipped().kinds.keys()
    for part, table in shipped().tables.items():
        for name, values in table.items():
            assert fitted.tables[part][name] == pytest.approx(values, abs=0.02), name
