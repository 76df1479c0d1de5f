"""The verbs that news is told with, and their present tenses."""

_REPORTING = """accuse acknowledge admit allege announce argue believe claim confirm deny describe
    estimate expect hope insist predict recall report reveal show suggest urge warn"""
_MEANING_SAY = "said added stated noted explained commented"
# Things that happen at one moment. "Has lived" and "has played" mean something else in the present.
_REGULAR = """abandon accept acquire adopt agree apologise apologize appeal appear appoint approve
    arrest arrive ask attack award back ban blame blast block boost brand call cancel capture
    celebrate challenge change charge clash clear clinch close collapse complain complete concede
    condemn confess convict crash create criticise criticize decide declare decline defeat defend
    delay demand detain develop die disappear disclose discover dismiss donate drop earn elect
    emerge end endorse enter erupt escape expand explode express extend face fail file fine fire
    force gain grant hail halt hire honor identify impose increase introduce invite issue jail join
    jump kill land lash launch lift mark move name offer open order overturn pass pick plead pledge
    plunge post postpone praise present produce promise prompt propose provide publish pull raise
    reach react receive recommend recover reduce refuse reject release remove renew reopen replace
    rescue resign respond restore resume retire return reverse rule sack score scrap seal secure
    seize sentence settle share sign slam slash slip soar spark start step stop submit succeed sue
    suffer surge survive suspend target testify thank threaten trigger turn uncover unveil visit
    vote vow welcome"""
_IRREGULAR = """beat beat beaten; become became become; begin began begun; break broke broken;
    buy bought bought; choose chose chosen; cut cut cut; fall fell fallen; find found found;
    give gave given; grow grew grown; hit hit hit; leave left left; lose lost lost; make made made;
    meet met met; quit quit quit; rise rose risen; sell sold sold; send sent sent; set set set;
    speak spoke spoken; strike struck struck; take took taken; throw threw thrown; win won won;
    withdraw withdrew withdrawn"""
_DOUBLING = frozenset("admit ban drop scrap slam slip step stop submit".split())


def past_tense(verb: str) -> str:
    """Of a regular verb."""
    if verb in _DOUBLING:
        return f"{verb}{verb[-1]}ed"
    return f"{verb[:-1]}ied" if _ends_in_vowel_y(verb) else f"{verb.removesuffix('e')}ed"


def third_person(verb: str) -> str:
    if _ends_in_vowel_y(verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch")) else f"{verb}s"


def _ends_in_vowel_y(verb: str) -> bool:
    return verb.endswith("y") and verb[-2] not in "aeou"


REGULAR_EVENTS = tuple(_REGULAR.split())
# Each verb, by its past tense and its participle.
EVENTS = {
    **{past_tense(verb): verb for verb in REGULAR_EVENTS},
    **{form: verb for verb, *forms in map(str.split, _IRREGULAR.split(";")) for form in forms},
}
REPORTING = {
    **{past_tense(verb): verb for verb in _REPORTING.split()},
    **dict.fromkeys(_MEANING_SAY.split(), "say"),
    "told": "tell",
}
