"""Settings, checked and with the contents of the files that they name, which executors may not reach."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from densum.errors import DensumError, UsageError
from densum.formats import locations
from densum.formats.decoding import decode
from densum.methods.coverage.model import Weights
from densum.methods.registry import chosen_methods
from densum.settings import Settings
from densum.stories.nights import Night
from densum.text.languages import language_code


@dataclass(frozen=True)
class Plan:
    """Everything that decides a set's result, beside the set itself."""

    settings: Settings
    boilerplate: tuple[str, ...] = ()
    weights: Weights | None = None  # None for the shipped ones.
    carried: pa.Schema | None = None  # The input columns that go on into the tables, once they are known.
    night: Night | None = None  # When the documents were written, if the run remembers.

    @classmethod
    def of(cls, config: str | Path | None = None, **given: Any) -> Self:
        """From a TOML file, if any, and from keywords, which win over it. Mistakes raise `UsageError`."""
        settings = Settings.of(_read("--config", config, tomllib.loads) if config else {}, **given)
        settings = replace(settings, language=language_code(settings.language))
        chosen_methods(settings)
        listed = settings.boilerplate not in ("auto", "off")
        return cls(
            settings,
            _read("--boilerplate", settings.boilerplate, _lines) if listed else (),
            _read("--weights", settings.weights, Weights.from_json) if settings.weights else None,
        )


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("\n"))))


def _read[T](option: str, path: str | Path, parse: Callable[[str], T]) -> T:
    named = f"{option} {locations.without_secrets(str(path))}"
    try:
        return parse(decode(locations.read(str(path))))
    except OSError as error:
        if isinstance(error, DensumError):  # A store that fails is no mistake, and a retry may succeed.
            raise
        raise UsageError(f"{named}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{named}: {error}") from None
