"""Extractive summaries of document sets.

>>> import densum
>>> densum.summarize(["The port closed on Monday.", "Storms closed the port."], sentences=1).text
"""

from densum import spark as spark
from densum.documents import Document
from densum.errors import DensumError, UsageError
from densum.version import __version__

# NumPy and pyspark load only for those who use them.
lazy from densum.api import Summary, summarize, summarize_many
lazy from densum.api.table import summarize_table
lazy from densum.formats.markup import plain_text

__all__ = [
    "DensumError", "Document", "Summary", "UsageError", "__version__", "plain_text", "summarize",
    "summarize_many", "summarize_table",
]  # fmt: skip
