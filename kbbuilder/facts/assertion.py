"""Whether a document asserts what links two mentions, from their sentence and from any list that it is in."""

from kbbuilder.facts.lead_ins import mood_in_list
from kbbuilder.facts.mood import Mood, mood_in_sentence
from kbbuilder.facts.statement import Statement
from kbbuilder.records.parses import ENGLISH


def mood_of(statement: Statement) -> Mood:
    if statement.sentence.language != ENGLISH:
        return Mood.UNCHECKED
    return max(mood_in_sentence(statement), mood_in_list(statement))
