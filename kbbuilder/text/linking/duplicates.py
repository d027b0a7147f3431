"""Suggests entities that may be one. Only those that share a block are compared, so the work grows linearly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import combinations, product

from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import GROUPS, PERSON, PLACES, TRADES, realm
from kbbuilder.english.personal_names import personal_name, shortens
from kbbuilder.english.spelling import core_of, initials_of, is_acronym
from kbbuilder.records import CONCEPT, UNKNOWN, VALUES, Entity
from kbbuilder.text.linking.keys import split_qualifier

MAX_BLOCK = 25
"""What more entities than this share says nothing about any two of them."""


class _Profile:
    __slots__ = ("aliases", "core", "entity", "name", "qualifier")

    def __init__(self, entity: Entity) -> None:
        self.entity = entity
        self.name, self.qualifier = split_qualifier(entity.name)
        if entity.type in PLACES and ", " in self.name:
            self.name, _, self.qualifier = self.name.partition(", ")
        self.core = core_of(self.name)
        # A surname or a clipped name is an alias only within its own document.
        self.aliases = {core for core in map(core_of, entity.aliases) if not set(core) <= set(self.core)}

    def blocks(self) -> Iterator[tuple[str, str]]:
        joined = "".join(self.core)
        yield from (("name", "".join(core)) for core in {self.core, *self.aliases})
        if is_acronym(self.name):
            yield "initials", joined
        if self.entity.type == PERSON:
            words = personal_name(self.name).words
            yield "surname", words[-1]
            yield "initial and surname", f"{words[0][:1]} {words[-1]}"
        else:
            yield from (("initials", letters) for letters in initials_of(self.core) if len(letters) > 2)
            yield "stem", " ".join(word for word in self.core if word not in TRADES)
        if len(joined) >= 7:
            # One slip of the pen leaves one half of a name intact.
            half = min(8, len(joined) // 4 * 2)
            yield "start", joined[: max(4, half)]
            yield "end", joined[-max(4, half) :]


def likely_duplicates(entities: Iterable[Entity]) -> Iterator[tuple[str, str, float, str]]:
    """Pairs of ids, each with a score from 0 to 1 and a reason: the likeliest first, whatever the order of input."""
    blocks: dict[tuple[str, str], list[_Profile]] = defaultdict(list)
    for entity in entities:
        if entity.type not in VALUES:
            profile = _Profile(entity)
            for block in set(profile.blocks()):
                if block[1] and len(blocks[block]) <= MAX_BLOCK:
                    blocks[block].append(profile)
    found = {}
    for members in blocks.values():
        if len(members) <= MAX_BLOCK:
            for one, other in combinations(sorted(members, key=lambda member: member.entity.kb_id), 2):
                pair = one.entity.kb_id, other.entity.kb_id
                if pair not in found and pair[0] != pair[1] and (likeness := _compare(one, other)):
                    found[pair] = likeness
    for pair in sorted(found, key=lambda pair: (-found[pair][0], pair)):
        yield *pair, *found[pair]


def partial_names(entities: Iterable[Entity]) -> Iterator[tuple[str, str]]:
    """Pairs of ids where the first name starts or ends the second, as "Ferrovial" ends "Grupo Ferrovial"."""
    profiles = [_Profile(entity) for entity in entities if entity.type not in VALUES]
    whole: dict[tuple[str, ...], list[_Profile]] = defaultdict(list)
    longer: dict[tuple[str, ...], list[_Profile]] = defaultdict(list)
    for profile in profiles:
        whole[profile.core].append(profile)
    for profile in profiles:
        core = profile.core
        for part in {part for at in range(1, len(core)) for part in (core[:at], core[at:])} & whole.keys():
            longer[part].append(profile)
    for part, fuller in longer.items():
        if max(len(fuller), len(whole[part])) <= MAX_BLOCK and not TRADES.issuperset(part):
            pairs = product(whole[part], fuller)
            yield from ((short.entity.kb_id, full.entity.kb_id) for short, full in pairs if _may_shorten(short, full))


def _may_shorten(short: _Profile, full: _Profile) -> bool:
    types = {short.entity.type, full.entity.type} - {UNKNOWN}
    if _are_told_apart(short, full) or well_known.look_up(short.name) or types & {*GROUPS, *PLACES}:
        return False
    if full.entity.type == PERSON:  # Words before a name may be a title. Those after it, as "II", make another person.
        return len(short.core) > 1 and full.core[-len(short.core) :] == short.core
    return short.entity.type != PERSON or len(short.core) == 1


def _are_told_apart(one: _Profile, other: _Profile) -> bool:
    return bool((one.qualifier and other.qualifier) or (one.entity.external_id and other.entity.external_id))


def _compare(one: _Profile, other: _Profile) -> tuple[float, str] | None:
    types = {one.entity.type, other.entity.type}
    if _are_told_apart(one, other):
        return None
    if "".join(one.core) == "".join(other.core):
        return _same_name(one, other, types)
    if len({realm(kind) for kind in types - {UNKNOWN}}) > 1 or (CONCEPT in types and len(types) > 1):
        return None
    if (well_known.look_up(one.name) and well_known.look_up(other.name)) or 0 < len(types & GROUPS) < len(types):
        return None
    if one.core in other.aliases or other.core in one.aliases:
        return 0.85, "one's name is the other's alias"
    for short, full in ((one, other), (other, one)):
        if PERSON not in types and is_acronym(short.name) and "".join(short.core) in initials_of(full.core):
            return 0.6, "acronym"
        if PERSON in types and shortens(personal_name(short.name), personal_name(full.name)):
            return (0.75, "shorter form of the name") if len(short.core) > 1 else (0.3, "surname or first name alone")
        rest = full.core[len(short.core) :]
        if PERSON not in types and rest and full.core[: len(short.core)] == short.core and TRADES.issuperset(rest):
            return 0.6, "shorter form of the name"
    return (0.65, "similar spelling") if _is_misspelt(one.core, other.core) else None


def _same_name(one: _Profile, other: _Profile, types: set[str]) -> tuple[float, str] | None:
    if one.qualifier or other.qualifier:
        return (0.3 if well_known.look_up(one.name) else 0.7), "same name, one with a qualifier"
    if one.core != other.core:
        return 0.9, "same name, spaced differently"
    if len(types) > 1:
        return (0.4 if well_known.look_up(one.name) else 0.8), "same name, another type"
    if one.name == other.name and PERSON not in types:
        return 0.8, "same name and type"
    return 0.35, "same short name in different documents"


def _is_misspelt(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether the names differ slightly in one word, and that word is no number, initial or ordinal."""
    differing = [(ours, theirs) for ours, theirs in zip(one, other, strict=False) if ours != theirs]
    if len(one) != len(other) or len(differing) != 1:
        return False
    ours, theirs = differing[0]
    is_word = min(len(ours), len(theirs)) >= 5 and (ours + theirs).isalpha()
    return (
        is_word
        and ours[0] == theirs[0]
        and SequenceMatcher(None, ours, theirs).ratio() >= (0.8 if len(one) > 1 else 0.9)
    )
