"""One night among a year of partition folders, beside that night's folder alone."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.corpora import Row, write_parquet

COLUMNS = ["One day of 365", "Format", "The day's folder, seconds", "The year with --where", "Times as long"]


def rows(day: list[Row], scratch: Path, job: Callable[..., float]) -> Iterator[Sequence[object]]:
    """`job` takes an input and options, and gives the seconds that the run took."""
    for name, write in {"Parquet": write_parquet, "JSON Lines": _write_lines}.items():
        (year := scratch / "year").mkdir()
        write(day, night := year / "day=0")
        for number in range(1, 365):  # Links are listed and read as copies would be, and fill no disk.
            shutil.copytree(
                night, year / f"day={number}", copy_function=lambda old, new: Path(new).hardlink_to(old)
            )
        pairs = [(job(night), job(year, "--where", "day = 0")) for _ in range(3)]
        alone, among = map(median, zip(*pairs, strict=True))
        yield name, alone, among, f"{among / alone:.2f}"
        shutil.rmtree(year)


def _write_lines(rows: list[Row], folder: Path) -> None:
    folder.mkdir()
    (folder / "documents.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
