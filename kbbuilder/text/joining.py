"""Putting together a name that the pipeline left in pieces, or cut short."""

import re

from kbbuilder.records import UNKNOWN
from kbbuilder.text.lexicon import HONORIFICS, INSTITUTIONS, LEGAL_FORMS, NOBLE_TITLES, POSTS, ROLES, word_set
from kbbuilder.text.roles import QUALIFIERS
from kbbuilder.text.tokens import Span, Tokens

MAX_NAME_TOKENS = 14

_PARTICLES = word_set(
    "de del della der den di da do dos du la le van von zu ter ten bin ibn bint al el ben y af am upon"
)
_GENERATIONS = word_set("jr sr jnr snr")
_REGNAL = re.compile(r"[IVX]{1,5}\.?")
_ROYAL_NAMES = word_set(
    """adelaide agnes albert alexander alfonso amalia anna anne augusta augustus beatrice blanche casimir catherine
    charles charlotte christian christina conrad constance dorothea edward eleanor eleonore elisabeth elizabeth ernest
    ferdinand frederick geoffrey george henry hugh isabella joan joanna john leopold louis louise magdalena margaret
    maria marie mary matilda otto philip rudolf sophia sophie theresa william"""
)
_TAKES_OF = (INSTITUTIONS - word_set("company corporation group firm team band records press holdings")) | word_set(
    "republic kingdom isle gulf bay strait battle treaty order diocese archdiocese duchy hall"
)
SECOND_HALVES = word_set("tobago herzegovina barbuda nevis labrador príncipe principe caicos miquelon futuna")
"""Places that after "and" complete one name."""
_FIELDS = word_set(
    """agriculture architecture art arts commerce culture dance design development diseases drama economics education
    engineering health history humanities industry law letters management mathematics medicine music physics policy
    prevention research science sciences sport statistics studies surgeons technology theatre trade"""
)
"""Words that after "and" complete an institution's name: the School of Speech and Drama."""
_REGIONS_TOO = word_set("co nv sa ab se")
_PLACES = ("GPE", "LOC")


def joined(tokens: Tokens, spans: list[Span], free: list[bool]) -> list[Span]:
    """The same names, in order, with pieces of one name merged and cut-off endings restored."""
    whole: list[Span] = []
    for position, span in enumerate(spans):
        near = whole and span.stop - whole[-1].first <= MAX_NAME_TOKENS and all(free[whole[-1].stop : span.first])
        if near and (kind := _joint_type(tokens, whole[-1], span)):
            span = Span(whole.pop().first, span.stop, kind)
        limit = spans[position + 1].first if position + 1 < len(spans) else len(tokens)
        whole.append(_completed(tokens, span, limit, free))
    return _with_nicknames(tokens, whole, free)


def _completed(tokens: Tokens, span: Span, limit: int, free: list[bool]) -> Span:
    """Take in an ending that is no candidate itself: a numeral, a lower-case legal form, or a period."""
    stop = span.stop
    if stop < limit and free[stop]:
        word = tokens.words[stop]
        if word in ("plc", "inc", "inc.", "ltd", "ltd.", "llc") and span.type != "PERSON":
            return Span(span.first, stop + 1, "ORG")
        # "Tell Anna I left" has a pronoun, but in "Kamau I left" the verb has its subject already.
        pronoun = tokens.deps[stop] == "nsubj" and tokens.deps[stop - 1] not in ("nsubj", "appos", "compound")
        numeral = _REGNAL.fullmatch(word) and span.type == "PERSON" and not pronoun
        period = word == "." and stop + 1 < len(tokens) and tokens.keys[stop - 1] in LEGAL_FORMS | _GENERATIONS
        if numeral or period:
            return span._replace(stop=stop + 1)
    return span


def _joint_type(tokens: Tokens, left: Span, right: Span) -> str | None:
    """The type of the one name that these two are, if they are one."""
    gap = " ".join(tokens.keys[left.stop : right.first])
    last, following = tokens.keys[left.stop - 1], tokens.keys[right.first : right.stop]
    types = {left.type, right.type} - {UNKNOWN}
    personal = types <= {"PERSON"} or "PERSON" in types
    if gap in ("", ",") and all(key in LEGAL_FORMS or key == "." for key in following):
        is_region = following[0] in _REGIONS_TOO and (gap == "," or left.type in _PLACES)
        return None if is_region or (gap == "," and following[0] == "corporation") else "ORG"
    if gap in ("", ",") and len(following) == 1 and following[0] in _GENERATIONS:
        return "PERSON"
    if gap == "":
        return _adjacent_type(tokens, left, right)
    if last in POSTS or last in HONORIFICS:
        return None
    if re.fullmatch(r"-(?: \w{1,4} -)?", gap) and tokens.joins(left.stop) and tokens.joins(right.first - 1):
        if len(types) < 2 and not (left.type == right.type and left.type in ("NORP", "GPE")):
            return types.pop() if types else UNKNOWN
        return "PERSON" if "PERSON" in types else None
    if gap == "&" and following[-1] not in ROLES and last not in ROLES:
        single = left.stop - left.first == 1 or right.stop - right.first == 1
        return "ORG" if single and types <= {"ORG", "PERSON"} and last not in LEGAL_FORMS else None
    if gap == "and" and following[0] in SECOND_HALVES:
        return "GPE"
    if gap == "and" and following[-1] in _FIELDS and INSTITUTIONS.isdisjoint(following):
        return "ORG" if left.type == "ORG" and {"of", "for"} & {*tokens.keys[left.first : left.stop]} else None
    if gap == "." and len(last) == 1:
        return "PERSON" if personal else None
    if all(key in _PARTICLES or key == "-" for key in gap.split()) and gap != "-":
        return left.type if left.type != UNKNOWN else "PERSON" if personal else UNKNOWN
    if gap == "the" and left.type == "PERSON" and len(following) == 1 and left.stop - left.first <= 2:
        return "PERSON" if right.type in (UNKNOWN, "PERSON") and following[0] not in POSTS else None
    if gap in ("of", "of the", "for"):
        return _type_with_of(tokens, left, right, gap)
    return None


def _adjacent_type(tokens: Tokens, left: Span, right: Span) -> str | None:
    leading, following = tokens.keys[left.first : left.stop], tokens.keys[right.first : right.stop]
    if leading[-1] in POSTS or (leading[-1] in ROLES and left.type != "PERSON") or leading[-1] in LEGAL_FORMS:
        return None
    if all(key in HONORIFICS or key in QUALIFIERS for key in leading) and right.type == "PERSON":
        return None
    if any(key in POSTS or (key in ROLES and right.type != "PERSON") for key in following):
        return None
    if tokens.heads[tokens.root(left.first, left.stop)] < right.first and len(leading) > 1:
        return None
    if following[-1] in INSTITUTIONS and (right.type == UNKNOWN or len(following) == 1):
        return "ORG"
    if left.type == right.type:
        return left.type if left.type in ("PERSON", UNKNOWN) and min(len(leading), len(following)) < 2 else None
    if right.type == UNKNOWN:
        if left.type == "NORP" and tokens.deps[left.stop - 1] == "amod" and len(following) > 1:
            return None
        return left.type if left.type in ("PERSON", "ORG", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART") else UNKNOWN
    if left.type == UNKNOWN and right.type != "NORP":
        return right.type if right.type != "PERSON" or len(following) == 1 or len(leading) == 1 else None
    if (
        "PERSON" in (left.type, right.type)
        and len(leading) == len(following) == 1
        and "NORP" not in (left.type, right.type)
    ):
        return "PERSON"
    return None


def _type_with_of(tokens: Tokens, left: Span, right: Span, gap: str) -> str | None:
    leading = tokens.keys[left.first : left.stop]
    if leading[-1] in _TAKES_OF and right.type != "PERSON" and "of" not in leading:
        bare = len(leading) == 1 and tokens.is_capital(left.first)
        if bare or (right.type == UNKNOWN and gap != "of the"):
            return "ORG" if leading[-1] in INSTITUTIONS else "EVENT" if leading[-1] in ("battle", "treaty") else "LOC"
    is_title = tokens.word(left.first - 1) == "The" and len(leading) == 1 and leading[0] not in ROLES
    if is_title and left.type == UNKNOWN and gap != "for" and not tokens.words[left.first].isupper():
        return UNKNOWN
    if gap != "of" or not INSTITUTIONS.isdisjoint(tokens.keys[right.first : right.stop]):
        return None
    given = [key for key in leading if key not in NOBLE_TITLES]
    if not given or "of" in given:
        return None
    titled = len(given) < len(leading) or tokens.key(left.first - 1) in NOBLE_TITLES
    regnal = len(given) > 1 and _REGNAL.fullmatch(tokens.words[left.stop - 1]) and left.type in ("PERSON", UNKNOWN)
    royal = _ROYAL_NAMES.issuperset(given) and (len(given) == 1 or right.type in _PLACES)
    return "PERSON" if regnal or royal or (titled and left.type == "PERSON") else None


def _with_nicknames(tokens: Tokens, spans: list[Span], free: list[bool]) -> list[Span]:
    """Join the names on both sides of a nickname or a maiden name: William "Bill" Gates, Mary (Love) Kerr."""
    whole: list[Span] = []
    for span in spans:
        closing = tokens.word(span.first - 1)
        opening = {'"': '"', "'": "'", ")": "("}.get(closing)
        for back in (1, 2) if opening else ():
            left = whole[-back] if len(whole) >= back else None
            if left and _is_nicknamed(tokens, left, span, opening) and all(free[left.stop : span.first]):
                del whole[-back:]
                span = Span(left.first, span.stop, "PERSON")
                break
        whole.append(span)
    return whole


def _is_nicknamed(tokens: Tokens, left: Span, right: Span, opening: str | None) -> bool:
    inside = tokens.words[left.stop + 1 : min(right.first - 1, left.stop + 6)]
    return (
        tokens.word(left.stop) == opening
        and 0 < len(inside) < 5
        and all(word[0].isupper() or word in ("née", "the", "-") for word in inside)
        and not (opening == "(" and (inside[0].isupper() or left.type not in ("PERSON", UNKNOWN)))
        and right.stop - right.first <= 3
        and tokens.keys[left.stop - 1] not in POSTS
        and tokens.keys[right.stop - 1] not in INSTITUTIONS | POSTS
    )
