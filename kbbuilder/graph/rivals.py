"""Where there is one holder at a time, claims are rivals: a later one ends an earlier one, and two at once conflict.

This finds the claims that a change bears on, and has `succession` judge them afresh. Facts are marked, never dropped.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from kbbuilder.graph import succession
from kbbuilder.graph.history import Row
from kbbuilder.graph.succession import Ending, Holder
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.qualifiers import before, is_date

MAX_RIVALS = 32
"""A claim is compared with this many of the best supported in its contest, and as many of the latest."""


class Contest(NamedTuple):
    """The claims that share this entity compete."""

    entity: str
    relation: str
    ends: tuple[str, ...]
    """At which of their ends they have it."""
    post: str | None


def contests_of(claim: Row) -> list[Contest]:
    """An inference neither ends nor contests what a sentence states."""
    if claim["inferred"]:
        return []
    relation, found = claim["relation"], []
    if claim["symmetric"] and (claim["single_value"] or claim.get("single_head")):
        return [Contest(claim[end], relation, ("head", "tail"), None) for end in ("head", "tail")]
    if claim["single_value"]:
        found.append(Contest(claim["head"], relation, ("head",), None))
    if claim.get("single_head") and (claim.get("post") or not claim.get("keep_title")):
        found.append(Contest(claim["tail"], relation, ("tail",), claim.get("post")))
    return found


class Contests:
    """The believed claims of some contests, read as they are needed."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self.claims: dict[str, Row] = {}
        self._members: dict[Contest, list[str]] = {}
        self._leading: dict[Contest, list[str]] = {}
        self._statements: dict[str, set[str]] = {}
        self._dates: dict[str, str | None] = {}
        self._chained: set[tuple[str, str, str]] = set()
        self.holders: dict[str, Holder] = {}

    def around(self, claims: Iterable[Row]) -> set[str]:
        """Reads the contests of these claims, and returns the ids of all their members."""
        wanted = {contest for claim in claims for contest in contests_of(claim)}
        if new := [contest for contest in wanted if contest not in self._members]:
            self._read(new)
        return {kb_id for contest in wanted for kb_id in self._members[contest]}

    def _read(self, contests: Sequence[Contest]) -> None:
        self._members |= {contest: [] for contest in contests}
        for place, claim, date in self._tx.run("facts/contests", contests=[each._asdict() for each in contests]):
            if contests[place] in contests_of(claim):
                self.add(claim)
                self._members[contests[place]].append(claim["kb_id"])
                self._dates[claim["kb_id"]] = date
        contested = [contest for contest in contests if len(self._members[contest]) > 1]
        if not contested:
            return
        for contest in contested:
            own = [self.holders[kb_id] for kb_id in sorted(self._members[contest])]
            ranked = (sorted(own, key=key)[-MAX_RIVALS:] for key in (lambda each: each.support, _latest))
            self._leading[contest] = sorted({each.kb_id for best in ranked for each in best})
        ids = {kb_id for contest in contested for kb_id in self._members[contest]} - self._statements.keys()
        self._statements |= {kb_id: {*own} for kb_id, own in self._tx.run("facts/statements", ids=list(ids))}
        values = {
            (self.claims[kb_id]["tail"], contest.relation)
            for contest in contested
            if contest.ends == ("head",)
            for kb_id in self._members[contest]
        }
        self._chained.update(map(tuple, self._tx.run("facts/next_steps", values=list(values)) if values else ()))

    def add(self, claim: Row) -> None:
        if claim["kb_id"] not in self.claims:
            self.claims[claim["kb_id"]] = claim
            self.holders[claim["kb_id"]] = succession.holder_of(claim)

    def rivals(self, kb_id: str) -> list[str]:
        return sorted(
            {
                other
                for contest in contests_of(self.claims[kb_id])
                for other in self._leading.get(contest, ())
                if other != kb_id and not self._can_share(kb_id, other)
            }
        )

    def _can_share(self, kb_id: str, other_id: str) -> bool:
        """Whether two claims can hold at once.

        They can if one sentence gives both alike, as of joint owners; if one is a share of half or less; if one value
        leads to the other, as a parent does to its own parent; or if one date lies within the other.
        """
        one, other = self.claims[kb_id], self.claims[other_id]
        date, other_date = self._dates.get(kb_id), self._dates.get(other_id)
        if date and other_date and not (before(date, other_date) or before(other_date, date)):
            return True
        if any((each.get("share") or 1) <= 0.5 for each in (one, other)):
            return True
        step = one["tail"], one["relation"], other["tail"]
        if one["head"] == other["head"] and not one["symmetric"] and {step, step[::-1]} & self._chained:
            return True
        return not self._statements[kb_id].isdisjoint(self._statements[other_id])


def _latest(holder: Holder) -> str:
    return max((*holder.history.seen, *(date for date, _ in holder.history.starts)), default="")


def settle(tx: Transaction, before: Collection[Row], after: Collection[Row]) -> list[tuple[str, str]]:
    """Believed claims have been written in place of others. Returns the id and relation of each that this changes."""
    contests = Contests(tx)
    judged = [claim for claim in after if claim.get("ends_with")] + _dependants(tx, before, after)
    due = contests.around([*before, *after, *judged]) | {claim["kb_id"] for claim in judged}
    for claim in judged:
        contests.add(dict(claim))
    claims = contests.claims
    near = due | contests.around([claims[kb_id] for kb_id in due])
    contests.around([claims[kb_id] for kb_id in near])
    changes: dict[str, Row] = defaultdict(dict)

    def change(kb_id: str, values: Row) -> None:
        if differing := {key: value for key, value in values.items() if claims[kb_id].get(key) != value}:
            changes[kb_id] |= differing
            claims[kb_id] |= differing

    rivals = {kb_id: contests.rivals(kb_id) for kb_id in near}
    endings = _endings(tx, [claims[kb_id] for kb_id in due if claims[kb_id].get("ends_with")])
    for kb_id in due:
        claim = claims[kb_id]
        if not claim.get("permanent") and not _is_of_earlier_format(claim):
            others = [contests.holders[other] for other in rivals[kb_id]]
            found = succession.standing(contests.holders[kb_id], others, endings[kb_id])
            change(kb_id, succession.properties(found, claim))
    standings = {kb_id: succession.standing_of(claim) for kb_id, claim in claims.items()}
    for kb_id in near:
        change(kb_id, {"conflict": any(succession.overlap(standings[kb_id], standings[o]) for o in rivals[kb_id])})
    if changes:
        tx.run("facts/update_claims", claims=[own | {"kb_id": kb_id} for kb_id, own in changes.items()])
    return [(kb_id, claims[kb_id]["relation"]) for kb_id in changes]


def _is_of_earlier_format(claim: Row) -> bool:
    """Its documents have yet to be labelled again, so why it is former is not known."""
    return bool(claim["former"] and not (claim.get("history") or claim.get("bounds")))


def _dependants(tx: Transaction, before: Collection[Row], after: Collection[Row]) -> list[Row]:
    """The claims of other contests that these bear on: those that a death ends, and both ends of a new chain."""
    deaths = {(claim["head"], claim["relation"]) for claim in (*before, *after) if claim.get("ending")}
    turned = {claim["kb_id"] for claim in before} ^ {claim["kb_id"] for claim in after}
    steps = [
        [claim["head"], claim["relation"], claim["tail"]]
        for claim in (*before, *after)
        if claim["kb_id"] in turned and claim["single_value"] and not claim["symmetric"]
    ]
    rows = tx.run("facts/ended_with", endings=list(deaths)) if deaths else []
    rows += tx.run("facts/shortcuts", steps=steps) if steps else []
    return [claim for (claim,) in rows]


def _endings(tx: Transaction, claims: Sequence[Row]) -> dict[str, list[Ending]]:
    asked = {
        claim["kb_id"]: [(claim[end], relation) for end in ("head", "tail") for relation in claim["ends_with"]]
        for claim in claims
    }
    found = defaultdict(list)
    keys = list({key for own in asked.values() for key in own})
    for key, kb_id, by, support in tx.run("facts/endings", keys=keys) if keys else ():
        found[tuple(key)].append(Ending(kb_id, by if is_date(by or "") else None, support))
    return defaultdict(list, {kb_id: [each for key in own for each in found[key]] for kb_id, own in asked.items()})


def in_conflict_with(tx: Transaction, kb_id: str) -> list[str]:
    contests = Contests(tx)
    if kb_id not in contests.around(claim for claim, _ in tx.run("facts/claims", ids=[kb_id])):
        return []
    own = succession.standing_of(contests.claims[kb_id])
    return [
        each
        for each in contests.rivals(kb_id)
        if succession.overlap(own, succession.standing_of(contests.claims[each]))
    ]
