import pytest

from densum.formats.markup import Page, html_page, markdown_page, strip_html


@pytest.mark.parametrize(
    "text",
    ["a < b", "x<y and y>z", "a<b and c>d", "<ann@example.com>", "List<String>", "List<Table>", "R&D; Q&A;",
     "Add a <script> tag.  Then reload.", "The <div> tag breaks the page.", "Use `<br>` or a <p>."],
)  # fmt: skip
def test_plain_text_is_untouched(text):
    assert strip_html(text) is text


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
    assert strip_html(html) == text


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
