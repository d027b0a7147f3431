"""The type of a name that no clue settles. Its mentions vote: by the pipeline's guess, their frames and their lists."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isqrt

from kbbuilder.records import UNKNOWN
from kbbuilder.text.linking import well_known
from kbbuilder.text.linking.discourse import Spot
from kbbuilder.text.linking.frames import fitting_types
from kbbuilder.text.linking.lexicon import (
    CONNECTIVES,
    FIRMS,
    FIRST_NAMES,
    GPE,
    GROUPS,
    HEADS,
    KINDS,
    ORG,
    PERSON,
    PLACES,
    SURNAMES,
    TRADES,
)
from kbbuilder.text.linking.spelling import core_of, is_acronym

GUESS = 2
FRAME = 3
SURE_NEIGHBOUR = 3
NEIGHBOUR = 1
SPELLING = 4
"""The weights of the votes. Frames and neighbours vote at each mention."""
_NOT_SURNAMES = frozenset({*CONNECTIVES, *HEADS, *KINDS, *TRADES})
_ALSO_PEOPLE = frozenset({"Jordan", "Austin", "Washington", "Hamilton", "Houston", "Cleveland", "Georgia", "Columbus"})


def likeliest_type(name: str, spots: Sequence[Spot]) -> str:
    """`UNKNOWN`, which fits any relation, when the context rules out the guess but leaves several types open."""
    guesses = Counter(spot.mention.type for spot in spots if spot.mention.type != UNKNOWN)
    words, entry = core_of(name), well_known.look_up(name)
    if entry and not (could_be_person(name) and guesses[PERSON] * 2 > len(spots)):
        return entry.type
    votes: Counter[str] = Counter()
    for kind, count in guesses.items():
        # A pipeline repeats its mistakes, so a guess gains little from being repeated.
        votes[kind] = GUESS * count // isqrt(guesses.total())
    for spot in spots:
        for kind, weight in _votes(spot):
            votes[kind] += weight
    if (len(words) > 1 and words[-1] in TRADES) or (words[0] in FIRMS and not guesses.keys() & {"LOC", "PRODUCT"}):
        votes[ORG] += SPELLING
    if all(_has_article(spot) for spot in spots) or (is_acronym(name) and PERSON not in guesses):
        del votes[PERSON]
    if not is_acronym(name) and looks_personal(words, spots):
        if len(words) == 1 and guesses.keys() <= {PERSON, ORG}:
            return PERSON
        votes[PERSON] += SPELLING if len(words) > 1 else NEIGHBOUR
    best = [kind for kind, count in votes.items() if count == max(votes.values())]
    guessed = sorted((kind for kind in guesses if kind in best), key=lambda kind: kind == PERSON and len(words) == 1)
    return guessed[0] if guessed else best[0] if len(best) == 1 else UNKNOWN


def could_be_person(name: str) -> bool:
    """Whether people bear this name too, if it is a known one."""
    entry = well_known.look_up(name)
    return entry is None or entry.name in _ALSO_PEOPLE or entry.name.lower() in FIRST_NAMES


def looks_personal(words: tuple[str, ...], spots: Sequence[Spot]) -> bool:
    if any(spot.before == "the" for spot in spots) or len(words) > 3 or not _NOT_SURNAMES.isdisjoint(words[1:]):
        return False
    is_work = any(spot.mention.type in ("WORK_OF_ART", "EVENT", "FAC", "LOC") for spot in spots)
    return not is_work and (words[0] in FIRST_NAMES or words[-1] in SURNAMES)


def _votes(spot: Spot) -> Iterator[tuple[str, int]]:
    guess = spot.mention.type
    if guess in GROUPS and (spot.dep not in ("nsubj", "dobj", "pobj") or spot.core[-1].endswith("s")):
        return
    for kind in fitting_types(spot):
        yield guess if _covers(kind, spot) else kind, FRAME
    if _follows_place(spot):
        yield guess if _covers(GPE, spot) else GPE, FRAME
    for other in _listed_with(spot):
        entry = well_known.look_up(other.mention.text)
        sure = other.clue or (entry and entry.type)
        if (kind := sure or other.mention.type) in (PERSON, ORG, GPE) and (sure or kind != PERSON or guess == UNKNOWN):
            yield guess if _covers(kind, spot) else kind, SURE_NEIGHBOUR if sure == GPE else NEIGHBOUR


def _covers(kind: str, spot: Spot) -> bool:
    """Whether a context that suits this type suits the mention's own type as well."""
    guess = spot.mention.type
    if kind == GPE:
        # One can move to a firm as well.
        if guess == ORG and (is_acronym(spot.mention.text) or spot.before == "the"):
            return True
        return guess in PLACES and (guess != "FAC" or len(spot.core) > 1)
    return (
        kind == ORG
        and guess in ("PRODUCT", "WORK_OF_ART", "FAC", "EVENT")
        and spot.dep in ("dobj", "nsubjpass", "conj")
    )


def _has_article(spot: Spot) -> bool:
    """People take none, unless they stand for their family or modify a noun."""
    return spot.before == "the" and spot.dep in ("nsubj", "nsubjpass", "dobj", "pobj") and spot.core[-1][-1] != "s"


def _follows_place(spot: Spot) -> bool:
    """Whether it continues an address: "in Ponda, Goa"."""
    earlier = spot.line.covering.get(spot.mention.first - 2) if spot.before == "," else None
    return earlier is not None and earlier.clue in PLACES and spot.dep in ("appos", "conj") and len(spot.core) < 3


def _listed_with(spot: Spot) -> list[Spot]:
    """The names on either side of it in a coordination."""
    line, root = spot.line, spot.mention.root
    tokens = line.dependents(root, "conj") + ([line.sentence.heads[root]] if spot.dep == "conj" else [])
    return [other for token in tokens if (other := line.covering.get(token)) and other.mention.kind == "name"]
