"""`densum summarize` for spark-submit, with the same arguments."""

import sys

from densum.cli import main

if __name__ == "__main__":
    sys.exit(main(["summarize", *sys.argv[1:]]))
