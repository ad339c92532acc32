"""English word lists. The published stop lists hold "fire" and "million", so these are densum's own."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


PERSONAL = _words("""
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
""")
THIRD_PERSON = _words("""
    he him his himself she her hers herself they them their theirs themselves it its itself
""")
REPORTING = _words("""
    say says said saying tell tells told telling according added adding asked noted stated commented
""")
_GRAMMAR = _words("""
    a an the this that these those each every either neither some any all both few many much more most
    other others another such same own several less least enough
    who whom whose which what whatever whoever when whenever where wherever why how whether
    someone something somebody anyone anything anybody everyone everything everybody
    am is are was were be been being have has had having do does did doing done
    will would shall should can could may might must ought
    get gets got getting go goes going went gone let
    about above across after against along amid among around as at before behind below beside besides
    between beyond by despite down during except for from in inside into like near of off on onto out
    over per since than through throughout till to toward towards under until up upon via with within
    and but or so yet if because although though while whereas unless once then thus hence therefore
    however moreover furthermore meanwhile instead otherwise nevertheless indeed
    also again already always almost ago else even ever here there just now often only perhaps quite
    rather really still too very well yes mr mrs ms etc s t d m ll re ve
""")
NEGATIONS = _words("""
    no not nor never none nothing nobody nowhere without cannot cant wont dont doesnt didnt isnt
    arent wasnt werent hasnt havent hadnt couldnt wouldnt shouldnt mustnt aint
""")
_FILLERS = _words("yeah yep yup okay ok alright um uh uhm huh mm hmm oh ah")
STOP_WORDS = PERSONAL | THIRD_PERSON | REPORTING | _GRAMMAR | _FILLERS | NEGATIONS

# How a query asks, as against what it asks about.
REQUESTS = _words("""
    describe discuss explain include including identify detail details provide give list note trace track
    summarize summarise summary information regarding concerning related relating involved mention mentioned
    happened happen specify outline various specific know known far latest think thoughts opinions learn
    learned anything everything please reported come comes came go goes went get gets got
""")

# First words that need the sentence before them.
THINGS = _words("it its they their them this these that those")
LEANING = _words("""
    he his him she her but and or nor so yet still however also then thus hence therefore moreover furthermore
    meanwhile instead otherwise nevertheless nonetheless besides likewise similarly consequently additionally
    indeed such both neither another others other later earlier afterward afterwards finally plus which
    separately elsewhere here rather except
""")
CONNECTIVES = _words("however meanwhile moreover furthermore nevertheless nonetheless also")
PRONOUNS = _words("he him his she her")
# "The draft" needs an introduction, and "the draft of the treaty" does not.
DEFINITE, OF = _words("the this these those such"), _words("of")

# Words that place an event relative to the day of writing, which a summary's reader does not know.
DAYS = _words("monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight")

_COUNTING = """
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
"""
VALUES = dict(zip(_COUNTING.split(), [*range(1, 20), *range(20, 101, 10)], strict=True))
VALUES |= {"dozen": 12, "dozens": 24, "scores": 40, "hundreds": 200, "thousand": 1000, "thousands": 2000}
NUMBERS = frozenset(VALUES)
CONTRARIES = _words(
    "down off out against less fail fails failed unable bad worse worst poor fell falls dropped"
)
