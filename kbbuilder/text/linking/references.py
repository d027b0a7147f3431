"""Resolves pronouns and descriptions, such as "the company", by the starter's chances for their antecedents.

Antecedents of one referent pool their chances, also through chains of pronouns. Rules only add what the starter cannot
choose: who is speaking, what only the title names, several people at once, and someone who has no name.
"""

from collections import defaultdict
from collections.abc import Sequence

from kbbuilder.english.lexicon import ROLES
from kbbuilder.english.name_lexicon import GENDERS, IT, KINDS, ORG, PARTIES, PERSON, RELATIVES, THEY, WE, I
from kbbuilder.records import UNKNOWN
from kbbuilder.records.scores import LIKELY
from kbbuilder.text.linking.discourse import MAX_CLIMB, SUBJECTS, Line, Referent, Spot
from kbbuilder.text.linking.leads import Leads
from kbbuilder.text.linking.voices import Voices

MIN_CHANCES = {"pronoun": 0.55, "description": 0.65}
"""A reference gets no entity unless one is at least this likely."""
TOPIC_CHANCE = 0.9
"""That a reference which fits nothing in the text stands for what the title names."""
MAX_MEMBERS = 6
_NEGLIGIBLE = 0.005
_PLURALS = THEY | {"pair", "couple", "two", "duo"}
_PEOPLE = ROLES | RELATIVES | {"man", "woman", "boy", "girl", "friend", "colleague", "neighbour", "neighbor", "witness"}

Chances = dict[Referent, float]


class References:
    def __init__(self, lines: Sequence[Line], leads: Leads, voices: Voices, topic: Referent | None) -> None:
        """The names must have their referents."""
        self._lines, self._antecedents, self._voices, self._topic = lines, leads.antecedents, voices, topic
        self._spots = {spot.mention: spot for line in lines for spot in line.spots}
        self._beliefs: dict[Spot, Chances] = {}
        self._groups: dict[tuple[Referent, ...], Referent] = {}

    def resolve(self) -> None:
        for spot in self._spots.values():
            if spot.mention.kind not in MIN_CHANCES or spot.referent or not _can_refer(spot):
                continue
            spot.referent = self._voices.meant_by(spot)
            if spot.referent:
                continue
            chances = self._chances(spot)
            self._beliefs[spot] = {each: chance for each, chance in chances.items() if chance > _NEGLIGIBLE}
            best = max(chances, key=chances.__getitem__, default=None)
            if best and chances[best] >= MIN_CHANCES[spot.mention.kind]:
                spot.referent, spot.certainty = best, min(chances[best], 1)
                if spot.word in GENDERS and not best.given:
                    best.type, best.gender = PERSON, GENDERS[spot.word]

    def _chances(self, spot: Spot) -> Chances:
        """What is given to a referent that it cannot mean is shared among the rest, and the chance of none."""
        pooled: Chances = defaultdict(float)
        barred = 0.0
        for mention, chance in self._antecedents.get(spot.mention, {}).items():
            earlier = self._spots[mention]
            for referent, share in self._meanings(spot, earlier).items():
                if _agrees(spot, referent) and not self._voices.bars(spot, earlier, referent):
                    pooled[referent] += chance * share
                else:
                    barred += chance * share
        weight = 0.5 if self._follows_a_stranger(spot) else 1
        chances = {each: weight * chance / max(1 - barred, chance, _NEGLIGIBLE) for each, chance in pooled.items()}
        topic = self._topic
        if topic and topic.titled and not 0 <= topic.start < spot.mention.start and _could_be_topic(spot, topic):
            chances[topic] = chances.get(topic, 0) + TOPIC_CHANCE * (weight - sum(chances.values()))
        others = _other_parties(spot)
        return {each: chance for each, chance in chances.items() if each not in others}

    def _meanings(self, spot: Spot, antecedent: Spot) -> Chances:
        """After "Ann and Bea", "they" is both, and a singular such as "she" is either."""
        if antecedent in self._beliefs or not antecedent.referent:
            return self._beliefs.get(antecedent, {})
        members = () if spot.word in I | WE else _coordinated(antecedent)
        if members and spot.word in _PLURALS:
            return {self._groups.setdefault(members, Referent("", members[0].type, members=members)): 1}
        fitting = [each for each in members if _agrees(spot, each)] if antecedent.line is not spot.line else []
        return dict.fromkeys(fitting, 1 / len(fitting)) if antecedent.referent in fitting else {antecedent.referent: 1}

    def _follows_a_stranger(self, spot: Spot) -> bool:
        """Whether a subject pronoun takes up a subject without a name, such as "a spokesman" or "her brother"."""
        if spot.dep not in SUBJECTS or spot.word not in (*GENDERS, "it"):
            return False
        line, stop = spot.line, spot.mention.first
        subjects = [at for at in range(max(0, stop - 4 * MAX_CLIMB), stop) if line.sentence.deps[at] in SUBJECTS]
        subjects = [at for at in subjects if line.sentence.heads[at] != line.sentence.heads[stop]]
        if not subjects and line.number:
            line = self._lines[line.number - 1]
            subjects = line.dependents([0, *line.ancestors(0)][-1], *SUBJECTS)
        if not subjects or line.sentence.tags[noun := subjects[-1]] != "NN" or line.dependents(noun, "appos"):
            return False
        is_new = any(line.word(at) in ("a", "an") for at in line.dependents(noun, "det"))
        if spot.word == "it":
            return is_new and line is not spot.line
        return line.word(noun) in _PEOPLE and (is_new or bool(line.dependents(noun, "poss")))


def _other_parties(spot: Spot) -> set[Referent]:
    """Those whom the sentence is the first to name, and relates to the reference: "The firm was bought by Tarn"."""
    line, root = spot.line, spot.mention.root
    ends = (end for each in line.scores[root] if each.chance >= LIKELY for end in (each.head, each.tail))
    related = (line.covering[end].referent for end in ends if end in line.covering)
    return {each for each in related if each and each.start > spot.mention.start and not each.titled}


def _can_refer(spot: Spot) -> bool:
    """The starter now and then marks "you", or a noun that has no "the". In "the Leeds-based firm" it marks "firm"."""
    mention, line = spot.mention, spot.line
    if mention.kind != "description" or spot.word.endswith("self") or mention.stop - mention.first > 1:
        return True
    articles = [at for at in line.dependents(mention.root, "det") if line.word(at) == "the"]
    is_cut_off = any(at in line.covering for article in articles for at in range(article, mention.first))
    return is_cut_off or (spot.word in PARTIES and spot.is_capitalised)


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


def _coordinated(spot: Spot) -> tuple[Referent, ...]:
    """All the people, or organisations, that "and" joins to this name and it to them. Nothing if it stands alone."""
    if spot.mention.kind != "name" or not spot.referent or spot.referent.type not in (PERSON, ORG):
        return ()
    line, run = spot.line, [spot]
    while len(run) <= MAX_MEMBERS and (before := _conjunct(line, run[0].mention.first - 1, -1)):
        run.insert(0, before)
    while len(run) <= MAX_MEMBERS and (after := _conjunct(line, run[-1].mention.stop, 1)):
        run.append(after)
    alike = (each.referent for each in run if each.referent and each.referent.type == spot.referent.type)
    members = tuple(dict.fromkeys(alike))
    is_list = "and" in line.lower[run[0].mention.stop : run[-1].mention.first]
    return members if is_list and 1 < len(members) <= MAX_MEMBERS else ()


def _conjunct(line: Line, token: int, step: int) -> Spot | None:
    start = token
    while line.word(token) in (",", "and") and abs(token - start) < 2:
        token += step
    found = line.covering.get(token) if token != start else None
    return found if found and found.mention.kind == "name" else None
