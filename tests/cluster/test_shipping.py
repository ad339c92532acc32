import json
import shutil
import subprocess
import sys
import tarfile

import pytest

from tests.cluster.standalone import ARCHIVE, ROOT, SAMPLE, bare_environment

pytestmark = pytest.mark.cluster


def test_the_archive_serves_bare_executors_and_what_was_submitted_is_kept(
    cluster, local_result, result_of, tmp_path
):
    bare = subprocess.run([cluster.python, "-c", "import densum"], cwd=tmp_path, env={}, capture_output=True)
    assert b"No module named 'densum'" in bare.stderr
    with tarfile.open(ARCHIVE) as archive:
        assert not [name for name in archive.getnames() if name.startswith("packages/pyspark")]

    chosen = {
        "spark.master": cluster.url,
        "spark.app.name": "nightly",
        "spark.sql.parquet.columnarReaderBatchSize": "77",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": str(tmp_path),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    shipped = {"spark.archives": f"{ARCHIVE}#environment", "spark.pyspark.python": None}
    done = cluster.submit(SAMPLE, "--output", tmp_path / "run", conf=chosen | shipped)
    assert done.returncode == 0, done.stdout
    assert result_of(tmp_path / "run") == local_result
    own = ("Reading", "Grouping", "Summarizing", "Wrote", "Sentences", "Slowest")
    noise = [line for line in done.stdout.splitlines() if not line.startswith(own)]
    assert [
        line for line in noise if not line.startswith("WARNING: ")
    ] == []  # The JVM's own, before any log.

    events = [json.loads(line) for line in next(tmp_path.glob("app-*")).read_text().splitlines()]
    used = [event["Spark Properties"] for event in events if "Spark Properties" in event]
    assert chosen.items() <= used[-1].items()
    jobs = [event["Properties"] for event in events if event["Event"] == "SparkListenerJobStart"]
    assert "densum: summarizing" in [job.get("spark.job.description") for job in jobs]


def test_spark_submit_passes_on_the_exit_status(cluster, tmp_path):
    failed = cluster.submit(SAMPLE, "--words", "0", "--output", tmp_path / "run")
    assert failed.returncode == 2
    assert failed.stdout.splitlines()[-1].startswith("densum: ")


@pytest.mark.parametrize("origin", ["from_wheel", "from_git"])
def test_an_installed_densum_needs_no_checkout_and_no_variable(origin, tmp_path):
    url = next(ROOT.glob("dist/*.whl")).as_uri() if origin == "from_wheel" else f"git+file://localhost{ROOT}"
    venv, run = tmp_path / "venv", tmp_path / "run"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = [venv / "bin/pip", "install", "--quiet", "--no-compile", f"densum[spark,report] @ {url}"]
    subprocess.run(install, check=True)

    sample = next(venv.glob(f"lib/*/site-packages/densum/sample/{SAMPLE.name}"))
    outside = {"cwd": tmp_path, "env": bare_environment(), "text": True}
    subprocess.run([venv / "bin/densum", "summarize", sample, "--output", run], check=True, **outside)
    assert "harbour-storm" in subprocess.check_output([venv / "bin/densum", "show", run], **outside)
    shutil.rmtree(venv)  # It is a gigabyte.
