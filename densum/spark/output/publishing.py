"""Publishing a folder whole, or not at all.

A run that starts clears away what others left, so a crash needs no clean-up. If one of those is still
alive, it finds its claim gone and fails.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from py4j.protocol import Py4JError

from densum.spark.filesystem import HadoopPath
from densum.spark.output import copying, renaming
from densum.spark.output.ownership import check_run_replaceable
from densum.spark.output.staging import Staging


@contextmanager
def staged(target: HadoopPath) -> Iterator[Staging]:
    """A place to build `target`, which is gone afterwards whether or not it was published."""
    staging = Staging.fresh(target)
    staging.claim.write(b"")  # First, so that of two runs that start together at least one sees the other.
    try:
        for other in Staging.found(target):
            if other.id != staging.id:
                _clear(other)
        staging.new.mkdir()
        yield staging
    except BaseException as error:
        overtaken = False
        with suppress(Py4JError, OSError):  # The first error is the one to report; a retry clears up.
            overtaken = isinstance(error, Exception) and not {"claim", "arrived"} & set(staging.root.names())
            _clear(staging)
        if overtaken:  # Spark can only say that its files have vanished.
            raise staging.lost() from error
        raise
    _clear(staging)


def publish(staging: Staging, *, replace: bool) -> None:
    """Make the new folder the target. What was there is not lost before the new one is in place."""
    if not staging.claim.exists():
        raise staging.lost()
    if replace:
        check_run_replaceable(staging.target)  # Again, since hours may have passed.
    (renaming if staging.target.renames_at_once else copying).publish(staging, replace=replace)


def recover(target: HadoopPath) -> None:
    """Complete or undo the work of a run that died while publishing. One still building is left alone."""
    for staging in Staging.found(target):
        names = set(staging.root.names())
        is_building = "claim" in names and any(name.startswith(".") for name in names)
        if not is_building or names & {"old", "spent", "journal"}:
            _clear(staging)


def _clear(staging: Staging) -> None:
    (renaming if staging.target.renames_at_once else copying).clear(staging)
