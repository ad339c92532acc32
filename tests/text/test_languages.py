import unicodedata

import pytest

import densum
from benchmarks.corpora import read_sets
from densum.documents import DocumentSet
from densum.settings import Settings
from densum.text import languages
from densum.text.batch import Batch
from densum.text.lexicon import Kind
from densum.text.stemming import snowball_name

# "The river has flooded the town and the schools are closed", more or less.
SENTENCES = {
    "ar": "غمر النهر المدينة في الصباح وقد أغلقت المدارس بعد ذلك.",
    "ca": "El riu ha inundat la ciutat i les escoles són tancades amb els comerços fins dilluns.",
    "cs": "Řeka zaplavila město a školy jsou zavřené, protože voda ještě stoupá.",
    "da": "Floden har oversvømmet byen, og skolerne er lukket efter meget regn, hvad nogle havde ventet.",
    "de": "Der Fluss hat die Stadt überflutet und die Schulen sind geschlossen.",
    "el": "Το ποτάμι πλημμύρισε την πόλη και τα σχολεία είναι κλειστά.",
    "en": "The river has flooded the town and the schools are closed.",
    "es": "El río ha inundado la ciudad y las escuelas están cerradas por el agua.",
    "fa": "رودخانه شهر را فرا گرفته است و مدرسه ها برای این هفته بسته شده اند.",
    "fi": "Joki on tulvinut kaupunkiin ja koulut ovat kiinni, koska vesi nousee yhä.",
    "fr": "La rivière a inondé la ville et les écoles sont fermées.",
    "hi": "नदी ने शहर में बाढ़ ला दी है और स्कूल बंद हैं।",
    "hu": "A folyó elöntötte a várost, és az iskolák zárva vannak, mert még mindig esik.",
    "id": "Sungai telah membanjiri kota dan sekolah yang ada di sana ditutup.",
    "it": "Il fiume ha allagato la città e le scuole sono chiuse per tutta la settimana.",
    "ja": "川が町に氾濫し、学校は休校になりました。",
    "ko": "강이 범람해서 학교가 문을 닫았다.",
    "nl": "De rivier heeft de stad overstroomd en de scholen zijn niet open.",
    "pl": "Rzeka zalała miasto i szkoły są zamknięte, ponieważ woda się podnosi.",
    "pt": "O rio inundou a cidade e as escolas estão fechadas, mas não há feridos.",
    "ro": "Râul a inundat orașul și școlile sunt închise pentru că apa este în creștere.",
    "ru": "Река затопила город, и все школы были закрыты.",
    "sv": "Floden har översvämmat staden och skolorna är inte öppna.",
    "th": "แม่น้ำท่วมเมืองและโรงเรียนปิด",
    "tr": "Nehir şehri bastı ve okullar bu hafta için kapalı çünkü su daha da yükseliyor.",
    "uk": "Річка затопила місто, і всі школи, які там є, було закрито.",
    "vi": "Con sông đã làm ngập thị trấn và các trường học bị đóng cửa.",
    "zh": "河水淹没了城镇，学校已经停课。",
}


def linked(text):
    """Whether the first two of three sentences outrank the third, as they do only if they share a term."""
    first, second, third = densum.summarize(text, method="lexrank").scores
    return min(first, second) > third


def test_each_set_of_a_batch_gets_its_own_language():
    assert [summary.language for summary in densum.summarize_many(SENTENCES.values())] == list(SENTENCES)


@pytest.mark.parametrize(
    "text", ["Owls hunt. Copper bends.", "Great location nice atmosphere", "404 500 503", "🙂"]
)
def test_text_with_little_to_go_on_is_english(text):
    assert densum.summarize(text).language == "en"


def test_each_document_of_a_mixed_set_is_read_in_its_own_language():
    texts = [SENTENCES["en"], SENTENCES["de"], SENTENCES["es"], SENTENCES["en"]]
    batch = Batch.of([DocumentSet("set", list(map(densum.Document, texts)))], Settings())
    assert batch.language_of_document == ["en", "de", "es", "en"]
    assert batch.count_words(Kind.STOP).min() >= 5
    assert densum.summarize(texts, query="die geschlossenen Schulen", sentences=1).text == SENTENCES["de"]


def test_at_least_25_languages_have_stop_words_and_stems():
    assert (
        sum(bool(languages.stop_words(code)) and snowball_name(code) is not None for code in languages.NAMES)
        >= 25
    )


@pytest.mark.parametrize(
    "text",
    [
        "河水上涨。河水淹没道路。学校停课。",
        "Река вышла из берегов. Реку перекрыли. Школы закрыты.",
        f"The café shut. A {unicodedata.normalize('NFD', 'Café')} opened. Owls hunt.",
        "L’école ferme. Les écoles rouvrent. Il pleut sur la ville.",
    ],
)
def test_forms_of_one_word_link_their_sentences(text):
    assert linked(text)


def test_apostrophes_are_one_and_stay_as_written():
    assert densum.summarize("Owls don’t sing. Owls don't sing.").text == "Owls don’t sing."


def test_a_word_budget_counts_chinese_words():
    summary = densum.summarize("河水淹没道路和附近的农田。", words=3)
    assert (summary.text, summary.words, summary.cut) == ("河水淹没道路", 3, True)


def test_a_language_that_we_lack_gets_a_summary():
    summary = densum.summarize("მდინარე ადიდდა. სკოლები დაიხურა.", sentences=1)
    assert (summary.language, summary.words) == ("und", 2)


@pytest.mark.parametrize("name", ["French", "FR", "fr", "fr-CA"])
def test_a_language_has_several_names(name):
    assert densum.summarize("Il pleut.", language=name).language == "fr"


def test_an_unknown_language_lists_the_choices():
    with pytest.raises(densum.UsageError, match=r"Klingon.*fr \(French\)"):
        densum.summarize("Hello.", language="Klingon")


@pytest.mark.parametrize("language", ["arabic", "english", "french", "greek", "hindi"])
def test_auto_equals_naming_the_language(corpora, language):
    sets = read_sets(corpora / f"multiling_{language}").values()
    assert list(densum.summarize_many(sets)) == list(densum.summarize_many(sets, language=language))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ko", "iPhone 15 Pro Max 배터리 최고 USB to HDMI 케이블"),
        ("de", "Super Qualität, schnelle Lieferung."),
        ("it", "Ottimo prodotto, spedizione veloce."),
        ("fr", "La rivière\x1b a inondé\x85 la ville.\ufffe"),
        ("uk", "Річка затопила місто. Школи закрито."),
        ("tr", "Kargo yavaş, ürün kırık geldi."),
        ("en", "Erdoğan visited Łódź."),
    ],
)
def test_script_and_letters_decide_a_short_text(language, text):
    assert densum.summarize(text).language == language


@pytest.mark.parametrize(
    ("language", "query", "wanted", "other"),
    [
        ("ru", "вода", "Вода поднялась.", "Поезда опоздали."),
        ("es", "trabajo", "Perdió su trabajo.", "Los trenes llegaron tarde."),
        ("fr", "ecole", "L’école ferme.", "Les trains roulent."),
        ("tr", "ışık", "Işık söndü.", "Trenler gecikti."),
        ("ko", "배터리", "배터리가 빨리 닳는다.", "화면이 밝다."),
        ("ar", "بطارية", "والبطارية ضعيفة.", "الشاشة رائعة."),
        ("en", "WHO", "The WHO sent doctors.", "People who came left early."),
        ("en", "IT", "Our IT desk closed.", "It rained on it all day."),
        ("en", "down", "The site went down.", "Trains ran late."),
    ],
)
@pytest.mark.parametrize("method", ["coverage", "t-lexrank"])
def test_a_query_finds_its_word(language, query, wanted, other, method):
    summary = densum.summarize(
        [other, other, wanted], query=query, language=language, method=method, sentences=1
    )
    assert (summary.text, summary.query_status) == (wanted, "matched")


@pytest.mark.parametrize(
    "opposites",
    [
        ["Die App funktioniert.", "Die App funktioniert nicht."],
        ["Der Akku ist gut.", "Der Akku ist schlecht."],
        ["ケースで充電できます。", "ケースで充電できません。"],
        ["Bu kılıf telefonu şarj ediyor.", "Bu kılıf telefonu şarj etmiyor."],
        ["The billing site is up.", "The billing site is down."],
        ["The case charges the phone.", "The case fails to charge the phone."],
    ],
)
@pytest.mark.parametrize("method", ["coverage", "lexrank"])
def test_opposites_are_not_repeats(opposites, method):
    assert len(densum.summarize(opposites, sentences=2, method=method).sentences) == 2
