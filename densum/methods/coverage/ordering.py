"""The order in which a summary's sentences are read."""

import numpy as np

from densum.arrays import Floats, Ints, opens_group, place_in_group
from densum.text.batch import Batch


def arranged(batch: Batch, chosen: Ints, merit: Floats) -> Ints:
    """Open with the sentence of most merit, then go by date and by place in the document.

    Neighbours in a document stay together, and no document's sentences change their order.
    """
    owner, document = batch.set_of_sentence[chosen], batch.document_of_sentence[chosen]
    opens_passage = opens_group(document) | opens_group(chosen - np.arange(len(chosen)))
    head = np.flatnonzero(opens_passage)[np.cumsum(opens_passage) - 1]
    place = place_in_group(batch.document_of_sentence)[chosen]

    by_merit = np.lexsort((-merit[chosen], ~opens_group(document), owner))
    is_opener = np.zeros(len(chosen), bool)
    is_opener[by_merit[opens_group(owner)]] = True
    return chosen[np.lexsort((place[head], batch.time_of_sentence[chosen], ~is_opener[head], owner))]
