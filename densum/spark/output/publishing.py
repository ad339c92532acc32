"""Publishing a folder whole, or not at all.

A run is built in a hidden folder beside its target and renamed into place:

    .NAME.densum-ID/claim    while this exists, no other run has taken over
                    .ID/     the new run
                    old/     the run that it replaces, which goes back unless the new one arrives
                    spent/   that run once it is replaced, while it is being deleted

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
from densum.output.manifest import MANIFEST, OWN_NAMES, ROUGE, TABLES
from densum.spark.filesystem import HadoopPath

# The files of a table, and the markers and checksums that Hadoop's tools put beside them.
_TABLE_FILE = re.compile(r"\.?(part-\d+-[\da-f-]+(\.c\d+)?\.parquet|_means\.json|_SUCCESS)(\.crc)?")


class Staging:
    """Where one run builds its folder."""

    def __init__(self, target: HadoopPath) -> None:
        self.id = uuid.uuid4().hex[:12]
        self.target = target
        self.root = target.parent / f"{_prefix(target)}{self.id}"
        self.claim = self.root / "claim"
        self.new = self.root / f".{self.id}"
        self.scratch = self.root / "scratch"

    def lost(self) -> DensumError:
        return DensumError(f"another run is writing to {self.target}; this one published nothing")

    def publish(self, *, replace: bool) -> None:
        """Rename the new folder to the target. What was there stays whole until the new one is in place."""
        if not self.claim.exists():
            raise self.lost()
        held_back = self.root / MANIFEST
        if not self.target.renames_at_once:  # Its files arrive one by one, and the manifest must be the last.
            (self.new / MANIFEST).move(held_back)
        if replace:
            check_run_replaceable(self.target)  # Again, since hours may have passed.
            self.target.move(self.root / "old")
        self.target.delete_if_empty()
        if not self.new.move(self.target):
            raise self.lost()
        # If a rival's folder appeared in that instant, Hadoop has moved this one into it.
        if (self.target / self.new.name).exists():
            (self.target / self.new.name).delete()
            raise self.lost()
        if held_back.exists() and not held_back.move(self.target / MANIFEST):
            raise self.lost()


@contextmanager
def staged(target: HadoopPath) -> Iterator[Staging]:
    """A place to build `target`, which is gone afterwards whether or not it was published."""
    for root in _leftovers(target):
        _clear(root, target)
    staging = Staging(target)
    staging.claim.write(b"")
    try:
        staging.new.mkdir()
        yield staging
    except BaseException as error:
        overtaken = False
        with suppress(Py4JError, OSError):  # The first error is the one to report; a retry clears up.
            overtaken = isinstance(error, Exception) and not staging.claim.exists()
            _clear(staging.root, target)
        if overtaken:  # Spark can only say that its files have vanished.
            raise staging.lost() from error
        raise
    _clear(staging.root, target)


def recover(target: HadoopPath) -> None:
    """Finish or undo the renames of a run that died while publishing. One still building is left alone."""
    for root in _leftovers(target):
        names = root.names()
        is_building = any(name.startswith(".") for name in names) and not {"old", "spent"} & set(names)
        if not is_building:
            _clear(root, target)


def check_target(target: HadoopPath, inputs: list[HadoopPath]) -> None:
    """Refuse a target that overlaps an input, or that holds anything but a finished run."""
    for source in inputs:
        if source.holds(target) or target.holds(source):
            raise DensumError(f"the output {target} overlaps the input {source}; choose a folder outside it")
    if target.is_file():
        raise DensumError(f"the output {target} is a file; name a new folder")
    if target.is_local and os.path.ismount(str(target)):
        raise DensumError(f"the output {target} is a mount point, which cannot be renamed; name a subfolder")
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
    """Delete a staging folder, first giving back the old run or, if it was replaced, the user's files."""
    taken = Staging(target).root
    if not root.move(taken):  # Once it has a new name, its owner can publish nothing from it.
        return
    old = taken / "old"
    if old.exists():
        target.delete_if_empty()  # A scheduler may have made the folder again before its retry.
        if not old.move(target):
            _give_back_files(old, target)
            old.move(taken / "spent")  # Half deleted, it must never be taken for a run to put back.
    taken.delete()


def _give_back_files(old: HadoopPath, target: HadoopPath) -> None:
    """Move what densum did not write from a replaced run, or a replaced table, into its replacement."""
    names = old.names()
    if MANIFEST not in names:
        foreign = [name for name in names if not _TABLE_FILE.fullmatch(name)]
    elif (target / MANIFEST).exists():
        foreign = [
            name for name in names if name not in OWN_NAMES and not name.startswith(_prefix(old / ROUGE))
        ]
    else:
        raise DensumError(f"{target} is not a densum run, and keeps {old} from going back; move one away")
    for name in foreign:
        if not (old / name).move(target / name) and (old / name).exists():
            raise DensumError(f"{old / name} is not densum's, and {target / name} exists; move one away")
