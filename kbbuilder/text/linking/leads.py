"""What the starter and the user say of a document's mentions before they are linked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from kbbuilder.records import Entity, Mention

T = TypeVar("T")


@dataclass
class Leads:
    given: dict[int, Entity] = field(default_factory=dict)
    """By the offset at which a mention starts: the entity that the user's tags or gazetteer give it."""
    own_types: dict[int, str] = field(default_factory=dict)
    """By that offset too: the tagger's type for a name that is linked under the starter's."""
    certainties: dict[Mention, float] = field(default_factory=dict)
    """That the starter cut it rightly."""
    types: dict[Mention, dict[str, float]] = field(default_factory=dict)
    """The starter's chance for each type of a name."""
    antecedents: dict[Mention, dict[Mention, float]] = field(default_factory=dict)
    """The starter's chance for each antecedent of each reference, in reading order."""

    def move_to(self, mentions: Iterable[Mention]) -> None:
        """Apply it to these mentions, which have the same places in the document but other tokens."""
        by_place = {(each.start, each.end, each.kind): each for each in mentions}

        def moved(known: dict[Mention, T]) -> Iterator[tuple[Mention, T]]:
            places = ((by_place.get((each.start, each.end, each.kind)), value) for each, value in known.items())
            return ((mention, value) for mention, value in places if mention)

        self.certainties, self.types = dict(moved(self.certainties)), dict(moved(self.types))
        antecedents, self.antecedents = self.antecedents, {}
        for reference, chances in moved(antecedents):
            if reference not in self.antecedents:
                pooled = self.antecedents[reference] = defaultdict(float)
                for mention, chance in moved(chances):
                    pooled[mention] += chance
