"""Which files in a target are densum's, and so may be replaced."""

import os
import re

from densum.errors import DensumError
from densum.output.manifest import MANIFEST, MEMORY, OWN_NAMES, ROUGE, TABLES
from densum.spark.filesystem import HadoopPath

# The files of a table, and the markers and checksums that Hadoop's tools put beside them.
_TABLE_FILE = re.compile(r"\.?(part-\d+-[\da-f-]+(\.c\d+)?\.parquet|_means\.json|_SUCCESS)(\.crc)?")


def is_staging(name: str, of: str) -> bool:
    return bool(re.fullmatch(re.escape(f".{of}.densum-") + r"[\da-f]{12}", name))


def is_own(name: str, *, in_run: bool) -> bool:
    """Whether densum wrote this entry of a run's folder, or else of a table's."""
    return (name in OWN_NAMES or is_staging(name, ROUGE)) if in_run else bool(_TABLE_FILE.fullmatch(name))


def check_target(target: HadoopPath, inputs: list[str]) -> None:
    """Refuse a target that overlaps an input, or that holds anything but a finished run."""
    for uri in inputs:
        local = target.at(uri).local
        source = target.at(f"file:{os.path.realpath(local)}" if local else uri)
        if source.holds(target) or target.holds(source):
            raise DensumError(f"the output {target} overlaps the input {source}; choose a folder outside it")
    if target.is_file():
        raise DensumError(f"the output {target} is a file; name a new folder")
    if (target.local and os.path.ismount(target.local)) or (target.is_root and target.renames_at_once):
        raise DensumError(f"the output {target} is a mount point, which cannot be renamed; name a subfolder")
    names = [name for name in target.names() if not is_staging(name, target.name)]
    if names and MANIFEST not in names:
        raise DensumError(f"{target} holds files and is not a densum run; name a new or empty folder")


def check_previous(target: HadoopPath, previous: HadoopPath) -> None:
    """The previous run is only read, or a second try would continue from the first."""
    if previous.holds(target) or target.holds(previous):
        raise DensumError(
            f"the output {target} overlaps --previous {previous}; give each night its own folder"
        )


def check_replaceable(table: HadoopPath) -> None:
    """A user's file inside a table can be neither deleted nor mixed into the new table."""
    if foreign := [name for name in table.names() if not is_own(name, in_run=False)]:
        raise DensumError(f"{table / foreign[0]} is not densum's, so it cannot be replaced; move it away")


def check_run_replaceable(target: HadoopPath) -> None:
    for name in (*TABLES, MEMORY, ROUGE):
        check_replaceable(target / name)
