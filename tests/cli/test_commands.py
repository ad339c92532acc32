"""The commands that need no JVM, and the errors that come before one starts."""

import os
import subprocess
import sys

import pytest

from densum.cli import main
from densum.methods.registry import METHODS


@pytest.fixture
def articles(tmp_path):
    (tmp_path / "a.txt").write_text("The port closed on Monday. Ferries stayed in.")
    (tmp_path / "b.html").write_text("<html><body><p>A storm closed the port.</p></body></html>")
    return [str(tmp_path / "a.txt"), str(tmp_path / "b.html")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--words", "5", "--ratio", "0.1"], "--words and --ratio"),
        (["--sentences", "0"], "--sentences must be at least 1"),
        (["--words", "many"], "--words"),
        (["--method", "best"], "unknown method 'best'"),
        (["--colour"], "--colour"),
        (["--config", "nowhere.toml"], "nowhere.toml"),
        (["--weights", "nowhere.json"], "nowhere.json"),
        (["--boilerplate", "nowhere.txt"], "nowhere.txt"),
        (["--encoding", "klingon"], "unknown encoding"),
    ],
)
def test_a_usage_error_is_one_line_before_spark_starts(options, message, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "densum.spark.session", None)
    assert main(["summarize", "input", "--output", "output", *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_help_lists_every_method(capsys):
    with pytest.raises(SystemExit):
        main(["summarize", "--help"])
    printed = capsys.readouterr().out
    assert [name for name in METHODS if f"\n  {name} " not in printed] == []


def test_preview_prints_one_summary_and_imports_no_pyspark(articles):
    code = "import sys; from densum.cli import main; sys.exit(main(sys.argv[1:]) or 'pyspark' in sys.modules)"
    command = [sys.executable, "-c", code, "preview", *articles, "--query", "ferry", "--sentences", "1"]
    assert subprocess.check_output(command, text=True) == "Ferries stayed in.\n"


def test_preview_names_what_it_leaves_out(articles, tmp_path, capsys):
    (tmp_path / "c.txt").write_bytes(b"PK\x03\x04\x00\x00\x08\x00" + bytes(range(256)))
    assert main(["preview", *articles, str(tmp_path / "c.txt"), "--method", "lead,dpsc"]) == 0
    printed = capsys.readouterr()
    assert "c.txt" in printed.err
    assert printed.out.count("Ferries stayed in. A storm closed the port.") == 2


def test_preview_prints_under_an_ascii_locale(tmp_path):
    (path := tmp_path / "a.txt").write_text("The café shut.", encoding="utf-8")
    command = [sys.executable, "-m", "densum", "preview", path]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert printed == b"The caf\\xe9 shut.\n"


def test_terminal_escapes_stay_text(tmp_path, capsys):
    (path := tmp_path / "a.txt").write_text("=1+1 said the \x1b[31mred\x1b[0m sign \u202eto us.")
    assert main(["preview", str(path)]) == 0
    assert capsys.readouterr().out == "=1+1 said the \\x1b[31mred\\x1b[0m sign \\u202eto us.\n"


@pytest.mark.parametrize(
    ("manifest", "message"), [(None, "not a finished run"), ('{"format_version": 99}', "upgrade densum")]
)
def test_show_refuses_what_it_cannot_trust(tmp_path, capsys, manifest, message):
    if manifest:
        (tmp_path / "_manifest.json").write_text(manifest)
    assert main(["show", str(tmp_path)]) == 1
    assert message in capsys.readouterr().err
