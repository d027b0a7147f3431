"""The loop for one relation.

Four rules keep it from drifting or recounting. A sentence that plainly states another relation counts against its
patterns. A sentence never vouches for its own pattern. A pattern's confidence is fixed in the round that accepts it, so
what it goes on to find cannot raise it. And no pattern is surer than the surest pair that vouches for it. Patterns are
only ever added, so the loop ends.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import filterfalse
from math import sqrt

import msgspec

from kbbuilder.config import Relation
from kbbuilder.extractors.bootstrap.confidence import Tally, noisy_or, pattern_confidence, yardstick
from kbbuilder.extractors.bootstrap.corpus import Corpus, Occurrence, Pair
from kbbuilder.extractors.bootstrap.meaning import meaning_of
from kbbuilder.extractors.bootstrap.model import Anchors, Rated, RelationModel, Signature, Slot, trust_in
from kbbuilder.extractors.bootstrap.resemblance import Resemblance
from kbbuilder.extractors.bootstrap.wording import Pattern, stem

ACCEPTED = 0.7
"""From this confidence a pattern finds pairs, and a pair finds patterns."""
_MIN_FIT = 0.5
_ALREADY_EXPLAINED = 0.55
"""The chance that one more sentence about a pair states the relation too."""
_SENTENCES_PER_STATEMENT = 3
_UNSEEN_SENTENCES = 40
"""A few sentences, all on one subject, cannot show that a trigger is a common word."""
_NAME = 3.0
"""For resemblance, the relation's name counts as this many examples."""
_DENIED, _BACKWARDS, _RIVAL = 2.0, 0.5, 0.2
_ANOTHERS = 0.25
"""A pattern is another relation's once this share of its pairs plainly state that."""
_OTHER_TAIL = {True: 0.5, False: 0.1}
"""What counts against a pattern that gives a known head another tail, by whether a head has only one."""


@dataclass(frozen=True)
class Given:
    seeds: Set[Pair]
    examples: Sequence[Occurrence]
    denied: Set[Pair]
    struck: Sequence[Occurrence]
    """The negative examples."""
    rivals: Set[Pair]
    """The seeds and examples of other relations."""


class Bootstrap:
    def __init__(self, name: str, relation: Relation, corpus: Corpus, given: Given) -> None:
        self._relation, self._corpus = relation, corpus
        self._denied = self._each_way(given.denied)
        self._given = self._each_way([*given.seeds, *(each.pair for each in given.examples)]) - self._denied
        self._rivals = given.rivals - self._given
        self._examples = {(each.sentence, each.pair) for each in given.examples}
        self._stated = {self._unordered(each.pair) for each in given.examples}
        pool = {(each.sentence, each.pair): each for each in (*corpus.occurrences, *given.examples)}
        typed = [each for each in pool.values() if relation.accepts(each.kinds[0][0], each.kinds[1][0])]
        self.signature = self._signature({each.pair: each for each in typed if each.pair in self._given}.values())
        self._by_pattern: dict[Pattern, list[Occurrence]] = defaultdict(list)
        self._by_pair: dict[Pair, list[Occurrence]] = defaultdict(list)
        self.meaning = meaning_of(name, relation, given.examples, [each for each in typed if each.pair in self._given])
        exemplified = {pattern for each in given.examples for pattern in each.patterns}
        self._struck = {each.patterns[0] for each in given.struck} - exemplified
        barred = {pattern for each in given.struck for pattern in each.patterns} - exemplified
        self._anothers: dict[Pattern, set[Pair]] = defaultdict(set)
        self.set_aside: dict[str, list[Occurrence]] = defaultdict(list)
        """The sentences of given pairs that state another relation, by that relation."""
        for each in typed:
            is_given = each.pair in self._given
            if not (is_given or self.signature.fit(each) >= _MIN_FIT) or each.patterns[0] in self._struck:
                continue
            if other := self.meaning.other_in(each):
                if is_given:
                    self.set_aside[other].append(each)
                for pattern in {*each.patterns} - exemplified:
                    self._anothers[pattern].add(each.pair)
            else:
                self._by_pair[each.pair].append(each)
                for pattern in filterfalse(barred.__contains__, each.patterns):
                    self._by_pattern[pattern].append(each)
        self.accepted: dict[Pattern, Rated] = {}
        self._wanting: dict[Pattern, Rated] = {}
        self._finds: dict[Pair, dict[str, tuple[float, Pattern]]] = defaultdict(dict)
        """For each pair and each sentence that states it, the confidence and the pattern."""
        self._known = set(self._given)
        while patterns := self._accept_patterns():
            self._accept_pairs(patterns)
        self.seen = len({self._unordered(each.pair) for each in typed if each.pair in self._given})
        """How many of the given pairs are in a sentence."""
        self.found = len(set(map(self._unordered, self._known - self._given)))

    def wordings(self) -> Iterator[list[Occurrence]]:
        """The sentences of each accepted pattern, without those that a commoner one has."""
        seen: set[tuple[str, Pair]] = set()
        for pattern in sorted(self.accepted, key=lambda each: (-len(self._by_pattern[each]), each)):
            own = {(each.sentence, self._unordered(each.pair)): each for each in self._by_pattern[pattern]}
            if new := [each for key, each in own.items() if key not in seen]:
                seen.update(own)
                yield new

    def model(self, naming: Iterable[Occurrence]) -> RelationModel:
        """`naming` is what the relation's name says, which counts only if the corpus has that wording."""
        rated = self._wanting | self.accepted
        patterns, denied = tuple(rated[each] for each in sorted(rated)), tuple(sorted(self._denied))
        model = RelationModel(self.signature, patterns, denied, None, self.meaning, tuple(sorted(self._struck)))
        if not (corpus := [each for own in self._by_pair.values() for each in own]):
            return model
        given = {each: 1 / len(own) for pair, own in self._by_pair.items() if pair in self._given for each in own}
        given |= {each: 1.0 for each in given if (each.sentence, each.pair) in self._examples}
        expected = sum(model.judge(each)[0] for each in corpus) / self._coverage(given)
        given |= {each: _NAME for each in naming if each.patterns[0] in self._by_pattern}
        return msgspec.structs.replace(model, resemblance=Resemblance.fit(given, corpus, expected))

    def _coverage(self, given: Mapping[Occurrence, float]) -> float:
        """Good and Turing's estimate of the share of the relation's wordings that the given pairs have shown."""
        pairs: dict[Pattern, set[Pair]] = defaultdict(set)
        for each in given:
            pairs[each.patterns[0]].add(each.pair)
        repeated = sum(weight for each, weight in given.items() if len(pairs[each.patterns[0]]) > 1)
        return (repeated + 1) / (sum(given.values()) + 1)

    def _each_way(self, pairs: Iterable[Pair]) -> set[Pair]:
        return {each for pair in pairs for each in ((pair, pair[::-1]) if self._relation.symmetric else (pair,))}

    def _unordered(self, pair: Pair) -> Pair:
        return min(pair, pair[::-1]) if self._relation.symmetric else pair

    def _signature(self, given: Iterable[Occurrence]) -> Signature:
        heads, tails = [each.kinds[0] for each in given], [each.kinds[1] for each in given]
        relation = self._relation
        if relation.symmetric:
            either = Slot.of((*relation.head, *relation.tail) if relation.head and relation.tail else (), heads + tails)
            return Signature(either, either)
        return Signature(Slot.of(relation.head, heads), Slot.of(relation.tail, tails))

    def _belief(self, pair: Pair, without: str = "") -> float:
        """Snowball's confidence in a pair, from all sentences but one. Each pattern counts once."""
        if pair in self._given:
            return 1.0
        best: dict[Pattern, float] = {}
        for sentence, (confidence, pattern) in self._finds.get(pair, {}).items():
            if sentence != without:
                best[pattern] = max(confidence, best.get(pattern, 0.0))
        return noisy_or(best.values())

    def _accept_patterns(self) -> list[Rated]:
        vouched = self._vouched()
        anchors = Anchors({pattern: each.confidence for pattern, each in self.accepted.items() if each.anchor})
        tails: dict[str, set[str]] = defaultdict(set)
        for head, tail in self._known:
            tails[head].add(tail)
        tallies = {}
        for pattern in self._by_pattern:
            likeness = anchors.nearest(pattern)[0]
            if likeness or pattern in vouched:
                tallies[pattern] = self._tally(pattern, vouched.get(pattern, {}), likeness, tails)
        known_share = yardstick(tallies.values())
        added = []
        for pattern, tally in tallies.items():
            if pattern in self.accepted:
                continue
            ceiling = max([tally.likeness, *(belief for belief, _ in vouched.get(pattern, {}).values())])
            confidence = round(min(pattern_confidence(tally, known_share), ceiling), 4)
            anothers = len(self._anothers.get(pattern, ()))
            if anothers >= _ANOTHERS * (anothers + tally.matches):
                confidence = round(confidence * tally.matches / (tally.matches + _DENIED * anothers), 4)
            on_its_own = pattern_confidence(replace(tally, likeness=0.0), known_share) >= ACCEPTED
            rated = Rated(pattern, confidence, len(tally.vouchers), on_its_own)
            if confidence >= ACCEPTED:
                self.accepted[pattern] = rated
                self._wanting.pop(pattern, None)
                added.append(rated)
            else:
                self._wanting[pattern] = rated
        return added

    def _vouched(self) -> dict[Pattern, dict[Pair, tuple[float, float]]]:
        """By pattern, its known pairs, each with the belief in it and the chance that the pattern is what states it."""
        hits: dict[Pattern, dict[Pair, list[Occurrence]]] = defaultdict(lambda: defaultdict(list))
        spread: dict[str, set[Pair]] = defaultdict(set)
        for pair in sorted(self._known):
            for each in self._by_pair.get(pair, ()):
                if self._belief(pair, without=each.sentence) >= ACCEPTED:
                    for pattern in each.patterns:
                        hits[pattern][pair].append(each)
                        for trigger in pattern.triggers:
                            spread[stem(trigger)].add(pair)
        vouched: dict[Pattern, dict[Pair, tuple[float, float]]] = defaultdict(dict)
        for pattern, pairs in hits.items():
            sentences: set[str] = set()
            for pair, own in pairs.items():
                if sentences.issuperset(each.sentence for each in own):
                    continue
                sentences.update(each.sentence for each in own)
                belief = self._belief(pair, without=own[0].sentence)
                vouched[pattern][pair] = belief, belief * self._credit(pattern, pair, own, spread)
        return vouched

    def _credit(
        self, pattern: Pattern, pair: Pair, own: Sequence[Occurrence], spread: Mapping[str, Set[Pair]]
    ) -> float:
        """A sentence is the less likely to state a pair's relation, the more the other sentences about it do.

        `spread` has the known pairs that each trigger's stem is seen with. The widest is the likeliest explanation.
        """
        if any((each.sentence, way) in self._examples for each in own for way in self._each_way([pair])):
            return 1.0

        def breadth(pattern: Pattern) -> int:
            return max((len(spread.get(stem(trigger), ())) for trigger in pattern.triggers), default=0)

        everywhere = self._by_pair[pair]
        others = [each.patterns[0] for each in everywhere if pattern not in each.patterns]
        explained = (
            pair not in self._given
            or self._unordered(pair) in self._stated
            or any(other in self.accepted or breadth(other) > breadth(pattern) for other in others)
        )
        share = sqrt(min(1.0, _SENTENCES_PER_STATEMENT * len(own) / len(everywhere)))
        return share * (_ALREADY_EXPLAINED if explained else 1.0)

    def _tally(
        self,
        pattern: Pattern,
        vouched: Mapping[Pair, tuple[float, float]],
        likeness: float,
        tails: Mapping[str, Set[str]],
    ) -> Tally:
        own = self._by_pattern[pattern]
        pairs = {each.pair for each in own}
        agreeing = {head for head, _ in pairs & self._known}
        unknown = pairs - self._known
        against = _DENIED * len(unknown & self._denied) + _RIVAL * len(unknown & self._rivals)
        against += _BACKWARDS * sum(pair[::-1] in self._known for pair in unknown)
        against += _OTHER_TAIL[self._relation.single_value] * len(
            {head for head, _ in unknown if head in tails} - agreeing
        )
        matched = len({each.sentence for each in own})
        rarest = max(matched, min((self._corpus.marks[mark] for mark in pattern.marks), default=self._corpus.size))
        if pattern.triggers:
            elsewhere, loyalty = (rarest - matched) / (self._corpus.size + _UNSEEN_SENTENCES), 1.0
        else:
            elsewhere, loyalty = rarest / max(self._corpus.size, matched), matched / rarest
        vouchers = tuple(weight for _, weight in vouched.values())
        return Tally(vouchers, min(len(pairs), matched), against, elsewhere, loyalty, likeness)

    def _accept_pairs(self, patterns: Sequence[Rated]) -> None:
        touched: set[Pair] = set()
        for rated in patterns:
            for each in self._by_pattern[rated.pattern]:
                find = rated.confidence * trust_in(rated.pattern, each) * self.signature.fit(each), rated.pattern
                for pair in self._each_way([each.pair]) - self._denied:
                    self._finds[pair][each.sentence] = max(find, self._finds[pair].get(each.sentence, find))
                touched.add(self._unordered(each.pair))
        self._known |= self._each_way(pair for pair in touched - self._known if self._belief(pair) >= ACCEPTED)
