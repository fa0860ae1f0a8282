"""The forms that an English word may take, for finding a target in its sentence.

The dictionary cannot stand in for these rules: it gives each spelling one lemma, so that *left*,
*rose* and *building* are not forms of *leave*, *rise* and *build*.
"""

import re
from functools import lru_cache

# Each group is a base form and its irregular forms. A prefixed verb (undertake) follows its stem.
_IRREGULAR_GROUPS = """
arise arose arisen, be am is are was were been, bear bore borne born, beat beaten,
begin began begun, bend bent, bind bound, bite bit bitten, bleed bled, blow blew blown,
break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
choose chose chosen, cling clung, come came, creep crept, deal dealt, dig dug, dive dove,
do did done, draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, dwell dwelt,
eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
fling flung, fly flew flown, forbid forbade forbidden, freeze froze frozen, get got gotten,
give gave given, go went gone, grind ground, grow grew grown, hang hung, have has had, hear heard,
hide hid hidden, hold held, keep kept, kneel knelt, know knew known, lay laid, lead led, lean leant,
leap leapt, learn learnt, leave left, lend lent, lie lay lain, light lit, lose lost, make made,
mean meant, meet met, pay paid, prove proven, ride rode ridden, ring rang rung, rise rose risen,
run ran, say said, see saw seen, seek sought, sell sold, send sent, sew sewn, shake shook shaken,
shine shone, shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat,
slay slew slain, sleep slept, slide slid, sling slung, smell smelt, sow sown, speak spoke spoken,
speed sped, spell spelt, spend spent, spill spilt, spin spun, spit spat, spoil spoilt,
spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk,
stride strode, strike struck stricken, string strung, strive strove striven, swear swore sworn,
sweep swept, swell swollen, swim swam swum, swing swung, take took taken, teach taught,
tear tore torn, tell told, think thought, throw threw thrown, tread trod trodden, wake woke woken,
wear wore worn, weave wove woven, weep wept, win won, wind wound, wring wrung, write wrote written,
child children, foot feet, goose geese, louse lice, man men, mouse mice, ox oxen, person people,
tooth teeth, woman women
"""
_IRREGULAR = {base: forms for base, *forms in map(str.split, _IRREGULAR_GROUPS.split(","))}
_PREFIXES = ("", "a", "be", "for", "fore", "mis", "out", "over", "re", "un", "under", "up", "with")
_PLURALS = {
    "$": "s",
    "(?<=[sxzho])$": "es",
    "y$": "ies",
    "fe?$": "ves",
    "is$": "es",
    "us$": "i",
    "(um|on)$": "a",
    "[ei]x$": "ices",
}
_OTHER_ENDINGS = {
    "e?$": ("ed", "ing"),
    "e$": ("eing",),
    "y$": ("ied",),
    "ie$": ("ying",),
    "c$": ("cked", "cking"),
    "(?<=[aeiou])([^aeiouwxy])$": (r"\1\1ed", r"\1\1ing"),
}


def lemma_of(word: str) -> str:
    """``access`` for ``access.n``: a word without the part of speech that data sets append."""
    return re.sub(r"(?<=\w\w)(?:[.-][nvarj]|_nn|_vb|_jj|_rb)$", "", word)


@lru_cache(maxsize=1 << 12)
def inflections(word: str) -> frozenset[str]:
    """Every spelling that the rules allow, in lower case; some, such as "goed", are never used.

    ``bank.n`` has only a noun's regular forms, and ``bank`` or ``bank.v`` a verb's as well.
    """
    lemma = lemma_of(word).lower()
    forms = {lemma, *_irregular_forms(lemma)}
    forms |= {re.sub(old, new, lemma, count=1) for old, new in _PLURALS.items()}
    if not word.endswith((".n", "-n", "_nn")):
        forms = forms.union(*verb_forms(lemma))
    return frozenset(forms)


def verb_forms(lemma: str) -> tuple[set[str], set[str]]:
    """The past forms and the present participles that the word could have as a verb."""
    rules = [(old, new) for old, endings in _OTHER_ENDINGS.items() for new in endings]
    regular = {re.sub(old, new, lemma, count=1) for old, new in rules} - {lemma}
    participles = {form for form in regular if form.endswith("ing")}
    return regular - participles | _irregular_forms(lemma), participles


def _irregular_forms(lemma: str) -> set[str]:
    return {
        prefix + form
        for prefix in _PREFIXES
        if lemma.startswith(prefix)
        for form in _IRREGULAR.get(lemma.removeprefix(prefix), [])
    }
