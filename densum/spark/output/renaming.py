"""Publishing where a folder is renamed at once: on a disk or HDFS. The staging folder gains:

old/     the run that is being replaced, which goes back unless the new one arrives
spent/   that run once it is replaced, while it is being deleted
"""

from densum.errors import DensumError
from densum.output.manifest import MANIFEST
from densum.spark.filesystem import HadoopPath
from densum.spark.output.ownership import is_own
from densum.spark.output.staging import Staging


def publish(staging: Staging, *, replace: bool) -> None:
    target = staging.target
    if replace:
        target.move(staging.old)
    target.delete_if_empty()
    if not staging.new.move(target):
        raise staging.lost()
    # If a rival's folder appeared in that instant, Hadoop has moved this one into it.
    if (target / staging.new.name).exists():
        (target / staging.new.name).delete()
        raise staging.lost()


def clear(staging: Staging) -> None:
    """Delete a staging folder, first giving back the old run or, if it was replaced, the user's files."""
    target, taken = staging.target, Staging.fresh(staging.target)
    if not staging.root.move(taken.root):  # Once it has a new name, its owner can publish nothing from it.
        return
    if taken.old.exists():
        target.delete_if_empty()  # A scheduler may have made the folder again before its retry.
        if not taken.old.move(target):
            _give_back_files(taken.old, target)
            taken.old.move(
                taken.root / "spent"
            )  # Half deleted, it must never be taken for a run to put back.
    taken.root.delete()


def _give_back_files(old: HadoopPath, target: HadoopPath) -> None:
    """Move what densum did not write from a replaced run, or a replaced table, into its replacement."""
    names = old.names()
    if MANIFEST in names and not (target / MANIFEST).exists():
        raise DensumError(f"{target} is not a densum run, and keeps {old} from going back; move one away")
    for name in (name for name in names if not is_own(name, in_run=MANIFEST in names)):
        if not (old / name).move(target / name) and (old / name).exists():
            raise DensumError(f"{old / name} is not densum's, and {target / name} exists; move one away")
