"""Reads a document once, resolving its pronouns and its descriptions, such as "the company", as they come.

These rules choose a referent because they abstain where the starter would guess. The starter then weighs their choice.
"""

from collections.abc import Sequence

from kbbuilder.english.name_lexicon import (
    EITHER,
    GROUPS,
    HONORIFICS,
    KINDS,
    PEOPLE,
    PERSON,
    RELATIVES,
    SYNONYMS,
    realm,
)
from kbbuilder.records import UNKNOWN, Mention
from kbbuilder.text.linking.certainty import Certainty
from kbbuilder.text.linking.clues import type_of_noun
from kbbuilder.text.linking.discourse import SUBJECTS, Line, Referent, Spot
from kbbuilder.text.linking.pronouns import GENDERS, PLURAL, THING, antecedent, first_person
from kbbuilder.text.linking.salience import Salience

_GENERAL = frozenset({"company", "firm", "group", "organization", "organisation", "band", "club", "city", "film"})
"""Nouns that may describe a name of their type although the text has not said what it is."""
_HARMLESS_ADJECTIVES = frozenset({"new", "young", "entire", "whole"})


def resolve_anaphora(lines: Sequence[Line], topic: Referent | None, certainty: Certainty) -> None:
    salience = Salience(topic, _opener(lines))
    for line in lines:
        for token, tag in enumerate(line.sentence.tags):
            if spot := line.covering.get(token):
                if token == spot.mention.root:
                    _read_mention(spot, salience, certainty)
            elif tag in ("NN", "NNS") or token in line.roles:
                _read_noun(line, token, salience)
            elif line.word(token) == "one" and line.sentence.deps[token] in SUBJECTS:
                salience.note(Referent("", PERSON, vague=True), line, token)
        for spot in line.spots:
            if spot.mention.kind == "pronoun" and not spot.referent:
                spot.referent = first_person(spot)


def _opener(lines: Sequence[Line]) -> Referent | None:
    """The subject of the first sentence, if the document names nothing else of its sort."""
    subjects = (spot.referent for line in lines[:1] for spot in line.names if spot.dep in SUBJECTS)
    if (opener := next(subjects, None)) is None:
        return None
    others = (spot.referent for line in lines for spot in line.names if spot.referent is not opener)
    return None if any(other and realm(other.type) == realm(opener.type) for other in others) else opener


def _read_mention(spot: Spot, salience: Salience, certainty: Certainty) -> None:
    line, token = spot.line, spot.mention.root
    is_pronoun = spot.mention.kind == "pronoun"
    if is_pronoun and not spot.referent:
        spot.referent = antecedent(spot, salience, certainty)
    if spot.referent and spot.referent.type not in GROUPS:
        salience.note(spot.referent, line, token, least=0.7 if is_pronoun else 0)
        if line.dependents(token, "conj"):
            salience.note(Referent("", PLURAL, vague=True), line, token)
    elif is_pronoun and (gender := GENDERS.get(line.word(token))):
        # Whoever this was is still being talked about.
        salience.note(Referent("", PERSON, gender=gender, vague=True), line, token)


def _read_noun(line: Line, token: int, salience: Salience) -> None:
    """Resolve a common noun as a description, or else note it as a rival for the pronouns that follow."""
    sentence, noun = line.sentence, line.word(token)
    dep = sentence.deps[line.anchor(token)]
    if dep not in (*SUBJECTS, "dobj", "pobj", "poss", "dative") or _is_named(line, token):
        return
    if dep in SUBJECTS and line.dependents(sentence.heads[token], *SUBJECTS)[-1:] > [line.anchor(token)]:
        # "The daughter of a judge, she was born in Leeds."
        return
    first = _description_start(line, token)
    referent = _described(line, token, salience) if first is not None else None
    if first is not None and referent and not referent.vague:
        _add_description(line, first, token, referent)
    elif sentence.tags[token] in ("NNS", "NNPS"):
        referent = Referent("", PLURAL, vague=True)
    elif noun in PEOPLE or token in line.roles:
        if dep == "pobj" and line.word(sentence.heads[line.anchor(token)]) in ("as", "of", "for"):
            return
        gender = PEOPLE.get(noun, EITHER)
        referent = Referent("", PERSON, gender=None if gender == EITHER else gender, nouns={noun}, vague=True)
    else:
        referent = referent or Referent("", KINDS.get(noun, THING), nouns={noun}, vague=True)
    if referent.type != THING or dep != "pobj":
        salience.note(referent, line, token)


def _is_named(line: Line, token: int) -> bool:
    """Whether the noun only describes a name beside it: "the company Acme", "Acme, a company"."""
    sentence = line.sentence
    beside = [*line.dependents(token, "appos"), token + 1]
    if token in line.roles:
        beside += (token + 2, token + 3) if token + 1 in line.roles or line.word(token + 1) in HONORIFICS else ()
    if sentence.deps[token] == "appos":
        beside.append(sentence.heads[token])
    return any((spot := line.covering.get(other)) and spot.mention.kind == "name" for other in beside)


def _description_start(line: Line, token: int) -> int | None:
    """Where "the company" starts, unless more words say which: "the company that", "the parent company"."""
    sentence = line.sentence
    first = token - 2 if line.word(token - 1) in _HARMLESS_ADJECTIVES else token - 1
    if line.word(first) not in ("the", "this") or sentence.tags[token] == "NNS" or line.word(token) in RELATIVES:
        return None
    if line.word(token + 1) in ("of", "that", "which", "who", "where", "-") or line.dependents(token, "acl"):
        return None
    return None if any(at in line.covering for at in range(first, token + 1)) else first


def _described(line: Line, token: int, salience: Salience) -> Referent | None:
    noun = line.word(token)
    kind = PERSON if token in line.roles else type_of_noun(noun)
    synonyms = SYNONYMS.get(noun, frozenset({noun}))
    if kind == PERSON and line.sentence.deps[token] not in (*SUBJECTS, "poss"):
        return None
    subject = line.subject_of(line.sentence.heads[token]) if line.sentence.deps[token] not in SUBJECTS else None
    holder = line.covering.get(subject) if subject is not None else None

    def fit(referent: Referent) -> float:
        if holder and holder.referent is referent and line.sentence.deps[token] != "poss":
            return 0
        if not synonyms.isdisjoint(referent.nouns) and (kind or referent is salience.topic or referent.vague):
            return 1 if (kind == PERSON) == (referent.type == PERSON) else 0
        if referent.vague or noun not in _GENERAL or not KINDS.keys().isdisjoint(referent.nouns):
            return 0
        is_untyped = referent.type == UNKNOWN and (referent is salience.topic or referent is salience.opener)
        return 0.6 if referent.type == kind else 0.3 if is_untyped else 0

    found = salience.best(line, token, fit, reach=4, floor=0.06)
    if found and noun in KINDS and KINDS.keys().isdisjoint(found.nouns):
        found.nouns.add(noun)
        if not found.vague and found.type == UNKNOWN:
            found.type, found.firm = KINDS[noun], True
    return found


def _add_description(line: Line, first: int, token: int, referent: Referent) -> None:
    sentence = line.sentence
    start, end = sentence.starts[first], min(sentence.end, sentence.starts[token] + len(sentence.words[token]))
    text = " ".join(sentence.words[first : token + 1])
    spot = Spot(Mention(start, end, first, token + 1, token, text, referent.type, "description"), line)
    spot.referent = referent
    line.spots.append(spot)
    line.covering.update(dict.fromkeys(range(first, token + 1), spot))
