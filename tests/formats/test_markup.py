from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from densum.formats.markup import Page, html_page, markdown_page, plain_text


@pytest.mark.parametrize(
    "text",
    ["a < b", "x<y and y>z", "a<b and c>d", "<ann@example.com>", "List<String>", "List<Table>", "R&D; Q&A;",
     "Add a <script> tag.  Then reload.", "The <div> tag breaks the page.", "Use `<br>` or a <p>."],
)  # fmt: skip
def test_plain_text_is_untouched(text):
    assert plain_text(text) is text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h1>Port</h1><div>It\n closed.</div><ul><li>One<li>Two</ul>", "Port\n\nIt closed.\n\nOne\n\nTwo"),
        ("<style>p {}</style>Shut.<script>alert(1)</script>", "Shut."),
        ("Fish &amp; chips\n\n- caf&#233;\n- tea", "Fish & chips\n\n- café\n- tea"),
        ("<b>Use</b> List<String> if a < b.\n\nThanks.", "Use List<String> if a < b.\n\nThanks."),
        ("&lt;p&gt;Fish &amp;amp; chips&lt;/p&gt;", "Fish & chips"),
        ("<p>Close it with &lt;/div&gt;.</p>", "Close it with </div>."),
        ("good <br> cheap", "good\ncheap"),
        ("Good.<br /><br />Cheap<BR>\ntoo.", "Good.\n\nCheap\ntoo."),
        ('Heading\n\nSee <a href="x">this</a>.<p>More.', "Heading\n\nSee this.\n\nMore."),
    ],
)
def test_html_in_a_column(html, text):
    assert plain_text(html) == text


def test_a_page_gives_its_article():
    page = html_page("""
        <title>Port news</title><meta property="article:published_time" content="2024-01-31">
        <header>The Daily Tide</header><nav>Home</nav><div class="cookie-banner">We use cookies.</div>
        <ul><li><a href="/">Sport</a><li><a href="/">Weather</a></ul>
        <h1>Port closed</h1><p>A storm came.</p><ul><li>Ships wait.<li>Ferries stop.</ul>
        <aside>Most read</aside><footer>All rights reserved.</footer>
    """)
    assert page == Page(
        "Port closed\n\nA storm came.\n\nShips wait.\n\nFerries stop.", "Port news", "2024-01-31"
    )


@pytest.mark.parametrize("html", ["Shut.", "<footer>Shut.</footer>", "<div>" * 50_000 + "Shut."], ids=len)
def test_an_odd_page_keeps_its_text(html):
    assert html_page(html).text == "Shut."


def test_markdown():
    body = "# Port\n\nIt *closed*\n[today](x).\n\n- One\n- Two\n\n```\ncode()\n```\n"
    text = "Port\n\nIt closed today.\n\nOne\n\nTwo"
    assert markdown_page(body) == Page(text, "Port")
    assert markdown_page(f'--- \ntitle: "Shut"\ndate: 2024-01-31\n---\n{body}') == Page(
        text, "Shut", "2024-01-31"
    )


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p><b>病人</b>不<b>需要</b>手术。</p>", "病人不需要手术。"),
        ("<p><b>1990</b>–<b>1995</b></p>", "1990–1995"),
        ("It costs <del>$50</del> $30.", "It costs $30."),
        ("It holds 10<sup>6</sup> rows since the 1<sup>st</sup>.", "It holds 10⁶ rows since the 1st."),
        ('<p>It is <span hidden>not </span><i style="display: none">at all </i>shut.</p>', "It is shut."),
        ("<ruby>東京<rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>へ", "東京へ"),
        ("<p>The <textarea> field loses my input.</p>", "The <textarea> field loses my input."),
        ("<p>Set the <title> and <select> a row.</p>", "Set the <title> and <select> a row."),
        ("<p>The <input> hangs.<input disabled></p>", "The <input> hangs."),
        ('<div class="cookie-given"><p>The port shut.</p></div><p>End</p>', "The port shut.\n\nEnd"),
        ("<p>An <img> in a <s> tag breaks.</p>", "An <img> in a <s> tag breaks."),
        ("<p>Press <button>Save</button> now.</p>", "Press Save now."),
        ("<p>Write &lt;b&gt;x&lt;/b&gt; or &amp;amp;.</p>", "Write <b>x</b> or &amp;."),
        ("<nav>Home</nav><p>It shut\n\nat noon.</p><footer>Legal</footer>", "It shut at noon."),
    ],
)
def test_a_file_and_a_column_give_what_a_reader_sees(html, text):
    assert plain_text(html) == plain_text(html, "html") == text


@pytest.mark.parametrize("format", [None, "markdown"])
def test_struck_text_is_not_stated(format):
    assert plain_text("~~It was DNS.~~ It was the disk.", format).strip() == "It was the disk."


LETTERS = st.characters(categories=["L", "M", "N", "P", "S"], exclude_characters="~")
TAGS = [
    "",
    "b",
    "i",
    "em",
    "strong",
    "span",
    "a href='x'",
    "code",
    "small",
    "sub",
    "mark",
    "q",
    "label",
    "time",
]
RUNS = st.tuples(st.text(LETTERS | st.sampled_from("不– <&"), min_size=1), st.sampled_from(TAGS))


@given(
    st.lists(RUNS, min_size=1), st.sampled_from(["<p>{}</p>", "<body><div>{}</div>", "<b>{}</b>", "<li>{}"])
)
def test_inline_markup_loses_no_character(runs, block):
    marked = (f"<{tag}>{escape(run)}</{tag.split()[0]}>" if tag else escape(run) for run, tag in runs)
    html = block.format("".join(marked))
    for format in (None, "html"):
        assert plain_text(html, format).split() == "".join(run for run, _ in runs).split()
