"""The facts that merely follow from stated ones. They are true, but a labeller does not list them."""

from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

E = TypeVar("E", bound=Hashable)

SYMMETRIC = ("spouse", "sibling", "partners_with", "competes_with", "merged_with")
_SAME_WAY = {
    "has_ceo": ("~works_for", "~leads"),
    "leads": ("works_for", "member_of", "member_of_party"),
    "plays_for": ("works_for", "member_of"),
    "member_of_party": ("member_of",),
    "headquartered_in": ("located_in",),
    "capital_of": ("located_in",),
    "owned_by": ("~has_stake_in", "part_of"),
    "won": ("took_part_in",),
}
"""`~` swaps the head and the tail."""
_IN_PLACE = ("located_in", "headquartered_in", "born_in", "died_in", "lives_in")
_THROUGH = {(name, "located_in") for name in _IN_PLACE} | {
    ("part_of", "part_of"),
    ("owned_by", "owned_by"),
    ("works_for", "part_of"),
    ("member_of", "part_of"),
}
"""What holds of a thing holds of what that lies in or belongs to."""


def implied(facts: Iterable[tuple[E, str, E]]) -> set[tuple[E, str, E]]:
    """These facts, each a head, a relation and a tail, and all that follow from them."""
    known = set(facts)
    while new := set(_one_step(known)) - known:
        known |= new
    return known


def _one_step(facts: set[tuple[E, str, E]]) -> Iterator[tuple[E, str, E]]:
    for head, relation, tail in facts:
        if relation in SYMMETRIC:
            yield tail, relation, head
        for other in _SAME_WAY.get(relation, ()):
            yield (tail, other[1:], head) if other[0] == "~" else (head, other, tail)
        for middle, second, end in facts:
            if middle == tail and end != head and (relation, second) in _THROUGH:
                yield head, relation, end
