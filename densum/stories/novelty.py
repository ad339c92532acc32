"""What is new in a set tonight, and what to remember of it afterwards."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from densum.arrays import Bools, Ints, bounds, size
from densum.documents import DocumentSet, Quiet
from densum.methods.selection import Selection
from densum.stories.memory import Memory, sentence_hashes
from densum.stories.nights import Night
from densum.stories.reading import SECONDS_A_DAY, fingerprint
from densum.text.batch import Batch
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

NEW, UPDATED, NOTHING_NEW = "new", "updated", "nothing_new"

_REVISED_SHARE = 0.5
_REMARK_WORDS = 8


def recalled(given: DocumentSet, night: Night, remember_days: int) -> DocumentSet:
    """A checked set with what it was told. One that has lapsed starts afresh, unless it came back itself."""
    memory = Memory.unpacked(given.memory) if given.memory else Memory(given.id, night.day)
    if memory.age > remember_days and not memory.has_seen(_fingerprints(given)).any():
        memory = Memory(given.id, night.day)
    return given._replace(memory=memory.packed(), told=memory.told)


def unread(batch: Batch) -> Batch:
    """The batch without the sentences that earlier nights read. A set with no others keeps them all."""
    hashes, edges = sentence_hashes(batch.clean_text.to_pylist()), bounds(batch.set_size).tolist()
    sets, was_read = [], np.zeros(len(batch), bool)
    for one, (start, end) in zip(batch.sets, pairwise(edges), strict=True):
        memory, times = Memory.unpacked(one.memory), np.array(one.times)
        was_read[start:end] = memory.has_read(hashes[start:end])
        days = np.where(np.isfinite(times), times / SECONDS_A_DAY, np.nan)
        memory = memory.having_read(_fingerprints(one), days, hashes[start:end])
        sets.append(one._replace(next_memory=memory._replace(story=one.story or memory.story).packed()))
    is_new = ~was_read & ~_is_remark(batch, was_read)
    has_news = batch.sum_by_set(is_new & ~batch.is_barred) > 0
    sets = [one._replace(has_news=news) for one, news in zip(sets, has_news.tolist(), strict=True)]
    return replace(batch, sets=sets).within(is_new | ~has_news[batch.set_of_sentence])


def only_news(vectors: Vectors, selection: Selection) -> Selection:
    """The selection, emptied for the sets that have no news, or only remarks beside what was told."""
    batch, chosen = vectors.batch, selection.sentences
    telling = chosen[~_is_remark(batch, vectors.is_told)[chosen]]
    has_news = size(batch.set_of_sentence[telling], len(batch.sets)) > 0
    has_news &= [one.has_news for one in batch.sets]
    return selection._replace(
        sentences=chosen[has_news[batch.set_of_sentence[chosen]]],
        overshoot=selection.overshoot * has_news,
    )


def novelties(sets: Sequence[DocumentSet], sentences_in_summary: Ints) -> list[str]:
    return [
        NOTHING_NEW if not sentences else UPDATED if one.told else NEW
        for one, sentences in zip(sets, sentences_in_summary.tolist(), strict=True)
    ]


def remembered(sets: Sequence[DocumentSet | Quiet], summaries: Iterable[pa.Table], days: int) -> list[Memory]:
    """What to keep. A set that got no summary stays as it was, so that a later run may read its documents."""
    told: dict[str, list[str]] = {}
    for table in summaries:
        for name, sentences in zip(table["set_id"].to_pylist(), table["sentences"], strict=True):
            told.setdefault(name, []).extend(sentences.values.field("text").to_pylist())
    kept = []
    for one in sets:
        if isinstance(one, DocumentSet) and one.id in told:
            kept.append(Memory.unpacked(one.next_memory).having_told(told[one.id]))
        elif one.memory and (memory := Memory.unpacked(one.memory)).age <= days:
            kept.append(memory)
    return [memory.within(days) for memory in kept]


def _fingerprints(one: DocumentSet) -> Ints:
    return np.array([fingerprint(document.title, document.text) for document in one.documents], np.int64)


def _is_remark(batch: Batch, is_old: Bools) -> Bools:
    """The likes of "Share" or "Follow us for more" in a mostly old article. "The mayor resigned" is news."""
    old_words, all_words = (batch.sum_by_document(batch.length * part) for part in (is_old, 1))
    is_revised = (old_words >= _REVISED_SHARE * all_words)[batch.document_of_sentence]
    terms = size(batch.words.owner[~batch.words.are(Kind.STOP)], len(batch))
    is_aside = (batch.length < _REMARK_WORDS) & (
        batch.kinds & int(Kind.PERSONAL | Kind.NUMBER) == Kind.PERSONAL
    )
    is_remark: Bools = is_revised & (batch.is_suspect | is_aside | (terms < 2))
    return is_remark
