"""What is particular to owning a company: a part of one is not enough, and a seller owns it no longer."""

import re

from kbbuilder.facts.statement import Statement

OWNERSHIP = "owned_by"

_PARTS = {"stake", "share", "shareholding", "interest", "percent", "%", "cent", "shareholder", "stockholder", "stock"}
_PARTS |= {"investor", "investment", "invest", "portion", "half", "third", "quarter"}
_PARTLY = {"minority", "part", "partly", "partial", "partially"}
_CONTROL = {"majority", "controlling", "remaining", "entire", "all", "sole", "outstanding", "wholly"}
_PERCENTAGE = re.compile(r"(?<![\d.])(\d{1,3}(?:\.\d{1,4})?) ?(?:%|per ?cent)")
_REACH = 4


def is_no_ownership(statement: Statement) -> bool:
    """Whoever owns a Toyota, or a tenth of Toyota, does not own Toyota."""
    names = [mention.root for mention in statement.arguments if mention.kind == "name"]
    return any(statement.words_under(name, "det") & {"a", "an"} for name in names) or _is_minority_stake(statement)


def _is_minority_stake(statement: Statement) -> bool:
    for token in filter(statement.is_common, statement.core[1:-1]):
        lemma = statement.lemmas[token]
        if lemma not in _PARTS and lemma not in ("own", "owner"):
            continue
        before = [statement.word_at(each) for each in range(token - _REACH, token + 1)]
        if percentages := _PERCENTAGE.findall(" ".join(before)):
            return float(percentages[-1]) <= 50
        if _PARTLY.intersection(before) or (lemma in _PARTS and not _CONTROL.intersection(before)):
            return True
    return False


def is_sale(statement: Statement) -> bool:
    """Whether the owner is the one who sells, and not the one sold to."""
    lemmas = {statement.lemmas[token] for token in statement.core[1:-1]}
    return bool(lemmas & {"sell", "divest", "spin"}) and "to" not in lemmas
