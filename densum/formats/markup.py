"""HTML and Markdown into the text that their reader sees, with a blank line between blocks."""

import html
import re
from collections.abc import Callable
from functools import cache
from html.entities import html5
from typing import Any, NamedTuple

lazy from markdown_it import MarkdownIt
lazy from resiliparse.extract.html2text import extract_plain_text
lazy from resiliparse.parse.html import HTMLTree

_BLOCKS = "p|div|ul|ol|li|dl|dt|dd|h[1-6]|table|tr|td|th|blockquote|pre|section|article|html|body"
_INLINE = "[abiu]|abbr|big|br|center|cite|code|em|font|hr|img|ins|mark|small|span|strong|sub|tt|wbr"
# These hide or change what they hold, or are also ordinary words, so only an end tag proves them.
_PAIRED = "[sq]|del|strike|sup|kbd|samp|var|dfn|time|ruby|label|button|nobr|bd[io]|acronym"


def _tag(names: str) -> str:
    """In one case, and bare or with attributes, so that List<Table> and "a<b and c>d" are no tags."""
    return rf"(?:{names}|{names.upper()})(?:\s*+/?|\s++(?:hidden\b|[\w:-]++\s*+=)[^<>]*+)>"


_STRUCTURE = re.compile(rf"<(?:/?{_tag(_BLOCKS)}|(?i:/script>|/style>|/iframe>|/title>|!doctype html))")
_TAG = re.compile(rf"{_STRUCTURE.pattern}|<(?:/?{_tag(_INLINE)}|/{_tag(_PAIRED)}|!--[^<>]*+(?<=--)>)")
_NEVER_CLOSED = "(?:input |(?:colgroup|head|thead|tbody|tfoot|option|rt|rp)>)"
_OTHER_TAG = re.compile(rf"(?!{_TAG.pattern}|<{_NEVER_CLOSED})<(?![!?]|/[A-Za-z])([\w:-]*+)([^<>]*+>)?")
_ATTRIBUTE = re.compile(r"(?:\s++[\w:-]++)++=")
# Prose about a tag: "the <div> breaks", "a <br> tag", or one in backticks.
_MENTION = re.compile(r"(?<=[a-z] )<(?=(?!br>)\w+>(?: [a-z]|[,.])|br> (?:tag|element))|(?<=`)<")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,30};)")
_STRUCK = re.compile(r"(?<![\w~])~~[^\s~][^~\n]*+(?<=\S)~~(?!~)")
_HYPHENATION = re.compile(r"\xad *\r?\n *")
_BREAK = re.compile(r"(?i)<br\s*+/?>(?:[ \t]*+\r?\n)?")
# Line breaks cross the extractor as this, to stay apart from the newlines that it puts between blocks.
_LINE = "\u2028"
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_UNSEEN = """title, del, s, strike, rt, rp, dialog:not([open]), [hidden], .sr-only, .visually-hidden,
    [style*="display:none" i], [style*="display: none" i], [style*="visibility:hidden" i],
    [style*="visibility: hidden" i], [style*="line-through" i]"""
_AROUND_ARTICLE = """nav, footer, aside, body > header, [role=navigation], [role=banner], [role=contentinfo],
    [role=complementary], [role=dialog], div[class*=cookie-], div[id*=cookie], div[class*=breadcrumb],
    div:is(.nav, .navbar, .sidebar, .footer, .share, .related, .ad, .advert, #nav, #sidebar, #footer)"""
_TOO_DEEP = " > ".join("*" * 200)  # The search for menus is quadratic in the depth.


class Page(NamedTuple):
    text: str
    title: str | None = None
    date: str | None = None


def plain_text(text: str, format: str | None = None) -> str:
    """The text that a summary's offsets slice: a document without its markup, or itself if it has none.

    For the content of a file, `format` is "html" or "markdown".
    """
    if format in READERS:
        text = READERS[format](text).text
    escaped = _MENTION.sub("&lt;", text) if "<" in text and "</" not in text else text
    if "<" in escaped and _TAG.search(escaped):
        text = _visible(_tree(escaped))
    elif "&" in text and any(name[0] == "#" or name in html5 for name in _ENTITY.findall(text)):
        text = _ENTITY.sub(lambda entity: html5.get(entity[1]) or _numbered(entity[0]), text)
        if ("</" in text or _BREAK.search(text)) and _TAG.search(text):  # Feeds escape their HTML once more.
            text = _visible(_tree(text))
    text = _STRUCK.sub("", text) if "~" in text else text
    return _HYPHENATION.sub("", text) if "\xad" in text else text


def html_page(page: str) -> Page:
    tree = _tree(page)
    dated = tree.document.query_selector('meta[property="article:published_time"], meta[name="date"]')
    return Page(_protected(_visible(tree)), tree.title or None, dated.getattr("content") if dated else None)


def markdown_page(markdown: str) -> Page:
    """The prose, without code blocks. The title is the front matter's, or else the first heading."""
    front = re.match(r"(?s)---\s*+(\w+:.*?\n)---[ \t\r]*\n", markdown)
    stated = dict(re.findall(r"(?m)^(title|date):(.*)", front[1])) if front else {}
    title, date = (stated.get(name, "").strip(" \t\r'\"") or None for name in ("title", "date"))
    tree = _tree(_markdown().render(markdown[front.end() if front else 0 :]))
    heading = tree.document.query_selector("h1")
    return Page(_protected(_extracted(tree, "pre")), title or (heading.text if heading else None), date)


READERS: dict[str, Callable[[str], Page]] = {"html": html_page, "markdown": markdown_page}


def _numbered(entity: str) -> str:
    return html.unescape(entity) if entity[1] == "#" else entity


def _protected(text: str) -> str:
    """Every document passes through `plain_text`, which must not take a page's own words for markup."""
    return text if plain_text(text) == text else f"<span>{html.escape(text, quote=False)}</span>"


def _tree(text: str) -> Any:
    def shown(tag: re.Match[str]) -> str:
        """A browser would hide the rest of the text in a <textarea> that is only mentioned."""
        rest = tag[2] or ""
        is_tag = _ATTRIBUTE.match(rest) or (tag[1].lower() in closed and (is_laid_out or rest == ">"))
        return tag[0] if is_tag else "&lt;" + tag[0][1:]

    def mentioned(tag: re.Match[str]) -> str:
        return "<" if tag[1].lower() in closed else "&lt;"

    closed, is_laid_out = set(re.findall(r"</([\w:-]+)", text.lower())), _STRUCTURE.search(text)
    text = re.sub(r"(?<=[a-z] )<(?!(?:br|hr|p|li|t[dhr]|d[dt])>)(?=(\w+)> [a-z])", mentioned, text)
    # The extractor would skip labels and buttons, even inside a sentence.
    text = re.sub(r"(?i)(</?)(?:label|button)(?=[\s>])", r"\1span", _OTHER_TAG.sub(shown, text))
    text = _BREAK.sub(_LINE, _HYPHENATION.sub("", text))
    if not is_laid_out:
        text = text.replace("\n", _LINE)
    elif not text.lstrip().startswith("<"):  # Plain text with some tags in it.
        text = re.sub(r"(?<=[^>\s])[ \t\r]*+\n[ \t\r]*+\n\s*+(?!<)", _LINE * 2, text)
    tree: Any = HTMLTree.parse(text.encode(errors="replace").decode())
    for raised in tree.document.query_selector_all("sup:not(:has(sup))") if "sup" in closed else ():
        if re.fullmatch(r"[-+−]?[0-9]+", raised.text):
            raised.text = raised.text.translate(_RAISED)
    return tree


def _visible(tree: Any) -> str:
    """Without menus and the like, unless they are all there is, or hold the article."""
    if tree.body is not None and tree.document.query_selector(_TOO_DEEP) is None:
        lists, whole = tree.body.query_selector_all("ul:has(li > a)"), len(tree.body.text)
        menus = [one for one in lists if _size(one) == sum(map(_size, one.query_selector_all("a")))]
        for element in [*menus, *tree.body.query_selector_all(_AROUND_ARTICLE)]:
            is_wrapper = element.tag == "div" and 2 * len(element.text) > whole
            if not is_wrapper and element.query_selector("main, h1 ~ p") is None:
                element.setattr("data-around", "")
    return _extracted(tree, "[data-around]") or _extracted(tree)


def _size(element: Any) -> int:
    return sum(map(str.isalnum, element.text))


def _extracted(tree: Any, *skipped: str) -> str:
    text = extract_plain_text(tree, list_bullets=False, alt_texts=False, skip_elements=[_UNSEEN, *skipped])
    lines = (line.strip() for line in text.replace("\n", _LINE * 2).split(_LINE))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


@cache
def _markdown() -> Any:
    return MarkdownIt().enable(["table", "strikethrough"])
