"""How sure each mention is: that the starter cut it rightly and, for a reference, agrees on its referent."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from kbbuilder.records import Entity, Mention
from kbbuilder.text.linking.discourse import Line, Referent, Spot

TOPIC_CHANCE = 0.9
"""For a reference to what only the document's title has named, which the starter does not see."""
_NEGLIGIBLE = 0.005


@dataclass
class Leads:
    """What is known of a document's mentions before they are linked."""

    given: dict[int, Entity] = field(default_factory=dict)
    """By the offset at which a mention starts: the entity that the user's tags or gazetteer give it."""
    certainties: dict[Mention, float] = field(default_factory=dict)
    """That the starter cut it rightly."""
    antecedents: dict[Mention, dict[Mention, float]] = field(default_factory=dict)
    """The starter's chance for each antecedent of each reference, in reading order."""


class Certainty:
    def __init__(self, lines: Sequence[Line], leads: Leads) -> None:
        """The names must have their referents. Antecedents of one referent pool their chances, also through chains."""
        self._own = leads.certainties
        self._spellings = {each.text: chance for each, chance in sorted(self._own.items(), key=lambda item: item[1])}
        self._referents: dict[tuple[Line, int], dict[Referent, float]] = {}
        spots = {spot.mention: spot for line in lines for spot in line.spots}
        for reference, antecedents in leads.antecedents.items():
            pooled: dict[Referent, float] = defaultdict(float)
            for earlier, chance in ((spots[mention], chance) for mention, chance in antecedents.items()):
                named = {earlier.referent: 1.0} if earlier.referent else {}
                for referent, share in self._referents.get(_place(earlier), named).items():
                    pooled[referent] += chance * share
            self._referents[_place(spots[reference])] = {each: p for each, p in pooled.items() if p > _NEGLIGIBLE}

    def of(self, spot: Spot) -> float:
        """A name is as sure as the surest mention so spelt, and no mention is surer than the name of its entity."""
        mention, referent = spot.mention, spot.referent
        if not referent:
            return self._own.get(mention, 1.0)
        if mention.kind == "name":
            own = self._spellings[mention.text] if mention in self._own else 1.0
        elif referent.titled and referent.start not in range(mention.start):
            own = TOPIC_CHANCE
        else:
            own = self.of_referent(spot, referent)
        return min(own, self._spellings.get(referent.name, 1.0))

    def of_referent(self, reference: Spot, referent: Referent) -> float:
        """The starter's chance that the reference stands for it."""
        return self._referents.get(_place(reference), {}).get(referent, 0.0)


def _place(spot: Spot) -> tuple[Line, int]:
    return spot.line, spot.mention.root
