from densum.report.reasons import added_words


def test_a_sentence_adds_the_terms_that_the_other_chosen_ones_lack_commonest_first():
    chosen = ["Storms closed the port and the school.", "The port reopened.", "It is closed."]
    others = [*chosen, "Schools were empty."]
    assert added_words(chosen, others, "en", "snowball") == [["school", "storms"], ["reopened"], []]
