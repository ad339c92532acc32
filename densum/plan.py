"""Settings, with the contents of the files that they name. Executors cannot read the driver's files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from densum.errors import UsageError
from densum.formats.decoding import decode
from densum.settings import Settings


@dataclass(frozen=True)
class Plan:
    """Everything that decides a set's result, beside the set itself."""

    settings: Settings
    boilerplate: tuple[str, ...] = ()
    weights: str | None = None  # The text of a weights file; None for the shipped one.

    @classmethod
    def of(cls, settings: Settings) -> Self:
        listed = (
            "" if settings.boilerplate in ("auto", "off") else _read("--boilerplate", settings.boilerplate)
        )
        weights = _read("--weights", settings.weights) if settings.weights else None
        if weights is not None:
            from densum.coverage.model import check_weights  # It imports this module.

            check_weights(weights)
        return cls(settings, tuple(line for line in map(str.strip, listed.split("\n")) if line), weights)


def _read(option: str, path: str) -> str:
    try:
        return decode(Path(path).read_bytes())
    except OSError as error:
        raise UsageError(f"{option} {path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{option} {path}: {error}") from None
