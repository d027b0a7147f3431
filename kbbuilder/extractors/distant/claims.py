"""Which relations claim a sentence before any table is read: by a pattern, the starter, or a word of their name.

A table cannot tell "born in" from "lives in" when nobody in it has moved. The declarations can.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from functools import lru_cache

from kbbuilder.config import Relation
from kbbuilder.config.builtin import OTHER_NAMES
from kbbuilder.errors import IdleError
from kbbuilder.extractors.distant.instances import Instance, Pair
from kbbuilder.extractors.learning import Pairs
from kbbuilder.extractors.patterns import PatternExtractor
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter import StarterExtractor
from kbbuilder.records import Neighbourhood

_LIKELY = 0.5
_MAX_LINKS = 2
"""A word on a longer path is seldom about both arguments."""
_FILLERS = (
    "and are been did does for from had has have into its the was were with name place date year subj obj adj mod"
)


class Claims:
    def __init__(self, context: Context, instances: Sequence[Instance], known: Pairs) -> None:
        relations = context.config.relations
        self._names = {name: _stems([name, *each.templates]) for name, each in relations.items()}
        self._words = {
            name: self._names[name] | _stems([*each.patterns, OTHER_NAMES.get(name, "") if each.builtin else ""])
            for name, each in relations.items()
        }
        self._claimants: dict[str, set[str]] = defaultdict(set)
        by_stems: dict[frozenset[str], list[Instance]] = defaultdict(list)
        for instance in instances:
            if len(instance.links) <= _MAX_LINKS:
                by_stems[frozenset(_stem(word) for link in instance.links for word in link)].append(instance)
        for name, stems in self._names.items():
            named = [each for found, own in by_stems.items() if found & stems for each in own]
            for instance in _borne_out(named, relations[name], known.get(name)):
                self._claimants[instance.arc.kb_id].add(name)
        arcs = list({instance.arc.kb_id: instance.arc for instance in instances}.values())
        for extractor, least in ((PatternExtractor, 0.0), (StarterExtractor, _LIKELY)):
            with suppress(IdleError):
                for vote in extractor(context).vote(arcs, Neighbourhood()):
                    self._claimants[vote.arc].update([vote.relation] * (vote.score >= least))

    def of(self, instance: Instance) -> set[str]:
        """The relations that claim its arc, in either direction."""
        return self._claimants[instance.arc.kb_id]

    def akin(self, relation: str) -> set[str]:
        """The other relations that may be this one under another name, as works_for is for employer."""
        name, words = self._names[relation], self._words[relation]
        others = (other for other in self._names if other != relation)
        return {other for other in others if name & self._words[other] or words & self._names[other]}


def _borne_out(instances: list[Instance], relation: Relation, table: Set[Pair] | None) -> list[Instance]:
    """Those that fit the relation's types and its table, if it has one: a degree is not what "a degree from" names."""
    fitting = [each for each in instances if relation.accepts(*each.types)]
    wordings = {each.wording for each in fitting if not table or each.pair in table or each.pair[::-1] in table}
    return [each for each in fitting if each.wording in wordings]


def _stems(phrases: Iterable[str]) -> set[str]:
    """
    >>> sorted(_stems(["livesIn", "{head:PERSON} is a resident of {tail}"]))
    ['liv', 'resid']
    """
    texts = (re.sub(r"\{[^{}]*\}|(?<=[a-z])(?=[A-Z])", " ", phrase).lower() for phrase in phrases)
    return {_stem(word) for text in texts for word in re.findall(r"[^\W\d_]{3,}", text) if word not in _FILLERS.split()}


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ences?|ents?|ing|ie[sd]|[ei]ers?|ers?|ees?|e[sd]|[esy])$", "", word)
