import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from densum import Document
from densum.report.page import write_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FLAGS = """
    --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --dump-dom
""".split()  # noqa: SIM905

MARKUP = '"></bdi><img class=planted src=x onerror=document.title=1>'
IDS = [MARKUP, "$\\nosuch{$", "</text><&", "北京\x01"]
PROBE = """<script>onload = () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const looks = () => all(".set[open] .sentence").map(one => getComputedStyle(one));
  const seen = {
    title: document.title, planted: all(".planted").length, text: document.body.textContent,
    ids: all("h3").map(one => one.textContent), charts: all("img").map(one => one.naturalWidth > 0),
  };
  for (const label of all(".set[open] label")) {
    label.click();
    seen[label.textContent] = looks().map(look => [look.backgroundColor, look.textDecorationLine]);
  }
  document.body.textContent = JSON.stringify(seen);
}</script>"""


def probe(page, profile):
    """What the browser makes of a page whose policy is loosened, so that a planted script would run too."""
    policy = "default-src 'none';"
    assert policy in page.read_text()
    page.write_text(page.read_text().replace(policy, f"{policy} script-src 'unsafe-inline';") + PROBE)
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *FLAGS, *as_root, f"--user-data-dir={profile}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    return json.loads(html.unescape(re.search("(?s)<body>(.*)</body>", dom)[1]))


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_markup_stays_text_and_the_shading_switches(make_run, tmp_path):
    documents = [
        # Reading strips a document's tags, and turns its entities into new ones.
        Document(f"<p>Bees hum {html.escape(MARKUP)} all day. The storm broke the sea wall.</p>", MARKUP),
        Document("The sea wall gave way in the storm. A new sea wall will be built.", "second"),
    ]
    folder = make_run(dict.fromkeys(IDS, documents), {MARKUP: "The wall broke."}, sentences=1)
    seen = probe(Path(write_report(str(folder))), tmp_path)

    assert (seen["title"], seen["planted"]) == (f"{folder.name} · densum report", 0)
    assert seen["ids"] == sorted(IDS)
    assert f"Bees hum {MARKUP} all day." in seen["text"]
    assert seen["charts"] == [True, True]
    assert seen["lead"][0] == ["rgba(250, 190, 60, 0.7)", "underline"]
    assert seen["lexrank"][0] == ["rgba(250, 190, 60, 0)", "none"]
