"""Which relations claim a sentence before any table is read: by a pattern, the starter, or a word of their name.

A table cannot tell "born in" from "lives in" when nobody in it has moved. The declarations can.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from contextlib import suppress

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError
from kbbuilder.extractors.distant.instances import Instance, Pair
from kbbuilder.extractors.kinship import naming_stems, word_stem
from kbbuilder.extractors.learning import Pairs
from kbbuilder.extractors.patterns import PatternExtractor
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter import StarterExtractor
from kbbuilder.records import Neighbourhood

_LIKELY = 0.5
_MAX_LINKS = 2
"""A word on a longer path is seldom about both arguments."""


class Claims:
    def __init__(self, context: Context, instances: Sequence[Instance], known: Pairs) -> None:
        relations = context.config.relations
        self._claimants: dict[str, set[str]] = defaultdict(set)
        by_stems: dict[frozenset[str], list[Instance]] = defaultdict(list)
        for instance in instances:
            if len(instance.links) <= _MAX_LINKS:
                by_stems[frozenset(word_stem(word) for link in instance.links for word in link)].append(instance)
        for name, relation in relations.items():
            stems = naming_stems(name, relation)
            named = [each for found, own in by_stems.items() if found & stems for each in own]
            for instance in _borne_out(named, relation, known.get(name)):
                self._claimants[instance.arc.kb_id].add(name)
        arcs = list({instance.arc.kb_id: instance.arc for instance in instances}.values())
        for extractor, least in ((PatternExtractor, 0.0), (StarterExtractor, _LIKELY)):
            with suppress(IdleError):
                for vote in extractor(context).vote(arcs, Neighbourhood()):
                    self._claimants[vote.arc].update([vote.relation] * (vote.score >= least))

    def of(self, instance: Instance) -> set[str]:
        """The relations that claim its arc, in either direction."""
        return self._claimants[instance.arc.kb_id]


def _borne_out(instances: list[Instance], relation: Relation, table: Set[Pair] | None) -> list[Instance]:
    """Those that fit the relation's types and its table, if it has one: a degree is not what "a degree from" names."""
    fitting = [each for each in instances if relation.accepts(*each.types)]
    wordings = {each.wording for each in fitting if not table or each.pair in table or each.pair[::-1] in table}
    return [each for each in fitting if each.wording in wordings]
