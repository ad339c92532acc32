"""Reading a finished run with pyarrow, wherever it is."""

from typing import Any, Self

import pyarrow as pa
import pyarrow.dataset
import pyarrow.fs

from densum.errors import DensumError
from densum.formats.locations import locate, without_secrets
from densum.output.manifest import MANIFEST, parse_manifest


class Run:
    """A run's folder. Opening one that is unfinished or of a newer format raises `DensumError`."""

    def __init__(self, folder: str) -> None:
        self.name = without_secrets(folder)
        try:
            self.filesystem, self.path = locate(folder)
        except (pa.ArrowException, OSError) as error:
            raise DensumError(f"cannot open {self.name}: {without_secrets(str(error))}") from None
        if not self.has(""):
            raise DensumError(f"there is no run at {self.name}")
        self.manifest: dict[str, Any] = parse_manifest(self.read(MANIFEST), self.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if isinstance(error, pa.ArrowException):
            raise DensumError(f"the run at {self.name} is damaged: {error}") from None

    def has(self, name: str) -> bool:
        return bool(self.filesystem.get_file_info(f"{self.path}/{name}").type != pyarrow.fs.FileType.NotFound)

    def read(self, name: str) -> bytes | None:
        if not self.has(name):
            return None
        with self.filesystem.open_input_stream(f"{self.path}/{name}") as stream:
            return bytes(stream.read())

    def table(self, name: str) -> pyarrow.dataset.Dataset:
        if not self.has(name):
            raise DensumError(f"the run at {self.name} has lost its {name}/")
        return pyarrow.dataset.dataset(f"{self.path}/{name}", filesystem=self.filesystem, format="parquet")
