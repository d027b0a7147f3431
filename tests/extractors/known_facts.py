"""Small invented worlds for the learners that start from known facts."""

import re
from collections import defaultdict
from itertools import product

from kbbuilder.config import Config
from kbbuilder.extractors.learning import Material
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.registry import EXTRACTORS, LEARNERS
from kbbuilder.extractors.store import publish_model
from kbbuilder.records import Document, Tag, arcs_of, entity_id
from kbbuilder.records.arcs import neighbourhood_of

_STARTS = "Al", "Bre", "Cor", "Dun", "El", "Fal", "Gro", "Hal", "Is", "Jor"
_STEMS = [start + end for end, start in product(("ton", "vik", "mar", "dell", "stad", "ford"), _STARTS)]
PEOPLE = [f"{first} {stem}son" for first, stem in zip(["Anna", "Peter", "Maria", "John"] * 15, _STEMS, strict=True)]
TOWNS = [f"{stem}berg" for stem in _STEMS]
FIRMS = [f"{stem}ex" for stem in _STEMS]
_TYPES = dict.fromkeys(PEOPLE, "PERSON") | dict.fromkeys(TOWNS, "GPE") | dict.fromkeys(FIRMS, "ORG")


def id_of(name):
    return entity_id(f"id:{name}", "given")


def tagged(text):
    """Names are tagged, so that the tests do not depend on the entity recogniser."""
    tags = tuple(Tag(*each.span(), f"U-{_TYPES[each[0]]}", each[0]) for each in re.finditer("|".join(_TYPES), text))
    return Document.of_text(text, tags, fully_tagged=True)


class World:
    def __init__(self, analyser, models, method, relations):
        self._analyser, self.method = analyser, method
        self.context = Context(Config(builtin_relations=False, relations=relations), models, analyser.analyse, "1")

    def arcs(self, texts):
        documents = list(map(tagged, texts))
        parses = zip(documents, self._analyser.analyse(documents), strict=True)
        return [arc for document, parse in parses for arc in arcs_of(document.kb_id, parse)]

    def learn(self, texts, facts, reverse=False, struck=()):
        known = defaultdict(set)
        for head, relation, tail in facts:
            known[relation].add((id_of(head), id_of(tail)))
        material = Material(arcs=self.arcs(texts)[:: -1 if reverse else 1], known=known, struck=struck)

        def write(folder):
            self.summary = LEARNERS[self.method](self.context, material, folder)

        self.model = publish_model(self.context.models, self.method, write, {})
        self.extractor = EXTRACTORS[self.method](self.context)
        return self

    def votes(self, texts, head, relation, tail):
        """The votes for a fact, in the order of the texts."""
        arcs = {arc.kb_id: arc for arc in self.arcs(texts)}
        votes = self.extractor.vote(list(arcs.values()), neighbourhood_of(arcs.values()))
        wanted = id_of(head), id_of(tail)
        assert {*wanted} in [{*arc.pair} for arc in arcs.values()], (
            "with no arc to vote on, silence would prove nothing"
        )
        return [
            vote
            for vote in votes
            if vote.relation == relation and arcs[vote.arc].pair[:: -1 if vote.inverse else 1] == wanted
        ]

    def score(self, wording, relation, head=PEOPLE[-1], tail=TOWNS[-1]):
        """For one sentence about a pair that it has never seen."""
        return max((vote.score for vote in self.votes([wording.format(head, tail)], head, relation, tail)), default=0)


def suppliers(pairs=24, known=10):
    """Two wordings of one relation, of which the table has only some pairs, among other news."""
    wordings = "{} supplies {}.", "{} is a vendor to {}."
    others = "{} sued {}.", "{} competes with {}.", "{} criticised {} last week."
    texts = [wordings[n % 2].format(FIRMS[n], FIRMS[n + 24]) for n in range(pairs)]
    texts += [others[n % 3].format(FIRMS[n + 30], FIRMS[n + 10]) for n in range(15)]
    return texts, [(FIRMS[n], "supplies", FIRMS[n + 24]) for n in range(known)]


def townspeople(movers, lives="lives_in", born=None, everyone_says=True):
    """30 people, of whom all but `movers` live where they were born."""
    texts, facts = [], []
    for n, person in enumerate(PEOPLE[:30]):
        birthplace = TOWNS[n + 25] if n < movers else TOWNS[n]
        texts.append(f"{person} was born in {birthplace}.")
        if everyone_says or n % 2 == 0:
            texts.append(f"{person} lives in {TOWNS[n]}.")
        if n % 3 == 0:
            texts.append(f"{person} visited {TOWNS[n + 7]}.")
        facts += [(person, lives, TOWNS[n]), *([(person, born, birthplace)] if born else ())]
    return texts, facts
