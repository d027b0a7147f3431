"""What the words that lead into a list make of its items: "These claims are false:", "If the deal closes:", "Plans".

A lead-in is often no full sentence, so its words are weighed wherever the parser hung them, except in asides.
"""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from kbbuilder.english.statement import Statement
from kbbuilder.records import Sentence
from kbbuilder.records.wording import word_set

_FALSE = word_set(
    """false falsely untrue wrong wrongly incorrect inaccurate unfounded baseless fake fictional myth hoax lie
    falsehood misconception misinformation deny denial dispute refute reject disprove debunk retract cancel abandon
    scrap fail"""
)
_UNSETTLED = word_set(
    """if unless whether provided assume suppose imagine hypothetical scenario plan propose proposal intend aim goal
    hope expect predict prediction forecast consider possible possibly potential pending upcoming future allege
    allegedly allegation claim reportedly rumor rumour speculate speculation unconfirmed unverified unproven"""
)
_SETTLED = word_set("true correct accurate confirm verify prove complete")
_NEGATIONS = word_set("not n't never no none neither nor nobody nothing")
_MODALS = word_set("will 'll would could may might shall")
_ABOUT_THE_READER = word_set("know realize realise see find note notice recall remember forget like limit exhaustive")
"""To negate one of these, or put it in the future, says nothing of the items: "You may not know that:"."""
_ASIDES = ("relcl", "appos", "advcl", "acl", "parataxis")


class Mood(IntEnum):
    STATED = 0
    HYPOTHETICAL = 1
    DENIED = 2


class _Force(NamedTuple):
    on_everything: Mood
    on_clauses: Mood
    """After "These people did not attend:", "Jane Roe, CEO of Acme" is still that."""


def mood_in_list(statement: Statement) -> Mood:
    end = max(mention.end for mention in statement.arguments)
    is_clause = statement.is_common(statement.top) or any(map(statement.is_verb, statement.path))
    forces = [_force(lead_in) for lead_in in statement.sentence.lead_ins if lead_in.end < end]
    return max((max(force) if is_clause else force.on_everything for force in forces), default=Mood.STATED)


@lru_cache(maxsize=64)
def _force(lead_in: Sentence) -> _Force:
    tokens = [token for token in range(len(lead_in.words)) if _counts(lead_in, token)]
    words = {form for token in tokens for form in (lead_in.lemmas[token], lead_in.words[token].lower())}
    if "provided" in words and lead_in.words[0].lower() != "provided":
        words.remove("provided")
    is_negated = not _NEGATIONS.isdisjoint(words)
    if words & (_SETTLED if is_negated else _FALSE):
        return _Force(Mood.DENIED, Mood.DENIED)
    is_modal = any(lead_in.tags[token] == "MD" and lead_in.words[token].lower() in _MODALS for token in tokens)
    is_open = is_modal or lead_in.tags[0] == "MD" or "?" in words
    is_unsettled = bool(words & _UNSETTLED) and (is_open or "if" in words or words.isdisjoint(_SETTLED))
    on_clauses = Mood.DENIED if is_negated and not words & _FALSE else Mood.HYPOTHETICAL if is_open else Mood.STATED
    return _Force(Mood.HYPOTHETICAL if is_unsettled else Mood.STATED, on_clauses)


def _counts(lead_in: Sentence, token: int) -> bool:
    word = lead_in.words[token].lower()
    if token and lead_in.words[token][0].isupper() and lead_in.tags[token].startswith("NNP"):
        return False
    if word in _NEGATIONS | _MODALS:
        nearby = {lead_in.lemmas[lead_in.heads[token]], *lead_in.lemmas[token + 1 : token + 2]}
        if nearby & _ABOUT_THE_READER or nearby & {"only", "order", "doubt"}:
            return False
    return not any(_is_aside(lead_in, above) for above in lead_in.lineage(token))


def _is_aside(lead_in: Sentence, top: int) -> bool:
    """A phrase between two commas, or a clause such as "Although it did not comment, ...". A condition is none."""
    if lead_in.deps[top] not in _ASIDES:
        return False
    under = [token for token in range(len(lead_in.words)) if top in lead_in.lineage(token)]
    opening = lead_in.words[under[0]].lower()
    if opening in _UNSETTLED or lead_in.tags[under[0]] == "MD":
        return False
    opens = under[0] == 0 or "," in lead_in.words[under[0] - 1 : under[0] + 1]
    return opens and "," in lead_in.words[under[-1] : under[-1] + 2]
