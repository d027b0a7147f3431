"""What a label may say: the entity types, and the types that each relation joins."""

TYPES = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "PRODUCT", "WORK_OF_ART", "EVENT", "MISC")
QUOTED = ("DATE", "ROLE", "KIND")
"""The types of the arguments that a fact quotes, and that have no line of their own."""
TERM = "CONCEPT"
"""A lower-case term of some field. Only minimal pairs have them, as arguments of `other`."""

_PERSON, _ORG, _PLACE, _DATE = {"PERSON"}, {"ORG"}, {"GPE", "LOC", "FAC"}, {"DATE"}
_THING, _WORK = set(TYPES) - _PERSON, {"WORK_OF_ART", "PRODUCT"}
_BODY = {"ORG", "GPE"}
_AGENT, _FIRM = _PERSON | _BODY, {"ORG", "PRODUCT", "FAC"}

ARGUMENTS = {
    "is_a": (_THING, {"KIND"}),
    "occupation": (_PERSON, {"ROLE"}),
    "field_of_work": (_PERSON | _ORG, {"KIND"}),
    "genre": (_WORK | _PERSON | _ORG, {"KIND"}),
    "located_in": (_PLACE | {"EVENT", "ORG"}, _PLACE),
    "headquartered_in": (_FIRM, _PLACE),
    "capital_of": (_PLACE, _PLACE),
    "flows_into": ({"LOC"}, {"LOC"}),
    "part_of": (_THING, _THING),
    "follows": (set(TYPES), set(TYPES)),
    "owned_by": (_FIRM, _AGENT),
    "has_stake_in": (_AGENT, _FIRM),
    "founded_by": (_FIRM | {"GPE"}, _AGENT),
    "founded_on": (_FIRM | {"GPE"}, _DATE),
    "dissolved_on": (_BODY, _DATE),
    "has_ceo": (_FIRM, _PERSON),
    "leads": (_PERSON, _BODY | _PLACE),
    "works_for": (_PERSON, _FIRM | _BODY),
    "member_of": (_AGENT, _ORG),
    "member_of_party": (_PERSON, _ORG),
    "plays_for": (_PERSON, _BODY),
    "educated_at": (_PERSON, {"ORG", "FAC"}),
    "born_in": (_PERSON, _PLACE),
    "died_in": (_PERSON, _PLACE),
    "lives_in": (_PERSON, _PLACE),
    "born_on": (_PERSON, _DATE),
    "died_on": (_PERSON, _DATE),
    "nationality": (_PERSON, {"GPE", "NORP"}),
    "spouse": (_PERSON, _PERSON),
    "sibling": (_PERSON, _PERSON),
    "child_of": (_PERSON, _PERSON),
    "won": (_AGENT | _WORK, {"EVENT", "MISC"}),
    "took_part_in": (_AGENT, {"EVENT"}),
    "happened_on": ({"EVENT"}, _DATE),
    "created_by": (_WORK | {"FAC"}, _PERSON | _ORG),
    "directed_by": (_WORK, _PERSON),
    "stars": (_WORK, _PERSON),
    "performed_by": (_WORK, _PERSON | _ORG),
    "produced_by": (_WORK, _PERSON | _ORG),
    "published_by": (_WORK | _PERSON | _ORG, _ORG),
    "released_on": (_WORK, _DATE),
    "character_in": (_PERSON, _WORK),
    "made_by": (_WORK, _PERSON | _ORG),
    "operated_by": (_FIRM, _BODY),
    "supplies": (_BODY, _BODY),
    "partners_with": (_ORG, _BODY),
    "competes_with": (_FIRM, _FIRM),
    "merged_with": (_ORG, _ORG),
    "listed_on": (_ORG, _ORG),
    "regulated_by": (_FIRM, _ORG),
    "sued": (_AGENT, _AGENT),
    "other": ({*TYPES, TERM}, {*TYPES, TERM}),
}
