"""The Spark job. No other part of densum imports pyspark."""

lazy from densum.spark.frames import Tables, summarize  # So that the JVM can start before the slow imports.

__all__ = ["Tables", "summarize"]
