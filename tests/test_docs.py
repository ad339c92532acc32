"""The code in the README and the pages runs as it is printed."""

import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest

import densum
from densum.cli import main
from densum.methods import registry
from tests.sample import FOLDER, SETS

ROOT = Path(__file__).parent.parent


def blocks(page, language=r"\w*"):
    return re.findall(rf"(?ms)^```({language})\n(.*?)^```$", (ROOT / page).read_text())


def run_line(program, *arguments):
    """densum's commands run in full. Building and installing are the cluster tests' work."""
    if program == "densum":
        assert main(arguments) == 0
    elif program == "make":
        subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True, capture_output=True)
    else:
        assert (program, arguments[0]) == ("pip", "install")
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
        assert set(re.findall(r"\w+", arguments[1])) <= extras.keys()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_every_block_runs(page, spark, tmp_path, monkeypatch, capsys):
    """A block of plain text is what the commands before it print."""
    (tmp_path / "densum").symlink_to(FOLDER.parent)
    monkeypatch.chdir(tmp_path)
    names = {"spark": spark}
    assert blocks(page)
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                # The JVM keeps the working folder that it started in.
                line = re.sub(r" (?=runs/|densum/)", f" {tmp_path}/", line)
                run_line(*shlex.split(line, comments=True))
        else:
            assert " ".join(code.split()) in " ".join(capsys.readouterr().out.split())


def test_the_recipe_for_a_method_works(monkeypatch):
    (_, function), (_, line) = blocks("docs/design.md", "python")
    names = vars(registry).copy()
    exec(function, names)
    for name, method in eval(f"{{{line}}}", names).items():
        monkeypatch.setitem(registry.METHODS, name, method)
    summary = densum.summarize(SETS["harbour-storm"], method="longest", sentences=1)
    assert summary.words == max(len(one.text.split()) for one in summary.ranking)


def test_the_design_names_every_folder():
    page = (ROOT / "docs/design.md").read_text()
    folders = {path.parent.relative_to(ROOT / "densum") for path in ROOT.glob("densum/*/**/__init__.py")}
    assert [folder for folder in folders if f"`{folder}/`" not in page] == []
