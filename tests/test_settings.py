from dataclasses import fields
from pathlib import Path

import pytest

from densum import UsageError
from densum.methods.registry import chosen_methods
from densum.plan import Plan
from densum.settings import Settings, option

ROOT = Path(__file__).parent.parent


def test_a_keyword_wins_over_the_file_and_a_budget_replaces_its_budget(tmp_path):
    (path := tmp_path / "run.toml").write_text(
        '\ufeffbytes = 665\nmethod = ["lead", "dpsc"]\nno-scores = true\n'
    )
    assert Plan.of(path).settings == Settings(bytes=665, method="lead,dpsc", no_scores=True)
    assert Plan.of(path, words=50, method="lead").settings == Settings(
        words=50, method="lead", no_scores=True
    )


@pytest.mark.parametrize(
    ("text", "message"), [("wrods = 5", "unknown setting 'wrods'"), ("words =", "run.toml")]
)
def test_a_wrong_file_is_a_usage_error(tmp_path, text, message):
    (path := tmp_path / "run.toml").write_text(text)
    with pytest.raises(UsageError, match=message):
        Plan.of(path)


@pytest.mark.parametrize("name", ["duc2004", "duc2006", "tac2010", "density-peaks"])
def test_a_protocol_pins_what_moves_its_scores(name):
    settings = Plan.of(
        ROOT / "conf" / f"{name}.toml", query="x" if name in ("duc2006", "tac2010") else None
    ).settings
    assert (settings.cut, settings.stemmer, settings.keep_noise, settings.boilerplate) == (
        True,
        "porter",
        True,
        "off",
    )


def test_the_nightly_file_loads():
    assert Plan.of(ROOT / "conf" / "nightly.toml").settings.allow_empty


def test_all_depends_on_the_query():
    common = {"coverage", "lead", "centroid"}
    assert set(chosen_methods(Settings(method="all"))) == common | {
        "lexrank",
        "dsr-g",
        "densgs",
        "densgsd",
        "dpsc",
    }
    assert set(chosen_methods(Settings(method="all", query="x"))) == common | {
        "t-lexrank",
        "dsr-q",
        "densqs",
        "densqsd",
    }


def test_every_option_is_documented():
    page = (ROOT / "docs" / "options.md").read_text()
    assert [setting.name for setting in fields(Settings) if f"`{option(setting.name)}" not in page] == []
