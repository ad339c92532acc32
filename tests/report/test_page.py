import re
import subprocess
import sys

import pytest

from densum import Document
from densum.cli import main
from densum.report import sets as shown

STORM = [
    "The storm broke the sea wall on Monday. Boats sank in the harbour. Nobody was hurt by the water.",
    "The sea wall gave way in the storm. The council will build a higher wall next year.",
]


def report(folder, *options):
    assert main(["report", str(folder), *options]) == 0
    return (folder / "report.html").read_text()


def words(page):
    return " ".join(re.sub(r"(?s)<style>.*</style>|<[^>]*>", " ", page).split())


def set_ids(page):
    return re.findall("<h3><bdi>(.*?)</bdi>", page)


def sentences(page):
    return re.findall('<span class="sentence([^"]*)" style="([^"]*)">([^<]*)', page)


def test_an_evaluated_run_shows_every_part(make_run):
    references = {"storm": "The storm broke the sea wall on Monday.", "blank": "Nothing."}
    folder = make_run({"storm": STORM, "blank": [" "]}, references, words=8)
    page = report(folder)
    for expected in ["sets 2 ", "empty_set 1", "Slowest sets", "over 2 sets, cut at 8 words", "blank (every"]:
        assert expected in words(page)
    assert "lead 8 words · ROUGE-2" in words(page)
    assert page.count('<img src="data:image/svg+xml') == 2
    assert len(sentences(page)) == 5
    assert report(folder) == page
    assert not list(folder.glob(".*"))


def test_shades_and_marks_are_each_method_s_own(make_run):
    documents = [Document("Bees hum in the lime trees all day. " + STORM[1], "a"), Document(STORM[0], "b")]
    found = sentences(report(make_run({"storm": documents}, sentences=1)))
    marks, shades, text = found[0]
    assert (marks, shades, text[:4]) == (" by-lead", "--lead:1.0;--lexrank:0.0;", "Bees")
    assert ["--lexrank:1.0" in shades for marks, shades, _ in found if "by-lexrank" in marks] == [True]


def test_documents_that_share_an_id_stay_apart(make_run):
    page = report(make_run({"storm": [Document(text, "same") for text in STORM]}))
    assert page.count('class="document"') == 2


def test_a_large_run_shows_the_same_sample_in_any_order_and_set_picks_others(make_run):
    names = [f"set-{number}" for number in range(120)]
    forwards, backwards = (make_run(dict.fromkeys(ids, STORM), method="lead") for ids in (names, names[::-1]))
    page = report(forwards)
    assert "A sample of 20 of 120 sets" in words(page)
    assert "lead 120 " in words(page)
    assert set_ids(page) == set_ids(report(backwards))
    other = min(set(names) - set(set_ids(page)))
    assert set_ids(report(forwards, "--set", other, "--set", other)) == [other]


def test_a_large_set_shows_a_stated_part_with_all_that_was_chosen(make_run, monkeypatch):
    monkeypatch.setattr(shown, "_MOST_SENTENCES", 10)
    text = " ".join(
        f"Boat b{number} sank near pier p{number % 7} on day d{number % 11}." for number in range(90)
    )
    page = report(make_run({"boats": [text]}, sentences=3))
    assert "Of 90 sentences, 10 are shown" in words(page)
    marks = "".join(marks for marks, _, _ in sentences(page))
    assert (len(sentences(page)), marks.count("by-lead"), marks.count("by-lexrank")) == (10, 3, 3)


def test_rejected_sets_say_why(make_run):
    folder = make_run({"storm": STORM, "blank": [" "]}, method="dpsc,lead", max_dpsc_sentences=2)
    text = words(report(folder, "--set", "storm", "--set", "blank"))
    assert "dpsc rejected set_too_large" in text
    assert "lead rejected empty_set" in text


def test_a_run_with_no_scores_shows_its_summaries(make_run):
    text = words(report(make_run({"storm": STORM}, no_scores=True, method="t-lexrank", query="boats")))
    for expected in ["--no-scores", "Boats sank", "Query (matched): boats", "has not been evaluated"]:
        assert expected in text


def test_an_empty_run(make_run):
    assert "This run has no summaries." in report(make_run({}))


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [(None, "'nowhere' is not in the run"), ("", "not a finished run"), ('{"format_version": 99}', "newer")],
)
def test_a_refusal_is_one_line_and_keeps_the_old_page(make_run, capsys, manifest, problem):
    folder = make_run({"storm": STORM})
    (folder / "report.html").write_text("old")
    if manifest is not None:
        (folder / "_manifest.json").write_text(manifest)
    assert main(["report", str(folder), "--set", "nowhere"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert problem in line
    assert (folder / "report.html").read_text() == "old"


def test_a_failed_write_leaves_no_draft(make_run):
    folder = make_run({"storm": STORM}, method="lead")
    (folder / "report.html" / "mine").mkdir(parents=True)
    assert main(["report", str(folder)]) == 1
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize(("missing", "said"), [("pyspark", "Wrote"), ("jinja2", "densum[report]")])
def test_the_report_needs_its_extra_and_not_spark(make_run, missing, said):
    code = f"import sys; sys.modules[{missing!r}] = None; from densum.cli import main; main()"
    command = [sys.executable, "-c", code, "report", make_run({})]
    (line,) = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    assert said in line


def test_the_report_and_show_say_how_many_agree_and_the_report_what_each_sentence_adds(make_run, capsys):
    texts = ["The lid broke.", "The lid is hard to clean.", "My lid broke today."]
    folder = make_run({"kettle": map(Document, texts, "abc", strict=True)}, method="lead", sentences=2)
    assert "The lid broke. 2 of 3 adds broke The lid is hard to clean. 1 of 3 adds hard, clean" in words(
        report(folder)
    )
    assert main(["show", str(folder)]) == 0
    assert "\n  2 of 3  The lid broke.\n  1 of 3  The lid is hard to clean.\n" in capsys.readouterr().out
