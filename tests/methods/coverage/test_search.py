"""The search, against plain loops over one set and one try at a time."""

import math

import numpy as np
import pytest

from densum.methods.coverage import method, search
from tests.sample import QUERIES, SETS, run_stages


def plain_search(given, tries, number):
    own, room = np.flatnonzero(given.owner == number).tolist(), given.room[number]
    concepts, terms, needs = (
        {i: {c: value for c, value in enumerate(matrix[[i]].toarray()[0]) if value} for i in own}
        for matrix in (given.concepts, given.terms, given.needs)
    )
    repeats, echoes = set(zip(*given.repeats, strict=True)), given.echoes.toarray()
    is_tight = sum(given.cost[own]) > room
    floor = (search.FLOOR if sum(given.cost[own]) > search.AMPLE * room else search.LOOSE_FLOOR) * max(
        given.factor_alone[own]
    )

    def whole(i):
        held = given.own_gain[i] + sum(given.weight_of_concept[[*concepts[i]]])
        return held * given.factor[i] * given.factor_alone[i] / given.length[i] ** search.LENGTH_POWER

    padding = search.PADDING * is_tight * max(map(whole, own))

    def gain(i, chosen):
        covered = {c for j in chosen for c in concepts[j]} | set(np.flatnonzero(given.weight_of_concept == 0))
        reading = (given.factor_in_context if given.predecessor[i] in chosen else given.factor_alone)[i]
        reading *= math.exp(
            -sum(cost * given.weight_of_concept[c] for c, cost in needs[i].items() if c not in covered)
        )
        reading *= math.exp(-sum(echoes[i, chosen]))
        is_repeat = any(i == j or (i, j) in repeats for j in chosen)
        if is_repeat or reading < floor or sum(given.cost[[*chosen, i]]) > room:
            return 0
        fresh = sum(given.weight_of_concept[c] for c in terms[i].keys() - covered)
        new = given.own_gain[i] + sum(given.weight_of_concept[c] for c in concepts[i].keys() - covered)
        new = max(
            new * (fresh >= search.NOVEL * is_tight * sum(given.weight_of_concept[[*terms[i]]])),
            given.least_gain[i],
        )
        new = (new + given.bonus[i]) * given.factor[i] * reading
        return 0 if given.is_slight[i] and new / given.length[i] ** search.LENGTH_POWER < padding else new

    def greedy(pick):
        chosen, value = [], 0
        while (own_gain := gain(pick, chosen)) > 0:
            chosen, value = [*chosen, pick], value + own_gain
            pick = max(own, key=lambda i: gain(i, chosen) / given.length[i] ** search.LENGTH_POWER)
        return round(value, 9), sorted(chosen)

    alone = {i: gain(i, []) / given.length[i] ** search.LENGTH_POWER for i in own}
    ranked = sorted((i for i in own if alone[i] > 0), key=lambda i: -alone[i])
    starts = [i for i in ranked if given.is_opening[i] and alone[i] > search.GOOD_OPENING * alone[ranked[0]]]
    starts = starts or ranked
    found = [greedy(starts[rank % len(starts)]) for rank in range(tries if is_tight else 1)]
    return max(found, key=lambda one: one[0])[1]


@pytest.mark.parametrize(("words", "queries"), [(40, None), (160, None), (100, QUERIES)])
def test_all_sets_and_tries_at_once_choose_what_each_would_alone(monkeypatch, words, queries):
    calls = []

    def recorded(given, tries):
        calls.append((given, tries, search.search(given, tries)))
        return calls[-1][-1]

    monkeypatch.setattr(method, "search", recorded)
    run_stages(SETS, queries, words=words)
    assert len(calls[0][0].room) == len(SETS)
    for given, tries, chosen in calls:
        for number in range(len(given.room)):
            assert np.flatnonzero(chosen & (given.owner == number)).tolist() == plain_search(
                given, tries, number
            )
