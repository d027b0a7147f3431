"""What a table of known facts says of a corpus, before any model is fitted.

The table is taken to be right but incomplete, and to list a fact whichever way the corpus words it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from math import log

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError
from kbbuilder.extractors.distant.claims import Claims
from kbbuilder.extractors.distant.instances import Pair, Instance, instances_of
from kbbuilder.extractors.learning import Material
from kbbuilder.extractors.protocol import Context
from kbbuilder.records import Arc, digest, pair_of

HOW_TO_IMPORT = "load a table with the columns head, relation and tail with `kbbuilder import facts.csv`"
_MAX_BAG = 24
_MAX_OTHER_ARCS = 15_000
_UNSEEN_PAIRS = 100
"""Added to a corpus's pairs, so that a wording stands out even in one that has little else."""
_CAUTIOUS_COVERAGE = 0.3


@dataclass(frozen=True)
class Survey:
    """One relation's instances, sorted by what is known of them."""

    table: Set[Pair]
    """The known pairs; of a symmetric relation, both ways round."""
    listed: Mapping[Pair, Sequence[Instance]]
    """The bags of the pairs in the table."""
    unknown: Mapping[Pair, Sequence[Instance]]
    refuted: Mapping[Pair, Sequence[Instance]]
    """A rival value of a single-valued relation, or a listed pair backwards."""
    misleading: Sequence[Instance]
    """They go with the relation, or with another, but do not state it. They are in no bag."""
    anchors: Set[Instance]
    """Those of listed pairs that the relation's own name, templates or patterns claim."""
    coverage: float
    """The estimated share of the stated facts that the table lists."""


def survey(
    context: Context, material: Material, least: int
) -> tuple[list[Instance], dict[str, Survey], dict[str, str]]:
    """The instances to learn from, a survey of each relation with `least` listed bags, and what the others lack."""
    relations = {name: each for name, each in sorted(context.config.relations.items()) if material.known.get(name)}
    if not relations:
        raise IdleError(f"no known fact names two entities of the documents; {HOW_TO_IMPORT}")
    known = {pair_of(*pair) for name in relations for pair in material.known[name]}
    instances = _sample(instances_of(material.arcs, relations), known)
    claims = Claims(context, instances, material.known)
    surveys, lacking = {}, {}
    for name, relation in relations.items():
        found = _survey(name, relation, material, [each for each in instances if each.fits(relation)], claims)
        if len(found.listed) >= least:
            surveys[name] = found
        else:
            lacking[name] = (
                f"{len(found.listed)} of its {len(material.known[name])} known pairs share a sentence that could state "
                f"it, and {least} are needed; add facts or documents, and check its head and tail types"
            )
    if not surveys:
        raise IdleError("; ".join(f"{name}: {reason}" for name, reason in lacking.items()))
    return instances, surveys, lacking


def _sample(instances: Iterable[Instance], known: Set[Pair]) -> list[Instance]:
    """Whole bags, bounded in size and number, in which a sentence that was copied many times counts once."""
    bags: dict[Pair, dict[object, Arc]] = defaultdict(dict)
    resolved = [instance for instance in instances if all(instance.pair)]
    for arc in sorted((instance.arc for instance in resolved), key=lambda arc: (arc.rank, arc.kb_id)):
        if len(bag := bags[pair_of(*arc.pair)]) < _MAX_BAG:
            bag.setdefault((arc.sentence.key, arc.head.first, arc.tail.first), arc)
    kept: set[str] = set()
    room = _MAX_OTHER_ARCS
    for pair in sorted(bags, key=digest):
        if pair in known or room > 0:
            kept.update(arc.kb_id for arc in bags[pair].values())
            room -= 0 if pair in known else len(bags[pair])
    chosen = (instance for instance in resolved if instance.arc.kb_id in kept)
    return sorted(chosen, key=lambda each: (each.arc.document, each.arc.sentence.start, each.arc.kb_id, each.inverse))


def _survey(name: str, relation: Relation, material: Material, instances: list[Instance], claims: Claims) -> Survey:
    def bag_of(pair: Pair) -> Pair:
        return pair_of(*pair) if relation.symmetric else pair

    table = set(map(bag_of, material.known[name]))
    heads = {entity for pair in table for entity in _heads(pair, relation)}
    in_table = [instance for instance in instances if bag_of(instance.pair) in table]
    anchors = {instance for instance in in_table if name in claims.of(instance)}
    # "Born in Leeds, England" does not contradict a table that says Leeds.
    agreed = {(head, each.wording) for each in in_table if each.wording for head in _heads(each.pair, relation)}
    rivals = {
        each
        for each in instances
        if bag_of(each.pair) not in table and name not in claims.of(each)
        for head in _heads(each.pair, relation)
        if head in heads and (head, each.wording) not in agreed
    }
    doubted = _contradicted(_pairs_by_wording(in_table), _pairs_by_wording(rivals), relation.single_value)
    kin = claims.akin(name)
    # A relation that the config says nothing about may be any of the others.
    is_understood = bool(relation.patterns or kin) or len({instance.pair for instance in anchors}) > 1
    listed, unknown, refuted = (defaultdict[Pair, list[Instance]](list) for _ in range(3))
    misleading = []
    for instance in instances:
        pair, claimants = bag_of(instance.pair), claims.of(instance)
        is_anothers = is_understood and claimants and not claimants & kin
        if name not in claimants and (is_anothers or instance.wording in doubted):
            misleading.append(instance)
        elif pair in table:
            listed[pair].append(instance)
        elif pair[::-1] in table or (relation.single_value and instance in rivals):
            refuted[pair].append(instance)
        else:
            unknown[pair].append(instance)
    if relation.symmetric:
        table |= {(tail, head) for head, tail in table}
    return Survey(table, dict(listed), dict(unknown), dict(refuted), misleading, anchors, _coverage(listed, unknown))


def _heads(pair: Pair, relation: Relation) -> tuple[str, ...]:
    return pair if relation.symmetric else pair[:1]


def _pairs_by_wording(instances: Iterable[Instance]) -> Counter[str]:
    return Counter(wording for wording, _ in {(each.wording, pair_of(*each.pair)) for each in instances} if wording)


def _contradicted(agree: Counter[str], differ: Counter[str], single_value: bool) -> set[str]:
    """The wordings that name another tail than the table's more often than chance allows, given the best wording.

    A statement of a single-valued relation hardly ever does, so one or two people who have moved give "born in" away.
    With several values to a head, a true wording does so too, and it takes more.
    """
    from scipy.stats import betabinom

    recurring = sorted(wording for wording, count in agree.items() if count > 1)
    if not recurring:
        return set()
    best = min(recurring, key=lambda wording: (differ[wording] + 1) / (agree[wording] + differ[wording] + 2))
    slips, hits, level = (0.2, 10, 0.1) if single_value else (1, 4, 0.05)
    shape = slips + differ[best], hits + agree[best]
    suspects = (wording for wording in recurring if differ[wording] and wording != best)
    return {each for each in suspects if betabinom.sf(differ[each] - 1, agree[each] + differ[each], *shape) < level}


def _coverage(listed: Mapping[Pair, Sequence[Instance]], unknown: Mapping[Pair, Sequence[Instance]]) -> float:
    """The share of listed pairs among those with the most telling wordings, which are taken to state the relation.

    Elkan and Noto's label frequency. If it were too low, every guess would be believed, so weak evidence has a floor.
    """
    inside, outside = (_pairs_by_wording(each for bag in bags.values() for each in bag) for bags in (listed, unknown))
    rate = len(listed) / (len(listed) + len(unknown) + _UNSEEN_PAIRS)
    recurring = (wording for wording, count in inside.items() if count > 1)
    surprise = {wording: _surprise(inside[wording], outside[wording], rate) for wording in recurring}
    best = max(surprise.values(), default=0)
    telling = {wording for wording, value in surprise.items() if value > best / 3}
    if not telling:
        return 1.0
    hits, misses = (
        sum(any(each.wording in telling for each in bag) for bag in bags.values()) for bags in (listed, unknown)
    )
    explained = hits / len(listed)
    is_firm = (hits >= 5 and explained >= 0.6) or (explained >= 0.2 and _surprise(hits, misses, rate) >= 8)
    return max(hits / (hits + misses), 0 if is_firm else _CAUTIOUS_COVERAGE)


def _surprise(hits: int, misses: int, rate: float) -> float:
    """How much better their own share of hits explains these counts than `rate` does: a log likelihood ratio."""
    share = hits / (hits + misses)
    if share <= rate:
        return 0.0
    return hits * log(share / rate) + (misses * log((1 - share) / (1 - rate)) if misses else 0)
