import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from densum.output.runs import Run
from tests.cluster.processes import children, status, wait_until

pytestmark = pytest.mark.cluster


def peak_megabytes(cluster, folder, sets):
    """The most memory that the driver's Python and its JVM ever held. Executors are other processes."""
    source, run, log = (folder / f"{sets}{suffix}" for suffix in (".parquet", "-run", ".log"))
    texts = [f"The storm closed pier {n} on Monday. Ferry {n} stayed in port all day." for n in range(sets)]
    pq.write_table(pa.table({"set_id": range(sets), "text": texts}), source)
    peaks = {}

    def has_ended():
        for name, pids in {"Python": children(job.pid, "python"), "JVM": [job.pid]}.items():
            for pid in pids:
                peaks[name] = max(peaks.get(name, 0), int(status(pid).get("VmHWM", "0").split()[0]) // 1024)
        return job.poll() is not None

    with cluster.submitted(source, "--output", run, "--method", "lead", log=log) as job:
        wait_until(has_ended)
    assert job.returncode == 0, log.read_text()
    assert Run(str(run)).manifest["counts"]["summaries"] == sets
    return peaks


def test_the_drivers_memory_does_not_grow_with_the_corpus(cluster, tmp_path, capsys):
    small, large = (peak_megabytes(cluster, tmp_path, sets) for sets in (10_000, 1_000_000))
    with capsys.disabled():
        print(f"\nPeak MiB: {small} for 10,000 sets, {large} for 1,000,000")
    assert large["Python"] < 1.1 * small["Python"]
    assert large["JVM"] < 1.3 * small["JVM"]  # Its collector runs when it likes.
