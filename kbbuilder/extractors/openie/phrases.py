"""The phrase that joins an arc's two mentions, in the shape that ReVerb allows (Fader et al., 2011).

That is a verb group, then perhaps a short noun phrase or two, and a preposition after each. Whatever would make it
read differently, such as a name as the verb's object, rules the phrase out.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from kbbuilder.extractors.openie.clauses import OBJECTS, PREPOSITIONS, Clause, Clauses
from kbbuilder.extractors.openie.tuples import CONFIDENCE
from kbbuilder.extractors.openie.wording import noun_words, verb_words, word_of
from kbbuilder.extractors.patterns.descriptions import COPULAS, PLACES
from kbbuilder.records import DATE, Arc, Mention, Sentence
from kbbuilder.records.labels import Phrase

PHRASES_VERSION = 1
"""Raise it with any change to the phrases that a parse gets."""
MAX_WORDS = 9
MAX_CHARS = 80

_MAX_NOUNS = 2
_MAX_RENAMINGS = 3
_WORD_COST = 0.03
_SETTINGS = ("in", "on", "at", "by")
_COMPOUNDS = {"based": "is based in", "born": "was born in", "headquartered": "is headquartered in"}
_COMPOUNDS |= {word: f"is {word} by" for word in ("owned", "led", "run", "backed", "controlled", "funded")}

Reach = tuple[int, list[str]]
"""An object's node, and the words that lead to it."""


def phrases_of(arcs: Sequence[Arc]) -> dict[str, Phrase]:
    """The phrases by arc id, for the arcs that have one. A sentence is read once for each run of its arcs."""
    found = {}
    for sentence, run in groupby(arcs, key=lambda arc: arc.sentence):
        reading = _Reading(sentence)
        for arc in run:
            options = [
                (score, not inverse, text)
                for inverse in (False, True)
                for score, text in reading.between(*arc.arguments(inverse))
            ]
            if options:
                _, forwards, text = max(options)
                found[arc.kb_id] = Phrase(text, not forwards)
    return found


class _Reading:
    def __init__(self, sentence: Sentence) -> None:
        self.tree = tree = Clauses(sentence)
        self._meant: dict[int, set[int]] = {}
        self._predicated: dict[int, int] = {}
        """By a noun after "is", the subject: "Acme is a firm based in Leeds"."""
        self._by_object: dict[int, list[tuple[set[int], float, str]]] = defaultdict(list)
        for clause in tree.all():
            if clause.asserted and clause.kind != "gerund":
                self._add(clause)
        for node, name in tree.names.items():
            word = name.stop + 1
            is_compound = word < len(sentence.words) and tree.hyphen_before(word) and tree.dep.get(word) == "amod"
            if is_compound and name.type != "NORP" and (text := _COMPOUNDS.get(sentence.words[word].lower())):
                noun = tree.parent[word]
                subjects = self._meaning(self._predicated.get(noun, noun))
                self._by_object[node].append((subjects, CONFIDENCE["participle"], text))

    def between(self, subject: Mention, other: Mention) -> list[tuple[float, str]]:
        node = self.tree.node
        one, two = node[subject.root], node[other.root]
        if two not in self._by_object or subject.kind in ("role", "date"):
            return []
        return [
            (score, text) for subjects, score, text in self._by_object[two] if one in subjects and two not in subjects
        ]

    def _add(self, clause: Clause) -> None:
        tree, subject = self.tree, clause.subject
        words = verb_words(tree, clause)
        if clause.kind in ("relative", "participle"):
            subject = self._predicated.get(tree.antecedent(subject), subject)
        elif words in (["is"], ["was"]) and clause.verb:
            self._predicated.update((each, subject) for each in clause.complements if tree.dep[each] == "attr")
        subjects = self._meaning(subject) if clause.verb else {subject}
        for node, phrase in _reaches(tree, clause, words):
            if len(phrase) <= MAX_WORDS and len(text := " ".join(phrase)) <= MAX_CHARS:
                score = CONFIDENCE[clause.kind] - _WORD_COST * len(phrase)
                for each in self._meaning(node) if clause.verb or len(phrase) > 1 else (node,):
                    self._by_object[each].append((subjects, score, text))

    def _meaning(self, node: int) -> set[int]:
        """The node, its conjuncts, and whatever those describe or stand for."""
        if node not in self._meant:
            tree = self.tree
            reached = tree.listed(node)
            if any(tree.lemmas[each] in ("neither", "nor", "no", "not") for each in tree.children[node]):
                reached = []
            self._meant[node] = found = set(reached)
            for _ in range(_MAX_RENAMINGS):
                reached = [each for one in reached for each in tree.stands_for.get(one, ()) if each not in found]
                found.update(reached)
        return self._meant[node]


def _reaches(tree: Clauses, clause: Clause, words: list[str]) -> Iterator[Reach]:
    """The objects of a clause, direct and prepositional."""
    if not clause.verb:
        yield from _through(tree, clause.complements[0], words, _MAX_NOUNS, is_post=True)
        return
    verb = clause.verb[len(clause.lead)]
    prepositions = [each for each in clause.complements if tree.is_preposition(each)]
    objects = [each for each in clause.complements if tree.dep[each] in OBJECTS and each not in prepositions]
    if len(objects) > 1 or any(tree.dep[each] in ("ccomp", "xcomp") and each > verb for each in clause.complements):
        return
    if not objects:
        yield from _adverbials(tree, clause, prepositions, words)
        return
    is_post = tree.lemmas[verb] in COPULAS or tree.dep[objects[0]] == "oprd"
    for each in tree.listed(objects[0]):
        yield from _through(tree, each, words, _MAX_NOUNS, is_post=is_post)
    following = [each for each in prepositions if each > objects[0]]
    noun = noun_words(tree, objects[0]) if following else None
    if noun and not noun.is_named and not tree.with_dep(objects[0], "prep", "conj", "acl"):
        yield from _after(tree, following[0], words + noun.words, _MAX_NOUNS - 1)


def _adverbials(tree: Clauses, clause: Clause, prepositions: list[int], words: list[str]) -> Iterator[Reach]:
    """What a verb with no object leads to. It may skip a setting, but "moved to Leeds in 1990" is not "moved in"."""
    times = [each for each in prepositions if DATE in map(tree.type, tree.with_dep(each, "pobj"))]
    later = (each for each in prepositions if each > clause.verb[-1] and each not in times)
    needed = [each for each in later if tree.lemmas[each] not in _SETTINGS]
    for each in prepositions:
        skipped = [tree.lemmas[other] for other in needed if other < each or each in times]
        if not skipped or (skipped, tree.lemmas[each]) == (["from"], "to") or tree.dep[each] == "agent":
            for preposition in (*tree.listed(each), *(() if each in needed else _misplaced(tree, each))):
                yield from _after(tree, preposition, words, _MAX_NOUNS)
    for each in clause.complements:
        if tree.lemmas[each] == "where" and not needed:
            yield each, [*words, "in"]
        elif tree.dep[each] == "npadvmod" and tree.type(each) == DATE and words[-1] in ("born", "died"):
            yield each, [*words, "on"]


def _misplaced(tree: Clauses, preposition: int) -> Iterator[int]:
    """In "born in Leeds in 1950" and "founded in 1950 by Roe", parsers hang the second phrase on the first."""
    for noun in tree.with_dep(preposition, "pobj"):
        for inner in tree.with_dep(noun, *PREPOSITIONS) if noun in tree.names else ():
            kinds = {tree.type(noun), *map(tree.type, tree.with_dep(inner, "pobj"))}
            if tree.lemmas[inner] in _SETTINGS and (
                DATE in kinds or (tree.lemmas[inner] == "by" and kinds & {*PLACES})
            ):
                yield inner


def _after(tree: Clauses, preposition: int, words: list[str], nouns: int) -> Iterator[Reach]:
    """What a preposition leads to, through at most this many more nouns."""
    if preposition in tree.names or tree.tags[preposition] not in ("IN", "TO", "RP", "VBN"):
        return
    words = [*words, word_of(tree, preposition)]
    for child in tree.children[preposition]:
        if tree.dep[child] == "neg" or tree.lemmas[child] in ("instead", "rather"):
            return
        if tree.dep[child] == "pobj":
            for each in tree.listed(child):
                yield from _through(tree, each, words, nouns, is_post=words[-1] == "as")
        elif tree.dep[child] in ("prep", "pcomp") and child == preposition + 1 and len(words) < MAX_WORDS:
            yield from _after(tree, child, words, nouns)


def _through(tree: Clauses, node: int, words: list[str], nouns: int, *, is_post: bool) -> Iterator[Reach]:
    """An object, and what its own prepositions lead to. A post also leads to its owner: "is Acme's founder"."""
    yield node, words
    if not nouns or not (noun := noun_words(tree, node)):
        return
    owner = noun.owner if noun.owner is not None else tree.owners.get(node)
    if is_post and owner is not None and not tree.has_complement(node, after=owner):
        yield (
            owner,
            [*words, *("the" if word == tree.sentence.words[owner].lower() else word for word in noun.words), "of"],
        )
    if not noun.is_named and (prepositions := tree.with_dep(node, *PREPOSITIONS)):
        reached = _after(tree, prepositions[0], words + noun.words, nouns - 1 if is_post else 0)
        yield from (each for each in reached if tree.type(each[0]) != DATE)
