"""Where a relation has one value at a time, an entity's current facts are rivals. They are marked, never dropped."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from kbbuilder.graph.transaction import Transaction


class _Group(NamedTuple):
    entity: str
    relation: str
    symmetric: bool


class _Value(NamedTuple):
    claim: str
    entity: str
    date: str | None
    current: bool
    conflict: bool
    sentences: list[str]

    def rivals(self, other: "_Value") -> bool:
        """Not if one sentence gives both ("born in Lyon, France"), or if one date is part of the other."""
        if self.claim == other.claim or not (self.current and other.current):
            return False
        if self.date and other.date and (self.date.startswith(other.date) or other.date.startswith(self.date)):
            return False
        return set(self.sentences).isdisjoint(other.sentences)


def mark_conflicts(tx: Transaction, changed: Iterable[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Mark these claims and their rivals afresh. Returns the id and relation of each claim whose mark changed."""
    touched = {
        _Group(claim[end], claim["relation"], claim["symmetric"])
        for claim in changed
        if claim["single_value"]
        for end in (("head", "tail") if claim["symmetric"] else ("head",))
    }
    values = _values(tx, touched)
    far_ends = {group._replace(entity=each.entity) for group in touched if group.symmetric for each in values[group]}
    values |= _values(tx, far_ends - touched)
    contested = {one.claim for own in values.values() for one in own if any(map(one.rivals, own))}
    flipped = {
        value.claim: group.relation
        for group in touched
        for value in values[group]
        if value.conflict != (value.claim in contested)
    }
    if flipped:
        tx.run("facts/write_claims", claims=[{"kb_id": kb_id, "conflict": kb_id in contested} for kb_id in flipped])
    return list(flipped.items())


def _values(tx: Transaction, groups: Collection[_Group]) -> dict[_Group, list[_Value]]:
    found: dict[_Group, list[_Value]] = defaultdict(list)
    for group, *value in tx.run("facts/values", groups=[list(group) for group in groups]) if groups else ():
        found[_Group(*group)].append(_Value(*value))
    return found
