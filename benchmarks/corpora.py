"""Reading corpus folders, and growing them into workloads of any size."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from densum import Document

type Row = dict[str, Any]


def read_lines(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def read_sets(*folders: Path) -> dict[str, list[Document]]:
    sets = defaultdict(list)
    for row in (row for folder in folders for row in read_lines(folder / "documents.jsonl")):
        sets[row["set_id"]].append(Document(row["text"], row["doc_id"], row.get("date"), row.get("title")))
    return dict(sets)


def read_references(*folders: Path) -> dict[str, list[str]]:
    references = defaultdict(list)
    for row in (row for folder in folders for row in read_lines(folder / "references.jsonl")):
        references[row["set_id"]].append(row["text"])
    return dict(references)


def read_queries(folder: Path) -> dict[str, str]:
    return {row["set_id"]: row["query"] for row in read_lines(folder / "queries.jsonl")}


def repeated(sets: Mapping[str, Sequence[Document]], megabytes: float) -> Iterator[Row]:
    """The sets again and again. Each round spells long words anew, so that the vocabulary grows."""
    names, left = random.Random(0).sample(sorted(sets), len(sets)), megabytes * 1e6
    for turn in count():
        mark = "".join(chr(ord("b") + int(digit)) for digit in str(turn)) if turn else ""
        for name in names:
            if left <= 0:
                return
            for document in sets[name]:
                text = re.sub(r"\b[A-Za-z]{3}(?=[a-z]{5})", rf"\g<0>{mark}", document.text)
                left -= len(text.encode())
                yield {"set_id": f"{name}/{turn}", "doc_id": document.id, "text": text}


def sentence_pools(sets: Mapping[str, Sequence[Document]]) -> list[list[str]]:
    """Roughly, each set's sentences of a middling length."""
    texts = (" ".join(word for one in own for word in one.text.split()) for own in sets.values())
    return [pool for text in texts if (pool := re.findall(r"[A-Z][^.!?]{30,160}[.!?]", text))]


def reviews(sets: Mapping[str, Sequence[Document]], number: int, per_set: int) -> Iterator[Row]:
    """Sets of one-sentence documents, each drawn from the sentences of one real set."""
    rng, pools = random.Random(0), sentence_pools(sets)
    for product in range(number):
        for review, text in enumerate(rng.choices(rng.choice(pools), k=per_set)):
            yield {"set_id": f"product-{product}", "doc_id": str(review), "text": text}


def write_parquet(rows: list[Row], folder: Path, files: int = 8) -> Path:
    """In no order, as a night's documents arrive."""
    random.Random(0).shuffle(rows)
    folder.mkdir()
    for part in range(files):
        pq.write_table(pa.Table.from_pylist(rows[part::files]), folder / f"{part}.parquet")
    return folder
