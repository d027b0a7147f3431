"""Finds what a document is about: what its title names, or else what its first sentence defines."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from kbbuilder.english import well_known
from kbbuilder.english.lexicon import ROLES
from kbbuilder.english.name_lexicon import (
    CONNECTIVES,
    FIRST_NAMES,
    GPE,
    GROUPS,
    HEADS,
    HONORIFICS,
    KINDS,
    ORG,
    PAPERWORK,
    PARTICLES,
    PERSON,
    PLACES,
)
from kbbuilder.english.personal_names import personal_name, shortens
from kbbuilder.english.spelling import core_of, head_of, legal_form, tidy, words_of
from kbbuilder.records import UNKNOWN
from kbbuilder.text.linking.clues import defines
from kbbuilder.text.linking.discourse import SUBJECTS, Line, Referent, Spot
from kbbuilder.text.linking.grouping import gender_of
from kbbuilder.text.linking.keys import split_qualifier

MAX_TITLE_WORDS = 12
MAX_QUALIFIER_WORDS = 4
OPENING = 3
"""The sentences in which a document introduces its subject."""


def find_topic(title: str | None, lines: Sequence[Line]) -> Referent | None:
    """The document's subject, renamed after its title. If the text never names it, a referent with no spots."""
    opening = [spot for line in lines[:OPENING] for spot in line.names]
    defined = next((spot for spot in opening[:2] if spot.line.number < 2 and defines(spot)), None)
    name, qualifier = split_qualifier(tidy((title or "").replace("_", " ")))
    if qualifier and len(qualifier.split()) > MAX_QUALIFIER_WORDS:
        name = ""
    if not name or len(words_of(name)) > MAX_TITLE_WORDS:
        return defined.referent if defined else None
    honorific, _, rest = name.partition(" ")
    if honorific.lower().rstrip(".") in HONORIFICS and any(spot.core == core_of(rest) for spot in opening[:1]):
        name = rest if " " in rest else name
    town, _, region = name.partition(", ")
    names = [spot for line in lines for spot in line.names]
    exact = next((spot for spot in names if spot.core == core_of(name)), None)
    if defined and exact and exact.referent is not defined.referent and _resembles(name, defined):
        exact = None if exact.line is defined.line else exact
        if exact and exact.referent and defined.referent and not exact.referent.given:
            defined.referent.absorb(exact.referent)
    if (
        _is_name(region)
        and not exact
        and (place := next((spot for spot in opening if spot.core == core_of(town)), None))
    ):
        topic = place.referent
        if topic and topic.type != PERSON:
            around = well_known.container(region)
            topic.qualifier, topic.titled = well_known.qualifier(town, around) if around else region, True
            topic.type = topic.type if topic.is_surely_typed or topic.type in PLACES else GPE
            return topic
    spot = exact or next((spot for spot in opening[:2] if _is_lead(spot, defined) and _resembles(name, spot)), None)
    topic = spot.referent if spot else _unnamed(name, qualifier, lines, names)
    if topic is None:
        return defined.referent if defined else None
    if name.islower() or name.isupper() or len(words_of(name)) < len(words_of(exact.mention.text if exact else "")):
        topic.name = exact.mention.text if exact else topic.name
    else:
        topic.name = name
    topic.titled = True
    if qualifier:
        _qualify(topic, qualifier)
    return topic


def _is_lead(spot: Spot, defined: Spot | None) -> bool:
    return spot.mention.type not in GROUPS and (spot is defined or spot.dep in SUBJECTS or spot.mention.first == 0)


def _is_name(title: str) -> bool:
    """Whether a title is spelt like a name. A headline has a verb in lower case, or goes on too long."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\b\d+\w*|['’]\w+|-\w+", "", title))
    small = CONNECTIVES | PARTICLES
    capitalised = all(not word[0].islower() or word in small for word in words)
    return bool(words) and capitalised and not PAPERWORK.intersection(words_of(title)[-1:] + words_of(title)[:1])


def _resembles(title: str, spot: Spot) -> bool:
    """Whether the name that opens a document is a longer or shorter form of its title."""
    if not _is_name(title) or spot.referent is None:
        return False
    if spot.referent.type == PERSON:
        short, full = personal_name(title), personal_name(spot.mention.text)
        if shortens(short._replace(seat=(), generation=""), full._replace(generation="")):
            return len(short.words) > 1 or defines(spot)
        if defines(spot) and len(short.words) <= 4 and short.words[-1] in full.words:
            return True
    if not defines(spot):
        return False
    ours, theirs = core_of(title), spot.core
    if spot.referent.type != PERSON and len(ours) < len(theirs) and set(ours) <= set(theirs):
        return not well_known.look_up(title)
    return SequenceMatcher(None, " ".join(ours), " ".join(theirs)[:200]).ratio() >= 0.85


def _unnamed(name: str, qualifier: str | None, lines: Sequence[Line], names: Sequence[Spot]) -> Referent | None:
    """The subject of a text that says only "she" or "Curie", leaving the full name to its title."""
    if not _is_name(name) or not lines:
        return None
    words = core_of(name)
    opener = lines[0].word(0)
    lowered = {word for line in lines[: OPENING * 4] for word in line.sentence.words if word.islower()}
    noun = words_of(qualifier)[-1] if qualifier else ""
    kind = PERSON if noun in ROLES else KINDS.get(noun)
    if not kind and len(words) <= 4 and (legal_form(name) or (len(words) > 1 and HEADS.get(head_of(words)) == ORG)):
        kind = ORG
    if not kind and 2 <= len(words) <= 4 and not lowered.intersection(set(words) - PARTICLES - CONNECTIVES):
        own = personal_name(name).words
        spelt = {spot.core for spot in names}
        # A headline in capitals, "Ann Lee Joins Acme", holds names that the text has apart.
        is_headline = any(words[:stop] in spelt for stop in range(2, len(words)))
        is_headline = is_headline or (words[:1] in spelt and words[0] not in FIRST_NAMES)
        by_surname = any(spot.core == own[-1:] and spot.mention.type == PERSON for spot in names)
        by_pronoun = opener in ("he", "she", "his", "her", "born") and len(words) <= 3
        if not is_headline and (by_surname or by_pronoun):
            kind = PERSON
    if not kind and len(words) <= 3 and lowered.isdisjoint(words) and not any(spot.core[0] in words for spot in names):
        kind = None if any(word.endswith(("s", "ed")) for word in words[1:-1]) else _unnamed_thing(lines[0])
    if not kind:
        return None
    return Referent(name, kind, gender=gender_of(name) if kind == PERSON else None)


def _unnamed_thing(line: Line) -> str | None:
    """The type of what a text is about that opens with "The company" or "It was founded"."""
    deps, tags = line.sentence.deps, line.sentence.tags
    if line.word(0) == "the" and deps[1:2] in (("nsubj",), ("nsubjpass",)) and line.word(2) != "of":
        return ORG if line.word(1) in ("company", "firm", "band", "club") else None
    is_described = tags[2:3] == ("VBN",) or line.word(2) in ("a", "an")
    return UNKNOWN if line.word(0) == "it" and line.word(1) in ("is", "was") and is_described else None


def _qualify(topic: Referent, qualifier: str) -> None:
    noun = words_of(qualifier)[-1]
    if noun in PAPERWORK or noun in ("copy", "disambiguation") or (noun.isdecimal() and len(noun) < 4):
        return
    if core_of(qualifier) in {spot.core for spot in topic.spots}:
        return
    around = well_known.container(qualifier) if topic.type in PLACES else None
    topic.qualifier = well_known.qualifier(topic.name, around) if around else qualifier
