import itertools
import json
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from densum.errors import DensumError
from densum.output.manifest import MANIFEST
from densum.plan import Plan
from densum.spark import job
from densum.spark.filesystem import HadoopPath
from densum.spark.output import publishing
from densum.spark.output.ownership import check_target
from densum.spark.output.staging import Staging

NOTES = {"notes.txt": b"mine", "plots/a.png": b"mine too", "_SUCCESS": b"a scheduler's"}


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


# Crashes and races at each change to the file system, on runs of two small files.


class Crash(BaseException):
    pass


def run_files(name):
    return {f"summaries/part-0-{name.encode().hex()}.parquet": name.encode(), MANIFEST: name.encode()}


def build(staging, name):
    for path, data in run_files(name).items():
        (staging.new / path).write(data)


def publish(target, name, replace):
    publishing.recover(target)
    with publishing.staged(target) as staging:
        build(staging, name)
        publishing.publish(staging, replace=replace)


@contextmanager
def before_each_change(hook):
    """Call `hook` with the number of each change to the file system, just before it is made."""
    numbers = itertools.count()

    def hooked(change):
        return lambda *arguments: hook(next(numbers)) or change(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        for name in ("write", "mkdir", "move", "delete"):
            patch.setattr(HadoopPath, name, hooked(getattr(HadoopPath, name)))
        yield


def crashes(moment, work, *arguments):
    """Whether the work got as far as that change. From there on it changes nothing, like a killed process."""

    def hook(number):
        if number >= moment:
            raise Crash

    with suppress(Crash), before_each_change(hook):
        work(*arguments)
        return False
    return True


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


@pytest.mark.parametrize("old", [{}, run_files("old") | NOTES], ids=["fresh", "overwrite"])
def test_a_retry_recovers_from_a_crash_at_any_point(folder, target, old):
    notes, seen = NOTES if old else {}, []
    for moment in itertools.count():
        reset(folder, old)
        if not crashes(moment, publish, target, "new", bool(old)):
            break
        assert contents(folder).keys() - NOTES in ({*run_files("old")}, {*run_files("new")}, set())
        folder.mkdir(exist_ok=True)  # As a script with `mkdir -p` would.
        publishing.recover(target)
        seen.append(contents(folder))
        publish(target, "retry", (folder / MANIFEST).exists())
        assert contents(folder) == run_files("retry") | notes
        assert beside(folder) == []
    assert [state for state, _ in itertools.groupby(seen)] == [old, run_files("new") | notes]


def die_between_the_renames(folder, target):
    reset(folder, run_files("old") | NOTES)
    staging = Staging.fresh(target)
    build(staging, "new")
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
        build(staging, "new")
        before = contents(fill(folder, {"summaries/mine.csv": b"mine"}))
        with pytest.raises(DensumError, match=r"mine\.csv"):
            publishing.publish(staging, replace=True)
    assert contents(folder) == before


@pytest.mark.parametrize("old", [{}, run_files("old") | NOTES], ids=["fresh", "overwrite"])
def test_a_rival_that_runs_at_any_point_never_mixes_with_this_run(folder, target, old):
    winners, rival_ran = [], []

    def attempt(name):
        try:
            publish(target, name, bool(old))
            winners.append(name)
        except DensumError as error:
            if "another run" not in str(error):
                raise

    def rival(number):
        if number == moment:
            rival_ran.append(moment)
            attempt("rival")

    for moment in itertools.count():
        reset(folder, old)
        winners.clear()
        with before_each_change(rival):
            attempt("first")
        assert contents(folder) in [run_files(name) | (NOTES if old else {}) for name in winners]
        assert old or len(winners) == 1
        assert beside(folder) == []
        if moment not in rival_ran:
            break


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
        build(staging, "first")
        monkeypatch.setattr(HadoopPath, "exists", look_then_lose)
        with pytest.raises(DensumError, match="another run"):
            publishing.publish(staging, replace=False)
    assert contents(folder) == run_files("rival")
    assert beside(folder) == []
