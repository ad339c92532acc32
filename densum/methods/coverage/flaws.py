"""Logistic models of what a reader minds in a summary, fitted to model-labelled summaries of news.

They give the chance that a sentence is a stray, such as a caption; that a word is left hanging, as in "The
draft also calls for..."; that two sentences say one thing; and that a sentence is the wrong one to open with.
ROUGE is blind to all four, so references cannot teach them.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from densum.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    bounds,
    matches,
    place_in_group,
    row_of_entry,
    size,
    with_values,
)
from densum.methods.coverage.concepts import SomeWords
from densum.methods.coverage.features import Features
from densum.text.lexicon import Kind

_DAY, _UNDATED = 86_400, 1e12
_VERB = r"\b(?:is|are|was|were|ha[sd]|have|will|would|can|could|may|said|says|do|does|did)\b|[a-z]ed\b"
_MARKS = {
    "opens_with_a_mark": r"^[!#%&(-/:-@\[-_{-~—–…•]",
    "ends_with_a_date": r"\d, (?:19|20)\d\d\W*$",
    "exclaims": "!$",
}


def cost(flaw: str, measures: dict[str, Array]) -> Floats:
    """Minus the logarithm of the chance of being free of the flaw, so that costs add up."""
    weights = coefficients()[flaw]
    logit = weights["bias"] + sum(weights[name] * values for name, values in measures.items())
    return np.asarray(np.log1p(np.exp(logit)))


@cache
def coefficients() -> dict[str, dict[str, float]]:
    return dict(json.loads((files("densum.methods.coverage") / "flaws.json").read_text("utf-8")))


def of_sentences(features: Features, sentences: Ints) -> dict[str, Array]:
    batch, texts = features.batch, features.batch.text.take(sentences)
    is_english = (np.array(batch.language_of_document) == "en")[batch.document_of_sentence[sentences]]
    capitals = np.diff(bounds(batch.words.capitalized)[batch.word_edges]) / batch.length
    return {
        "length": features.of_sentences["sentence_length"][sentences],
        "unfinished": batch.is_unfinished[sentences],
        "no_verb": is_english & ~matches(texts, _VERB),
        "reported": features.of_sentences["reported"][sentences],
        "to_the_reader": matches(texts, r"\b[Yy]our?\b", _is_impersonal(features)[sentences]),
        "capitals": (capitals - batch.mean_in_set(capitals))[sentences].clip(max=1),
        "first_in_document": features.place[sentences] == 0,
        **{name: matches(texts, pattern) for name, pattern in _MARKS.items()},
    }


def _is_impersonal(features: Features) -> Bools:
    """Where many sentences say "I" or "you", the reader knows who is meant."""
    return features.batch.mean_in_set(features.of_sentences["first_person"]) < 0.25


def of_words(features: Features, sentences: Ints, words: SomeWords) -> dict[str, Array]:
    """Measures of each word of the sentences, for the chance that it hangs if nothing introduces it."""
    vocabulary, owner = features.vocabulary, words.owner
    concept, stop = vocabulary.words.feature_of_use[words.index], words.are(Kind.STOP)
    name = features.is_name[concept]
    plain = ~name & ~words.are(Kind.STOP | Kind.NUMBER | Kind.YEAR | Kind.DAY)
    # How far a word is from "the", with no other stop word between.
    article, runs_on = words.are(Kind.DEFINITE), ~words.before(stop)
    first, second = plain & words.before(article), plain & words.before(article, 2) & runs_on
    third = plain & words.before(article, 3) & runs_on & words.before(runs_on)
    definite, lone = first | second | third, name & ~words.before(name) & ~words.before(name, -1)
    is_new_here, is_new = (flags[words.index] for flags in vocabulary.words.first_uses())
    earlier = is_new_here & ~is_new
    ends_a_name = size(vocabulary.right[features.is_name[vocabulary.left]], len(features.is_name)) > 0
    reporting, pronoun = words.are(Kind.REPORTING), words.are(Kind.PRONOUN)
    is_impersonal = _is_impersonal(features)[sentences]
    return {
        "plain": plain,
        "after_the": first,
        "second_after_the": second,
        "third_after_the": third,
        "definite_before_of": definite & words.before(words.are(Kind.OF), -1),
        "definite_before_plain": definite & words.before(plain, -1),
        "definite_capitalized": definite & words.capitalized,
        "definite_came_earlier": definite & earlier,
        "name": name,
        "surname": lone & ends_a_name[concept],
        "lone_name_came_earlier": lone & earlier,
        "lone_name_speaks": lone & (words.before(reporting) | words.before(reporting, -1)),
        "leaning": words.are(Kind.LEANING),
        "thing": words.are(Kind.THING),
        "connective": words.are(Kind.CONNECTIVE),
        "pronoun_before_any_name": pronoun & (words.count_so_far(name) == 0),
        "pronoun_speaks": pronoun & words.before(reporting, -1),
        "first_person_unattributed": words.are(Kind.PERSONAL)
        & (is_impersonal & ~words.any(reporting))[owner],
        "used_before_in_sentence": ~is_new_here,
        "place": np.log1p(words.place),
        "opens_document": features.opens_document[sentences][owner],
        "names_in_sentence": np.log1p(size(owner[name], len(sentences)))[owner],
        "density_across_documents": features.of_sentences["density_across_documents"][sentences][owner],
    }


def of_pairs(features: Features, sentences: Ints) -> tuple[Ints, Ints, dict[str, Array]]:
    """The places of each two sentences that share a term, in both orders, and measures of the pair."""
    vectors, batch = features.vectors, features.batch
    rows = vectors.unit[sentences]
    columns = rows.T.tocsr()
    alike, held = rows @ columns, with_values(columns, np.ones(columns.nnz))
    this, that = row_of_entry(alike), alike.indices
    one, other = sentences[this], sentences[that]

    rarity = vectors.rarity[rows.indices]
    is_name = features.is_name[np.searchsorted(features.vocabulary.words.keys, vectors.keys)[rows.indices]]
    # One product gives both sums. Being positive, the rarities give the entries of `alike`, in its order.
    shared = (with_values(rows, rarity + 1j * rarity * ~is_name) @ held).data
    time, place = batch.time_of_sentence.clip(max=_UNDATED), np.log1p(features.place_in_prose)
    negated = batch.kinds & int(Kind.NEGATION)
    measures = {
        "similarity": alike.data,
        "shared_rarity": np.sqrt(shared.real),
        "shared_plain_rarity": np.sqrt(shared.imag),
        "days_apart": np.log1p((abs(time[one] - time[other]) / _DAY).clip(max=365)),
        "places": place[one] + place[other],
        "same_document": batch.document_of_sentence[one] == batch.document_of_sentence[other],
        "one_negated": negated[one] != negated[other],
    }
    return this, that, measures


def of_openings(features: Features, chosen: Ints) -> dict[str, Array]:
    """Measures of the chosen sentences, in reading order, for the chance that one should not come first."""
    batch, place = features.batch, features.place_in_prose[chosen]
    owner = batch.set_of_sentence[chosen]
    return {
        "opens_document": place == 0,
        "place": np.log1p(place),
        "share_of_summary_before": place_in_group(owner) / size(owner, 0)[owner],
        "density_across_documents": features.of_sentences["density_across_documents"][chosen],
        "has_day": batch.kinds[chosen] & int(Kind.DAY) != 0,
    }
