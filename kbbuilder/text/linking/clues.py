"""What a name's own sentence shows of it: its gender, its region, what it does, and how it is introduced."""

from kbbuilder.config import builtin_relations
from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import EITHER, GPE, GROUPS, HONORIFICS, PERSON, PLACES, RELATIVES, realm
from kbbuilder.records import UNKNOWN
from kbbuilder.text.linking.discourse import SUBJECTS, Spot

MISFIT = 0.03
"""What is left of a type's chance when the starter is sure of a relation that does not take that type."""
_MAX_INSERT = 80


def read_clues(spot: Spot) -> None:
    """Fill in the gender and qualifier of a name, and weigh its types."""
    spot.types = {**spot.types, **_things_by_relations(spot)}
    gender = HONORIFICS.get(_honorific(spot))
    spot.gender = None if gender == EITHER else gender
    if spot.mention.type in (UNKNOWN, *GROUPS, *PLACES) or well_known.look_up(spot.mention.text):
        _read_address(spot)


def is_relative(spot: Spot) -> bool:
    """Whether it is named as someone's: "her son, Tom"."""
    before = spot.line.lower[max(0, spot.mention.first - 2) : spot.mention.first]
    return not RELATIVES.isdisjoint(before) or "married" in before


def defines(spot: Spot) -> bool:
    """Whether its sentence says what it is: "Acme is a company". Parsers get lost in an opening sentence's brackets."""
    line, mention = spot.line, spot.mention
    verb = line.sentence.heads[mention.root] if spot.dep == "nsubj" else -1
    if spot.before in ("'s", "–") or line.word(mention.stop) in ("of", "and", "–"):
        return False
    if mention.first == 0 or (mention.first == 1 and spot.before in ("the", '"')):
        tokens = range(mention.stop, min(len(line.lower), mention.stop + _MAX_INSERT))
        outside = [token for token in tokens if not line.depths[token]]
        if outside and line.word(outside[0]) in (",", '"', "is", "was", "or"):
            verb = next((token for token in outside if line.word(token) in ("is", "was", "who", "which")), verb)
    return line.word(verb) in ("is", "was", "are", "were") and line.word(verb + 1) in ("a", "an", "the")


def _things_by_relations(spot: Spot) -> dict[str, float]:
    """A name is often both a firm and its product. The sentence's relations choose, but make no place or person."""
    things = {kind: chance for kind, chance in spot.types.items() if realm(kind) == "thing"}
    if len(things) < 2:
        return things
    root, doubts = spot.mention.root, dict.fromkeys(things, 0.0)
    for score in spot.line.scores[root]:
        relation = builtin_relations()[score.relation]
        for kind in things.keys() - (relation.head if score.head == root else relation.tail):
            doubts[kind] = max(doubts[kind], score.chance)
    weights = {kind: chance * (1 - (1 - MISFIT) * doubts[kind]) for kind, chance in things.items()}
    return {kind: weight * sum(things.values()) / sum(weights.values()) for kind, weight in weights.items()}


def _honorific(spot: Spot) -> str:
    line, first = spot.line, spot.mention.first
    token = first - 2 if spot.before == "." else first - 1
    word = line.word(token).rstrip(".")
    if word in HONORIFICS and line.sentence.words[token][0].isupper() and token not in line.covering:
        return word
    inside = line.word(first).rstrip(".")
    return inside if inside in HONORIFICS and spot.mention.type == PERSON and len(spot.core) > 1 else ""


def _read_address(spot: Spot) -> None:
    """In "Paris, Texas" the region makes the first name a place, and may tell it from its namesakes."""
    line, mention = spot.line, spot.mention
    town, comma, rest = mention.text.partition(",")
    if town.strip() and comma and (around := well_known.container(rest.split(",")[0])):
        spot.types, spot.place, spot.qualifier = {GPE: 1}, town.strip(), well_known.qualifier(town, around)
        return
    after = line.covering.get(mention.stop + 1) if line.word(mention.stop) == "," else None
    if after and after.core[-1] == "county" and line.word(after.mention.stop) == ",":
        after = line.covering.get(after.mention.stop + 1)
    if not after or not (around := well_known.container(after.mention.text)):
        return
    following = after.mention.stop + (line.word(after.mention.stop) == ",")
    next_place = line.covering.get(following + 1) if line.word(following) in ("and", "or") else None
    is_list = next_place and well_known.container(next_place.mention.text) and line.word(next_place.mention.stop) != ","
    placed = mention.type in PLACES or (spot.before in ("in", "near") and mention.type not in GROUPS)
    if placed and not is_list and after.dep not in (*SUBJECTS, "poss", "compound"):
        spot.types = {mention.type if mention.type in PLACES else GPE: 1}
        spot.place, spot.qualifier = mention.text, well_known.qualifier(mention.text, around)
        after.types, after.place = {GPE: 1}, around.name
