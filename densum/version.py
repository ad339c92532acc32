"""The versions of the package and of what it stores."""

__version__ = "0.2.0"

# Raise it when an older densum could misread a run's folder.
RUN_FORMAT = 2
