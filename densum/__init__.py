"""Extractive summaries of document sets.

>>> import densum
>>> densum.summarize(["The port closed on Monday.", "Storms closed the port."], sentences=1).text
"""

import importlib
from typing import TYPE_CHECKING, Any

from densum.documents import Document
from densum.errors import DensumError, UsageError
from densum.version import __version__

if TYPE_CHECKING:
    from densum.api import Summary, summarize, summarize_many
    from densum.api.table import summarize_table
    from densum.formats.markup import plain_text

__all__ = [
    "DensumError", "Document", "Summary", "UsageError", "__version__", "plain_text", "summarize",
    "summarize_many", "summarize_table",
]  # fmt: skip
_HOMES = {"plain_text": "formats.markup", "summarize_table": "api.table"}


def __getattr__(name: str) -> Any:
    """Import NumPy and pyspark only for those who use them."""
    if name == "spark":
        return importlib.import_module("densum.spark")
    if name in __all__:
        return getattr(importlib.import_module(f"densum.{_HOMES.get(name, 'api')}"), name)
    raise AttributeError(f"module 'densum' has no attribute {name!r}")
