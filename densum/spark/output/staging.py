"""The hidden folder beside a target in which a run is built.

.NAME.densum-ID/claim     while this exists, no other run has taken over
                scratch/  what Spark writes
                .ID/      the new run
"""

import uuid
from typing import Self

from densum.errors import DensumError
from densum.spark.filesystem import HadoopPath
from densum.spark.output.ownership import is_staging


class Staging:
    def __init__(self, target: HadoopPath, id: str) -> None:
        self.target, self.id = target, id
        self.root = target.parent / f".{target.name}.densum-{id}"
        self.claim = self.root / "claim"
        self.scratch = self.root / "scratch"
        self.new = self.root / f".{id}"
        self.old = self.root / "old"

    @classmethod
    def fresh(cls, target: HadoopPath) -> Self:
        return cls(target, uuid.uuid4().hex[:12])

    @classmethod
    def found(cls, target: HadoopPath) -> list[Self]:
        """Those of the target's runs that are under way or have died."""
        names = (name for name in target.parent.names() if is_staging(name, target.name))
        return [cls(target, name.rpartition("-")[2]) for name in names]

    def lost(self) -> DensumError:
        return DensumError(f"another run is writing to {self.target}; this one published nothing")
