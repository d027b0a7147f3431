"""Joins surnames, first names and clipped names to the fuller names of their document."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import (
    CONNECTIVES,
    FIRST_NAMES,
    GROUPS,
    HEADS,
    KINDS,
    ORG,
    PERSON,
    PLACES,
    RELATIVES,
    TRADES,
    realm,
)
from kbbuilder.english.personal_names import personal_name, shortens
from kbbuilder.english.spelling import core_of, head_of, legal_form
from kbbuilder.records import UNKNOWN
from kbbuilder.text.linking.clues import is_relative
from kbbuilder.text.linking.discourse import SUBJECTS, Referent, Spot

MAX_HOSTS = 32
"""A word that is part of more names than this identifies none of them."""
MAX_FORMS = 8
MAX_WORDS = 10
FORGOTTEN = 12
"""After this many sentences, a namesake no longer competes with one who was named since."""
MISTYPED = 0.1
"""A short name joins a fuller one with this chance of being of its realm. A known place or a namesake needs half."""
_NOUNS = frozenset({*HEADS, *KINDS, "house", "church"})


class _Host:
    """A referent that shorter names may stand for."""

    def __init__(self, referent: Referent) -> None:
        self.referent = referent
        self.forms = list(dict.fromkeys([referent.name, *(spot.mention.text for spot in referent.spots)]))[:MAX_FORMS]
        self.start = referent.start
        self.lines = sorted({spot.line.number for spot in referent.spots})
        self.is_relative = any(map(is_relative, referent.spots))

    def distance(self, line: int) -> float:
        """How many sentences back it was last named in full."""
        at = bisect_left(self.lines, line + 1)
        return line - self.lines[at - 1] if at else float("inf")


def join_short_forms(referents: Sequence[Referent], topic: Referent | None) -> None:
    """Longest names first, so that each finds its fuller forms already settled."""
    hosts: dict[str, list[_Host]] = defaultdict(list)
    present = [referent for referent in referents if (referent.spots or referent.titled) and not referent.legal_form]
    for referent in sorted(present, key=lambda one: (one is not topic, -len(core_of(one.name)), one.start)):
        core = core_of(referent.name)
        if len(core) > MAX_WORDS:
            continue
        if not referent.given and not referent.qualifier and referent is not topic:
            pool = hosts.get(personal_name(referent.name).words[-1], [])
            fitting = [host for host in pool[:MAX_HOSTS] if _may_stand_for(referent, host, topic)]
            if len(pool) > MAX_HOSTS:
                referent.vague = referent.type == PERSON and len(core) == 1
            elif fitting:
                _share_out(referent, fitting, topic)
        if (referent.spots or referent.titled) and not referent.vague and referent.type not in GROUPS:
            host = _Host(referent)
            words = {word for form in host.forms for word in (*core_of(form), *personal_name(form).nickname)}
            for word in words.union(*(personal_name(form).words for form in host.forms)):
                hosts[word].append(host)


def _may_stand_for(short: Referent, host: _Host, topic: Referent | None) -> bool:
    full = host.referent
    core = core_of(short.name)
    if core == core_of(full.name):
        return not full.spots
    if short.type in GROUPS and all(spot.dep in ("amod", "compound") for spot in short.spots):
        return False
    if full.type == PERSON:
        name = personal_name(short.name)
        if len(name.words) > 1 and (_is_other_person(short, host) or (short.is_surely_typed and short.type != PERSON)):
            return False
        if host.is_relative and short.start < host.start:
            # In "Pryce married Helen Pryce", the surname was someone else's first.
            return False
        return any(shortens(name, personal_name(form)) for form in host.forms)
    if legal_form(short.name) and legal_form(full.name):
        return False
    if (short.type in GROUPS and full is not topic) or well_known.look_up(short.name):
        return False
    if len(core) > 1 and _without_country(core_of(full.name)) == core:
        return True
    if short.start < host.start:
        return False
    return any(_clips(short, core_of(form), full, full is topic) for form in host.forms)


def _without_country(words: tuple[str, ...]) -> tuple[str, ...]:
    """The Secret Service is the US Secret Service of its document."""
    for size in (2, 1):
        known = well_known.look_up(start := " ".join(words[:size]).upper()) or well_known.behind(start)
        if known and known.rank == "country":
            return words[size:]
    return words


def _is_other_person(short: Referent, host: _Host) -> bool:
    """Fathers and sons share names, but one person is not named twice in a sentence, nor introduced as a relative."""
    together = any(host.distance(spot.line.number) == 0 for spot in short.spots[:MAX_HOSTS])
    is_kin = any(map(is_relative, short.spots[:MAX_HOSTS]))
    return together or (is_kin != host.is_relative and (is_kin or short.start < host.start))


def _clips(short: Referent, words: tuple[str, ...], full: Referent, is_topic: bool) -> bool:
    """Acme for Acme Robotics, the Commission for the Trade Commission, the Otters for the Leeds Otters."""
    core, first = core_of(short.name), short.spots[0]
    if len(core) >= len(words) or first.line.number == (full.spots[0].line.number if full.spots else -1):
        return False
    spots = short.spots[:MAX_FORMS]
    has_article = any(spot.before == "the" or spot.mention.text.lower().startswith("the ") for spot in spots)
    leads = is_topic and first.dep in SUBJECTS
    before, after = words[: -len(core)], words[len(core) :]
    if len(core) == 1 and core[0] in _NOUNS:
        is_head = core[0] == head_of(words) or (core[0] == words[0] and after[0] in ("against", "on"))
        return is_head and (has_article or core[0] in ("parliament", "congress"))
    if core == words[: len(core)] and core[-1] not in CONNECTIVES:
        if full.type in PLACES:
            return leads or after == ("islands",) or (has_article and after in (("river",), ("mountains",), ("hotel",)))
        is_clipped = TRADES.issuperset(after) or (len(core) > 1 and after[0] == "of" and head_of(core) in _NOUNS)
        return leads or (is_clipped and full.type in (ORG, UNKNOWN) and short.type not in PLACES)
    if core == words[-len(core) :] and CONNECTIVES.isdisjoint(before):
        if full.type in PLACES or short.type in PLACES:
            return is_topic and len(core) > 1 and short.type in PLACES and full.type in PLACES
        return has_article or (is_topic and len(core) > 1)
    return False


def _share_out(short: Referent, hosts: list[_Host], topic: Referent | None) -> None:
    """Give each mention of the short name to its host. Those that could be either of two get no entity."""
    usual = {sort: short.chance(sort) for sort in (realm(host.referent.type) for host in hosts)}
    is_known = well_known.look_up(short.name) is not None
    has_namesake = any(_has_namesake(short, host) for host in hosts)
    is_surname = not (is_known or has_namesake) and all(_is_surname_of(short, host) for host in hosts)
    kept: list[Spot] = []
    torn: list[Spot] = []
    is_introduced = False
    for spot in sorted(short.spots, key=lambda spot: spot.mention.start):
        sort = max(usual, key=spot.chance)
        is_typed_by_user = spot.chance(spot.realm) >= 1
        chances = [spot.chance(sort)] if is_known or is_typed_by_user else [spot.chance(sort), usual[sort]]
        is_likely = fmean(chances) >= 0.5 if is_known or has_namesake else max(chances) >= MISTYPED
        fitting = [host for host in hosts if is_likely and realm(host.referent.type) == sort]
        if sum(spot.types.values()) < MISTYPED or (is_surname and not is_typed_by_user):
            fitting = hosts
        is_introduced = is_introduced or _is_newcomer(spot, hosts)
        if is_introduced or not fitting:
            kept.append(spot)
        elif host := _choose(spot, fitting, topic):
            host.referent.take(spot)
        else:
            torn.append(spot)
    short.spots = kept
    short.retype()
    vague = Referent(short.name, hosts[0].referent.type, vague=True)
    for spot in torn:
        vague.take(spot)


def _is_surname_of(short: Referent, host: _Host) -> bool:
    """In "Pryce bought it", the verb suggests a firm. It is the Owen Pryce before it."""
    is_last = host.referent.type == PERSON and core_of(short.name) == personal_name(host.referent.name).words[-1:]
    return is_last and host.start < short.start and not legal_form(short.name)


def _has_namesake(short: Referent, host: _Host) -> bool:
    """In "Owen Pryce founded Pryce", the short name is shown to be a firm's as well."""
    others = (spot for spot in short.spots if spot.realm != realm(PERSON))
    return host.referent.type == PERSON and not all(host.distance(spot.line.number) for spot in others)


def _is_newcomer(spot: Spot, hosts: list[_Host]) -> bool:
    """In "Kern's son, Tom" and "a waiter called Tom", a first name is not that of a Tom who was named before."""
    if len(spot.core) > 1 or not (is_relative(spot) or spot.before in ("called", "named")):
        return False
    surnames = {other.core[-1] for other in spot.line.names[:MAX_HOSTS] if other is not spot}
    names = [personal_name(host.referent.name).words for host in hosts]
    is_family = any(host.is_relative or name[-1] in surnames for host, name in zip(hosts, names, strict=True))
    return not is_family and all(name[0] == spot.core[0] for name in names)


def _choose(spot: Spot, hosts: list[_Host], topic: Referent | None) -> _Host | None:
    hosts = [host for host in hosts if not spot.gender or host.referent.gender in (None, spot.gender)]
    if len(hosts) < 2:
        is_kin = hosts and hosts[0].referent is topic and spot.before in RELATIVES
        return hosts[0] if hosts and not is_kin else None
    word, line = spot.core[-1], spot.line.number
    preferences: tuple[Callable[[_Host], bool], ...] = (
        lambda host: spot.gender is not None and host.referent.gender == spot.gender,
        lambda host: word not in FIRST_NAMES and personal_name(host.referent.name).words[-1] == word,
        lambda host: word in FIRST_NAMES and personal_name(host.referent.name).words[0] == word,
        lambda host: host.referent is topic,
        lambda host: host.start < spot.mention.start,
        lambda host: word not in FIRST_NAMES and not host.is_relative,
    )
    for prefers in preferences:
        hosts = [host for host in hosts if prefers(host)] or hosts
    nearest, *others = sorted(hosts, key=lambda host: host.distance(line))
    return nearest if all(other.distance(line) > nearest.distance(line) + FORGOTTEN for other in others) else None
