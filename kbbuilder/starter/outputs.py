"""What each of the network's outputs means. The order is the weights', so a change here needs training again.

That holds of `records.scores.STATUSES` too.
"""

RELATIONS = (
    "owned_by", "founded_by", "founded_on", "headquartered_in", "has_ceo", "leads", "works_for", "educated_at",
    "member_of_party", "born_in", "born_on", "died_on", "lives_in", "nationality", "spouse", "child_of", "occupation",
    "is_a", "located_in", "capital_of", "flows_into", "part_of", "follows", "died_in", "sibling", "member_of",
    "plays_for", "won", "took_part_in", "field_of_work", "created_by", "directed_by", "performed_by", "stars",
    "produced_by", "published_by", "released_on", "character_in", "genre", "made_by", "operated_by", "happened_on",
    "dissolved_on", "supplies", "partners_with", "competes_with", "has_stake_in", "merged_with", "listed_on",
    "regulated_by", "sued",
)  # fmt: skip
ANY_RELATION = len(RELATIONS)
"""Stands for whatever joins a pair, where the details of one relation are asked for."""
QUALIFIERS = ("from", "to", "amount", "share", "title")
NAME_TYPES = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "PRODUCT", "WORK_OF_ART", "EVENT", "MISC")

FORMS = ("name", "adjective", "reference", "role", "kind", "date", "concept")
"""How a mention refers. An adjective stands for a place or a party, and a reference is a pronoun or "the company"."""
FORM_OF_KIND = {"pronoun": "reference", "description": "reference", "class": "kind"}
"""The form of each kind of mention, where the two have different names."""
NAMING_FORMS = FORMS[:2]
"""Those that name an entity, and so have a type."""
ANTECEDENT_FORMS = FORMS[:3]
"""Those that a reference can stand for."""
TAGGED_FORMS = FORMS[:5]
TAGS = ("O", *(f"{prefix}-{form}" for form in TAGGED_FORMS for prefix in "BI"))


def form_of(kind: str, type: str) -> str:
    """Of a mention with this kind and type."""
    return "adjective" if type == "NORP" else FORM_OF_KIND.get(kind, kind)
