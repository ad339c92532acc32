"""What went wrong in the JVM, as one line that is fit to print."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import PySparkException

from densum.errors import DensumError
from densum.formats.locations import without_secrets


class StorageError(DensumError, OSError):
    """The file system failed or refused. It says nothing of what the file holds."""


class AccessError(StorageError, PermissionError):
    """The file system refused."""


def root_cause(error: Exception) -> str:
    """The line of a Java or Python trace that says what went wrong."""
    trace = type(error).__name__
    with suppress(Py4JError, OSError):  # The text comes from the JVM, which may have gone.
        trace = str(error).strip()
    causes = re.findall(r"(?m)^(?:Caused by: |: )?(?:[\w$]+\.)*(\w*(?:Error|Exception): .*)", trace)
    cause = str(causes[-1] if causes else trace.partition("\n")[0])[:500]
    file = re.search(r"while reading (?:parquet )?files?:? (\S+?)\.?(?:\s|$)", trace)
    return without_secrets(f"{cause} (in {file[1]})" if file and file[1] not in cause else cause)


@contextmanager
def unless_missing() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError, NotADirectoryError:
        pass
    except Py4JJavaError as error:
        if error.java_exception.getClass().getName() != "java.io.FileNotFoundException":
            raise


@contextmanager
def failing_to(act: str, path: object) -> Iterator[None]:
    try:
        yield
    except ConnectionError:  # The JVM has gone, which is no fault of the file system.
        raise
    except (Py4JJavaError, PySparkException, OSError) as error:
        cause = (error.strerror or str(error)) if isinstance(error, OSError) else root_cause(error)
        is_refusal = isinstance(error, PermissionError) or re.search(
            "Access(Denied|Control)Exception", str(error)
        )
        raise (AccessError if is_refusal else StorageError)(
            without_secrets(f"cannot {act} {path}: {cause}")
        ) from error
