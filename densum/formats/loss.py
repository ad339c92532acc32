"""How much of an input was lost in whole files, whose records cannot be counted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from densum.formats import kinds
from densum.formats.folders import File

_EXAMPLES = 5


class Loss(NamedTuple):
    share: float = 0.0
    files: int = 0
    causes: tuple[str, ...] = ()
    all_skipped: bool = False  # There are files that hold something, and none is read.

    @classmethod
    def of(cls, files: Sequence[File], unread: Mapping[str, tuple[float, str]]) -> Self:
        """`unread` has the share of a file that could not be read, and why, under its path."""
        data = [file for file in files if file.format]
        unread = {file.path: (1.0, file.skipped) for file in data if file.skipped} | dict(unread)
        lost = sorted((file for file in data if file.path in unread), key=lambda file: -file.text_size)
        total = sum(file.text_size for file in data)
        share = sum(file.text_size * unread[file.path][0] for file in lost) / max(total, 1)
        # Files that were cut short are smaller than what they held, so a majority of them counts as one.
        by_number = sum(file.format in kinds.COLUMNAR for file in lost) / max(len(data), 1)
        causes = tuple(f"{file.path}: {unread[file.path][1]}" for file in lost[:_EXAMPLES])
        all_skipped = all(file.skipped for file in files) and any(file.size for file in files)
        return cls(max(share, by_number if by_number > 0.5 else 0), len(lost), causes, all_skipped)
