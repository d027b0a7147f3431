"""Who did what to whom: a sentence as a graph in which the many wordings of one statement look the same.

Voice is undone, prepositions become edge labels, and what is said of a description or of one conjunct is said of what
it describes and of the other conjuncts. So "Beta, a firm that Acme and Zeta bought" has the edges of "Acme bought
Beta". The labels are `subj`, `obj`, `is`, `of` (also possessives and names used as modifiers), `adj` (French), `mod`
(other modifiers), `hyphen` (Paris-based), `time` (in or on a date), `to-do` and the prepositions.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from functools import cached_property, lru_cache
from typing import Self

from kbbuilder.extractors.patterns.descriptions import COPULAS, IS, PLACES, Edge, descriptions
from kbbuilder.extractors.patterns.kinds import kinds_of
from kbbuilder.extractors.patterns.tree import Tree
from kbbuilder.records import DATE, UNKNOWN, Mention, Sentence
from kbbuilder.records.arcs import MAX_CLIQUE

Step = tuple[str, bool, int]
"""A label, whether the edge is followed from its governor, and the node reached."""

MAX_STEPS = 5
_MAX_CHAIN = 4
_MAX_SHARERS = 8
_MODIFIERS = ("compound", "nmod", "amod", "poss")
_CONTROLLED = ("conj", "xcomp", "advcl", "acomp", "pcomp", "prep", "oprd", "ccomp", "dep")
_PRONOUN_FAMILIES = (
    "he him his himself",
    "she her hers herself",
    "i me my myself",
    "we us our",
    "it its",
    "they their",
)
_FAMILY = {word: family for family in _PRONOUN_FAMILIES for word in family.split()}


@lru_cache(maxsize=2048)
def structure_of(sentence: Sentence) -> "Structure":
    return Structure(sentence)


class Structure(Tree):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self.steps: dict[int, dict[Step, None]] = defaultdict(dict)
        """The edges at each node, in both directions."""
        self.edges: list[Edge] = []
        """Those that the parser gave come first."""
        self.kinds = {mention: kinds_of(mention) for mention in sentence.mentions}
        self._routes: dict[int, dict[int, tuple[Step, ...]]] = {}
        self._subjects: dict[int, list[int]] = {}
        edges = [edge for node in self.nodes if self.children[node] or self.is_verb(node) for edge in self._own(node)]
        edges += descriptions(self, self.subjects)
        edges += self._shared(edges)
        edges += self._reattached(edges)
        stands_for: dict[int, list[int]] = defaultdict(list)
        for governor, label, dependent in edges:
            if label == IS:
                stands_for[governor].append(dependent)
        stands_for = self._wider_places() | stands_for
        for edge in edges:
            self.add(*edge)
        for governor, label, dependent in edges:
            if dependent in stands_for and label != "mod":
                reached = [dependent]
                for _ in range(_MAX_CHAIN):
                    reached = [*dict.fromkeys(each for node in reached for each in stands_for.get(node, ()))]
                    for node in reached:
                        self.add(governor, label, node)

    def add(self, governor: int, label: str, dependent: int) -> None:
        if governor != dependent:
            self.edges.append((governor, label, dependent))
            self.steps[governor][label, True, dependent] = None
            self.steps[dependent][label, False, governor] = None

    def without_edges(self) -> Self:
        """A copy to `add` other edges to."""
        blank = copy(self)
        blank.steps, blank.edges, blank._routes = defaultdict(dict), [], {}
        return blank

    def below(self, node: int, label: str) -> list[int]:
        """The nodes that depend on this one by edges with the label."""
        return [each for own, down, each in self.steps.get(node, ()) if down and own == label]

    def subjects(self, verb: int) -> list[int]:
        """The grammatical subjects of a verb, also where they are only understood."""
        if verb not in self._subjects:
            self._subjects[verb] = self._find_subjects(verb)
        return self._subjects[verb]

    def _find_subjects(self, node: int) -> list[int]:
        for _ in range(3 * _MAX_CHAIN):
            if own := self.coordinated(node, "nsubj", "nsubjpass"):
                return own
            dep, parent = self.dep[node], self.parent[node]
            if dep in ("acl", "relcl", "amod") or (self.is_verb(node) and parent in self.names and dep != "pcomp"):
                return [parent]
            if dep == "xcomp" and (people := [o for o in self.coordinated(parent, "dobj") if self.type(o) == "PERSON"]):
                return people
            if parent == node or (self.is_verb(node) and dep not in _CONTROLLED):
                break
            if parent in self._subjects:
                return self._subjects[parent]
            node = parent
        return []

    def _own(self, node: int) -> Iterator[Edge]:
        if self.is_verb(node) or self.dep[node] == "acomp":
            yield from self._clause(node)
        for child in self.children[node]:
            dep = self.dep[child]
            if dep in ("prep", "agent", "dative") and child not in self.names and self.children[child]:
                yield from self._prepositions(node, child)
            elif dep in (*_MODIFIERS, "npadvmod", "advmod", "prt", "acomp", "oprd"):
                for each in self.conjuncts[child]:
                    if (each < node) == (child < node):
                        yield node, self._modifier_label(node, each, dep), each
                if dep != "poss" and self.is_noun(node) and child not in self.names:
                    for inner in self.with_dep(child, "compound", "amod", "nmod") if not self.is_verb(child) else ():
                        yield node, self._modifier_label(node, inner, "compound"), inner
            elif dep in ("dobj", "dative"):
                yield from ((node, "time" if self.type(o) == DATE else "obj", o) for o in self.conjuncts[child])
            elif dep == "xcomp":
                yield node, "to-do", child
            elif dep == "nummod" and self.type(child) == DATE:
                yield node, "time", child

    def _modifier_label(self, node: int, modifier: int, dep: str) -> str:
        kind = self.type(modifier)
        if modifier in self.names and self.names[modifier].stop + 1 == node and self.hyphen_before(node):
            return "hyphen"
        if kind == DATE:
            return "time"
        if kind == "NORP":
            return "adj"
        if self.lemmas[modifier] == "where":
            return "in"
        if dep != "poss" and self.is_role(node) and self._is_at_an_organisation(node):
            return "mod"  # A Regents Professor at Yale is not of Regents.
        if dep == "poss" or (modifier in self.names and dep in _MODIFIERS and node not in self.names):
            return "at" if self.has_complement(node, after=modifier) else "of"
        return "mod"

    def _is_at_an_organisation(self, noun: int) -> bool:
        prepositions = [child for child in self.children[noun] if self.lemmas[child] == "at"]
        return any(self.type(each) == "ORG" for at in prepositions for each in self.children[at])

    def _clause(self, verb: int) -> Iterator[Edge]:
        if (self.lemmas[verb] in COPULAS and self.with_dep(verb, "attr", "acomp")) or self.dep[verb].startswith("aux"):
            return
        has_object = any(self.type(each) != DATE for each in self.with_dep(verb, "dobj"))
        has_agent = bool(self.with_dep(verb, "agent"))
        auxiliaries = self.with_dep(verb, "aux")
        passive = has_agent or bool(self.with_dep(verb, "auxpass", "nsubjpass"))
        own = self.with_dep(verb, "nsubj", "nsubjpass")
        participle = self.sentence.words[verb].endswith("ed") or self.tags[verb] == "VBN"
        labels = ["obj" if passive else "subj"]
        if participle and not (passive or has_object or auxiliaries):
            labels = ["subj", "obj"] if self.tags[verb] == "VBD" else ["obj", "subj"]
            labels = labels[:1] if own and self.tags[verb] == "VBD" else labels
        yield from ((verb, label, subject) for label in labels for subject in self.subjects(verb))
        if self.dep[verb] == "relcl" and own and not (has_object or passive):
            opening = self.sentence.tags[self.parent[verb] + 1 : verb]
            if not any(tag.startswith("W") for tag in opening):
                yield verb, "obj", self.parent[verb]

    def _prepositions(self, node: int, first: int) -> Iterator[Edge]:
        chain = [*self.conjuncts[first]]
        chain += [inner for outer in chain for inner in self.with_dep(outer, "prep")]
        for preposition in chain:
            word = self.lemmas[preposition]
            for target in self.coordinated(preposition, "pobj", "pcomp"):
                if word in ("in", "on") and self.type(target) == DATE:
                    yield node, "time", target
                else:
                    # Whoever "is joined by" someone has company, and no new member.
                    is_agent = word == "by" and self.is_verb(node) and self.lemmas[node] != "join"
                    yield node, "subj" if is_agent else word, target

    def _shared(self, edges: list[Edge]) -> list[Edge]:
        """Gives "founder and CEO of Acme" and "born and raised in Leeds" the complement twice."""
        shared = []
        for governor, label, dependent in edges:
            group = self.conjuncts[governor]
            if not 1 < len(group) <= _MAX_SHARERS or label in (IS, "mod") or governor in self.names:
                continue
            place = group.index(governor)
            if dependent < governor:
                others = group[place + 1 :] if not self.is_verb(governor) else []
            else:
                others = [each for each in group[place + 1 :] if each < dependent] + group[:place][::-1]
            for other in others:
                if not self._is_bare(other, max(other, governor)) or self.is_verb(other) != self.is_verb(governor):
                    break
                shared.append((other, label, dependent))
        return shared

    def _is_bare(self, conjunct: int, later: int) -> bool:
        if conjunct in self.names or self.with_dep(later, "det") or self.with_dep(conjunct, "prep", "dobj", "agent"):
            return False
        if self.is_verb(conjunct):
            return not self.with_dep(later, "nsubj", "nsubjpass") and later - conjunct <= 3
        return not any(self.type(child) for child in self.with_dep(conjunct, *_MODIFIERS))

    def _reattached(self, edges: list[Edge]) -> list[Edge]:
        """The other reading of phrases that parsers attach at random: "born in Leeds in 1950", "is CEO at Acme"."""
        added = []
        above: dict[int, list[tuple[int, str]]] = defaultdict(list)
        posts: dict[int, list[int]] = defaultdict(list)
        nouns_above: dict[int, list[int]] = defaultdict(list)
        for governor, label, dependent in edges:
            if label in ("of", "in", "for") and dependent > governor and self.is_noun(governor):
                nouns_above[dependent] += [governor, *nouns_above.get(governor, ())[:2]]
            if self.is_verb(governor) and dependent > governor:
                above[dependent].append((governor, label))
                if label == "as":
                    posts[governor].append(dependent)
        for governor, label, dependent in edges:
            if label in (IS, "mod", "subj", "obj", "adj"):
                continue
            if self.lemmas[governor] in COPULAS:
                added += [(noun, label, dependent) for noun in self.coordinated(governor, "attr", "acomp")]
            if label in ("at", "for", "with"):
                added += [(post, label, dependent) for post in posts.get(governor, ())]
            if label == "of" or dependent < governor:
                continue
            if label in ("at", "from", "for", "with"):
                added += [(noun, label, dependent) for noun in nouns_above.get(governor, ())]
            if self.is_verb(governor) and label not in ("time", "as", "to-do"):
                things = [each for each in self.with_dep(governor, "dobj") if each < dependent and self.is_noun(each)]
                added += [(thing, label, dependent) for thing in things if not self.is_role(thing)]
            for verb, link in above.get(governor, ()):
                setting = self.type(governor) in (DATE, *PLACES)
                if setting and label == "by":
                    added.append((verb, "subj", dependent))
                elif setting or label == "time" or link in ("as", "in") or (link == "obj" and self.is_noun(governor)):
                    added.append((verb, label, dependent))
        return added

    def _wider_places(self) -> dict[int, list[int]]:
        """What holds of Leeds in "Leeds, England" holds of England. A list of places says no such thing."""
        words, wider = self.sentence.words, {}
        for node, name in self.names.items():
            if name.type not in (*PLACES, UNKNOWN) or words[name.stop : name.stop + 1] != (",",):
                continue
            following = self.names.get(self.node[name.stop + 1]) if name.stop + 1 < len(words) else None
            if not following or self.dep[following.root] in ("nsubj", "nsubjpass", "compound", "poss"):
                continue
            if following.type in PLACES or (following.type == UNKNOWN and name.type in PLACES):
                wider[node] = [following.root]
        return wider

    def route(self, source: Mention, target: Mention) -> tuple[Step, ...] | None:
        """The shortest way between two mentions, if there is one of at most `MAX_STEPS`."""
        start = self.node[source.root]
        if start not in self._routes:
            if len(self._routes) > 2 * MAX_CLIQUE:
                self._routes.clear()  # In a list of hundreds of names, all routes would take quadratic space.
            routes: dict[int, tuple[Step, ...]] = {start: ()}
            queue = [start]
            for node in queue:
                if len(routes[node]) < MAX_STEPS:
                    for step in self.steps.get(node, ()):
                        if step[2] not in routes:
                            routes[step[2]] = (*routes[node], step)
                            queue.append(step[2])
            self._routes[start] = routes
        return self._routes[start].get(self.node[target.root])

    @cached_property
    def coreferents(self) -> dict[Mention, list[Mention]]:
        """For each mention, those of the sentence that mean the same thing, itself included."""
        groups: dict[str | int, list[Mention]] = defaultdict(list)
        found = {}
        for mention in self.sentence.mentions:
            meant = mention if mention.entity else self._described_by(mention)
            found[mention] = groups[meant.entity or _FAMILY.get(meant.text.lower()) or meant.start]
            found[mention].append(mention)
        return found

    def _described_by(self, mention: Mention) -> Mention:
        """What an unresolved "who" stands for, or else the mention itself."""
        for label, down, node in self.steps.get(mention.root, ()):
            if label == IS and down and self.type(node):
                return self.mentions[node][0]
        return mention
