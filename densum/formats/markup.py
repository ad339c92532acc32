"""HTML and Markdown into plain text, with a blank line between blocks."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

_BLOCKS = "p|div|ul|ol|li|dl|dt|dd|h[1-6]|table|tr|td|th|blockquote|pre|section|article|html|body"
_INLINE = "[abisu]|abbr|big|br|center|cite|code|del|em|font|hr|img|ins|mark|small|span|strong|sub|sup|tt"


def _tag(names: str) -> str:
    """In one case, and bare or with a `name=`, so that List<Table> and "a<b and c>d" are no tags."""
    return rf"/?(?:{names}|{names.upper()})(?:\s*+/?|\s++[\w:-]++\s*+=[^<>]*+)>"


_STRUCTURE = re.compile(rf"<(?:{_tag(_BLOCKS)}|(?i:/script>|/style>|/iframe>|!doctype html))")
_TAG = re.compile(rf"{_STRUCTURE.pattern}|<(?:{_tag(_INLINE)}|!--[^<>]*+(?<=--)>)")
_NOT_A_TAG = re.compile(rf"(?!{_TAG.pattern})<")
# Prose about a tag: "the <div> breaks", "a <br> tag", or one in backticks.
_MENTION = re.compile(r"(?<=[a-z] )<(?=(?!br>)\w+>(?: [a-z]|[,.])|br> (?:tag|element))|(?<=`)<")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,30};)")
_BREAK = re.compile(r"(?i)<br\s*+/?>(?:[ \t]*+\r?\n)?")
# Line breaks cross the extractor as this, to stay apart from the newlines that it puts between blocks.
_LINE = "\u2028"
_NOT_ARTICLE = ["nav", "footer", "aside", "body > header"]
_TOO_DEEP = " > ".join("*" * 200)  # The search for the article is quadratic in the depth.


class Page(NamedTuple):
    text: str
    title: str | None = None
    date: str | None = None


def strip_html(text: str) -> str:
    """The plain text of a value that holds HTML, and otherwise the value itself."""
    escaped = _MENTION.sub("&lt;", text) if "<" in text and "</" not in text else text
    if "<" in escaped and _TAG.search(escaped):
        return _fragment(escaped)
    if "&" not in text or not _has_entity(text):
        return text
    # Feeds often escape their HTML once more.
    plain = _fragment(escaped)
    return _fragment(plain) if ("</" in plain or _BREAK.search(plain)) and _TAG.search(plain) else plain


def html_page(html: str) -> Page:
    """A page's article, without its menus."""
    # The extractor takes a list near the top of the tree for a menu, whatever it holds.
    tree = _tree(re.sub(r"(?i)</ul>", r"\g<0>" + "</span>" * 3, re.sub(r"(?i)(?=<ul\b)", "<span>" * 3, html)))
    dated = tree.document.query_selector('meta[property="article:published_time"], meta[name="date"]')
    shallow = tree.document.query_selector(_TOO_DEEP) is None
    text = _plain(tree, main_content=shallow, skip_elements=_NOT_ARTICLE) or _plain(tree)
    return Page(text, tree.title or None, dated.getattr("content") if dated else None)


def markdown_page(markdown: str) -> Page:
    """The prose, without code blocks. The title is the front matter's, or else the first heading."""
    front = re.match(r"(?s)---\s*+(\w+:.*?\n)---[ \t\r]*\n", markdown)
    stated = dict(re.findall(r"(?m)^(title|date):(.*)", front[1])) if front else {}
    title, date = (stated.get(name, "").strip(" \t\r'\"") or None for name in ("title", "date"))
    tree = _tree(_markdown().render(markdown[front.end() if front else 0 :]))
    heading = tree.document.query_selector("h1")
    return Page(_plain(tree, skip_elements=["pre"]), title or (heading.text if heading else None), date)


READERS: dict[str, Callable[[str], Page]] = {"html": html_page, "markdown": markdown_page}


def _fragment(text: str) -> str:
    if _STRUCTURE.search(text):
        return _plain(_tree(re.sub(r"(?<=[^>\s])[ \t\r]*+\n[ \t\r]*+\n\s*+(?!<)", _LINE * 2, text)))
    return _plain(_tree(_BREAK.sub("\n", _NOT_A_TAG.sub("&lt;", text)).replace("\n", _LINE)))


def _has_entity(text: str) -> bool:
    from html.entities import html5

    return any(found[1][0] == "#" or found[1] in html5 for found in _ENTITY.finditer(text, text.find("&")))


def _tree(html: str) -> Any:
    from resiliparse.parse.html import HTMLTree

    return HTMLTree.parse(_BREAK.sub(_LINE, html).encode(errors="replace").decode())


def _plain(tree: Any, **options: Any) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    text = extract_plain_text(tree, list_bullets=False, alt_texts=False, **options)
    lines = (line.strip() for line in text.replace("\n", _LINE * 2).split(_LINE))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable(["table", "strikethrough"])
