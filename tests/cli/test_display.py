from densum.cli import main

REVIEWS = ["The lid broke.", "My lid broke today.", "It looks fine."]


def test_preview_gives_the_support_apart_from_the_summary(tmp_path, capsys):
    for number, text in enumerate(REVIEWS):
        (tmp_path / f"{number}.txt").write_text(text)
    assert main(["preview", str(tmp_path), "--method", "lead", "--sentences", "1"]) == 0
    assert capsys.readouterr() == ("The lid broke.\n", "  2 of 3  The lid broke.\n")
