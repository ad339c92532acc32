"""`densum report`: one self-contained HTML page about a run. Nothing here needs Spark."""
