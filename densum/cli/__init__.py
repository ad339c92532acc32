"""The command line. Each command imports what it needs when it runs, so that the light ones start quickly."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from densum.cli import commands
from densum.cli.options import parser
from densum.errors import DensumError
from densum.output.terminal import say


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0 done, 1 failed, 2 wrong usage, 128 + N on signal N."""
    signal.signal(signal.SIGTERM, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Under cron the locale may be ASCII.
    try:
        commands.dispatch(parser().parse_args(arguments))
        sys.stdout.flush()
    except DensumError as error:
        say(f"densum: {error}")
        return error.exit_status
    except KeyboardInterrupt as stop:
        say("densum: stopped")
        return 128 + int(stop.args[0] if stop.args else signal.SIGINT)
    except BrokenPipeError:  # As under `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"densum: {error}")
        return 1
    return 0


def _interrupt(number: int, frame: object) -> NoReturn:
    raise KeyboardInterrupt(number)
