"""The Spark job. No other part of densum imports pyspark."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from densum.spark.frames import Tables, summarize

__all__ = ["Tables", "summarize"]


def __getattr__(name: str) -> Any:
    """Lazy, so that the JVM can start before the slow imports."""
    if name not in __all__:
        raise AttributeError(f"module 'densum.spark' has no attribute {name!r}")
    from densum.spark import frames

    return getattr(frames, name)
