"""A batch of sets as flat arrays of documents, sentences and words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from densum.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    byte_at,
    from_bytes,
    matches,
    number_pairs,
    owners,
    place_in_group,
    size,
    to_arrow,
    to_bytes,
    total,
)
from densum.documents import DocumentSet
from densum.errors import SetTooLarge
from densum.settings import Settings
from densum.text import detection, noise, speakers
from densum.text.lexicon import Kind, Tokens
from densum.text.sentences import Sentences, plain_spaces
from densum.text.words import Words

_LINES_A_SENTENCE = 4
_OF_SENTENCE = (
    "document_of_sentence", "set_of_sentence", "start", "end", "position", "length", "key", "is_suspect",
    "is_barred",
)  # fmt: skip


@dataclass(frozen=True)
class Batch:
    """Tokenized sets, each with at least one sentence. Noise is already left out."""

    sets: Sequence[DocumentSet]
    settings: Settings
    languages: list[str]  # Each set's main one.
    noise_in_set: Ints
    set_of_document: Ints
    language_of_document: list[str]

    # An entry for each sentence, in reading order.
    document_of_sentence: Ints
    set_of_sentence: Ints
    text: pa.Array
    start: Ints
    end: Ints
    position: Ints
    length: Ints  # In words.
    key: Array  # Equal for sentences that differ only in case and punctuation.
    is_suspect: Bools  # It may be noise, such as a greeting or a form's line, so it ranks lower.
    is_barred: Bools  # A suspect that is never chosen, such as a contact line. No set is all barred.

    words: Tokens

    @classmethod
    def of(cls, sets: Sequence[DocumentSet], settings: Settings, boilerplate: tuple[str, ...] = ()) -> Self:
        documents = [document for one in sets for document in one.documents]
        set_of_document = owners(np.array([len(one.documents) for one in sets]))
        _check_lines(sets, settings)
        languages, language_of_document = _languages(sets, settings)
        texts = [document.text for document in documents]
        found = Sentences.of(texts, language_of_document, find_mail=not settings.keep_noise)
        owner = set_of_document[found.document]
        _check_sizes(size(owner, len(sets)), settings)

        words = Words.of(found.text)
        key, length = noise.sentence_keys(words), words.lengths
        tokens = Tokens.of(words, language_of_document, found.document, settings.stemmer)
        is_noise = is_suspect = is_barred = np.zeros(len(key), bool)
        if not settings.keep_noise:
            is_noise, is_suspect, is_barred = noise.find(found, tokens, key, length, set_of_document)
            is_noise |= noise.is_boilerplate(key, boilerplate)
        # A set with nothing else still gets a summary.
        is_noise = is_noise & (total(owner, ~is_noise, len(sets)) > 0)[owner]
        return cls(
            sets=sets,
            settings=settings,
            languages=languages,
            noise_in_set=size(owner[is_noise], len(sets)),
            set_of_document=set_of_document,
            language_of_document=language_of_document,
            document_of_sentence=found.document,
            set_of_sentence=owner,
            text=found.text,
            start=found.start,
            end=found.end,
            position=place_in_group(found.document),
            length=length,
            key=key,
            is_suspect=is_suspect,
            is_barred=is_barred,
            words=speakers.with_labels(tokens, found.text, owner),
        ).within(~is_noise)

    def __len__(self) -> int:
        return len(self.text)

    def within(self, kept: Bools) -> Self:
        """The same sets with only the kept sentences, of which each set must have one."""
        if kept.all() and not self.is_barred.any():
            return self
        arrays = {name: getattr(self, name)[kept] for name in _OF_SENTENCE}
        arrays["is_barred"] &= (self.sum_by_set(kept & ~self.is_barred) > 0)[arrays["set_of_sentence"]]
        return replace(self, text=self.text.filter(to_arrow(kept)), words=self.words.within(kept), **arrays)

    @cached_property
    def weight_of_document(self) -> Floats:
        return np.array([count for one in self.sets for count in one.counts])

    @cached_property
    def set_ids(self) -> pa.Array:
        return pa.array([one.id for one in self.sets], pa.string())

    @cached_property
    def document_ids(self) -> pa.Array:
        return pa.array([document.id for one in self.sets for document in one.documents], pa.string())

    @cached_property
    def set_size(self) -> Ints:
        """N: the number of sentences in each set."""
        return size(self.set_of_sentence, len(self.sets))

    @cached_property
    def document_size(self) -> Ints:
        return size(self.document_of_sentence, len(self.set_of_document))

    @cached_property
    def wording(self) -> Ints:
        """A number shared by a set's sentences that differ only in case and punctuation."""
        return number_pairs(self.set_of_sentence, self.key)[0]

    @cached_property
    def uses_of_wording(self) -> Ints:
        return size(self.wording, len(self))[self.wording]

    @cached_property
    def in_short_document(self) -> Bools:
        """Whether each sentence is from the likes of a review or a chat line."""
        short: Bools = self.sum_by_document(self.length) < noise.LONG_DOCUMENT_WORDS
        return short[self.document_of_sentence]

    @cached_property
    def word_edges(self) -> Ints:
        """Where each sentence's words start, and where the last one's end."""
        return np.searchsorted(self.words.owner, np.arange(len(self) + 1))

    @cached_property
    def kinds(self) -> Ints:
        """The flags of each sentence's words, together."""
        return self.words.kinds_of_owner(len(self))

    @cached_property
    def label_length(self) -> Ints:
        """How many terms name each sentence's speaker, or give the time of the turn."""
        kind = self.words.kind & int(Kind.LABEL | Kind.STOP)
        return size(self.words.owner[kind == int(Kind.LABEL)], len(self))

    @cached_property
    def is_question(self) -> Bools:
        """In chat people leave off the mark, so there a question is also known by its first word."""
        unmarked = matches(
            self.text,
            r"(?i)^(?:\S+: )?(?:what|why|how|who|where|when|(?:can|is|does|did) \w+ )\b",
            self.is_unfinished,
        )
        return unmarked | matches(self.text, r"""[?？؟][ !"'”’»)]*$""", byte_at(self.text, -1) != ord("."))

    @cached_property
    def is_unfinished(self) -> Bools:
        return ~matches(self.text, r"""(?:[^.]\.|[!?。！？।؟;։።])[ "'”’»«」』)\]]*$""")

    @cached_property
    def time_of_sentence(self) -> Floats:
        """Infinite where the document has no date."""
        times = np.array([time for one in self.sets for time in one.times])
        return times[self.document_of_sentence]

    @cached_property
    def clean_text(self) -> pa.Array:
        """Each sentence as it is printed."""
        return single_spaced(self.text)

    def sum_by_set(self, value_of_sentence: Array) -> Floats:
        return total(self.set_of_sentence, value_of_sentence, len(self.sets))

    def mean_in_set(self, value_of_sentence: Array) -> Floats:
        """For each sentence, the mean over its set."""
        mean: Floats = (self.sum_by_set(value_of_sentence) / self.set_size)[self.set_of_sentence]
        return mean

    def sum_by_document(self, value_of_sentence: Array) -> Floats:
        return total(self.document_of_sentence, value_of_sentence, len(self.set_of_document))

    def count_words(self, kind: Kind) -> Ints:
        """How many words of a kind each sentence holds."""
        return size(self.words.owner[np.flatnonzero(self.words.are(kind))], len(self))

    def checksum_of(self, kind: Kind) -> Floats:
        """Equal for sentences that hold the same words of a kind; 0 for one that holds none."""
        own = np.flatnonzero(self.words.are(kind))
        return total(self.words.owner[own], self.words.checksums[self.words.stem[own]] % 2**32 + 1, len(self))

    def stem_key(self, owner: Ints, stem: Ints) -> Ints:
        """One number for a stem and what it belongs to; negative if either is unknown."""
        key: Ints = owner * len(self.words.checksums) + stem
        key[stem < 0] = -1
        return key

    def tokens_of(self, texts: Sequence[str], owner: Ints, languages: Sequence[str] = ()) -> Tokens:
        """The words of other texts about the sets, numbered as the batch's. An owner is a set, by default."""
        words = Words.of(plain_spaces(texts))
        return Tokens.of(words, languages or self.languages, owner, self.settings.stemmer).numbered_as(
            self.words
        )

    @cached_property
    def title_words(self) -> Tokens:
        titles = [document.title or "" for one in self.sets for document in one.documents]
        return self.tokens_of(titles, np.arange(len(titles)), self.language_of_document)

    @cached_property
    def set_of_told(self) -> Ints:
        return owners(np.array([len(one.told) for one in self.sets]))

    @cached_property
    def told_words(self) -> Tokens:
        """The words of the sentences that earlier summaries gave."""
        return self.tokens_of([text for one in self.sets for text in one.told], self.set_of_told)

    @cached_property
    def query_words(self) -> Tokens:
        """A query of one longer word, such as "down", is meant even if that is a stop word."""
        queries = [one.query or "" for one in self.sets]
        # In a set of several languages, a query may be in any of them.
        spoken = set(zip(self.set_of_document.tolist(), self.language_of_document, strict=True))
        asked = enumerate(detection.detect(queries) if len(spoken) > len(queries) else ())
        languages = [own if (number, own) in spoken else self.languages[number] for number, own in asked]
        words = self.tokens_of(queries, np.arange(len(queries)), languages)
        is_lone = np.array([len(query.split()) == 1 and len(query.encode()) > 3 for query in queries])
        is_literal = words.are(Kind.STOP) & (is_lone & (size(words.owner, len(queries)) == 1))[words.owner]
        return replace(words, kind=np.where(is_literal, int(Kind.LITERAL), words.kind))


def single_spaced(texts: pa.Array) -> pa.Array:
    """Texts that have no space at either end, with each run of spaces made one."""
    data, edges = to_bytes(texts)
    is_space = data == ord(" ")
    extra = np.flatnonzero(is_space[1:] & is_space[:-1])
    return from_bytes(np.delete(data, extra), edges - np.searchsorted(extra, edges)) if len(extra) else texts


def _languages(sets: Sequence[DocumentSet], settings: Settings) -> tuple[list[str], list[str]]:
    """Of each set, and of each document."""
    if (named := settings.language) != "auto":
        return [named] * len(sets), [named] * sum(len(one.documents) for one in sets)
    found = [detection.of_set([document.text for document in one.documents]) for one in sets]
    return [main for main, _ in found], [language for _, own in found for language in own]


def _check_lines(sets: Sequence[DocumentSet], settings: Settings) -> None:
    """A flood of tiny lines is refused before it is split, which is what would take the memory."""
    most = _LINES_A_SENTENCE * settings.max_set_sentences
    for one in (one for one in sets if one.size > most):
        if (lines := sum(document.text.count("\n") for document in one.documents)) > most:
            raise SetTooLarge(lines, "max_set_sentences", settings.max_set_sentences, "lines")


def _check_sizes(set_size: Ints, settings: Settings) -> None:
    if set_size.max() > settings.max_set_sentences:
        raise SetTooLarge(int(set_size.max()), "max_set_sentences", settings.max_set_sentences)
