"""The files of NIST's DUC and TAC tasks: articles in SGML, topics, and the names of model summaries."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

_MODEL = re.compile(r"(?i)(d(\d{3,5}))(?:-([a-z]))?\.m\.\d+\.([a-z])\.(\w+)")
_DAY_IN_DOCNO = re.compile(r"[A-Za-z_]+(\d\d)?(\d\d)(0[1-9]|1[0-2])([0-3]\d)[.-]")
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")
# Newswire's codes for typesetters. Its &AMP; is also an HTML entity.
_TYPESETTING = re.compile(r"&(?:HT|LR|UR|MD|Q[CLR]|Cx\w\w);")


class Element(NamedTuple):
    attributes: str
    content: str


class Article(NamedTuple):
    id: str | None
    text: str
    date: str | None
    title: str | None


def articles(sgml: str) -> Iterator[Article]:
    for doc in _elements("doc", sgml):
        docno = _value("docno", doc.content) or _id(doc)
        body = "\n\n".join(text.content for text in _elements("text", doc.content))
        date = _value("date_time", doc.content) or ""
        date = date if re.match(r"\d{4}-\d\d-\d\d", date) else _day(docno) or date
        yield Article(docno, _paragraphs(body), date or None, _value("headline|head|hl", doc.content))


def topics(sgml: str) -> Iterator[tuple[str | None, str]]:
    """Each topic's set id and its query."""
    for topic in _elements("topic", sgml):
        parts = _value("title", topic.content), _value("narr|narrative", topic.content)
        yield _value("num", topic.content) or _id(topic), ". ".join(filter(None, parts))


def model(name: str) -> tuple[str, str] | None:
    """The set id and the author's letter, if a file is named as a model summary."""
    if not (found := _MODEL.fullmatch(name)):
        return None
    topic, number, part, selector, author = found.groups()
    # Sets are named in capitals from DUC 2006 on, when their numbers got four digits.
    set_id = (topic + selector).upper() if len(number) == 4 else (topic + selector).lower()
    update = f"-{part.upper()}" if part and part.upper() != "A" else ""
    return set_id + update, author.upper()


def _elements(names: str, sgml: str) -> Iterator[Element]:
    """An element that is never closed ends where the next one starts."""
    pieces = re.split(rf"(?i)<(?:{names})(\s[^<>]*+)?>", sgml)
    for attributes, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        yield Element(attributes or "", re.split(rf"(?i)</(?:{names})\s*>", rest, maxsplit=1)[0])


def _value(names: str, sgml: str) -> str | None:
    element = next(_elements(names, sgml), None)
    return " ".join(_plain(element.content).split()) or None if element else None


def _id(element: Element) -> str | None:
    found = re.search(r"""(?i)\bid\s*=\s*["']?([^\s"']+)""", element.attributes)
    return found[1] if found else None


def _day(docno: str | None) -> str | None:
    found = _DAY_IN_DOCNO.match(docno or "")
    return f"{found[1] or 19}{found[2]}-{found[3]}-{found[4]}" if found else None


def _paragraphs(body: str) -> str:
    body = re.sub(r"(?i)<annotation>[^<]*+</annotation>", "", body)
    # Without <P>, an indent starts a paragraph.
    breaks = r"(?i)</?p>" if re.search(r"(?i)<p>", body) else r"\n(?=\t| {2})"
    return "\n\n".join(filter(None, (_plain(part).strip() for part in re.split(breaks, body))))


def _plain(sgml: str) -> str:
    text = _TYPESETTING.sub("", _TAG.sub("", sgml))
    return re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), text)
