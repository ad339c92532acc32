"""The errors that a user can act on. Each is shown as one line, with no trace."""


class DensumError(Exception):
    """The work failed for a reason that the message names."""

    exit_status = 1


class UsageError(DensumError, ValueError):
    """The command or its settings are wrong."""

    exit_status = 2


class SetTooLarge(DensumError):
    """A set has more sentences than a setting allows."""

    def __init__(self, found: int, setting: str, limit: int, unit: str = "sentences") -> None:
        super().__init__(f"the set has {found:,} {unit}; --{setting.replace('_', '-')} is {limit:,}")
