"""Compiled patterns, and how one of them matches a sentence from a given starting point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from kbbuilder.extractors.patterns.misreadings import is_idiom
from kbbuilder.extractors.patterns.structure import Structure
from kbbuilder.extractors.patterns.syntax import Wording
from kbbuilder.extractors.patterns.tree import spelling
from kbbuilder.records import Mention

MAX_GAP = 14
_AGAINST_THE_PARSE = 0.85
_ARTICLES = ("a", "an", "the")

Pair = tuple[Mention, Mention]
"""A relation's head and tail."""


@dataclass(frozen=True)
class Node:
    """What must stand at one place: a word with one of `keys`, or a mention. With neither it is a gap."""

    keys: frozenset[str]
    slot: str | None = None
    types: frozenset[str] = frozenset()

    def admits(self, structure: Structure, mention: Mention) -> bool:
        return not self.types or not self.types.isdisjoint(structure.kinds[mention])


@dataclass(frozen=True)
class Link:
    source: int
    labels: frozenset[str]
    down: bool
    target: int


@dataclass(frozen=True)
class GraphRule:
    """A small tree to be found in a sentence's structure. Each link starts at a node that is bound before it."""

    relation: str
    wording: Wording
    nodes: tuple[Node, ...]
    anchor: int
    links: tuple[Link, ...]

    @classmethod
    def of(cls, relation: str, wording: Wording, nodes: Sequence[Node], links: Sequence[Link]) -> Self:
        """Roots the tree at a word if it has one, and else at a typed mention, so that an index can find it."""
        anchor = max(range(len(nodes)), key=lambda place: (bool(nodes[place].keys), bool(nodes[place].types)))
        both_ways = [*links, *(Link(link.target, link.labels, not link.down, link.source) for link in links)]
        bound, ordered = [anchor], []
        for place in bound:
            for link in both_ways:
                if link.source == place and link.target not in bound:
                    bound.append(link.target)
                    ordered.append(link)
        return cls(relation, wording, tuple(nodes), anchor, tuple(ordered))

    def pairs(self, structure: Structure, start: int) -> Iterator[Pair]:
        if not self._fits(structure, self.anchor, start):
            return
        slots = [node.slot for node in self.nodes]
        for bound in self._bind(structure, {self.anchor: start}):
            if self._plays_both_parts(structure, bound):
                continue
            heads, tails = (self._mentions(structure, slots.index(slot), bound) for slot in ("head", "tail"))
            yield from ((head, tail) for head in heads for tail in tails)

    def _plays_both_parts(self, structure: Structure, bound: dict[int, int]) -> bool:
        """A participle's subjects may be read as doers or as done to, but not one as each."""
        ends = [token for place, token in bound.items() if self.nodes[place].slot in ("head", "tail")]
        both = [(label, True, end) for label in ("subj", "obj") for end in ends]
        return any(all(step in structure.steps.get(token, ()) for step in both) for token in bound.values())

    def _mentions(self, structure: Structure, place: int, bound: dict[int, int]) -> list[Mention]:
        return [each for each in structure.mentions[bound[place]] if self.nodes[place].admits(structure, each)]

    def _fits(self, structure: Structure, place: int, token: int) -> bool:
        node = self.nodes[place]
        if node.slot:
            return any(node.admits(structure, mention) for mention in structure.mentions.get(token, ()))
        return not node.keys.isdisjoint(structure.keys.get(token, ()))

    def _bind(self, structure: Structure, bound: dict[int, int]) -> Iterator[dict[int, int]]:
        if len(bound) == len(self.nodes):
            yield bound
            return
        link = self.links[len(bound) - 1]
        for label, down, token in structure.steps.get(bound[link.source], ()):
            followed = down == link.down and label in link.labels and token not in bound.values()
            if followed and self._fits(structure, link.target, token):
                yield from self._bind(structure, bound | {link.target: token})


@dataclass(frozen=True)
class WordRule:
    """Words and mentions in a row. Articles do not count, and a gap holds no bracket or date."""

    relation: str
    wording: Wording
    nodes: tuple[Node, ...]
    backs_up: bool
    """The wording has a graph rule too, so this one matters only where the sentence was parsed otherwise."""

    def pairs(self, structure: Structure, start: int) -> Iterator[Pair]:
        for bound in self._bind(structure, 0, start, {}):
            first, last = sorted(bound.values(), key=lambda mention: mention.first)
            if not self.backs_up or self._stand_alone(structure, first, last):
                yield bound["head"], bound["tail"]
            return

    def _stand_alone(self, structure: Structure, first: Mention, last: Mention) -> bool:
        """Not so in "the owner of Acme bought Beta" or "Acme bought Beta's debts"."""
        opener, closer = structure.node[first.root], structure.node[last.root]
        if self.nodes[0].slot and structure.dep[opener] in ("pobj", "conj", "appos"):
            return False
        emphatic = structure.tags[first.root] == "PRP$" and structure.lemmas[first.stop] == "own"
        if emphatic or is_idiom(structure, structure.parent[closer], closer):
            return False
        modifies = structure.dep[closer] in ("poss", "compound", "nmod", "amod", "npadvmod", "nummod", "nsubj")
        return not (self.nodes[-1].slot and modifies and structure.parent[closer] > closer)

    def _bind(
        self, structure: Structure, place: int, token: int, bound: dict[str, Mention]
    ) -> Iterator[dict[str, Mention]]:
        if place == len(self.nodes):
            yield bound
            return
        node, words = self.nodes[place], structure.sentence.words
        if token >= len(words):
            return
        if node.slot:
            for mention in structure.opening.get(token, ()):
                if node.admits(structure, mention):
                    more = bound if node.slot == "other" else bound | {node.slot: mention}
                    yield from self._bind(structure, place + 1, mention.stop, more)
        elif not node.keys:
            for stop in range(token, min(token + MAX_GAP + 1, len(words))):
                yield from self._bind(structure, place + 1, stop, bound)
                if words[stop] in ("(", ")") or structure.type(stop) == "DATE":
                    return
        elif structure.lemmas[token] in node.keys or f"={spelling(words[token])}" in node.keys:
            yield from self._bind(structure, place + 1, token + 1, bound)
        if place and structure.lemmas[token] in _ARTICLES:
            yield from self._bind(structure, place, token + 1, bound)


Rule = GraphRule | WordRule


def precision_of(rule: Rule) -> float:
    """How often the rule is right."""
    return rule.wording.precision * (_AGAINST_THE_PARSE if isinstance(rule, WordRule) and rule.backs_up else 1)
