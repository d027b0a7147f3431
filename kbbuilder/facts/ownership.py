"""What is particular to owning a company: a part of one is not enough, and a seller owns it no longer."""

import re

from kbbuilder.facts.mood import Mood, clause_mood
from kbbuilder.facts.statement import Statement

OWNERSHIP = "owned_by"

_PARTS = {"stake", "share", "shareholding", "interest", "percent", "%", "cent", "shareholder", "stockholder", "stock"}
_PARTS |= {"investor", "investment", "invest", "portion", "half", "third", "quarter"}
_PARTLY = {"minority", "part", "partly", "partial", "partially"}
_CONTROL = {"majority", "controlling", "entire", "all", "sole", "outstanding", "wholly"}
_PERCENTAGE = re.compile(r"(?<![\d.])(\d{1,3}(?:\.\d{1,4})?) ?(?:%|per ?cent)")
_NEW_PERCENTAGE = re.compile(rf"(?:\bto|^\w+ of) (?:about |over |nearly )?{_PERCENTAGE.pattern}")
_SELLING = {"sell", "sale", "divest", "spin"}
_REACH = 4


def is_no_ownership(statement: Statement) -> bool:
    """Whoever owns a Toyota, sells Toyotas or owns a tenth of Toyota does not own Toyota."""
    names = [mention.root for mention in statement.arguments if mention.kind == "name"]
    goods = any(
        statement.words_under(name, "det") & {"a", "an"} or statement.children(name, "nummod") for name in names
    )
    return goods or _is_political(statement) or _is_retail(statement) or _is_minority_stake(statement)


def _is_political(statement: Statement) -> bool:
    """A party that controls a council has won its seats."""
    is_party = any(mention.text.endswith("Party") for mention in statement.arguments)
    return is_party and any(statement.lemmas[token] == "control" for token in statement.core)


def _is_retail(statement: Statement) -> bool:
    for verb in statement.core:
        if statement.lemmas[verb] == "sell" and not statement.words_under(verb) & {"to", "off", "under"}:
            tenses = {statement.tags[each] for each in (verb, *statement.children(verb, "auxpass"))}
            return bool(tenses & {"VBZ", "VBP", "VBG"}) or statement.deps[verb] in ("conj", "acl")
    return False


def _is_minority_stake(statement: Statement) -> bool:
    inner = statement.core[1:-1]
    objects = [each for verb in inner for each in statement.children(verb, "dobj") if each not in statement.path]
    stakes = [each for each in objects if statement.lemmas[each] in _PARTS]
    for token in filter(statement.is_common, inner + stakes):
        lemma = statement.lemmas[token]
        if lemma not in _PARTS and lemma not in ("own", "owner"):
            continue
        before = [statement.word_at(each) for each in range(token - _REACH, token + 1)]
        after = " ".join(statement.sentence.words[token : token + 3 * _REACH]) if lemma in _PARTS else ""
        if "remaining" in before:
            return False
        if percentages := _NEW_PERCENTAGE.findall(after) or _PERCENTAGE.findall(" ".join(before)):
            return float(percentages[-1]) <= 50
        if _PARTLY.intersection(before) or (lemma in _PARTS and not _CONTROL.intersection(before)):
            return True
    return False


def is_sale(statement: Statement) -> bool:
    """Whether the owner is the one who sells, and not the one sold to."""
    lemmas = {statement.lemmas[token] for token in statement.core[1:-1]}
    if "from" in lemmas and lemmas & {"buy", "acquire", "purchase"}:
        return True
    if lemmas & _SELLING:
        return not lemmas & {"to", "under"}
    for later in statement.children(statement.top, "conj"):
        if statement.lemmas[later] in _SELLING and "it" in statement.words_under(later, "dobj"):
            return clause_mood(statement, later) is Mood.STATED
    verb = statement.heads[statement.top]
    is_sold = statement.deps[statement.top] in ("dobj", "nsubjpass") and statement.tags[verb] in ("VBD", "VBN")
    return is_sold and statement.lemmas[verb] in _SELLING and clause_mood(statement, verb) is Mood.STATED
