"""Near-repeats: which sentences say one thing, and which figures a later report has overtaken."""

import re
from typing import NamedTuple

import numpy as np

from densum.arrays import Bools, Floats, Ints, bounds, find, number_pairs, owners, ranges, size, with_values
from densum.methods.coverage.concepts import SomeWords
from densum.methods.shortlist import SHORT_WORDS, Pairs, Repeats
from densum.text import english
from densum.text.lexicon import Kind
from densum.text.vectors import NEAR_REPEAT, Vectors, unit_rows

_ALIKE_LOOSELY = 0.45  # As a share of --redundancy. A new figure tends to come in new words.
_MOST_OUTNUMBERED = 3  # A count that has risen is believed against so many times as many earlier reports.
_FIGURE_OR_WORD = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|[^\W\d]+")
_UNIT_LETTERS = 4  # So that "hour" is "hours".

Figures = dict[float, set[str]]


class Comparison(NamedTuple):
    """Of some sentences with each other, by their places in the list."""

    pairs: Pairs
    is_outdated: Bools
    # Pairs in which the later gives a higher figure than the many earlier reports, so that both matter.
    earlier: Ints
    higher: Ints


class NearRepeats(Repeats):
    """Blind to figures and days, so that two reports of a changing figure look alike."""

    def __init__(self, vectors: Vectors, is_answer: Bools) -> None:
        self._batch = batch = vectors.batch
        is_timeless = ~vectors.terms_are(Kind.NUMBER | Kind.DAY)[vectors.unit.indices]
        unit = unit_rows(with_values(vectors.unit, vectors.unit.data * is_timeless))
        # Two answers are alike just by matching the query.
        super().__init__(vectors, unit, np.where(is_answer, 1, NEAR_REPEAT) * batch.settings.redundancy)
        self._figures = batch.checksum_of(Kind.NUMBER)

    def tell_apart(self, one: Ints, other: Ints) -> Bools:
        """In short sentences, also if the figures differ."""
        is_short = np.maximum(self._batch.length[one], self._batch.length[other]) <= SHORT_WORDS
        differs: Bools = self._are_other_facts(one, other) | (is_short & self._figures_differ(one, other))
        return differs

    def compare(self, members: Ints, is_usable: Bools) -> Comparison:
        batch, time = self._batch, self._batch.time_of_sentence[members]
        outdated, none = np.zeros(len(members), bool), np.zeros(0, np.int64)
        pairs = self.between(members, members)
        dated = np.flatnonzero(np.isfinite(time) & (self._figures[members] > 0))
        if len(dated) < 2:
            return Comparison(pairs, outdated, none, none)
        threshold = np.full(len(batch), _ALIKE_LOOSELY * batch.settings.redundancy)
        old, new = self.similar(members[dated], members[dated], threshold)
        old, new = dated[old], dated[new]
        changed = (time[old] < time[new]) & is_usable[new] & self._figures_differ(members[old], members[new])
        changed[changed] = ~self._are_other_facts(members[old[changed]], members[new[changed]])
        change = self._change(members[old[changed]], members[new[changed]])
        old, new, rises = old[changed][change != 0], new[changed][change != 0], change[change != 0] > 0

        same_figures = number_pairs(batch.set_of_sentence, self._figures)[0]
        reports = size(same_figures, 0)[same_figures[members]]
        is_overtaken = reports[old] <= reports[new] * np.where(rises, _MOST_OUTNUMBERED, 1)
        outdated[old[is_overtaken]] = True
        earlier, higher = old[rises & ~is_overtaken], new[rises & ~is_overtaken]
        is_news = np.isin(pairs.this, higher) | np.isin(pairs.that, higher)
        pairs.differs[is_news & self._figures_differ(members[pairs.this], members[pairs.that])] = True
        return Comparison(pairs, outdated, earlier, higher)

    def _figures_differ(self, one: Ints, other: Ints) -> Bools:
        this, that = self._figures[one], self._figures[other]
        differs: Bools = (this != that) & (this * that > 0)
        return differs

    def _are_other_facts(self, one: Ints, other: Ints) -> Bools:
        """Whether one is negated, or each names or counts something that the other does not mention."""
        differs = super().tell_apart(one, other)
        has_keys = (self._figures > 0) | (self._batch.length <= SHORT_WORDS)
        asked = np.flatnonzero((one != other) & has_keys[one] & has_keys[other] & ~differs)
        if len(asked):
            sentences, number = np.unique(np.concatenate([one[asked], other[asked]]), return_inverse=True)
            owner, stem, is_key = self._key_words(sentences)
            held, keys = np.sort(self._batch.stem_key(owner, stem)), size(owner[is_key], len(sentences))
            # Each side's key words, looked up among the words of the other side.
            side, key = owners(keys[number]), ranges(bounds(keys)[number], keys[number])
            sought = self._batch.stem_key(np.roll(number, len(asked))[side], stem[is_key][key])
            lacks = size(side[find(sought, held) < 0], len(number)) > 0
            differs[asked] = lacks[: len(asked)] & lacks[len(asked) :]
        return differs

    def _key_words(self, sentences: Ints) -> tuple[Ints, Ints, Bools]:
        """Each word's sentence and stem, and whether it is a name in a short sentence or beside a figure."""
        batch = self._batch
        words = SomeWords(batch, sentences)
        is_figure, is_term = words.are(Kind.NUMBER), ~words.are(Kind.STOP | Kind.DAY | Kind.NUMBER)
        is_name = words.capitalized & is_term
        is_label = is_figure & words.before(is_name)  # "Flight 17".
        is_counted = words.before(is_figure, -1) | words.before(is_figure)
        is_counted |= words.before(is_figure, 2) | words.before(is_figure, 3)
        # Any first word has a capital, so it counts only if it is what a figure measures.
        is_measure = words.any(is_figure) & ~words.any(words.are(Kind.REPORTING))
        is_name &= is_measure[words.owner] | (words.place > 0)
        is_short = (batch.length[sentences] <= SHORT_WORDS)[words.owner]
        return words.owner, words.stem, is_label | (is_short & (is_name | (is_counted & is_term)))

    def _change(self, old: Ints, new: Ints) -> Floats:
        sentences = np.union1d(old, new)
        texts = self._batch.text.take(sentences).to_pylist()
        figures = dict(zip(sentences.tolist(), map(_figures, texts), strict=True))
        return np.array([_rise(figures[a], figures[b]) for a, b in zip(old, new, strict=True)], float)


def _rise(old: Figures, new: Figures) -> float:
    """By how much the largest figure that changed went up; 0 if no two figures are of one thing."""
    changes = ((b, a) for a in old.keys() - new.keys() for b in new.keys() - old.keys() if old[a] & new[b])
    after, before = max(changes, default=(0, 0))
    return after - before


def _figures(text: str) -> Figures:
    """Each figure with the signs of what it is of: the word before it, and its unit or the lack of one."""
    words, figures = ["", *_FIGURE_OR_WORD.findall(text.lower()), ""], Figures()
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if word[0].isdecimal() or word in english.VALUES:
            value = english.VALUES.get(word) or float(word.replace(",", ""))
            unit = "" if after in english.STOP_WORDS else after[:_UNIT_LETTERS]
            figures.setdefault(value, set()).update([f"{before} ", unit])
    return figures
