"""Every command, every crash and every refusal, on an S3 server and on HDFS."""

import json
import re
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from densum.cli import main
from densum.output.manifest import MANIFEST
from densum.spark.filesystem import HadoopPath
from tests.cluster.processes import PATIENCE, started
from tests.cluster.standalone import ROOT, SAMPLE, bare_environment
from tests.spark.input.inputs import read, write
from tests.spark.output.crashes import NOTES, check_every_crash, run_files, store, stored

pytestmark = pytest.mark.cluster

QUICK = ["--method", "lead", "--boilerplate", "off", "--partitions", "1"]
ROW = {"set_id": ["s"], "text": ["Owls hunt at night."]}


@pytest.fixture
def bucket(spark, s3):
    s3.make_bucket(name := uuid.uuid4().hex)
    return HadoopPath.of(spark, f"s3a://{name}")


@pytest.fixture(params=["bucket", "hdfs"], ids=["s3a", "hdfs"])
def home(spark, request):
    root = request.getfixturevalue(request.param)
    return root if request.param == "bucket" else HadoopPath.of(spark, f"{root}/{uuid.uuid4().hex}")


@pytest.fixture
def densum(spark, capsys):
    def run(*arguments, status=0):
        """What the command printed."""
        ended = main([getattr(argument, "uri", str(argument)) for argument in arguments])
        said = "".join(capsys.readouterr())
        assert ended == status, said
        return said

    return run


def upload(local, folder):
    store(
        folder,
        {str(path.relative_to(local)): path.read_bytes() for path in local.rglob("*.*") if path.is_file()},
    )
    return folder


def test_every_command(densum, home, site, local_result, result_of):
    run, references = home / "runs/first night", home / "references.jsonl"
    files = {
        "in/a.jsonl": SAMPLE.read_bytes(),
        references.name: SAMPLE.with_name(references.name).read_bytes(),
    }
    weights = (ROOT / "densum/methods/coverage/weights.json").read_bytes()
    store(home, files | {"conf.toml": b"words = 30", "weights.json": weights, "lines.txt": b"Sign up today."})
    named = [
        "--config",
        home / "conf.toml",
        "--weights",
        home / "weights.json",
        "--boilerplate",
        home / "lines.txt",
    ]
    summarize = ["summarize", home / "in", "--output", run]

    densum(*summarize, *named)
    assert (run / "boilerplate.txt").read() == b"Sign up today.\n"
    assert "already finished" in densum(*summarize, *named)
    assert "other settings" in densum(*summarize, status=1)
    store(run, NOTES | {"rouge/_means.json": b"{}", "report.html": b"old"})
    densum(*summarize, "--overwrite")
    assert result_of(run) == local_result
    assert NOTES.items() <= stored(run).items()
    assert not {"rouge", "report.html"} & set(run.names())

    store(run, {"rouge/_means.json": b"{}", "rouge/part-0-a.parquet": b"an earlier evaluation"})
    assert "coverage" in densum("evaluate", run, "--references", references)
    assert "part-0-a.parquet" not in (run / "rouge").names()
    densum("report", run)
    assert b"harbour-storm" in (run / "report.html").read()
    assert run.parent.names() == [run.name]
    assert not [name for name in run.names() if name.startswith(".")]
    assert "no run at" in densum("show", home / "absent", status=1)

    show = [sys.executable, "-m", "densum", "show", run.uri]  # In a process that has no Spark yet.
    assert "harbour-storm" in subprocess.check_output(
        show, env=environment(site), text=True, timeout=PATIENCE
    )


def environment(site):
    return bare_environment() | site | {"PYTHONPATH": str(ROOT)}


def test_a_crash_at_each_step_of_publishing(home):
    check_every_crash(home / "runs/run", run_files("old") | NOTES)


def test_a_driver_that_is_killed_while_it_publishes(densum, home, site, old_run, result_of, tmp_path):
    run = upload(old_run, home / "runs/run")
    # On S3 the new files are then arriving among the old, and on HDFS neither run has the name.
    moment = run.parent / ".run.densum-*/old" if home.renames_at_once else run / "*/part-00001*"
    arguments = [SAMPLE.as_uri(), "--output", run.uri, *QUICK, "--partitions", "2", "--overwrite"]
    doomed = [sys.executable, Path(__file__).with_name("doomed_driver.py"), moment.uri, *arguments]
    with started(doomed, tmp_path / "log", env=environment(site)) as driver:
        assert driver.wait(PATIENCE) == -signal.SIGKILL, (tmp_path / "log").read_text()
    assert not (run / MANIFEST).exists()

    assert "other settings" in densum("summarize", *arguments[:-1], status=1)
    assert result_of(run) == result_of(old_run)
    densum("summarize", *arguments)
    assert json.loads((run / MANIFEST).read())["methods"] == ["lead"]
    assert run.parent.names() == [run.name]


def test_a_refused_read_fails_the_run_and_a_refused_copy_keeps_the_old_one(densum, s3, bucket, tmp_path):
    source = upload(
        write(tmp_path, {f"{name}.parquet": ROW | {"doc_id": [name]} for name in "abc"}), bucket / "in"
    )
    run = bucket / "runs/run"
    summarize = ["summarize", source, "--output", run, *QUICK]
    with s3.refusing(lambda request: request.method == "GET" and request.path.endswith("b.parquet")):
        assert re.search(r"cannot read \S+/b.parquet.*403", densum(*summarize, status=1))
    assert not run.exists()

    store(run, old := run_files("old") | {MANIFEST: b'{"format_version": 1}'})
    with s3.refusing(
        lambda request: "x-amz-copy-source" in request.headers and "/run/summaries" in request.path
    ):
        said = densum(*summarize, "--overwrite", status=1)
    assert "403" in said
    assert "another run" not in said
    assert stored(run) == old
    densum(*summarize, "--overwrite")
    assert json.loads((run / MANIFEST).read())["counts"]["documents"] == 3
    assert run.parent.names() == [run.name]


def test_the_root_of_a_bucket_is_a_folder_like_any_other(spark, densum, s3, bucket, tmp_path):
    upload(write(tmp_path, {"day=1/p.parquet": ROW, "day=2/p.parquet": ROW}), bucket)
    assert read(spark, f"{bucket.uri}day=1/p.parquet") == ([("s", ROW["text"][0])], [])

    s3.make_bucket("run")
    s3.requests.clear()
    summarize = ["summarize", bucket.uri.rstrip("/"), "--where", "day = 2", "--output", "s3a://run", *QUICK]
    assert "1 document" in densum(*summarize)
    assert not [request for request in s3.requests if "day=1" in request]
    store(bucket, {"day=3/p.parquet": b"new"})
    assert "already finished" in densum(*summarize)
    assert "Owls hunt" in densum("show", "s3a://run")


def test_a_password_reaches_no_table_manifest_or_message(spark, densum, hdfs, tmp_path):
    files = {"a.jsonl": b'{"set_id": "s", "text": "Owls hunt."}\nbroken\n', "b.parquet": ROW | {"text": [""]}}
    upload(write(tmp_path, files), home := HadoopPath.of(spark, f"{hdfs}/user/ann@example.com/in"))
    secret = home.parent.uri.replace("//", "//ann:SECRET@")
    said = densum("summarize", f"{secret}/in", "--output", f"{secret}/run", *QUICK) + densum(
        "show", f"{secret}/run"
    )
    said += densum("summarize", f"{secret}/absent?sig=SECRET", "--output", f"{secret}/other", status=1)
    assert "SECRET" not in said
    assert "/user/ann@example.com/run" in said
    run = write(tmp_path / "run", stored(home.parent / "run"))
    rejects = pq.read_table(run / "rejects").to_pylist()
    assert len(rejects) == 2
    assert "SECRET" not in f"{rejects} {(run / MANIFEST).read_text()}"
