"""Which sentences an earlier summary has already told."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, row_blocks, size, with_values
from densum.text.lexicon import Kind

if TYPE_CHECKING:
    from densum.text.vectors import Vectors

_TERMS_A_SYNONYM = 8  # A close repeat may put one term in so many in other words.


def told_before(vectors: Vectors, near_repeat: float) -> Bools:
    """Whether each sentence repeats one of an earlier summary, with no new figure, negation or fact."""
    batch, is_told = vectors.batch, np.zeros(len(vectors.batch), bool)
    if not len(batch.set_of_told):
        return is_told
    words, texts = batch.told_words, len(batch.set_of_told)
    term = vectors.terms_of(words, batch.set_of_told)
    found, lacking = term >= 0, (term < 0) & ~words.are(Kind.STOP)
    told = csr_array(
        (vectors.rarity[term[found]], (words.owner[found], term[found])), (texts, len(vectors.keys))
    )
    # A term that the set lacks counts as one of its rarest.
    rarest = np.log1p(batch.set_size)[batch.set_of_told]
    length = np.sqrt((told * told).sum(axis=1) + size(words.owner[lacking], texts) * rarest**2)
    figures = with_values(
        vectors.unit, 1.0 * vectors.terms_are(Kind.NUMBER | Kind.YEAR)[vectors.unit.indices]
    )
    negations = size(words.owner[words.are(Kind.NEGATION)], texts) > 0
    for rows in row_blocks(len(batch), int(size(batch.set_of_told, 0).max())):
        pairs = (vectors.unit[rows] @ told.T).tocoo()
        is_close = pairs.data >= near_repeat * vectors.settings.redundancy * length[pairs.col]
        this, that = pairs.row[is_close] + rows.start, pairs.col[is_close]
        own, holds = figures[this], told[that] > 0
        is_same = own.multiply(holds).sum(axis=1) == own.sum(axis=1)
        # "The sea wall was repaired" shares most terms with "A storm broke the sea wall", and is news.
        terms = vectors.terms_in_sentence[this]
        added = terms - vectors.boolean[this].multiply(holds).sum(axis=1)
        is_alike = pairs.data[is_close] >= vectors.settings.redundancy * length[that]
        is_same &= added <= is_alike * (terms // _TERMS_A_SYNONYM)
        is_told[this[is_same & ((batch.kinds[this] & int(Kind.NEGATION) != 0) == negations[that])]] = True
    said = {(number, text) for number, one in enumerate(batch.sets) for text in one.told}
    bare = np.flatnonzero(vectors.terms_in_sentence == 0)  # Only its wording can show it to be a repeat.
    wordings = zip(batch.set_of_sentence[bare].tolist(), batch.clean_text.take(bare).to_pylist(), strict=True)
    is_told[bare] = [wording in said for wording in wordings]
    return is_told
