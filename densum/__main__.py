"""`python -m densum`."""

import sys

from densum.cli import main

sys.exit(main())
