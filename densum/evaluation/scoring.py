"""ROUGE for one set's summaries, in any language."""

from collections.abc import Sequence

from densum.evaluation.rouge import References, Score, english_tokens, truncate
from densum.text.sentences import plain_spaces
from densum.text.stemming import stemmer
from densum.text.words import Words, word_ends

# Room for accented names in English text, but not for a clause in another script.
_LEAST_ASCII_SHARE = 0.8


def score_set(
    summaries: Sequence[str],
    references: Sequence[str],
    language: str,
    *,
    words: int | None,
    bytes: int | None,
) -> list[dict[str, Score]]:
    """Each summary's scores, with the summary and the references cut at the limit, if there is one."""
    texts = [*references, *summaries]
    # The references alone decide, so that a summary's score does not depend on its rivals.
    if language == "en" and all(map(_is_mostly_ascii, references)):
        tokens = [english_tokens(truncate(text, words=words, bytes=bytes)) for text in texts]
    else:
        cut = [_first_words(text, words) if words else truncate(text, bytes=bytes) for text in texts]
        tokens = _own_tokens(cut, language)
    counted = References(tokens[: len(references)])
    return [counted.score(summary) for summary in tokens[len(references) :]]


def _is_mostly_ascii(text: str) -> bool:
    """Whether ROUGE-1.5.5 can read the text. Counting bytes gives a Han character a few letters' weight."""
    if text.isascii():
        return True
    letters = "".join(filter(str.isalpha, text))
    return len(letters.encode("ascii", "ignore")) >= _LEAST_ASCII_SHARE * len(letters.encode())


def _first_words(text: str, limit: int) -> str:
    """As many words as a budget would count, which in Chinese or Thai is not a matter of spaces."""
    kept = []
    for token in text.split():
        ends = word_ends(token)[:limit]
        kept.append(token[: ends[-1]])
        limit -= len(ends)
        if not limit:
            break
    return " ".join(kept)


def _own_tokens(texts: Sequence[str], language: str) -> list[list[str]]:
    """The stems of each text's words, as the summarizer reads them, with the stop words kept."""
    words = Words.of(plain_spaces(texts))
    stems = stemmer(language)(words.forms)
    tokens: list[list[str]] = [[] for _ in texts]
    for text, form in zip(words.text_of_word.tolist(), words.form_of_word.tolist(), strict=True):
        tokens[text].append(stems[form])
    return tokens
