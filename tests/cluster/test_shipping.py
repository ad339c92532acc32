import json
import shutil
import subprocess
import sys
import tarfile

import pytest

from tests.cluster.standalone import ROOT, SAMPLE, bare_environment

pytestmark = pytest.mark.cluster

ARCHIVE = ROOT / "dist/densum-environment.tar.gz"


def test_the_archive_gives_bare_executors_all_they_need(cluster, local_result, result_of, tmp_path):
    bare = subprocess.run([cluster.python, "-c", "import densum"], cwd=tmp_path, env={}, capture_output=True)
    assert b"No module named 'densum'" in bare.stderr
    with tarfile.open(ARCHIVE) as archive:
        assert not [name for name in archive.getnames() if name.startswith("packages/pyspark")]

    shipped = {"spark.archives": f"{ARCHIVE}#environment", "spark.pyspark.python": None}
    done = cluster.submit(SAMPLE, "--output", tmp_path / "run", conf=shipped)
    assert done.returncode == 0, done.stdout
    assert result_of(tmp_path / "run") == local_result
    own = ("Reading", "Grouping", "Summarizing", "Wrote", "Sentences", "Slowest")
    noise = [line for line in done.stdout.splitlines() if not line.startswith(own)]
    assert [
        line for line in noise if not line.startswith("WARNING: ")
    ] == []  # The JVM's own, before any log.


def test_the_job_keeps_what_was_submitted_and_names_its_jobs(cluster, tmp_path):
    chosen = {
        "spark.master": cluster.url,
        "spark.app.name": "nightly",
        "spark.ui.showConsoleProgress": "true",
        "spark.sql.parquet.columnarReaderBatchSize": "77",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": str(tmp_path),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    done = cluster.submit(SAMPLE, "--output", tmp_path / "run", conf=chosen)
    assert done.returncode == 0, done.stdout
    events = [json.loads(line) for line in next(tmp_path.glob("app-*")).read_text().splitlines()]
    used = [event["Spark Properties"] for event in events if "Spark Properties" in event]
    assert chosen.items() <= used[-1].items()
    jobs = [event["Properties"] for event in events if event["Event"] == "SparkListenerJobStart"]
    assert "densum: summarizing" in [job.get("spark.job.description") for job in jobs]


@pytest.mark.parametrize(("arguments", "status"), [(["missing.jsonl"], 1), ([SAMPLE, "--words", "0"], 2)])
def test_spark_submit_passes_on_the_exit_status(cluster, tmp_path, arguments, status):
    failed = cluster.submit(*arguments, "--output", tmp_path / "run")
    assert failed.returncode == status
    assert failed.stdout.splitlines()[-1].startswith("densum: ")


def test_another_hadoop_file_system_is_read_and_written(cluster, old_run, local_result, result_of, tmp_path):
    """pyspark has no HDFS server. viewfs is not `file:` either, so it takes the same way through densum."""
    shutil.copy(SAMPLE, tmp_path)
    run = shutil.copytree(old_run, tmp_path / "run")
    mount = {"spark.hadoop.fs.viewfs.mounttable.lake.link./data": tmp_path.as_uri()}
    arguments = [f"viewfs://lake/data/{SAMPLE.name}", "--output", "viewfs://lake/data/run"]
    done = cluster.submit(*arguments, "--overwrite", conf=mount)
    assert done.returncode == 0, done.stdout
    assert result_of(run) == local_result
    assert (run / "notes.txt").exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == [SAMPLE.name, "run"]

    again = cluster.submit(*arguments, conf=mount)
    assert again.returncode == 0
    assert "already finished" in again.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_densum_needs_no_checkout_and_no_variable(origin, tmp_path):
    url = next(ROOT.glob("dist/*.whl")).as_uri() if origin == "wheel" else f"git+file://localhost{ROOT}"
    venv, run = tmp_path / "venv", tmp_path / "run"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = [venv / "bin/pip", "install", "--quiet", "--no-compile", f"densum[spark,report] @ {url}"]
    subprocess.run(install, check=True)

    sample = next(venv.glob(f"lib/*/site-packages/densum/sample/{SAMPLE.name}"))
    outside = {"cwd": tmp_path, "env": bare_environment(), "text": True}
    subprocess.run([venv / "bin/densum", "summarize", sample, "--output", run], check=True, **outside)
    assert "harbour-storm" in subprocess.check_output([venv / "bin/densum", "show", run], **outside)
    shutil.rmtree(venv)  # It is a gigabyte.
