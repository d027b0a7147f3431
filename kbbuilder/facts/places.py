"""In "born in Hanover, Germany" the fact is about Hanover. Germany only says where that is."""

from kbbuilder.facts.statement import Statement
from kbbuilder.records import Mention

WHEREABOUTS = ("born_in", "headquartered_in", "lives_in")
WIDER_PLACE = 0.68
"""Scales the confidence of the containing region, which puts it just below the default threshold."""

_PLACES = ("GPE", "LOC")


def is_wider_place(statement: Statement, place: Mention) -> bool:
    places = [each for each in statement.sentence.mentions if each.type in _PLACES and each.kind == "name"]
    if statement.word_at(place.first - 1) != "," or all(each.stop != place.first - 1 for each in places):
        return False
    stops = {each.first: each.stop for each in places}
    token = place.stop
    while statement.word_at(token) == "," and token + 1 in stops:
        token = stops[token + 1]
    token += statement.word_at(token) == ","
    ends_a_list = statement.word_at(token) in ("and", "or") and token + 1 in stops
    return not ends_a_list
