"""Finer types than the pipeline's, read from a name's own words: a party and a school are both an ORG."""

import re
from functools import lru_cache

from kbbuilder.records import ROLE, UNKNOWN, Mention

_PARTY = re.compile(
    r"\b(?:part(?:y|ies|ido|ito|ei|i)|labou?r$|democrats?$|democratic$|republicans?$|conservatives?$|liberals?$"
    r"|tor(?:y|ies)$|whigs?$|socialists?$|communists?$|greens$|libertarian$|federalist$|nazi$|unionist$|progressive$"
    r"|gop$|bjp$|anc$|cdu$|spd$|snp$|ukip$|dup$|ndp$|likud$|sinn féin|fianna fáil|fine gael|kuomintang|plaid cymru"
    r"|national congress|muslim league|awami league"
    r"|(?:democratic|national|liberal|socialist|communist|people's) (?:league|union|alliance|front|movement))\b"
)
_SCHOOL = re.compile(
    r"\b(?:universi\w+|college|school|academy|institute?|polytechnic|conservato\w+|seminary|faculty|lycée|école"
    r"|gymnasium|tech|uc|mit|ucla|usc|nyu|lse|caltech|harvard|yale|stanford|princeton|oxford|cambridge|cornell"
    r"|berkeley|eton|sorbonne|juilliard|wharton|dartmouth|west point|sandhurst|state$)\b"
)
_DEMONYM = re.compile(r"(?:an|ese|sh|i|ch|ic|k|kh|ss|ot|in[oae]|asy|en|z|er|on|av|ar|b|que)s?$")
_CREED = re.compile(
    r"\b(?:jew|muslim|islam|christian|catholic|protestant|hindu|buddhis|sikh|sunni|shi|anglican|methodist|baptist"
    r"|lutheran|presbyterian|mormon|orthodox|evangelical|jesuit|quaker|marxist|fascist|nationalist|european|asian"
    r"|western|eastern|arab$|latin|hispanic|african$|olympi|baroque|renaissance|victorian|aborigin|indigenous|native"
    r"|confederate|anti|pro-|non-)"
)

_POST = re.compile(
    r"\b(?:president|chair(?:man|woman|person)?|leader|head|chief|c[eftoim]o|vp|(?:co)?founder|deputy|assistant|trustee"
    r"|minister|premier|chancellor|governor|mayor|speaker|representative|commissioner|secretary|treasurer|general"
    r"|(?:chief [\w ]*|^)officer|chief executive|^host|^player|king|queen|emperor|empress|prince|princess"
    r"|duke|duchess|earl|baron|baroness|countess|marquess|viscount|margrave|landgrave|sultan|emir"
    r"|regent|knight|proprietor|patriarch|co-author|co-host)s?(?: of \w+)?$"
)
"""Posts and ranks, which say what someone is of something and not what they do for a living."""

FINE_TYPES = {"OCCUPATION": ROLE, "PARTY": "ORG", "SCHOOL": "ORG", "NATIONALITY": "NORP"}
"""Each with the type that it most often refines."""


def kinds_of(mention: Mention) -> tuple[str, ...]:
    """The mention's type, then the finer one if it has any."""
    return _kinds(mention.text, mention.type) if mention.kind in ("name", "role") else (mention.type,)


@lru_cache(maxsize=8192)
def _kinds(text: str, kind: str) -> tuple[str, ...]:
    name = text.lower()
    if kind == ROLE:
        return (kind,) if _POST.search(name) else (kind, "OCCUPATION")
    if kind in ("ORG", "NORP", UNKNOWN) and _PARTY.search(name):
        return kind, "PARTY"
    if kind in ("ORG", "FAC", UNKNOWN) and _SCHOOL.search(name):
        return kind, "SCHOOL"
    if kind in ("NORP", "LANGUAGE") and _DEMONYM.search(name) and not _CREED.search(name):
        return kind, "NATIONALITY"
    return (kind,)
