"""Word lists for languages other than English, by language code."""


def _by_language(listed: str) -> dict[str, frozenset[str]]:
    return {code: frozenset(words) for code, *words in map(str.split, listed.split(","))}


NEGATIONS = _by_language("""
    es no nunca sin, fr ne n pas jamais sans, de nicht kein keine keinen keiner nie ohne, pt não nunca sem,
    it non mai senza, ru не нет никогда без, zh 不 没 没有 未 无 不是 不会 不能, ja ん ず,
    ar لا لم لن ليس, hi नहीं न मत, nl niet geen nooit zonder, pl nie nigdy bez, tr değil yok, id tidak bukan,
    ko 안 못, vi không chưa, fa نه نیست نمی, sv inte ingen aldrig, cs ne není nikdy, el δεν μην όχι, ro nu,
    hu nem sem, da ikke ingen, fi ei en eivät, no ikke ingen, th ไม่ ไม่ได้, uk не ні, he לא אין, bg не, ca no,
    sk nie, hr ne nije, sl ne ni, lt ne nėra, lv ne nav, et ei, bn না, ur نہیں, sr не није ne nije
""")
# Where negation is part of the verb.
NEGATED_FORMS = {
    "ja": "(?:ない|なかっ?|なく|せん)$",
    "ko": "^(?:않|없)",
    "tr": r"..m(?:[ıiuü]yor|[ae](?:d[ıi]|z$|y[ae]c[ae]k|m[ıi]ş))",
}

LEANING = _by_language("""
    es él ella ellos ellas esto eso pero y también además entonces, pt ele ela eles elas isso mas e
    também, fr il elle ils elles cela ceci mais et cependant toutefois pourtant donc ainsi puis celui
    celle, de er sie dies aber doch und denn auch außerdem dennoch deshalb dabei, it lui lei loro ciò ma
    e però inoltre, nl hij zij ze maar en ook toch, ru он она они его её их это но и а однако также, pl
    on ona oni ale jednak, sv han hon men och dessutom, da han hun men og, no han hun men og, el αλλά
    όμως ωστόσο επίσης αυτός αυτή αυτό, ar لكن ولكن كما هو هي, hi लेकिन और उन्होंने उसने वह वे, tr ama
    ancak fakat, zh 他 她 他们 但 但是 而 然而 此外, ja しかし また そして 彼 彼女
""")

# The published stop lists hold these, but a review or a story can turn on them: "good", "water", "work".
MEANINGFUL = _by_language("""
    de gut gute guter gutes besser besten schlecht gross grosse grossen groß große großen großer großes kleine
    kleinen kleiner kleines kurz lang leicht hoch offen neue neuen zeit uhr mann mensch menschen gott recht
    rechte ordnung startseite suche mittel,
    es buen buena buenas bueno buenos bien mal mejor peor gran grandes largo nueva nuevas nuevo nuevos tiempo
    trabajo trabaja trabajan trabajar empleo cuenta acuerdo valor uso sal pais tarde despacio horas,
    fr bon beau bien cher chers chère chères pire dos mine force état valeur pièce retour ouvert ouverte mince
    nouveau nouveaux essai voie nul,
    it buono bene benissimo male malissimo meglio peggio grande nuovo nuovi città paese tempo vita mondo uomo
    gruppo consiglio attesa cortesia registrazione piedi presa comprare,
    pt bom bons boa boas bem mal grande grandes novo nova novos novas tempo trabalho trabalhar sistema viagem
    valor obra apoio conselho corrente ligado desligado povo grupo falta área nível,
    ru белый большой маленький новый старый хороший хорошо прекрасно лучше вода война время город голова голос
    глаз дверь деньги дом дорога друг душа жена женщина жизнь земля книга комната лицо люди мать машина место
    мир мира москва народ нога ночь окно отец плечо пол путь работа работать ребенок россия рука русский свет
    сила советский стол страна улица человек,
    zh 好 大 小 人
""")
