"""Publishing a folder whole, or not at all.

A run is built in a hidden folder beside its target and renamed into place:

    .NAME.densum-ID/claim    while this exists, no other run has taken over
                    .ID/     the new run
                    old/     the run that it replaces, between the two renames

A run that starts clears away what others left, so a crash needs no clean-up. If one of those is still
alive, it finds its claim gone and fails.
"""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from py4j.protocol import Py4JError

from densum.errors import DensumError
from densum.manifest import MANIFEST, OWN_NAMES, ROUGE, TABLES
from densum.spark.filesystem import HadoopPath

# The files of a table, and the markers and checksums that Hadoop's tools put beside them.
_TABLE_FILE = re.compile(r"\.?(part-\d+-[\da-f-]+(\.c\d+)?\.parquet|_means\.json|_SUCCESS)(\.crc)?")


class Staging:
    """Where one run builds its folder."""

    def __init__(self, target: HadoopPath) -> None:
        self.id = uuid.uuid4().hex[:12]
        self.target = target
        self.root = target.parent / f"{_prefix(target)}{self.id}"
        self.new = self.root / f".{self.id}"
        self.scratch = self.root / "scratch"

    def lost(self) -> DensumError:
        return DensumError(f"another run is writing to {self.target}; this one published nothing")

    def publish(self, *, replace: bool) -> None:
        """Rename the new folder to the target. What was there stays whole until the new one is in place."""
        if not (self.root / "claim").exists():
            raise self.lost()
        if replace:
            self.target.move(self.root / "old")
        elif self.target.exists() and not self.target.names():
            self.target.delete(recursive=False)
        if not self.new.move(self.target):
            raise self.lost()
        # If a rival's folder appeared in that instant, Hadoop has moved this one into it.
        if (self.target / self.new.name).exists():
            (self.target / self.new.name).delete()
            raise self.lost()


@contextmanager
def staged(target: HadoopPath) -> Iterator[Staging]:
    """A place to build `target`, which is gone afterwards whether or not it was published."""
    for root in _leftovers(target):
        _clear(root, target)
    staging = Staging(target)
    try:
        (staging.root / "claim").write(b"")
        staging.new.mkdir()
        yield staging
    except BaseException:
        with suppress(Py4JError, OSError):  # The first error is the one to report; a retry clears up.
            _clear(staging.root, target)
        raise
    _clear(staging.root, target)


def recover(target: HadoopPath) -> None:
    """Finish or undo the renames of a run that died in the middle of publishing."""
    for root in _leftovers(target):
        if (root / "old").exists() or not any(name.startswith(".") for name in root.names()):
            _clear(root, target)


def check_target(target: HadoopPath, inputs: list[HadoopPath]) -> None:
    """Refuse a target that overlaps an input, or that holds anything but a finished run."""
    for source in inputs:
        if source.holds(target) or target.holds(source):
            raise DensumError(f"the output {target} overlaps the input {source}; choose a folder outside it")
    if target.is_file():
        raise DensumError(f"the output {target} is a file; name a new folder")
    if target.uri.startswith("file:") and os.path.ismount(str(target)):
        raise DensumError(f"the output {target} is a mount point, which cannot be renamed; name a folder in it")
    if (names := target.names()) and MANIFEST not in names:
        raise DensumError(f"{target} holds files and is not a densum run; name a new or empty folder")


def check_replaceable(table: HadoopPath) -> None:
    """A user's file inside a table can be neither deleted nor mixed into the new table."""
    if foreign := [name for name in table.names() if not _TABLE_FILE.fullmatch(name)]:
        raise DensumError(f"{table / foreign[0]} is not densum's, so it cannot be replaced; move it away")


def check_run_replaceable(target: HadoopPath) -> None:
    for name in (*TABLES, ROUGE):
        check_replaceable(target / name)


def _prefix(target: HadoopPath) -> str:
    return f".{target.name}.densum-"


def _leftovers(target: HadoopPath) -> list[HadoopPath]:
    own = re.compile(re.escape(_prefix(target)) + r"[\da-f]{12}")
    return [target.parent / name for name in target.parent.names() if own.fullmatch(name)]


def _clear(root: HadoopPath, target: HadoopPath) -> None:
    """Delete a staging folder, first giving back the old run or, if that was replaced, the user's files in it."""
    taken = Staging(target).root
    if not root.move(taken):  # Once it has a new name, its owner can publish nothing from it.
        return
    old = taken / "old"
    if old.exists() and not old.move(target):
        for name in old.names():
            is_own = name in OWN_NAMES or _TABLE_FILE.fullmatch(name) or name.startswith(_prefix(target / ROUGE))
            if not is_own and not (old / name).move(target / name):
                raise DensumError(f"{old / name} is not densum's, and {target / name} exists; move one away")
    taken.delete()
