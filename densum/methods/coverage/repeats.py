"""Near-repeats: which sentences say one thing, and which of them a later document has overtaken."""

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, Ints, opens_group, with_values
from densum.methods.shortlist import SHORT_WORDS, Repeats
from densum.text.batch import Batch
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors, unit_rows

# As shares of --redundancy. Readers notice a repeat sooner than the papers' threshold does, and a new figure
# tends to come in new words.
_ALIKE, _ALIKE_WITH_NEW_FIGURES = 2 / 3, 0.5


class NearRepeats(Repeats):
    """Blind to figures and days, so that two reports of a changing figure look alike."""

    def __init__(self, vectors: Vectors) -> None:
        self._batch = batch = vectors.batch
        is_timeless = ~vectors.terms_are(Kind.NUMBER | Kind.DAY)[vectors.unit.indices]
        unit = unit_rows(with_values(vectors.unit, vectors.unit.data * is_timeless))
        super().__init__(batch, unit, _ALIKE * batch.settings.redundancy)
        self._names, self._casualties = _names(batch), batch.kinds & int(Kind.DEAD | Kind.HURT)

    def tell_apart(self, one: Ints, other: Ints) -> Bools:
        """Also if each names something that the other does not, or one counts the dead and one the hurt."""
        shared, held = self._names[one].multiply(self._names[other]).sum(axis=1), np.diff(self._names.indptr)
        this, that = self._casualties[one], self._casualties[other]
        differs: Bools = (np.minimum(held[one], held[other]) > shared) | (
            (this > 0) & (that > 0) & (this & that == 0)
        )
        return differs | super().tell_apart(one, other)

    def is_outdated(self, members: Ints, is_usable: Bools) -> Bools:
        """Whether a usable later member says nearly the same, or much the same with new figures."""
        batch, redundancy = self._batch, self._batch.settings.redundancy
        outdated, time = np.zeros(len(members), bool), batch.time_of_sentence[members]
        if not np.isfinite(time).any():
            return outdated
        this, that, similarity, differs = self.between(members, members, _ALIKE_WITH_NEW_FIGURES * redundancy)
        figures = batch.checksum_of(Kind.NUMBER)[members]
        updates = (figures[this] != figures[that]) & (figures[this] > 0) & (figures[that] > 0)
        # A figure may go down where it went up, so contrary words do not count here.
        updates &= ~self.tell_apart(members[this], members[that])
        is_later = (time[this] < time[that]) & (is_usable & np.isfinite(time))[that]
        outdated[this[is_later & (updates | (~differs & (similarity >= redundancy)))]] = True
        return outdated


def _names(batch: Batch) -> csr_array:
    """The capitalized terms of each short sentence. The first word counts if it is what a figure measures."""
    words = batch.words
    is_measure = batch.kinds & int(Kind.NUMBER | Kind.REPORTING) == int(Kind.NUMBER)
    own = np.flatnonzero(words.capitalized & ~words.are(Kind.STOP | Kind.DAY | Kind.NUMBER))
    sentence = words.owner[own]
    own = own[
        (batch.length[sentence] <= SHORT_WORDS) & (is_measure[sentence] | ~opens_group(words.owner)[own])
    ]
    return csr_array(
        (np.ones(len(own), bool), (words.owner[own], words.stem[own])), (len(batch), len(words.checksums))
    )
