"""Whether two sentences say the same: what they have in common, and whether one contradicts the other."""

from functools import cached_property

import numpy as np

from densum.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    bounds,
    divide,
    find,
    opens_group,
    owners,
    ranges,
    size,
    total,
)
from densum.text.batch import Batch
from densum.text.lexicon import Kind
from densum.text.opposites import GENERAL, GOOD, JUDGEMENTS, LIKING, SCALES, TURNING, WISHING

# How far apart two words may be, if one is to bear on the other.
_NEAR, _FAR = 3, 6


class Claims:
    """Some sentences as their terms, in order. A scale of opposites is one term, with a sign."""

    def __init__(self, batch: Batch, sentences: Ints, end_of_stem: Ints) -> None:
        tokens, self.count = batch.words, len(sentences)
        first = batch.word_edges[sentences]
        self.length = batch.word_edges[sentences + 1] - first
        words, owner = ranges(first, self.length), owners(self.length)
        stem, kind = tokens.stem[words], tokens.kind[words]
        end = end_of_stem[stem].astype(np.int64)
        opens = opens_group(owner)
        after_person = np.roll(kind & int(Kind.PERSONAL) != 0, 1) & ~opens
        end[(end == LIKING) & (after_person | (np.roll(after_person, 1) & ~opens))] = GOOD
        on_scale = (end >= 0) & (end < TURNING)
        negates = (kind & int(Kind.NEGATION) != 0) | ((end == TURNING) & np.roll(on_scale & ~opens, -1))
        own = np.flatnonzero(~negates & ((kind & int(Kind.STOP) == 0) | on_scale))
        # Places are spread, so that nothing in one sentence is near anything in another.
        place = np.arange(len(words)) + owner * _FAR

        self.owner, self.place, self.sizes = owner[own], place[own], size(owner[own], self.count)
        self.first, self.width = bounds(self.sizes)[:-1], len(SCALES) + len(end_of_stem)
        self.term: Ints = np.where(on_scale, end // 2, len(SCALES) + stem)[own]
        self.is_figure = kind[own] & int(Kind.NUMBER | Kind.YEAR) != 0
        self.is_name = tokens.capitalized[words[own]]
        self.is_wished = self._is_near(place[end == WISHING], after=0)

        # A negation turns the next term round. "Not bad" is spent on its scale, but any other negation may
        # bear on all that is near it, as in "I do not think that it leaks" or "Es leckt nicht".
        negations = place[negates]
        following = np.searchsorted(self.place, negations)
        reaches = np.append(self.place, np.inf)[following] - negations <= _NEAR
        is_turned = size(following[reaches], len(own)) > 0
        self.is_against: Bools = is_turned ^ (on_scale & (end % 2 == 1))[own]
        is_spent = reaches & np.append(on_scale[own], False)[following]
        self.is_doubted = self._is_near(negations[~is_spent], after=_NEAR)

        before, after = np.where(opens, 0, np.roll(stem + 1, 1)), np.roll(np.where(opens, 0, stem + 1), -1)
        self.slot: Ints = before[own] * self.width + after[own]  # The words on either side.

    def _is_near(self, places: Ints, after: int) -> Bools:
        """Whether one of the places is not far before each term, or just after it."""
        upto = np.searchsorted(places, self.place + after, "right")
        is_near: Bools = upto > np.searchsorted(places, self.place - _FAR)
        return is_near

    def judgements(self, reach: int) -> tuple[Ints, Ints]:
        """Each judgement with the things on either side: its sentence, and a signed number for the two."""
        judges = (self.term < JUDGEMENTS) & ~self.is_wished
        is_thing = (self.term >= len(SCALES)) & ~self.is_figure
        # A run of judgements is of one thing: "friendly and helpful staff".
        run = np.cumsum(~judges | opens_group(self.owner) | ~np.roll(judges, 1))
        judge, steps = np.flatnonzero(judges), np.arange(reach)[:, None]
        before, after = np.searchsorted(run, run[judge]) - 1, np.searchsorted(run, run[judge], "right")
        thing = np.append(before - steps, after + steps).clip(0, len(run) - 1)
        judge = np.tile(judge, 2 * reach)
        apart = self.place[judge] - self.place[thing]
        kept = np.flatnonzero(is_thing[thing] & (apart >= -_NEAR) & (apart <= _FAR))
        kept = kept[np.argsort(judge[kept], kind="stable")]
        judge, thing = judge[kept], thing[kept]
        both = self.term[thing] * JUDGEMENTS + self.term[judge]
        return self.owner[judge], 2 * both + self.is_against[judge]


class _Held:
    """For each pair, one sentence's signed items, and whether the other holds each or its opposite."""

    def __init__(self, owner: Ints, item: Ints, sentences: int, own: Ints, other: Ints) -> None:
        sizes, width = size(owner, sentences), int(item.max(initial=0)) // 2 * 2 + 2
        self.sizes = sizes[own]
        self.items, self.pair = ranges(bounds(sizes)[own], self.sizes), owners(self.sizes)
        known, keys = np.sort(owner * width + item), other[self.pair] * width + item[self.items]
        self.is_shared = find(keys, known) >= 0
        self.is_opposed = ~self.is_shared & (find(keys ^ 1, known) >= 0)

    def count(self, value_of_item: Array) -> Floats:
        return total(self.pair, value_of_item, len(self.sizes))


class Comparison:
    """Pairs of sentences, by their numbers in some `Claims`."""

    def __init__(self, claims: Claims, this: Ints, that: Ints) -> None:
        self._claims, self._ends = claims, ((this, that), (that, this))
        signed = 2 * claims.term + claims.is_against
        self._terms = [_Held(claims.owner, signed, claims.count, *ends) for ends in self._ends]
        self._judgements = _Held(*claims.judgements(1), claims.count, this, that)

    @cached_property
    def shares(self) -> list[Floats]:
        """For each side, the share of its terms that the other has."""
        return [divide(side.count(side.is_shared), side.sizes) for side in self._terms]

    @cached_property
    def judges_alike(self) -> Bools:
        """Whether both judge some thing in the same way: "great battery", "the battery is excellent"."""
        return self._judgements.count(self._judgements.is_shared) > 0

    @cached_property
    def shares_a_quality(self) -> Bools:
        """Whether both give a thing the same particular quality, such as speed, which says more than "good".

        A sentence that names nothing, such as "Fast and quiet", is about whatever the set is about.
        """
        claims, (this, that), terms = self._claims, self._ends[0], self._terms[0]
        owner, judgement = claims.judgements(2)
        is_particular = judgement // 2 % JUDGEMENTS >= GENERAL
        near = _Held(owner[is_particular], judgement[is_particular], claims.count, this, that)
        is_quality = (claims.term >= GENERAL) & (claims.term < JUDGEMENTS)
        is_bare = terms.count(claims.term[terms.items] >= len(SCALES)) == 0
        qualities = terms.count(terms.is_shared & is_quality[terms.items])
        found: Bools = (near.count(near.is_shared) > 0) | (is_bare & (qualities > 0))
        return found

    @cached_property
    def contradicts(self) -> Bools:
        """By an opposite, a negation or a wish on one side, other figures, or names in other roles."""
        claims, sides = self._claims, self._terms
        opposites = sum(held.count(held.is_opposed) for held in (*sides, self._judgements))
        is_unsaid = claims.is_doubted | (claims.is_wished & (claims.term < JUDGEMENTS))
        doubts = [side.count(side.is_shared & is_unsaid[side.items]) > 0 for side in sides]
        figures = [side.count(~side.is_shared & claims.is_figure[side.items]) > 0 for side in sides]
        found: Bools = (opposites > 0) | (doubts[0] != doubts[1]) | (figures[0] & figures[1])
        return found | self._swaps_names()

    @cached_property
    def swaps_a_word(self) -> Bools:
        """Whether they differ by one word in one place. It may be an opposite that no list holds."""
        missing = [side.count(~side.is_shared) for side in self._terms]
        slots = [side.count(~side.is_shared * self._claims.slot[side.items]) for side in self._terms]
        swaps: Bools = (missing[0] == 1) & (missing[1] == 1) & (slots[0] == slots[1])
        return swaps

    @cached_property
    def shares_only_a_subject(self) -> Bools:
        """A term or two in common, and each goes on in its own way: "battery life" and no more."""
        one, other = (side.count(~side.is_shared) for side in self._terms)
        shared = self._terms[0].sizes - one
        few: Bools = np.where(np.minimum(one, other) > 0, shared < 3, shared < 2) & (one + other > 0)
        return few

    @cached_property
    def has_one_tone(self) -> Bools:
        """Whether both negate something or neither does, and one does not praise while the other blames."""
        claims, (this, that) = self._claims, self._ends[0]
        doubts = total(claims.owner, claims.is_doubted, claims.count) > 0
        tone = total(claims.owner, (claims.term < JUDGEMENTS) * (1 - 2 * claims.is_against), claims.count)
        alike: Bools = (doubts[this] == doubts[that]) & (tone[this] * tone[that] >= 0)
        return alike

    def _swaps_names(self) -> Bools:
        """As in "Leeds beat York" and "York beat Leeds". The passive would be longer."""
        claims, (this, that) = self._claims, self._ends[0]
        swaps = np.zeros(len(this), bool)
        pairs = np.flatnonzero((claims.length[this] == claims.length[that]) & (np.minimum(*self.shares) == 1))
        sizes = np.minimum(claims.sizes[this[pairs]], claims.sizes[that[pairs]])
        one, other = (ranges(claims.first[side[pairs]], sizes) for side in (this, that))
        differs = claims.term[one] != claims.term[other]
        names = differs & claims.is_name[one] & claims.is_name[other]
        swaps[pairs] = (total(owners(sizes), names, len(pairs)) >= 2) & (
            total(owners(sizes), differs & ~names, len(pairs)) == 0
        )
        return swaps
