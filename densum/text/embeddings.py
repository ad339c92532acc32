"""Sentences as vectors of meaning, from a sentence-transformers model."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from densum.arrays import Floats
from densum.errors import UsageError

_MOST_CHARACTERS = 600  # Time grows faster than length, and a sentence has made its point by then.


@cache
def load(model: str) -> Any:
    """The model of that name on a hub, or in that folder. Each process loads it once."""
    if model.startswith((".", "/")) and not Path(model).is_dir():  # It would be taken for a name on a hub.
        raise UsageError(f"--embeddings {model}: no such folder")
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging
    except ModuleNotFoundError as error:
        raise UsageError(f"{error}; --embeddings needs the extra densum[embeddings]") from None
    logging.disable_progress_bar()
    try:
        return SentenceTransformer(model)
    except (OSError, ValueError) as error:
        raise UsageError(f"--embeddings {model}: {str(error).strip().splitlines()[0]}") from None


def embed(model: str, texts: pa.Array) -> Floats:
    """A row of length 1 for each text."""
    clipped = [text[:_MOST_CHARACTERS] for text in texts.to_pylist()]
    if not clipped:
        return np.zeros((0, 1), np.float32)
    rows: Floats = load(model).encode(clipped, normalize_embeddings=True, show_progress_bar=False)
    return rows


def fingerprint(model: str) -> str:
    """A hash of the model's weights, since a name or a folder may come to hold others."""
    digest = hashlib.sha256()
    for weights in load(model).state_dict().values():
        digest.update(weights.cpu().float().numpy().tobytes())
    return digest.hexdigest()
