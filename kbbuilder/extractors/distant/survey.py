"""What a table of known facts says of a corpus, before any model is fitted.

The table is taken to be right but incomplete, and to list a fact whichever way the corpus words it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError
from kbbuilder.extractors.distant.claims import Claims
from kbbuilder.extractors.distant.instances import Instance, Pair, instances_of
from kbbuilder.extractors.distant.wordings import Bags, contradicted, estimate_coverage, pairs_by_wording
from kbbuilder.extractors.features import wording_of
from kbbuilder.extractors.kinship import akin
from kbbuilder.extractors.learning import Material
from kbbuilder.extractors.protocol import Context
from kbbuilder.records import Arc, digest, pair_of

HOW_TO_IMPORT = "load a table with the columns head, relation and tail with `kbbuilder import facts.csv`"
_MAX_BAG = 24
_MAX_OTHER_ARCS = 15_000
_ENOUGH_PAIRS = 100
"""A smaller table is topped up with presumed pairs, or a model would learn its few sentences by heart."""


@dataclass(frozen=True)
class Survey:
    """One relation's instances, sorted by what is known of them."""

    table: Set[Pair]
    """The known pairs; of a symmetric relation, both ways round."""
    listed: Bags
    """The bags of the pairs in the table."""
    presumed: Bags
    """Of some unlisted pairs, the instances that are worded and typed just as the most telling listed ones are."""
    unknown: Bags
    refuted: Bags
    """A rival value of a single-valued relation, or a listed pair backwards."""
    misleading: Sequence[Instance]
    """They go with the relation, or with another, but do not state it. They are in no bag."""
    anchors: Set[Instance]
    """Those of listed pairs that the relation's own name, templates or patterns claim."""
    coverage: float
    """The estimated share of the stated facts that the table lists."""
    telling: Set[str]
    """The wordings that are taken to state the relation, if the evidence for any is firm."""

    def explaining(self, bag: Sequence[Instance]) -> Sequence[Instance]:
        return _explaining(bag, self.anchors)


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
        kin = akin(name, relation, context.config.relations) - {name}
        found = _survey(name, relation, material, [each for each in instances if each.fits(relation)], claims, kin)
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


def _survey(
    name: str, relation: Relation, material: Material, instances: list[Instance], claims: Claims, kin: Set[str]
) -> Survey:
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
    doubted = contradicted(pairs_by_wording(in_table), pairs_by_wording(rivals), relation.single_value)
    struck = material.struck_wordings(name, relation.symmetric)
    # A relation that the config says nothing about may be any of the others.
    is_understood = (
        bool(relation.builtin or relation.patterns or kin) or len({instance.pair for instance in anchors}) > 1
    )
    listed, unknown, refuted = (defaultdict[Pair, list[Instance]](list) for _ in range(3))
    misleading = []
    for instance in instances:
        pair, claimants = bag_of(instance.pair), claims.of(instance)
        is_anothers = is_understood and claimants and not claimants & kin
        is_struck = bool(struck) and wording_of(instance.arc, instance.inverse) in struck
        if is_struck or (name not in claimants and (is_anothers or instance.wording in doubted)):
            misleading.append(instance)
        elif pair in table:
            listed[pair].append(instance)
        elif pair[::-1] in table or (relation.single_value and instance in rivals):
            refuted[pair].append(instance)
        else:
            unknown[pair].append(instance)
    if relation.symmetric:
        table |= {(tail, head) for head, tail in table}
    coverage, telling = estimate_coverage(listed, unknown)
    needed = (each for bag in listed.values() for each in _explaining(bag, anchors))
    usual = {(each.wording, each.types) for each in needed if each.wording in telling}
    presumed: dict[Pair, list[Instance]] = {}
    for pair in sorted(unknown, key=digest):
        alike = [each for each in unknown[pair] if (each.wording, each.types) in usual]
        if alike and len(listed) + len(presumed) < _ENOUGH_PAIRS:
            presumed[pair] = alike
            del unknown[pair]
    return Survey(table, dict(listed), presumed, dict(unknown), dict(refuted), misleading, anchors, coverage, telling)


def _explaining(bag: Sequence[Instance], anchors: Set[Instance]) -> Sequence[Instance]:
    """The instances that may be why a pair is listed. Beside an anchor, no other is needed."""
    return [each for each in bag if each in anchors] or bag


def _heads(pair: Pair, relation: Relation) -> tuple[str, ...]:
    return pair if relation.symmetric else pair[:1]
