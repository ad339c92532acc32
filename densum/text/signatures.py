"""Contact lines and the signatures around them, by evidence that holds in any language."""

import numpy as np
import pyarrow.compute as pc

from densum.arrays import Bools, Ints, largest, matches, opens_group, place_in_group, size, total
from densum.text.lexicon import Kind, Tokens
from densum.text.mail import Part
from densum.text.sentences import Sentences
from densum.text.words import Words

_CONTACT = "|".join([
    r"[\w.+-]+@[\w-]+\.[\w.]+|(?:://|\b[Ww]ww\.)\S+",
    r"\+\d(?:[ ()./-]{0,2}\d){8}|\(\d{2,5}\) ?\d(?:[ -]?\d){5}|\b\d{3}[-./ ]\d{3}[-. ]\d{4}\b",
    r"\b0[1-9]\d{1,3}[ /-]+\d(?:[ -]?\d){5}|\b0\d(?:[ .]\d\d){4}|^\d{9,12}$",
    r"(?i:tel|fax|phone|тел|电话|手机)\W{0,3}\d(?:[ -]?\d){6}",
    r"(?:^|, )\d{5} [A-Z][a-z]|, [A-Z]{2},? \d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b",  # Postal codes.
    r"\b\d+[A-Z]? (?:[A-Z]\w+ )+(?:Street|St|Road|Rd|Avenue|Ave|Drive|Lane)\b|(?:straße|str\.|weg) \d",
])  # fmt: skip
_OPEN = r"""(?:[^.!?…。！？।؟"'”’»)」]["'”’»)」]*| (?:Inc|Ltd|Corp)\.)$"""
_RUN_ON_SIGNATURE = r"^(?:Thanks|Regards|Cheers|Sincerely), [A-Z]\w+ [^a-z]|-----|_____"
_UNCASED = r"^[\x{590}-\x{1cff}\x{3040}-\x{d7ff} ]+$"  # In such scripts any short line may be a name.
_LINE_WORDS = 10


def find(sentences: Sentences, words: Tokens, length: Ints) -> tuple[Bools, Bools]:
    """Whether each sentence is a contact line, and whether it greets or signs."""
    text, document, count = sentences.text, sentences.document, len(length)
    is_open, is_short = matches(text, _OPEN), length <= _LINE_WORDS
    # Where line ends were lost, a signature runs on from the message.
    signs = matches(text, _RUN_ON_SIGNATURE, place_in_group(document[::-1])[::-1] < 3)
    has_contact = matches(text, _CONTACT, matches(text, r"[@\d]|//|ww\.", is_open | is_short))
    if not (is_open | has_contact).any():
        return has_contact, signs
    own = np.flatnonzero((is_open | has_contact)[words.owner])
    owner, kind = words.owner[own], words.kind[own]
    stops, figures = (size(owner[kind & int(one) > 0], count) for one in (Kind.STOP, Kind.NUMBER | Kind.YEAR))
    capitals = total(owner, words.capitalized[own], count)
    small = size(owner, count) - capitals - figures
    if has_contact.any():
        rest = Words.of(pc.replace_substring_regex(text.filter(has_contact), rf"{_CONTACT}|\d|http", " "))
        signs |= matches(text, f"(?:{_CONTACT}).* .*(?:{_CONTACT})", has_contact & is_open)
        small[has_contact] = size(rest.text_of_word[~rest.capitalized], len(rest.lengths))
    # Prose has words in lower case, and a full stop or else its language's stop words.
    has_grammar = (small >= np.maximum(capitals, 3)) & (6 * stops >= length)
    is_prose = np.where(is_open, has_grammar, 3 * small >= capitals)
    is_contact = has_contact & ~(is_prose & (small > 0))

    is_line = is_open & is_short & (sentences.part == Part.MESSAGE)
    signs |= (sentences.part == Part.SIGN_OFF) | matches(text, "[,，]$", is_line & (length <= 6))
    is_name = is_line & (capitals > small) & ~matches(text, "[:：]", is_line)
    # A signature is a run of lines, from a sign-off or a name down to a contact line or another name.
    is_member = is_contact | signs | (is_line & ~matches(text, "^[a-z]", is_line & is_prose))
    opens = is_contact | signs | is_name | matches(text, _UNCASED, is_line & (length <= 3) & (capitals == 0))
    run: Ints = np.cumsum(opens_group(document) | opens_group(is_member), dtype=np.int64)
    place = np.arange(1, count + 1)
    first = -largest(run, np.where(opens, -place, -count - 1), count + 1, -count - 1)
    last = largest(run, place * (has_contact | is_name), count + 1)
    is_signed = (total(run, is_contact | signs, count + 1) > 0)[run]
    is_signed &= (first[run] <= place) & (place <= last[run])
    ends_letter = np.roll(opens_group(document), -1) & ~opens_group(document) & ~np.roll(is_open, 1)
    return is_contact, signs | is_signed | (is_name & ends_letter & (figures == 0))
