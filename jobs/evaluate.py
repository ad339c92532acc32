"""`densum evaluate` for spark-submit, with the same arguments."""

import sys

from densum.cli import main

# Databricks takes any call of exit for a failure, even with status 0.
if __name__ == "__main__" and (status := main(["evaluate", *sys.argv[1:]])):
    sys.exit(status)
