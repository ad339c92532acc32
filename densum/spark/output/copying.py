"""Publishing on an object store, where only one file at a time is moved, by a copy and a deletion.

1. `journal` lists the files that will arrive and the files that they replace.
2. The target's manifest moves to `old/`, so that the folder does not pass for a run while it holds two.
   The other files whose names recur follow it, so nothing is ever written over, not even by a stalled run.
3. The new tables' files move in beside the old ones. Their names are unique.
4. `claim` becomes `arrived`.
5. The old files are deleted, and the other new files follow, the manifest last.

Before step 4 a failed run is undone, and after it, completed. Any run can do either, or do it again.
"""

import json
import posixpath
from typing import NamedTuple

from densum.output.manifest import MANIFEST
from densum.spark.filesystem import HadoopPath, at_once
from densum.spark.output.ownership import is_own
from densum.spark.output.staging import Staging


class _Journal(NamedTuple):
    parts: list[str]
    others: list[str]  # Such as boilerplate.txt, whose names recur in every run.
    marker: str  # The manifest, or an evaluation's means.
    stale: list[str]


def publish(staging: Staging, *, replace: bool) -> None:
    target, journal = staging.target, _journal(staging)
    (staging.root / "journal").write(json.dumps(journal).encode())
    if replace:
        staging.old.mkdir()
        for name in (journal.marker, *journal.others):
            (target / name).move(staging.old / name)
    if (target / journal.marker).exists():
        raise staging.lost()
    for folder in _folders(target, journal.parts):
        folder.mkdir()
    moved = at_once(lambda name: (staging.new / name).move(target / name), journal.parts)
    if not (all(moved) and staging.claim.move(staging.root / "arrived")):
        _undo(target, journal)  # The run that took over may have finished doing so before the last move.
        raise staging.lost()
    _complete(staging, journal)


def clear(staging: Staging) -> None:
    """Delete a staging folder, first undoing or completing what it had begun to publish."""
    target, journal_file = staging.target, staging.root / "journal"
    staging.claim.delete()  # From here on its owner cannot take step 4.
    written = journal_file.read()
    journal = _Journal(*json.loads(written)) if written else None
    # Someone may have deleted the target since, and a manifest must not then return to it.
    if journal and (staging.root / "arrived").exists():
        if set(target.files()).issuperset(journal.parts):
            _complete(staging, journal)
    else:
        if journal:
            staging.new.delete()
            _undo(target, journal)
        for name in sorted(staging.old.names(), key=lambda name: name.startswith("_")):  # The marker last.
            files, data = target.files(), (staging.old / name).read()
            if data is not None and name not in files and any(map(_is_part, files)):
                (target / name).write(data)  # Not a copy, which may be just what the store refuses.
    for path in (staging.old, journal_file, staging.root):  # In another order, a part would mislead.
        path.delete()


def _journal(staging: Staging) -> _Journal:
    new = staging.new.files()
    markers = [name for name in new if name.startswith("_") and name.endswith(".json") and "/" not in name]
    if not markers or not staging.claim.exists():  # The listing may have met a rival's deletions.
        raise staging.lost()
    marker = MANIFEST if MANIFEST in markers else markers[0]
    parts = [name for name in new if _is_part(name)]
    own = (name for name in staging.target.files() if is_own(name.split("/")[0], in_run=marker == MANIFEST))
    return _Journal(parts, sorted(set(new) - {*parts, marker}), marker, sorted(set(own) - set(new)))


def _is_part(name: str) -> bool:
    return posixpath.basename(name).startswith("part-")


def _complete(staging: Staging, journal: _Journal) -> None:
    target = staging.target
    if not (staging.new / journal.marker).exists() or (target / journal.marker).exists():
        return
    _delete(target, journal.stale)
    for name in (*journal.others, journal.marker):
        (staging.new / name).move(target / name)


def _undo(target: HadoopPath, journal: _Journal) -> None:
    _delete(target, journal.parts)
    target.delete_if_empty()


def _delete(target: HadoopPath, names: list[str]) -> None:
    at_once(HadoopPath.delete, [target / name for name in names])
    for folder in _folders(target, names):
        folder.delete_if_empty()


def _folders(target: HadoopPath, names: list[str]) -> list[HadoopPath]:
    """The folders of these files, each before those that hold it."""
    folders = {name[:end] for name in names for end, letter in enumerate(name) if letter == "/"}
    return [target / folder for folder in sorted(folders, reverse=True)] or [target]
