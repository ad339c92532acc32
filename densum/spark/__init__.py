"""The Spark job. No other part of densum imports pyspark."""
