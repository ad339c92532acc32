"""Each recipe runs as it is printed, and prints the text that follows it."""

import re
import shlex
from pathlib import Path

import duckdb
import pytest

from densum.cli import main

PAGE = Path(__file__).parent.parent / "docs/recipes.md"


@pytest.mark.usefixtures("spark")
def test_every_recipe_prints_what_the_page_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    checked = 0
    for language, code in re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", PAGE.read_text()):
        if language == "csv":
            Path("reviews.csv").write_text(code)
        elif language == "sh":
            # The JVM keeps the working folder that it started in.
            line = re.sub(r" (?=runs/|reviews\.csv)", f" {tmp_path}/", code.replace("\\\n", " "))
            assert main(shlex.split(line)[1:]) == 0
        elif language == "sql":
            print(*(value for row in duckdb.sql(code).fetchall() for value in row))
        elif language == "python":
            exec(code, {})
        else:
            assert capsys.readouterr().out.split() == code.split()
            checked += 1
    assert checked == 3
