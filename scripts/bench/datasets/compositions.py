"""What follows from two facts that share an entity. The starter GNN is taught these, and measured beside them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

from .implications import SYMMETRIC

E = TypeVar("E", bound=Hashable)

_WITHIN = ("located_in", "capital_of")
PLACES = {(first, second): "located_in" for first in (*_WITHIN, "headquartered_in") for second in _WITHIN}
COMPOSITIONS = PLACES | {
    **{(first, second): first for first in ("born_in", "died_in", "lives_in") for second in _WITHIN},
    ("part_of", "part_of"): "part_of",
    ("owned_by", "owned_by"): "owned_by",
    ("works_for", "part_of"): "works_for",
    ("part_of", "performed_by"): "performed_by",
    ("child_of", "~child_of"): "sibling",
    ("sibling", "sibling"): "sibling",
    ("sibling", "child_of"): "child_of",
}
"""`~` reads a fact from its tail to its head."""


def composed(
    facts: Iterable[tuple[E, str, E]], rules: dict[tuple[str, str], str] = COMPOSITIONS
) -> set[tuple[E, str, E]]:
    """These facts and all that follow from them, with the symmetric ones both ways round."""
    known = set(facts)
    while True:
        known |= {(tail, name, head) for head, name, tail in known if name in SYMMETRIC}
        leaving = defaultdict(list)
        for head, name, tail in known:
            leaving[head].append((name, tail))
            leaving[tail].append((f"~{name}", head))
        new = {
            (head, rules[first, second], end)
            for head, first, middle in known
            for second, end in leaving[middle]
            if end != head and (first, second) in rules
        }
        if new <= known:
            return known
        known |= new
