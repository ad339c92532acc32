"""Publishing runs of a few small files, and stopping that before any one change to the file system."""

import itertools
from contextlib import contextmanager, suppress

import pytest

from densum.errors import DensumError
from densum.output.manifest import BOILERPLATE, MANIFEST
from densum.spark.filesystem import HadoopPath
from densum.spark.output import publishing

NOTES = {"notes.txt": b"mine", "plots/a.png": b"mine too", "_SUCCESS": b"a scheduler's"}


class Crash(BaseException):
    pass


def run_files(name):
    names = [f"{table}/part-0-{name.encode().hex()}.parquet" for table in ("summaries", "rejects")]
    return dict.fromkeys([*names, BOILERPLATE, MANIFEST], name.encode())


def stored(folder):
    return {name: (folder / name).read() for name in folder.files()}


def store(folder, files):
    for name, data in files.items():
        (folder / name).write(data)


def publish(target, name, replace):
    publishing.recover(target)
    with publishing.staged(target) as staging:
        store(staging.new, run_files(name))
        publishing.publish(staging, replace=replace)


@contextmanager
def before_each_change(hook):
    """Call `hook` with the number of each change to the file system, just before it is made."""
    numbers = itertools.count()

    def hooked(change):
        return lambda *arguments: hook(next(numbers)) or change(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        for name in ("write", "mkdir", "move", "delete"):
            patch.setattr(HadoopPath, name, hooked(getattr(HadoopPath, name)))
        yield


def crashes(moment, work, *arguments):
    """Whether the work got as far as that change. From there on it changes nothing, like a killed process."""

    def hook(number):
        if number >= moment:
            raise Crash

    with suppress(Crash), before_each_change(hook):
        work(*arguments)
        return False
    return True


def check_every_crash(target, old):
    """A manifest always marks one whole run, and a retry finds the old or the new and leaves no litter."""
    notes, seen = NOTES if old else {}, []
    new = run_files("new") | notes
    for moment in itertools.count():
        target.parent.delete()
        store(target, old)
        if not crashes(moment, publish, target, "new", bool(old)):
            break
        if MANIFEST in (left := stored(target)):
            assert left | notes in (old, new), moment
        target.mkdir()  # As a script with `mkdir -p` would.
        publishing.recover(target)
        seen.append(stored(target))
        publish(target, "retry", MANIFEST in seen[-1])
        assert stored(target) == run_files("retry") | notes
        assert target.parent.names() == [target.name]
    assert [state for state, _ in itertools.groupby(seen)] == [old, new]


def check_every_rival(target, old):
    winners, rival_ran = [], []

    def attempt(name):
        try:
            publish(target, name, bool(old))
            winners.append(name)
        except DensumError as error:
            if "another run" not in str(error):
                raise

    def rival(number):
        if number == moment:
            rival_ran.append(moment)
            attempt("rival")

    for moment in itertools.count():
        target.parent.delete()
        store(target, old)
        winners.clear()
        with before_each_change(rival):
            attempt("first")
        assert stored(target) in [run_files(name) | (NOTES if old else {}) for name in winners], moment
        assert old or len(winners) == 1
        assert target.parent.names() == [target.name]
        if moment not in rival_ran:
            break
