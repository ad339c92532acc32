"""Small operations on the flat arrays that hold many sets at once.

An array named `set_of_sentence` has an entry for each sentence, and the entry is its set's number.
Every sum here runs in index order, so a set's result does not depend on its neighbours in a batch.
"""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Array = NDArray[Any]

BLOCK_ENTRIES = 2_000_000
_IS_LETTER = np.array([bytes([byte]).isalpha() for byte in range(256)])


def total(group_of_item: Ints, values: Array, groups: int) -> Floats:
    """The sum of the values in each group."""
    return np.bincount(group_of_item, values, groups).astype(np.float64, copy=False)


def size(group_of_item: Ints, groups: int) -> Ints:
    """The number of items in each group."""
    return np.bincount(group_of_item, minlength=groups)


def largest(group_of_item: Ints, values: Array, groups: int, floor: float = 0) -> Array:
    """The largest value in each group, and at least `floor`."""
    result = np.full(groups, floor, values.dtype)
    np.maximum.at(result, group_of_item, values)
    return result


def divide(top: Array | float, bottom: Array) -> Floats:
    """Division in which x / 0 is 0."""
    quotient: Floats = np.divide(top, bottom, out=np.zeros(len(bottom)), where=bottom != 0)
    return quotient


def bounds(sizes: Array) -> Ints:
    """Where each group starts, and where the last one ends."""
    edges = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(dtype=np.int64, out=edges[1:])
    return edges


def owners(sizes: Array) -> Ints:
    """[0, 0, 1, 1, 1] for the sizes [2, 3]."""
    return np.arange(len(sizes)).repeat(sizes)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges that begin at `starts`, one after another."""
    edges = bounds(sizes)
    items: Ints = np.arange(edges[-1]) + (starts - edges[:-1]).repeat(sizes)
    return items


def opens_group(group_of_item: Array) -> Bools:
    """Whether each item differs from the one before it."""
    opens = np.empty(len(group_of_item), bool)
    opens[:1] = True
    np.not_equal(group_of_item[1:], group_of_item[:-1], out=opens[1:])
    return opens


def place_in_group(group_of_item: Ints) -> Ints:
    """0 for each group's first item, 1 for its second, and so on. The groups must be in runs."""
    index = np.arange(len(group_of_item))
    place: Ints = index - np.maximum.accumulate(index * opens_group(group_of_item))
    return place


def sort_stably(keys: Ints) -> tuple[Ints, Ints]:
    """The keys, none of them negative, in order; and the place that each came from."""
    # NumPy sorts 16-bit digits by radix. Its vectorized quicksort is no faster, and slow on AMD's Zen 4.
    shifts = range(0, int(keys.max(initial=1)).bit_length(), 16)
    order = np.lexsort([(keys >> shift).astype(np.uint16) for shift in shifts])
    return keys[order], order


def number_pairs(left: Ints, right: Array) -> tuple[Ints, Ints]:
    """Number the distinct pairs in order of appearance: each item's number, and each number's first item."""
    # An odd multiplier spreads `left` over all 64 bits, so `right` may be a count or a hash.
    keys = left.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + right.astype(np.uint64)
    numbers = from_arrow(pc.dictionary_encode(to_arrow(keys)).indices).astype(np.int64)
    return numbers, np.flatnonzero(opens_group(np.maximum.accumulate(numbers)))


def merged(these: Ints, those: Ints) -> Ints:
    """The union, sorted. NumPy's own hashes its input, which is slower for runs that are already in order."""
    both = np.sort(np.concatenate([these, those]), kind="stable")
    return both[opens_group(both)]


def find(keys: Ints, known: Ints) -> Ints:
    """The place of each key among the known ones, which are sorted; -1 for one that is not there."""
    places = np.searchsorted(known, keys)
    return np.where(np.append(known, -1)[places] == keys, np.where(places < len(known), places, -1), -1)


def row_of_entry(matrix: csr_array) -> Ints:
    return owners(np.diff(matrix.indptr))


def with_values(matrix: csr_array, values: Array) -> csr_array:
    """The same entries with other values."""
    changed = copy(matrix)  # The constructor would check the entries again.
    changed.data = values
    return changed


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices of rows so short that a block of pairs takes tens of megabytes at most."""
    step = max(1, BLOCK_ENTRIES // max(width, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def from_arrow(values: pa.Array) -> Array:
    array: Array = values.to_numpy(zero_copy_only=False)
    return array


def to_arrow(values: Array) -> pa.Array:
    return pa.array(values)


def to_bytes(texts: pa.Array) -> tuple[Ints, Ints]:
    """The UTF-8 bytes of some texts, end to end, and the bounds of each."""
    _, offsets, data = texts.buffers()
    edges = np.frombuffer(offsets, np.int32)[texts.offset :][: len(texts) + 1]
    return np.frombuffer(data or b"", np.uint8)[edges[0] : edges[-1]], edges - edges[0]


def from_bytes(data: Ints, edges: Ints) -> pa.Array:
    """The texts between the edges, which must fall between characters."""
    return pa.StringArray.from_buffers(
        len(edges) - 1, pa.py_buffer(edges.astype(np.int32)), pa.py_buffer(data)
    )


def byte_at(texts: pa.Array, place: int) -> Ints:
    """Each text's first byte for 0, or last for -1: a cheap test before a pattern. None may be empty."""
    data, edges = to_bytes(texts)
    return data.take((edges[1:] if place < 0 else edges[:-1]) + place)


def opens_with_a_letter(texts: pa.Array) -> Bools:
    """A letter of ASCII, that is."""
    return _IS_LETTER.take(byte_at(texts, 0))


def matches(texts: pa.Array, pattern: str, among: Bools | None = None) -> Bools:
    """Whether each text holds the RE2 pattern, which takes time linear in the text.

    With `among`, the other texts are not searched, and do not match.
    """
    if among is None:
        return from_arrow(pc.match_substring_regex(texts, pattern))
    found = np.zeros(len(texts), bool)
    if among.any():
        found[among] = matches(texts.filter(to_arrow(among)), pattern)
    return found
