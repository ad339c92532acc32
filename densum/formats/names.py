"""Columns by the names that the options give them, and keys of several columns."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from densum.settings import Settings

KEY_SEPARATOR = "|"
KEY_ESCAPED = r"[|\\]"  # With a backslash before these, two keys never give one id.


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """One spelling for "set_id", "Set ID " and "setId"."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def matching(wanted: Iterable[str], found: Collection[str]) -> list[str]:
    """The found columns that go by a wanted name, exact spellings first."""
    return [
        column
        for name in wanted
        for column in sorted(found, key=lambda column: column != name)
        if plain_name(column) == plain_name(name)
    ]


def split_names(listed: str | None, found: Collection[str]) -> list[str]:
    """The names in "A,B", spelled as they were found. A comma in a found column's name divides nothing."""
    pieces, names = (listed or "").split(","), []
    while pieces:
        spans = (span for span in range(len(pieces), 1, -1) if matching([",".join(pieces[:span])], found))
        span = next(spans, 1)
        name, pieces = ",".join(pieces[:span]).strip(), pieces[span:]
        names.append(next(iter(matching([name], found)), name))
    return list(dict.fromkeys(filter(None, names))) or ([listed] if listed else [])


def key_names(set_column: str, found: Collection[str]) -> list[str]:
    """The columns of a key that is given as a list. There are none if one column has the whole name."""
    return split_names(set_column, found) if "," in set_column and not matching([set_column], found) else []


def joined_key(parts: Sequence[str | None]) -> str | None:
    """A set's id, such as "kettle|5"; None if a part is missing."""
    escaped = [re.sub(KEY_ESCAPED, r"\\\g<0>", part) for part in parts if part and part.strip(" ")]
    return KEY_SEPARATOR.join(escaped) if len(escaped) == len(parts) else None


def carried_lists(settings: Settings) -> tuple[str, ...]:
    """The options that may name columns to carry into the tables."""
    key = settings.set_column if "," in settings.set_column else None
    return tuple(filter(None, [key, settings.keep_columns]))


def carried_names(settings: Settings, found: Collection[str]) -> tuple[list[str], list[str]]:
    """The columns of the key, if it has several, and the kept ones."""
    key = key_names(settings.set_column, found) if settings.reads_sets else []
    return key, split_names(settings.keep_columns, found)
