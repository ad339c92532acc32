"""The search, against plain loops over one set at a time."""

import numpy as np
import pytest

from densum.methods.coverage import method, search
from tests.sample import SETS, run_stages


def plain_search(batch, candidates, budget, number):
    """For a set that fits one shortlist."""
    own = np.flatnonzero((batch.set_of_sentence == number) & (candidates.factor_in_context > 0))
    concepts = {i: set(candidates.concepts[[i]].indices) for i in own}

    def worth(i, covered=()):
        return sum(candidates.weight_of_concept[concept] for concept in concepts[i].difference(covered))

    pairs = candidates.repeats.between(own, own)
    repeats = {(own[a], own[b]) for a, b, _, differs in zip(*pairs, strict=True) if not differs}
    contested = set(own[pairs.this[pairs.differs]])
    fits = budget.cost[own] <= budget.limit[number]
    usable = own[fits & ~candidates.repeats.is_outdated(own, fits)]

    def greedy(first, power):
        chosen, covered, value, left = [], set(), 0, budget.limit[number]
        gains = {first: candidates.factor_alone[first] * worth(first)}
        while gains:
            pick = max(gains, key=lambda i: gains[i] / batch.length[i] ** power)
            chosen.append(pick)
            covered |= concepts[pick]
            value, left, gains = value + gains[pick], left - budget.cost[pick], {}
            for i in usable:
                follows = i - 1 in chosen and batch.position[i] == batch.position[i - 1] + 1
                factor = (candidates.factor_in_context if follows else candidates.factor_alone)[i]
                gain = factor * max(worth(i, covered), 0.1 * worth(i) * (i in contested))
                is_repeat = any(i == j or (i, j) in repeats for j in chosen)
                if gain > 0 and budget.cost[i] <= left and not is_repeat:
                    gains[i] = gain
        return value, sorted(chosen)

    alone = {
        i: candidates.factor_alone[i] * worth(i) / batch.length[i] ** search.LENGTH_POWER for i in usable
    }
    ranked = sorted((i for i in usable if alone[i] > 0), key=lambda i: -alone[i])
    starts = [i for i in ranked if candidates.is_opening[i] and alone[i] > 0.4 * alone[ranked[0]]] or ranked
    tries = [greedy(starts[rank % len(starts)], power) for rank, power in search.TRIES]
    return max(tries, key=lambda found: round(found[0], 9))[1]


@pytest.mark.parametrize("words", [110, 160])
def test_all_sets_at_once_choose_what_each_would_alone(monkeypatch, words):
    calls = []

    def recorded(*arguments):
        calls.append((arguments, search.search(*arguments)))
        return calls[-1][1]

    monkeypatch.setattr(method, "search", recorded)
    run_stages(SETS, words=words)
    [((batch, *rest), chosen)] = calls
    for number in range(len(SETS)):
        own = np.flatnonzero(chosen & (batch.set_of_sentence == number))
        assert own.tolist() == plain_search(batch, *rest, number)
