"""Declares a discovered cluster as a relation. Only its core is used, and of that only the wordings that recur."""

from itertools import chain, zip_longest
from typing import Any

from kbbuilder.config import Relation, builtin_relations, relationship_type
from kbbuilder.errors import InputError, UsageError
from kbbuilder.extractors.discovery.candidates import Candidate
from kbbuilder.extractors.discovery.profile import Profile
from kbbuilder.records.discovery import Adoption
from kbbuilder.usecases.discovery.discover import Discovery, varied
from kbbuilder.usecases.querying.entity_lookup import lookup, pair_for

MAX_SEEDS = 10


def adopt(discovery: Discovery, number: int, name: str | None, reverse: bool, extend: bool) -> Adoption:
    from kbbuilder.config.editing import add_to_relation

    if reverse and name is None:
        raise UsageError("a reversed cluster needs a name, since its own reads the other way")
    members = _core(discovery, number)
    profile = Profile(members, reverse=reverse)
    name = profile.name if name is None else name.strip()
    if not (name.isprintable() and any(map(str.isalnum, name))):
        raise UsageError(f"{name!r} cannot name a relation; use letters, digits and underscores, as in {profile.name}")
    declared = {relationship_type(own): own for own in discovery.config.relations}.get(relationship_type(name))
    if declared and not extend:
        raise UsageError(
            f"the relation {declared!r} is already declared, and was left as it is. "
            "Give the cluster another name, or add its patterns and seeds to that relation with --extend"
        )
    if extend and not declared:
        raise UsageError(
            f"there is no relation {name!r} to extend; the relations are {', '.join(discovery.config.relations)}"
        )
    if name == profile.builtin and not declared:
        relation = builtin_relations()[name]
        path = add_to_relation(discovery.folder, name, {"builtin": True})
        return Adoption(name, False, relation.head, relation.tail, (), (), path, builtin=True)
    if declared:
        name, relation = declared, discovery.config.relations[declared]
        profile = _aligned(discovery, profile, declared, is_told=reverse)
    else:
        relation = Relation(head=profile.head, tail=profile.tail)
    patterns = [pattern for pattern in profile.patterns if pattern not in relation.patterns]
    seeds = [
        seed for seed in _seeds(discovery, profile, relation) if seed not in relation.seeds + relation.negative_seeds
    ]
    if not (declared or patterns or seeds):
        raise InputError(
            f"cluster {number} gives no pattern and no seed; declare the relation in kbbuilder.toml yourself"
        )
    types: dict[str, Any] = {"head": relation.head, "tail": relation.tail}
    if declared:  # Without this key, a table could put a relation of the user's own in the built-in one's place.
        types = {"builtin": True} if relation.builtin else {}
    path = add_to_relation(discovery.folder, name, {**types, "patterns": patterns, "seeds": [*map(list, seeds)]})
    return Adoption(name, bool(declared), relation.head, relation.tail, tuple(patterns), tuple(seeds), path)


def _core(discovery: Discovery, number: int) -> list[Candidate]:
    saved = discovery.saved()
    if not 1 <= number <= len(saved.clusters):
        raise UsageError(f"there is no cluster {number}; the last discovery found {len(saved.clusters)}")
    rows, core = saved.clusters[number - 1]
    alive = discovery.members(saved, rows[:core])
    if not alive:
        raise InputError(
            f"the sentences of cluster {number} have been removed or changed; run `kbbuilder discover` again"
        )
    return [alive[row] for row in rows if row in alive]


def _aligned(discovery: Discovery, profile: Profile, name: str, *, is_told: bool) -> Profile:
    """The cluster, turned round if the relation's labels or types show that it reads the other way."""
    relation, turned = discovery.config.relations[name], Profile(profile.members, reverse=True)

    def fits(each: Profile) -> bool:
        accepted = sum(relation.accepts(head.type, tail.type) for head, tail in map(each.arguments, each.members))
        return 2 * accepted > len(each.members)

    arcs = discovery.stored([(each, profile.is_inverse(each)) for each in profile.members])
    is_inverse = any(match.relation == name and match.inverse for match in discovery.matches(arcs))
    choices = [profile] if is_told else [turned] if is_inverse else [profile, turned]
    if chosen := next(filter(fits, choices), None):
        return chosen
    found, wanted = (
        [" or ".join(types) or "anything" for types in (each.head, each.tail)] for each in (profile, relation)
    )
    raise UsageError(
        f"the cluster joins {' to '.join(found)}, but {name} joins {' to '.join(wanted)}; nothing was changed"
    )


def _seeds(discovery: Discovery, profile: Profile, relation: Relation) -> list[tuple[str, str]]:
    """Typical pairs, from each wording in turn, whose names lead `train` back to the same two entities."""
    turns = chain(*zip_longest(*([members for _, members in profile.recurring] or [list(profile.members)])))
    readings = [(each, profile.is_inverse(each)) for each in turns if each]
    arcs = [arc for _, arc in varied(discovery.stored(readings))]
    called = discovery.database.read(lookup, {name for arc in arcs for name in (arc.head, arc.tail)})
    clear = (
        arc for arc in arcs if pair_for(relation, called[arc.head], called[arc.tail]) == (arc.head_id, arc.tail_id)
    )
    pairs = dict.fromkeys((arc.head, arc.tail) for arc in clear)
    return [pair for pair in pairs if "".join(pair).isprintable()][:MAX_SEEDS]
