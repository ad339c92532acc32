"""A digest as a page or as Markdown. Mail programs drop style sheets, so each element has its own style."""

import html
import re
import sys
from collections.abc import Callable, Iterator

from densum.errors import UsageError
from densum.formats import locations
from densum.output.runs import Run
from densum.output.terminal import count, printable
from densum.report.digest import Digest, Item, Line, read_digest

_SANS = "system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif"
_SERIF = "Charter,'Bitstream Charter','Iowan Old Style',Georgia,'Liberation Serif',serif"
_SMALL = f"font:13px/1.5 {_SANS};color:#616e7c"
_PROSE = f"font:17px/1.55 {_SERIF};margin:0"
_BADGES = {"new": "background:#17607d;color:#fff", "updated": "background:#fdf0d0;color:#6b4a00"}
_HEAD = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="referrer" content="no-referrer">"""
# What Markdown or its usual extensions would act on: anywhere, as part of an address, or to open a block.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#{}@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


def write_digest(
    folder: str, top: int, format: str | None, link_column: str | None, output: str | None
) -> str | None:
    """Write the digest and return its path. If `output` is "-", print it instead."""
    if top < 1:
        raise UsageError(f"--top must be at least 1, not {top}")
    format = format or ("md" if (output or "").lower().endswith((".md", ".markdown")) else "html")
    with Run(folder) as run:
        digest = read_digest(run, top, link_column)
    page = (as_html(digest) if format == "html" else as_markdown(digest)).encode()
    if output == "-":
        sys.stdout.buffer.write(page)  # UTF-8, as the page says, whatever the locale.
        return None
    output = output or f"{folder.rstrip('/')}/digest.{format}"
    locations.write(output, page)
    return locations.without_secrets(output)


def as_html(digest: Digest) -> str:
    items = "\n".join(_article(item, digest) for item in digest.items)
    return f"""{_HEAD}
<title>{_title(digest)}</title>
</head>
<body style="margin:0;background:#fff">
<div style="max-width:640px;margin:0 auto;padding:28px 20px 40px;color:#1f2933;overflow-wrap:anywhere">
<h1 style="font:700 28px/1.2 {_SANS};margin:0 0 4px">{_title(digest)}</h1>
<p style="{_SMALL};margin:0 0 20px">{_about(digest)}</p>
{items}
</div>
</body>
</html>
"""


def as_markdown(digest: Digest) -> str:
    blocks = [f"# {_title(digest)}", _about(digest)]
    for item in digest.items:
        facts = [f"**{item.novelty.capitalize()}**"] if item.novelty in _BADGES else []
        lines = [" ".join(_markdown_parts(line, item, digest)) for line in item.lines]
        blocks += [
            f"## {_markdown(item.headline)}",
            " · ".join([*facts, *map(_markdown, _facts(item))]),
            " ".join(lines) if digest.is_news else "\n".join(f"- {line}" for line in lines),
            _sources(item, _markdown_link),
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _article(item: Item, digest: Digest) -> str:
    badge = ""
    if item.novelty in _BADGES:
        style = f"{_BADGES[item.novelty]};padding:2px 8px;margin-right:6px;border-radius:4px;font-weight:600"
        badge = f'<span style="{style}">{item.novelty.capitalize()}</span> '
    facts = " · ".join(f"<bdi>{_html(fact)}</bdi>" for fact in _facts(item))
    lines = ["&nbsp;".join(_html_parts(line, item, digest)) for line in item.lines]
    if digest.is_news:
        body = f'<p dir="auto" style="{_PROSE}">{" ".join(lines)}</p>'
    else:
        listed = "".join(f'<li style="margin-bottom:4px">{line}</li>' for line in lines)
        body = f'<ul dir="auto" style="{_PROSE};padding:0 20px">{listed}</ul>'
    if item.links:
        body += f'\n<p style="{_SMALL};margin:8px 0 0">{_sources(item, _html_link)}</p>'
    return f"""<article style="display:block;border-top:1px solid #e1e4e8;padding:18px 0 20px">
<h2 dir="auto" style="font:700 20px/1.3 {_SANS};margin:0 0 6px">{_html(item.headline)}</h2>
<p style="{_SMALL};margin:0 0 10px">{badge}{facts}</p>
{body}
</article>"""


def _html_parts(line: Line, item: Item, digest: Digest) -> Iterator[str]:
    yield _html(line.text)
    if support := _support(line, item, digest):
        yield f'<span style="{_SMALL}">{support}</span>'
    if line.link:
        yield _html_link(line.link, f"[{item.links[line.link][0]}]")


def _html_link(link: str, label: str) -> str:
    style = f"{_SMALL};color:#17607d;text-decoration:none;padding:6px 0"
    return f'<a href="{html.escape(link)}" style="{style}">{_html(label)}</a>'


def _markdown_parts(line: Line, item: Item, digest: Digest) -> Iterator[str]:
    yield _markdown(line.text)
    if support := _support(line, item, digest):
        yield f"*{support}*"
    if line.link:
        yield _markdown_link(line.link, f"[{item.links[line.link][0]}]")


def _markdown_link(link: str, label: str) -> str:
    address = re.sub(r"&(?=#?\w+;)", "&amp;", link)
    return f"[{_markdown(label)}]({address})"


def _sources(item: Item, linked: Callable[[str, str], str]) -> str:
    return " · ".join(linked(link, f"[{number}] {site}") for link, (number, site) in item.links.items())


def _title(digest: Digest) -> str:
    return f"Digest of {digest.day.day} {digest.day:%B %Y}" if digest.day else "Digest"


def _about(digest: Digest) -> str:
    def counted(number: int) -> str:
        return count(number, "story").replace("storys", "stories") if digest.is_news else count(number, "set")

    if not digest.items:
        return "There is nothing new."
    shown = f"The {len(digest.items):,} largest of " if digest.with_news > len(digest.items) else ""
    quiet = f" {digest.without_news:,} more had nothing new." if digest.without_news else ""
    return f"{shown.replace('The 1 ', 'The ')}{counted(digest.with_news)}.{quiet}"


def _facts(item: Item) -> list[str]:
    return [*filter(None, [item.name]), count(item.sources, "source")]


def _support(line: Line, item: Item, digest: Digest) -> str | None:
    is_shared = not digest.is_news and (line.support or 0) > 1
    return f"{line.support:,} of {item.sources:,} say this" if is_shared else None


def _html(text: str) -> str:
    return html.escape(printable(" ".join(text.split())))


def _markdown(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(" ".join(text.split())))
