import itertools
import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from pyspark.sql import DataFrameWriter

from densum.errors import DensumError
from densum.output.manifest import MANIFEST
from densum.plan import Plan
from densum.spark import job
from densum.spark.filesystem import HadoopPath
from densum.spark.output import publishing
from densum.spark.output.ownership import check_target
from densum.spark.output.staging import Staging
from tests.spark.output.crashes import (
    NOTES,
    Crash,
    check_every_crash,
    check_every_rival,
    crashes,
    publish,
    run_files,
    store,
)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".crc")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def fill(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def beside(folder):
    return [path.name for path in folder.parent.iterdir() if path != folder]


# The job's own decisions, on real runs.


@pytest.fixture
def source(tmp_path):
    row = {"set_id": "storm", "text": "A storm closed the harbour on Monday. Ferries stayed in port all day."}
    return fill(tmp_path / "input", {"documents.jsonl": json.dumps(row).encode()})


@pytest.fixture
def summarize(spark, source):
    def run(output, **settings):
        plan = Plan.of(method="lead", boilerplate="off", partitions=1, **settings)
        job.run(spark, [str(source)], str(output), plan)

    return run


def test_a_finished_run_is_kept_until_overwrite_is_given(summarize, source, tmp_path, capsys):
    run = tmp_path / "runs" / "night 1: [a]"
    run.mkdir(parents=True)
    summarize(run)
    first = contents(fill(run, NOTES))

    summarize(run)
    assert "already finished" in capsys.readouterr().err
    with pytest.raises(DensumError, match=r"other settings \(words\).*--overwrite"):
        summarize(run, words=8)
    fill(source, {"more.jsonl": b'{"set_id": "fair", "text": "The book fair opened to long queues."}'})
    with pytest.raises(DensumError, match=r"other input.*--overwrite"):
        summarize(run)
    assert contents(run) == first

    summarize(run, overwrite=True)
    second = contents(run)
    assert json.loads(second[MANIFEST])["counts"]["sets"] == 2
    assert NOTES.items() <= second.items()
    assert not [name for name in first if name.endswith(".parquet") and name in second]
    assert beside(run) == []

    fill(source, {"documents.jsonl": b"", "more.jsonl": b""})
    with pytest.raises(DensumError, match="nothing was published"):
        summarize(run, overwrite=True)
    assert contents(run) == second
    assert beside(run) == []


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"out/thesis.txt": b"years of work"}, "not a densum run"),
        ({"out/.hidden": b""}, "not a densum run"),
        ({"out": b"a file"}, "is a file"),
        ({f"out/{MANIFEST}": b'{"tool": "another"}'}, "not densum's"),
        ({f"out/{MANIFEST}": b'{"format_version": 999}'}, "newer"),
        (
            {f"out/{MANIFEST}": b'{"format_version": 1}', "out/documents/part-0-a.parquet": b""},
            "documents is not",
        ),
        (
            {f"out/{MANIFEST}": b'{"format_version": 1}', "out/scores/mine.csv": b""},
            "mine.csv is not densum's",
        ),
    ],
)
def test_what_densum_did_not_write_is_refused_even_with_overwrite(summarize, tmp_path, files, complaint):
    before = contents(fill(tmp_path, files))
    with pytest.raises(DensumError, match=complaint):
        summarize(tmp_path / "out", overwrite=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("output", ["input", "input/run", ".", "link/run", "other/../input/run"])
def test_an_output_that_overlaps_the_input_is_refused(summarize, source, tmp_path, output):
    (tmp_path / "link").symlink_to(source)
    with pytest.raises(DensumError, match="overlaps"):
        summarize(f"{tmp_path}/{output}", overwrite=True)


def test_a_name_that_only_starts_like_the_input_is_no_overlap(spark, source):
    check_target(HadoopPath.of(spark, f"{source}-run"), [f"file:{source}"])


@pytest.mark.parametrize(
    ("harm", "complaint"),
    [
        (
            lambda file: file.write_bytes(file.read_bytes().decode(errors="replace").encode()),
            "Spark (did not )?store",
        ),
        (Path.unlink, "Spark stored 0 rows of summaries, not 1"),
    ],
    ids=["mended", "lost"],
)
def test_tables_that_the_engine_altered_are_not_published(summarize, tmp_path, monkeypatch, harm, complaint):
    def write_then_harm(*arguments, **options):
        write(*arguments, **options)
        harm(next(tmp_path.glob(".run.*/scratch/table=summaries/part-*")))

    write = DataFrameWriter.text
    monkeypatch.setattr(DataFrameWriter, "text", write_then_harm)
    with pytest.raises(DensumError, match=complaint):
        summarize(tmp_path / "run")
    assert beside(tmp_path / "run") == ["input"]


# Crashes and races at each change to the file system, on runs of a few small files.


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "runs" / "run"


@pytest.fixture
def target(spark, folder):
    return HadoopPath.of(spark, str(folder))


def reset(folder, files):
    shutil.rmtree(folder.parent, ignore_errors=True)
    folder.parent.mkdir()
    fill(folder, files)


@pytest.fixture
def object_store(monkeypatch, request):
    """The disk, but a move is a copy and then a deletion, and may stop between the two."""

    def move(source, target):
        if target.exists() or not source.exists():
            return False
        target.local.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source.local, target.local)
        # A rival's whole job between those two requests can cost it its manifest, as docs/operating.md says.
        source.local.unlink() if "every_rival" in request.node.name else source.delete()
        return True

    monkeypatch.setattr(HadoopPath, "renames_at_once", False)
    monkeypatch.setattr(HadoopPath, "move", move)


@pytest.fixture
def quick_disk(monkeypatch):
    """Hadoop starts a process for each local file that it makes."""
    monkeypatch.setattr(HadoopPath, "write", lambda path, data: fill(path.local.parent, {path.name: data}))
    monkeypatch.setattr(HadoopPath, "mkdir", lambda path: path.local.mkdir(parents=True, exist_ok=True))


@pytest.mark.usefixtures("quick_disk")
@pytest.mark.parametrize("old", [{}, run_files("old") | NOTES], ids=["fresh", "overwrite"])
@pytest.mark.parametrize("kind", ["quick_disk", "object_store"])
@pytest.mark.parametrize("check", [check_every_crash, check_every_rival])
def test_no_crash_or_rival_at_any_point_leaves_a_mixed_run(request, target, check, kind, old):
    request.getfixturevalue(kind)
    check(target, old)


@pytest.mark.usefixtures("quick_disk", "object_store")
def test_a_manifest_does_not_return_to_a_folder_that_was_deleted_after_a_crash(folder, target):
    for moment in itertools.count():
        reset(folder, run_files("old"))
        if not crashes(moment, publish, target, "new", True):
            break
        shutil.rmtree(folder)
        publishing.recover(target)
        assert contents(folder) == {}


def die_between_the_renames(folder, target):
    reset(folder, run_files("old") | NOTES)
    staging = Staging.fresh(target)
    store(staging.new, run_files("new"))
    assert target.move(staging.root / "old")


def test_a_crash_during_recovery_loses_nothing(folder, target):
    for moment in itertools.count():
        die_between_the_renames(folder, target)
        crashed = crashes(moment, publishing.recover, target)
        publishing.recover(target)
        assert contents(folder) == run_files("old") | NOTES
        if not crashed:
            break


def test_the_old_run_is_kept_when_something_else_took_its_place(folder, target):
    die_between_the_renames(folder, target)
    fill(folder, {"other.txt": b""})
    with pytest.raises(DensumError, match="move one away"):
        publishing.recover(target)
    shutil.rmtree(folder)
    publishing.recover(target)
    assert contents(folder) == run_files("old") | NOTES


def test_a_half_deleted_run_never_comes_back(folder, target, monkeypatch):
    def die_while_deleting(path):
        next(Path(str(path)).rglob("*.parquet")).unlink()
        raise Crash

    reset(folder, run_files("old"))
    with monkeypatch.context() as patch, suppress(Crash):
        patch.setattr(HadoopPath, "delete", die_while_deleting)
        publish(target, "new", replace=True)
    shutil.rmtree(folder)
    publishing.recover(target)
    assert list(folder.parent.iterdir()) == []


def test_a_file_put_into_a_table_during_the_run_survives(folder, target):
    reset(folder, run_files("old"))
    with publishing.staged(target) as staging:
        store(staging.new, run_files("new"))
        before = contents(fill(folder, {"summaries/mine.csv": b"mine"}))
        with pytest.raises(DensumError, match=r"mine\.csv"):
            publishing.publish(staging, replace=True)
    assert contents(folder) == before


@pytest.mark.parametrize("scheme", ["file", "viewfs"])
def test_a_rival_that_arrives_between_the_look_and_the_rename_is_left_whole(
    spark, folder, scheme, monkeypatch
):
    reset(folder, {})
    spark.conf.set("fs.viewfs.mounttable.race.link./runs", folder.parent.as_uri())
    target = HadoopPath.of(spark, "viewfs://race/runs/run" if scheme == "viewfs" else str(folder))
    exists = HadoopPath.exists

    def look_then_lose(path):
        found = exists(path)
        if path is target and not found:
            fill(folder, run_files("rival"))
        return found

    with publishing.staged(target) as staging:
        store(staging.new, run_files("first"))
        monkeypatch.setattr(HadoopPath, "exists", look_then_lose)
        with pytest.raises(DensumError, match="another run"):
            publishing.publish(staging, replace=False)
    assert contents(folder) == run_files("rival")
    assert beside(folder) == []
