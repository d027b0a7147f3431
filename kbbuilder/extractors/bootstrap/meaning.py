"""How the relation that is being bootstrapped stands to the built-in ones, which the starter reads.

A seed's two firms may be parent and unit as well as parties to a suit. So a sentence that plainly states a built-in
relation counts against its wording, unless that relation goes with the one that the user means.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import msgspec

from kbbuilder.config import Relation, builtin_relations
from kbbuilder.extractors.bootstrap.corpus import Occurrence, Pair
from kbbuilder.extractors.kinship import akin, naming_stems, stems, word_stem
from kbbuilder.extractors.starter_view import SURE, Builtin


class Meaning(msgspec.Struct, frozen=True):
    kin: tuple[str, ...]
    """The built-in relations that a sentence may state by the same words."""
    same: str | None = None
    """One that has the relation's name, and that the starter reads between most of the given pairs."""

    def other_in(self, occurrence: Occurrence) -> str | None:
        """The built-in relation that it plainly states in this one's place."""
        read = occurrence.builtins
        if any(name in self.kin for name, _ in read):
            return None
        chance, name = max(((chance, name) for (name, _), chance in read.items()), default=(0.0, ""))
        return name if chance >= SURE else None

    def chance_of(self, occurrence: Occurrence) -> float:
        return occurrence.builtins.get((self.same or "", False), 0.0)


def meaning_of(name: str, relation: Relation, examples: Sequence[Occurrence], given: Sequence[Occurrence]) -> Meaning:
    """`given` are all the sentences of the seeds' and examples' pairs.

    The user's own words decide. Only where they fit no sentence and no built-in relation do the pairs decide.
    """
    words = naming_stems(name, relation)
    named = [each for each in given if any(word_stem(word) in words for word in _triggers(each))]
    kin = akin(name, relation, builtin_relations())
    unexplained = [each for each in named if kin.isdisjoint(other for other, _ in each.builtins)]
    # "Tarn sued its unit Voltara" does not make ownership a kind of lawsuit, so one sentence among many is not enough.
    beside = Counter(other for each in unexplained for other, _ in each.builtins)
    kin |= {other for other, count in beside.items() if 2 * count >= len(named)}
    kin |= {other for each in examples for other, _ in each.builtins}
    read: dict[Pair, set[Builtin]] = defaultdict(set)
    for each in given:
        read[each.pair].update(each.builtins)
    counts = Counter(builtin for own in read.values() for builtin in own)
    usual = sorted(builtin for builtin, count in counts.items() if 2 * count > len(read))
    if not (kin or examples or named):
        kin = {other for other, inverse in usual if counts[other, inverse] == max(counts.values())}
    same = (other for other, inverse in usual if stems([other]) == stems([name]) and not inverse)
    return Meaning(tuple(sorted(kin)), None if relation.builtin else next(same, None))


def _triggers(occurrence: Occurrence) -> list[str]:
    """Each as its lemma, and as it is spelt."""
    sentence = occurrence.mentions.sentence
    triggers = set(occurrence.patterns[0].triggers)
    spelt = (word.lower() for word, lemma in zip(sentence.words, sentence.lemmas, strict=True) if lemma in triggers)
    return [*triggers, *spelt]
