"""Sentences that a later document has overtaken."""

import numpy as np

from densum.arrays import Bools, Ints
from densum.methods.shortlist import Repeats
from densum.text.batch import Batch
from densum.text.lexicon import Kind

# As a share of --redundancy. A new figure tends to come in new words, so less likeness will do.
_ALIKE_WITH_NEW_FIGURES = 0.5


def is_outdated(batch: Batch, repeats: Repeats, members: Ints, is_usable: Bools) -> Bools:
    """Whether a usable later member says nearly the same, or much the same with new figures."""
    outdated, time = np.zeros(len(members), bool), batch.time_of_sentence[members]
    if not np.isfinite(time).any():
        return outdated
    redundancy, figures = batch.settings.redundancy, batch.checksum_of(Kind.NUMBER)[members]
    this, that, similarity, differs = repeats.between(members, members, _ALIKE_WITH_NEW_FIGURES * redundancy)
    is_later = ~differs & (time[this] < time[that]) & (is_usable & np.isfinite(time))[that]
    updates = (figures[this] != figures[that]) & (figures[this] > 0) & (figures[that] > 0)
    outdated[this[is_later & (updates | (similarity >= redundancy))]] = True
    return outdated
