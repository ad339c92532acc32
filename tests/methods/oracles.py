"""The methods as their papers state them: dense, loop by loop, and sharing no code with densum."""

import math
import random
from collections import Counter

import numpy as np

from densum import Document

# Invented words that no stemmer or stop list touches.
VOCABULARY = [f"{first}{vowel}{last}" for first in "bdgkmz" for vowel in "aou" for last in ("rk", "mp", "zb")]


def random_set(seed):
    """Documents as lists of sentences, each a list of terms. Some have no terms, no links or a twin."""
    rng = random.Random(seed)
    chances = [1 / rank for rank in range(1, len(VOCABULARY) + 1)]
    documents = [
        [rng.choices(VOCABULARY, chances, k=rng.randint(1, 14)) for _ in range(rng.randint(1, 7))]
        for _ in range(rng.randint(2, 6))
    ]
    documents[0] += [[], ["xylq"], documents[-1][0]]
    return documents


def as_documents(documents):
    def written(terms):
        return " ".join(["It", "is", *terms]) + "."

    return [Document("\n\n".join(map(written, own)), f"{number:02}") for number, own in enumerate(documents)]


class Dense:
    def __init__(self, documents, query=(), threshold=0.05):
        sentences = [terms for own in documents for terms in own]
        self.document = np.array([number for number, own in enumerate(documents) for _ in own])
        self.n = len(sentences)
        holding = Counter(term for terms in sentences for term in set(terms))

        def weigh(terms):
            return np.array([terms.count(term) * math.log(1 + self.n / holding[term]) for term in holding])

        self.weights = np.array([weigh(terms) for terms in sentences])
        self.x = np.array([unit(row) for row in self.weights])
        self.query_similarity = self.x @ unit(weigh(list(query)))
        similarity = self.x @ self.x.T
        self.links = np.where((similarity >= threshold) & ~np.eye(self.n, dtype=bool), similarity, 0)
        self.centroid_value = (self.weights > 0) @ self.weights.sum(axis=0)

    def scores(self, method, renormalize=False, d=0.85):
        degree = self.links.sum(axis=0)
        w = self.links / np.where(degree > 0, degree, 1) * self._factors(method)
        if renormalize:
            w /= np.where(degree > 0, w.sum(axis=0), 1)
        prior = self.prior(method)
        w[:, degree == 0] = prior[:, None]
        solved = np.linalg.solve(np.eye(self.n) - d * w, (1 - d) * prior)
        return solved / solved.sum()

    def prior(self, method):
        prior = np.ones(self.n)
        if method == "dsr-g":
            prior = np.array([self.centroid_value[self.document == own].mean() for own in self.document])
        elif method in ("t-lexrank", "dsr-q", "densqs", "densqsd") and self.query_similarity.any():
            prior = self.query_similarity
        return prior / prior.sum()

    def _factors(self, method):
        if method.startswith("dsr"):
            return self._document_similarity()[np.ix_(self.document, self.document)]
        relative, radius = np.zeros(self.n), np.zeros(self.n)
        for number in set(self.document):
            own = self.document == number
            distance = np.linalg.norm(self.x[own] - self.x[own].mean(axis=0), axis=1)
            radius[own] = math.sqrt((distance**2).mean())
            relative[own] = distance / distance.max() if distance.max() >= 1e-6 else 0
        if method.endswith("sd"):
            return np.outer(1 / (1 + relative), 1 / (1 + radius))
        return 1 / (1 + relative[:, None]) if method.startswith("dens") else 1

    def _document_similarity(self):
        sums = np.array(
            [unit(self.weights[self.document == own].sum(axis=0)) for own in sorted(set(self.document))]
        )
        k = np.eye(len(sums))
        for b in range(len(sums)):
            others = [a for a in range(len(sums)) if a != b]
            closest = max(sums[a] @ sums[b] for a in others)
            for a in others:
                k[a, b] = sums[a] @ sums[b] / closest if closest else 0
        return k


def unit(vector):
    return vector / (np.linalg.norm(vector) or 1)


def dpsc_scores(documents, threshold=0.22):
    sentences = [terms for own in documents for terms in own]
    bags, words, n = (
        [set(terms) for terms in sentences],
        [len(terms) + 2 for terms in sentences],
        len(sentences),
    )

    def sim(i, j):
        return len(bags[i] & bags[j]) / math.sqrt(len(bags[i]) * len(bags[j]) or 1)

    density = [sum(sim(i, j) > threshold for j in range(n) if j != i) / n for i in range(n)]
    scores = []
    for i in range(n):
        denser = [j for j in range(n) if (density[j], -j) > (density[i], -i)]
        nearest = max(sim(i, j) for j in denser) if denser else min(sim(i, j) for j in range(n) if j != i)
        length = len(bags[i]) / max(map(len, bags)) * math.log(max(words) / words[i])
        scores.append(density[i] * (1 - nearest) * length)
    return scores
