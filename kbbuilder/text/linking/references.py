"""Resolves pronouns and descriptions, such as "the company", by the starter's chances for their antecedents.

Antecedents of one referent pool their chances, also through chains of pronouns. Rules only add what the starter cannot
see: who is speaking, and what the title names.
"""

from collections import defaultdict
from collections.abc import Sequence

from kbbuilder.english.name_lexicon import GENDERS, IT, KINDS, ORG, PARTIES, PERSON, THEY, WE, I
from kbbuilder.records import UNKNOWN
from kbbuilder.text.linking.discourse import SUBJECTS, Line, Referent, Spot
from kbbuilder.text.linking.leads import Leads
from kbbuilder.text.linking.voices import Voices

MIN_CHANCES = {"pronoun": 0.55, "description": 0.65}
"""A reference gets no entity unless one is at least this likely."""
UNSEEN_CHANCE = 0.9
"""For a referent that the starter does not see, such as a speaker or what only the title names."""
MAX_MEMBERS = 6
_NEGLIGIBLE = 0.005
_PLURALS = THEY | {"pair", "couple", "two", "duo"}

Chances = dict[Referent, float]


def resolve_references(lines: Sequence[Line], leads: Leads, voices: Voices, topic: Referent | None) -> None:
    """The names must have their referents."""
    spots = {spot.mention: spot for line in lines for spot in line.spots}
    beliefs: dict[Spot, Chances] = {}
    groups: dict[tuple[Referent, ...], Referent] = {}
    for spot in spots.values():
        if spot.mention.kind not in MIN_CHANCES or spot.referent or not _can_refer(spot):
            continue
        if voice := voices.meant_by(spot):
            spot.referent, spot.certainty = voice, UNSEEN_CHANCE
            continue
        chances: Chances = defaultdict(float)
        barred = 0.0
        for mention, chance in leads.antecedents.get(spot.mention, {}).items():
            earlier = spots[mention]
            referent = (spot.word in _PLURALS and _group(earlier, groups)) or earlier.referent
            for each, share in beliefs.get(earlier, {referent: 1.0} if referent else {}).items():
                if voices.bars(spot, earlier, each) or not _agrees(spot, each):
                    barred += chance * share
                else:
                    chances[each] += chance * share
        chances = {each: chance / max(1 - barred, chance, _NEGLIGIBLE) for each, chance in chances.items()}
        if topic and topic.titled and not 0 <= topic.start < spot.mention.start and _could_be_topic(spot, topic):
            chances[topic] = chances.get(topic, 0) + UNSEEN_CHANCE * (1 - sum(chances.values()))
        beliefs[spot] = {each: chance for each, chance in chances.items() if chance > _NEGLIGIBLE}
        best = max(chances, key=chances.__getitem__, default=None)
        if best and chances[best] >= MIN_CHANCES[spot.mention.kind]:
            spot.referent, spot.certainty = best, min(chances[best], 1)
            if best.type in (PERSON, UNKNOWN) and spot.word in GENDERS and not best.given:
                best.type, best.gender = PERSON, GENDERS[spot.word]


def _can_refer(spot: Spot) -> bool:
    """The starter now and then marks "you", or a noun without its "the"."""
    mention = spot.mention
    is_noun = mention.kind == "description" and not spot.word.endswith("self")
    return not is_noun or mention.stop - mention.first > 1 or (spot.word in PARTIES and spot.is_capitalised)


def _agrees(spot: Spot, referent: Referent) -> bool:
    if referent.members:
        return spot.word in _PLURALS
    if spot.word in GENDERS:
        return referent.type in (PERSON, UNKNOWN) and referent.gender in (None, GENDERS[spot.word])
    if spot.word in I:
        return referent.type == PERSON
    return referent.type != PERSON or not (spot.word in IT | WE | _PLURALS or spot.word in KINDS)


def _could_be_topic(spot: Spot, topic: Referent) -> bool:
    if spot.word in GENDERS:
        return _agrees(spot, topic)
    if spot.mention.kind == "description":
        return spot.word in KINDS and topic.type in (KINDS[spot.word], UNKNOWN)
    return spot.word in IT and spot.mention.first == 0 and spot.dep in (*SUBJECTS, "poss") and topic.type != PERSON


def _group(spot: Spot, groups: dict[tuple[Referent, ...], Referent]) -> Referent | None:
    """All whom "and" joins to this name, if they are people or organisations."""
    if spot.mention.kind != "name" or not spot.referent or spot.referent.type not in (PERSON, ORG):
        return None
    line, run = spot.line, [spot]
    while len(run) <= MAX_MEMBERS and (before := _conjunct(line, run[0].mention.first - 1, -1)):
        run.insert(0, before)
    while len(run) <= MAX_MEMBERS and (after := _conjunct(line, run[-1].mention.stop, 1)):
        run.append(after)
    alike = (each.referent for each in run if each.referent and each.referent.type == spot.referent.type)
    members = tuple(dict.fromkeys(alike))
    if not 1 < len(members) <= MAX_MEMBERS or "and" not in line.lower[run[0].mention.stop : run[-1].mention.first]:
        return None
    return groups.setdefault(members, Referent("", spot.referent.type, members=members))


def _conjunct(line: Line, token: int, step: int) -> Spot | None:
    start = token
    while line.word(token) in (",", "and") and abs(token - start) < 2:
        token += step
    found = line.covering.get(token) if token != start else None
    return found if found and found.mention.kind == "name" else None
