"""`coverage` from end to end."""

import numpy as np
from scipy.sparse import vstack

from densum.arrays import Bools, Floats, Ints, largest, size
from densum.methods.budget import Budget
from densum.methods.coverage import query
from densum.methods.coverage.candidates import Worth, candidates
from densum.methods.coverage.features import Features
from densum.methods.coverage.model import Weights, shipped
from densum.methods.coverage.ordering import arranged
from densum.methods.coverage.repeats import NearRepeats
from densum.methods.coverage.search import LENGTH_POWER, MOST_PICKS, TRIES, search
from densum.methods.coverage.shape import shape_of
from densum.methods.ranking import Ranking, without_noise
from densum.methods.selection import Selection, completed, is_eligible, is_scrap, relative_weight, terms_said
from densum.methods.shortlist import SHORT_WORDS, split_queue
from densum.text.vectors import Vectors

_WORD_AGAINST_PAIR = 0.1
_THIN = 0.7  # Of the set's terms for each word.
_CONVERSATIONS, _NEWS = ("chat", "mail", "meeting"), ("newswire", "web news")
_TOLD_WORD, _TOLD_PAIR = 0.7, 0.5  # For each doubling of the earlier summaries' sentences that hold it.


def coverage(vectors: Vectors, weights: Weights | None) -> tuple[Ranking, Selection]:
    model = weights or shipped()
    features = Features(vectors, with_query_lift="query_lift" in model.tables["pairs"])
    shape = shape_of(features)
    kinds = model.chance_of_kinds(shape)
    words, pairs = (
        model.chances("words", features.of_words(), kinds),
        model.chances("pairs", features.of_pairs(), kinds),
    )
    # Users' own weights are of one kind, and cannot tell a conversation.
    known = shipped().chance_of_kinds(shape) if weights else kinds
    return choose(vectors, features, known, words, pairs)


def choose(
    vectors: Vectors, features: Features, kinds: Floats, words: Floats, pairs: Floats
) -> tuple[Ranking, Selection]:
    """From the chance of each word and pair. A sentence's score is its gain alone, for its length."""
    batch, budget = vectors.batch, Budget(vectors.batch)
    is_conversation, is_news = (
        kinds[:, np.isin([*shipped().kinds], own)].sum(axis=1) > 0.5 for own in (_CONVERSATIONS, _NEWS)
    )
    # The flaws were learned from news. In a feed of teasers only the longer sentences are like it.
    like_news = is_news[batch.set_of_sentence] & (~features.is_informal | (batch.length > SHORT_WORDS))
    worth, value = _worth(vectors, features, _WORD_AGAINST_PAIR * words, pairs, like_news)
    ranking = Ranking(batch.set_of_sentence, value).with_suspects_last(batch)
    chosen = _fill(vectors, features, worth, budget, ranking.order)
    in_order = arranged(features, chosen, ranking.scores, worth.is_answer, is_conversation)
    return ranking, completed(vectors, budget, in_order, ranking.order)


def _worth(
    vectors: Vectors, features: Features, words: Floats, pairs: Floats, is_news: Bools
) -> tuple[Worth, Floats]:
    """With the value of each sentence alone."""
    batch, vocabulary, owner = vectors.batch, features.vocabulary, vectors.batch.set_of_sentence
    if len(batch.set_of_told):
        told_words, told_pairs = vocabulary.texts_holding(batch.told_words, batch.set_of_told)
        words, pairs = (
            words * _TOLD_WORD ** np.log2(1 + told_words),
            pairs * _TOLD_PAIR ** np.log2(1 + told_pairs),
        )
    holders = vstack([vocabulary.words.holders, vocabulary.pairs.holders], "csr")
    weight, per_length = np.concatenate([words, pairs]), batch.length**-LENGTH_POWER
    factor: Floats = np.sqrt(relative_weight(batch)) * ~is_scrap(vectors) * _substance(vectors)
    is_answer = np.zeros(len(batch), bool)
    gain = holders.T @ weight
    value, bonus = gain * per_length * factor, np.zeros(len(batch))
    if features.match:
        answers = query.answers(
            vectors,
            features.match,
            features.query_phrases,
            value,
            is_eligible(vectors) & ~batch.is_question & (factor > 0),
        )
        factor, value, is_answer = factor * answers.factor, value * answers.factor, answers.is_sure
        # Each answer is worth more than all that come after it.
        lift = (answers.priority > 0) * 30.0**answers.priority * largest(owner, value, len(batch.sets))[owner]
        value, bonus = value + lift, lift / per_length / np.where(lift > 0, factor, 1)
    return Worth(holders, weight, gain, factor, bonus, is_answer, is_news), value


def _substance(vectors: Vectors) -> Floats:
    """Lowers the likes of "So that was the other thing", whose pairs any summary may hold."""
    batch, terms = vectors.batch, terms_said(vectors) + 0.1
    usual = batch.mean_in_set(terms) / batch.mean_in_set(batch.length)
    return np.minimum(terms / batch.length / (_THIN * usual), 1)


def _fill(vectors: Vectors, features: Features, worth: Worth, budget: Budget, order: Ints) -> Ints:
    """The chosen sentences, from one shortlist after another."""
    batch, owner, repeats = (
        vectors.batch,
        vectors.batch.set_of_sentence,
        NearRepeats(vectors, worth.bonus > 0),
    )
    chosen, typical_cost = np.zeros(len(batch), bool), batch.sum_by_set(budget.cost) / batch.set_size
    width = np.minimum(4 * budget.expected + 10 + batch.set_size / 50, 4 * MOST_PICKS)
    queue = repeats.first_wordings(order[(is_eligible(vectors) & (worth.factor > 0))[order]])
    tries = 1 if budget.counts_sentences else TRIES
    while len(queue):
        members, queue = split_queue(queue, owner, width)
        picked = search(candidates(features, worth, repeats, budget, members, chosen), tries)
        chosen[members[picked]] = True
        picks, left = (
            size(owner[members[picked]], len(batch.sets)),
            budget.limit - batch.sum_by_set(budget.cost * chosen),
        )
        # A set that had to stop early goes back to the rest of its shortlist.
        queue = np.concatenate([members[~picked & (picks >= MOST_PICKS)[owner[members]]], queue])
        queue, tries = queue[((picks > 0) & (left >= typical_cost))[owner[queue]]], 1
        if len(queue):
            gain = worth.holders.T @ (worth.weight_of_concept * (worth.holders @ chosen == 0)) * worth.factor
            queue = queue[
                np.lexsort((-without_noise(gain / batch.length**LENGTH_POWER)[queue], owner[queue]))
            ]
    return np.flatnonzero(chosen)
