import html
import json
import os
import re
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from markdown_it import MarkdownIt

from densum.cli import main
from densum.report.digest import web_link
from densum.version import RUN_FORMAT
from tests.report.test_browser import CHROMIUM, FLAGS
from tests.sample import SETS
from tests.stories.feeds import NIGHTS, night

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "run-format-1"
MARKUP = '"><img src=x onerror=document.title=1> *bold* [a](ftp://b.example) `c` ~~d~~ &copy 1. #'
PROBE = """<script>onload = () => {
  const all = selector => [...document.querySelectorAll(selector)];
  document.body.style.width = "320px";
  document.body.textContent = JSON.stringify({
    title: document.title, images: all("img").length, overflow: document.body.scrollWidth - 320,
    headlines: all("h2").map(one => one.textContent), links: all("a").map(one => one.href),
  });
}</script>"""


@pytest.fixture
def digest(tmp_path, capsys):
    """The digest of some tables, written as a run."""

    def make(tables, *options, stories=True):
        for name in ("summaries", "documents"):
            (tmp_path / name).mkdir(exist_ok=True)
            pq.write_table(getattr(tables, name), tmp_path / name / "part-0.parquet", row_group_size=2)
        manifest = {"format_version": RUN_FORMAT, "methods": ["coverage"], "counts": {}}
        (tmp_path / "_manifest.json").write_text(json.dumps(manifest | {"settings": {"stories": stories}}))
        status = main(["digest", str(tmp_path), "--output", "-", *options])
        return capsys.readouterr()[status]

    return make


@pytest.fixture(scope="module")
def second():
    return night(NIGHTS[1], night(NIGHTS[0], stories=True), stories=True, keep_columns="url")


@pytest.fixture(scope="module")
def marked_up():
    rows = [
        {"title": MARKUP, "text": "1. *Bees* hum_s_ <3 | $x$.", "url": 'https://a.example/(x)"?a=1&amp;b'},
        {"title": "w" * 150, "text": "- Owls hunt at night, alone.", "url": "javascript:alert(1)"},
    ]
    return night(rows, stories=True, keep_columns="url")


def test_the_largest_stories_come_first_with_a_link_for_each_sentence(digest, second):
    page = digest(second, "--format", "md", "--top", "2")
    assert page.startswith(
        "# Digest of 16 January 2024\n\nThe 2 largest of 3 stories. 1 more had nothing new."
    )
    assert re.findall(r"\*\*(\w+)\*\* · (\d) sources", page) == [("Updated", "4"), ("New", "3")]
    largest = max(second.summaries.to_pylist(), key=lambda row: row["n_documents"])
    address = {row["doc_id"]: row["url"] for row in NIGHTS[1]}
    assert f"## {largest['headline']}" in page
    for one in largest["sentences"]:
        assert re.search(rf"{re.escape(one['text'])} \[\S+\]\({address[one['doc_id']]}\)", page)


def test_reviews_are_named_and_counted(digest):
    tables = night([{"set_id": "kettle", "text": one.text} for one in SETS["kettle-reviews"]])
    page = digest(tables, "--format", "md", stories=False)
    assert "kettle · 14 sources" in page
    assert re.search(r"(?m)^- .* \*\d+ of 14 say this\*$", page)


def test_a_night_with_no_news_says_so(digest, second):
    assert "There is nothing new." in digest(night(NIGHTS[1], second, stories=True))


def test_a_link_column_that_was_not_kept_says_how_to_keep_it(digest, second):
    assert "summarize with --keep-columns page" in digest(second, "--link-column", "page")


def test_a_run_of_format_1_and_a_format_by_the_file_s_name(tmp_path):
    assert main(["digest", str(FORMAT_1), "--output", str(tmp_path / "page.md")]) == 0
    assert "## kettle-reviews\n\n14 sources" in (tmp_path / "page.md").read_text()


def test_markdown_stays_text(digest, marked_up):
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(digest(marked_up, "--format", "md"))
    assert {token.tag for token in tokens} == {"h1", "h2", "p", ""}
    inner = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inner} == {"text", "link_open", "link_close"}
    assert {child.attrs["href"] for child in inner if child.attrs} == {
        "https://a.example/%28x%29%22?a=1&amp;b"
    }
    assert html.unescape(MARKUP) in [child.content for child in inner]


@pytest.mark.parametrize(
    "value",
    [None, 7, "javascript:alert(1)", "//a.example", "ftp://a.example", "http://", "https://ann:pw@a.example"],
)
def test_only_web_addresses_are_links(value):
    assert web_link(value) is None


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_page_fits_a_phone_and_text_stays_text(digest, marked_up, tmp_path):
    # With the policy loosened, a planted script would run too.
    page = tmp_path / "page.html"
    page.write_text(digest(marked_up).replace("'none';", "'none'; script-src 'unsafe-inline';") + PROBE)
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *FLAGS, *as_root, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search("(?s)<body.*?>(.*)</body>", dom)[1]))

    assert (seen["title"], seen["images"], seen["overflow"]) == ("Digest", 0, 0)
    assert sorted(seen["headlines"]) == [html.unescape(MARKUP), "w" * 150]
    assert set(seen["links"]) == {"https://a.example/%28x%29%22?a=1&amp;b"}
