"""Where an argument starts and ends: its subtree, less the asides that make tuples of their own."""

from kbbuilder.extractors.openie.clauses import Clauses
from kbbuilder.extractors.patterns.descriptions import PLACES
from kbbuilder.records import DATE

Span = tuple[int, int]
"""The first token, and one past the last."""

_ASIDES = {"relcl", "appos", "acl"}
_EDGES = {",", ".", ":", "-LRB-", "HYPH", "CC", "NFP"}


class Spans:
    def __init__(self, tree: Clauses) -> None:
        self.tree = tree
        size = len(tree.node)
        self.first, self.last = list(range(size)), list(range(size))
        """By node, the ends of its subtree."""
        for token, node in enumerate(tree.node):
            self.first[node], self.last[node] = min(self.first[node], token), max(self.last[node], token)
        self._own = list(zip(self.first, self.last, strict=True))
        self._aside = [size] * size
        """By node, where the first aside after it starts."""
        for node in reversed(tree.top_down):
            parent = tree.parent[node]
            self.first[parent] = min(self.first[parent], self.first[node])
            self.last[parent] = max(self.last[parent], self.last[node])
            if node > parent:
                start = self.first[node] if self._is_aside(node) else self._aside[node]
                self._aside[parent] = min(self._aside[parent], start)
        self._known: dict[tuple[int, int | None, bool], Span] = {}

    def of(self, node: int, *, without: int | None = None, alone: bool = False) -> Span:
        """A node's span, cut short of the branch that holds the token `without` and, if `alone`, of its conjuncts."""
        if without is not None and not self.first[node] <= without <= self.last[node]:
            without = None
        if (key := (node, without, alone)) not in self._known:
            self._known[key] = self._find(*key)
        return self._known[key]

    def _find(self, node: int, without: int | None, alone: bool) -> Span:
        tree = self.tree
        first, stop = self.first[node], self.last[node] + 1
        if tree.dep[node] != "ccomp":
            stop = min(stop, self._aside[node])
        for child in tree.children[node]:
            holds = without is not None and self.first[child] <= without <= self.last[child]
            if child < node and holds:
                first = self.last[child] + 1
            elif child > node and (holds or (alone and tree.dep[child] in ("conj", "cc"))):
                stop = min(stop, self.first[child])
        own_first, own_last = self._own[node]
        first, stop = min(first, own_first), max(stop, own_last + 1)
        while first < own_first and tree.tags[first] in _EDGES:
            first += 1
        while stop > own_last + 1 and tree.tags[stop - 1] in _EDGES:
            stop -= 1
        return first, stop

    def _is_aside(self, node: int) -> bool:
        """Whether a comma sets it off from its noun. "England" in "Leeds, England" is no aside."""
        tree, start = self.tree, self.first[node]
        return (
            tree.dep[node] in _ASIDES
            and "," in tree.sentence.words[start - 1 : start + 1]
            and tree.type(node) not in (DATE, *PLACES)
        )
