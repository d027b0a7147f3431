"""An arc read in one direction, and what a model may see of it: its wording, but never who it is about."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from kbbuilder.config import Relation
from kbbuilder.extractors.features import features, normalised_path
from kbbuilder.extractors.pair_vectors import MentionPair
from kbbuilder.extractors.patterns.structure import structure_of
from kbbuilder.extractors.starter_view import starter_features
from kbbuilder.records import Arc, Mention

Pair = tuple[str, str]

CLASS_WORD = "is called"
BACKGROUND = "sentence has"
_IDENTITIES = ("H word ", "T word ")
_NEAR = 3
_WINDOW = 8
_TOPIC = 40
_MIN_CLASS_SIZE = 3
_CONTENT = ("NN", "VB", "JJ")
_EMPTY = {"be", "have", "do"}


@dataclass(frozen=True, eq=False)
class Instance:
    arc: Arc
    inverse: bool

    @property
    def pair(self) -> Pair:
        """The ids of the head and the tail."""
        first, second = self.arc.pair
        return (second, first) if self.inverse else (first, second)

    @property
    def types(self) -> tuple[str, str]:
        head, tail = self.arc.arguments(self.inverse)
        return head.type, tail.type

    @property
    def mentions(self) -> MentionPair:
        return MentionPair(self.arc.sentence, *self.arc.arguments(self.inverse))

    def fits(self, relation: Relation) -> bool:
        """Whether its types allow the relation. A symmetric one is only ever read forwards."""
        return not (self.inverse and relation.symmetric) and relation.accepts(*self.types)

    @cached_property
    def wording(self) -> str:
        """As in "H <obj buy subj> T". Empty if nothing near links the two."""
        return normalised_path(self.arc, self.inverse)

    @cached_property
    def links(self) -> tuple[tuple[str, ...], ...]:
        """Each word of the wording, as its lemma and its spelling."""
        sentence = self.arc.sentence
        structure = structure_of(sentence)
        route = structure.route(*self.arc.arguments(self.inverse)) or ()
        nodes = (node for _, _, node in route[:-1] if node in structure.keys)
        return tuple((structure.keys[node][0], sentence.words[node].lower()) for node in nodes)

    def features(self) -> list[str]:
        found = [feature for feature in features(self.arc, self.inverse) if not feature.startswith(_IDENTITIES)]
        return found + self.classes() + self.surroundings()

    def row(self) -> list[str]:
        return self.features() + starter_features(*self.mentions)

    def classes(self) -> list[str]:
        """The words of both names. Training keeps only those that `class_features` allows."""
        lemmas = self.arc.sentence.lemmas
        named = ((slot, mention) for slot, mention in self._slots() if mention.kind in ("name", "concept"))
        words = (f"{slot} {CLASS_WORD} {word}" for slot, each in named for word in lemmas[each.first : each.stop])
        return list(dict.fromkeys(words))

    def surroundings(self) -> list[str]:
        """The words around each argument, which are all there is when the parse does not join the two."""
        words = _plain_words(self.arc)
        found = []
        for slot, mention in self._slots():
            for token in range(max(0, mention.first - _TOPIC), min(len(words), mention.stop + _TOPIC)):
                if not (word := words[token]):
                    continue
                side, distance = (
                    ("follows", mention.first - token)
                    if token < mention.first
                    else ("precedes", token - mention.stop + 1)
                )
                if distance <= _NEAR:
                    found.append(f"{slot} closely {side} {word}")
                if distance <= _WINDOW:
                    found.append(f"{slot} {side} {word}")
                if self.arc.sentence.tags[token].startswith(_CONTENT):
                    found.append(f"{BACKGROUND} {word}")
        return list(dict.fromkeys(found))

    def content_words(self) -> set[str]:
        """The nouns, verbs and adjectives that could carry its meaning."""
        tagged = zip(_plain_words(self.arc), self.arc.sentence.tags, strict=True)
        words = {word for word, tag in tagged if word and tag.startswith(_CONTENT)}
        return words.union(*self.links) - _EMPTY

    def _slots(self) -> Iterator[tuple[str, Mention]]:
        return zip("HT", self.arc.arguments(self.inverse), strict=True)


def instances_of(arcs: Iterable[Arc], relations: Mapping[str, Relation]) -> list[Instance]:
    """Those that could carry one of the relations."""
    instances = (Instance(arc, inverse) for arc in arcs for inverse in (False, True))
    return [instance for instance in instances if any(map(instance.fits, relations.values()))]


def class_features(instances: Iterable[Instance]) -> set[str]:
    """The words of names that tell a class and not an individual, as "university" does.

    Several entities share such a word, and the corpus also has it in lower case.
    """
    bearers: dict[str, set[str]] = defaultdict(set)
    common: set[str] = set()
    for instance in instances:
        sentence = instance.arc.sentence
        common.update(lemma for word, lemma in zip(sentence.words, sentence.lemmas, strict=True) if word.islower())
        for feature in instance.classes():
            bearers[feature].add(instance.pair[feature.startswith("T")])
    shared = (feature for feature, entities in bearers.items() if len(entities) >= _MIN_CLASS_SIZE)
    return {feature for feature in shared if feature.rpartition(" ")[2] in common}


def vocabulary(instances: list[Instance], rows: Iterable[Iterable[str]], limit: int) -> dict[str, int]:
    """Numbers the commonest features of these instances' rows, but none that only one pair has, and no name."""
    by_pair: dict[frozenset[str], set[str]] = defaultdict(set)
    for instance, row in zip(instances, rows, strict=True):
        by_pair[frozenset(instance.pair)].update(row)
    counts = Counter(feature for found in by_pair.values() for feature in found)
    classes = class_features(instances)
    kept = (each for each, count in counts.items() if count > 1 and (f" {CLASS_WORD} " not in each or each in classes))
    return {
        feature: place for place, feature in enumerate(sorted(kept, key=lambda each: (-counts[each], each))[:limit])
    }


def _plain_words(arc: Arc) -> list[str]:
    """The sentence's lemmas, with blanks for names, numbers and both arguments."""
    sentence = arc.sentence
    words = [lemma if tag != "CD" else "" for lemma, tag in zip(sentence.lemmas, sentence.tags, strict=True)]
    for mention in sentence.mentions:
        if mention.kind in ("name", "date") or mention in (arc.head, arc.tail):
            words[mention.first : mention.stop] = [""] * (mention.stop - mention.first)
    return words
