import pytest

from densum.evaluation.scoring import score_set


def unigrams(summary, reference, language, words=None, bytes=None):
    return score_set([summary], [reference], language, words=words, bytes=bytes)[0]["rouge-1"]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("limit", [{"words": 2}, {"bytes": 7}])
def test_both_sides_are_cut(language, limit):
    assert unigrams("red fox ran far", "red dog saw fox", language, **limit) == (0.5, 0.5, 0.5)


def test_english_follows_the_script_even_through_an_accent():
    # The script knows "mice" as "mouse", and reads "Müller" as "M" and "ller".
    assert unigrams("mice ller", "Müller feeds the white mice daily", "en").recall == 2 / 7


@pytest.mark.parametrize("language", ["el", "en", "und"])
def test_greek_is_read_whatever_its_label(language):
    assert unigrams("Η γέφυρα άνοιξε, 2024", "η ΓΈΦΥΡΑ έκλεισε 2023", language).recall == 0.5


def test_other_languages_are_stemmed():
    assert unigrams("chevaux", "cheval", "fr").recall == 1


@pytest.mark.parametrize("language", ["zh", "en"])
def test_chinese_is_cut_at_words_and_not_at_spaces(language):
    assert unigrams("我们喜欢北京", "我们喜欢上海", language).recall == 2 / 3
    assert unigrams("我们喜欢北京", "我们喜欢上海", language, words=2).recall == 1


@pytest.mark.parametrize("language", ["en", "el"])
def test_each_summary_is_scored_alone_and_an_empty_one_scores_zero(language):
    scores = score_set(["", "a b", "γέφυρα"], ["a b", "a c"], language, words=100, bytes=None)
    assert [score["rouge-1"].recall for score in scores] == [0, 0.75, 0]
    assert unigrams("", "...", language).f == 0
