"""The layout of a run's folder, and the manifest that marks it as finished."""

import json
from typing import Any

from densum.errors import DensumError
from densum.version import RUN_FORMAT

MANIFEST = "_manifest.json"
BOILERPLATE = "boilerplate.txt"
REPORT = "report.html"
TABLES = ("summaries", "scores", "iterations", "rejects", "documents")
ROUGE = "rouge"
MEMORY = "memory"
OWN_NAMES = (MANIFEST, BOILERPLATE, REPORT, "digest.html", "digest.md", ROUGE, MEMORY, *TABLES)
SINCE_FORMAT_2 = ("documents", MEMORY)


def parse_manifest(data: bytes | None, folder: str) -> dict[str, Any]:
    """The manifest of a run that this version can read. `data` is None if the folder has none."""
    if data is None:
        raise DensumError(f"{folder} is not a finished run: it has no {MANIFEST}")
    try:
        manifest: dict[str, Any] = json.loads(data)
        is_newer = manifest["format_version"] > RUN_FORMAT
    except ValueError, KeyError, TypeError:
        raise DensumError(f"{folder} is not a finished run: its {MANIFEST} is not densum's") from None
    if is_newer:
        raise DensumError(
            f"{folder} has format {manifest['format_version']}, newer than format {RUN_FORMAT}, which this"
            " densum reads; upgrade densum"
        )
    return manifest
