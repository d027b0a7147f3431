"""Resolves pronouns and descriptions such as "the company", in one pass. Where two referents are close, it abstains."""

from collections.abc import Sequence

from kbbuilder.records import UNKNOWN, Mention
from kbbuilder.text.linking.clues import type_of_noun
from kbbuilder.text.linking.discourse import SUBJECTS, Line, Referent, Spot
from kbbuilder.text.linking.lexicon import (
    EITHER,
    GROUPS,
    KINDS,
    ORG,
    PEOPLE,
    PERSON,
    PLACES,
    RELATIVES,
    SPEECH,
    SYNONYMS,
)
from kbbuilder.text.linking.salience import Salience

_GENDERS = dict.fromkeys(("he", "him", "his", "himself"), "male") | dict.fromkeys(
    ("she", "her", "hers", "herself"), "female"
)
_IT = ("it", "its", "itself")
_THEY = ("they", "them", "their", "theirs", "themselves")
_I = ("i", "me", "my", "mine", "myself")
_WE = ("we", "us", "our", "ours", "ourselves")
_PLURAL, _THING = "plural", "thing"
"""The types of referents that are only common nouns."""
_COLLECTIVES = SYNONYMS["band"] | SYNONYMS["club"]
_ANY_ORGANISATION = frozenset({"company", "firm", "group", "organization", "organisation", "business", "band", "club"})
_IMPERSONAL = frozenset({"seem", "appear", "happen", "turn", "rain", "snow"})
_HARMLESS_ADJECTIVES = frozenset({"new", "young", "latter", "entire", "whole"})


def resolve_anaphora(lines: Sequence[Line], topic: Referent | None) -> None:
    salience = Salience(topic)
    for line in lines:
        for token, tag in enumerate(line.sentence.tags):
            spot = line.covering.get(token)
            if spot is None:
                if tag in ("NN", "NNS") or token in line.roles:
                    _read_noun(line, token, salience)
            elif token == spot.mention.root:
                if spot.mention.kind == "pronoun" and not spot.referent:
                    spot.referent = _antecedent(spot, salience)
                if spot.referent and spot.referent.type not in GROUPS:
                    salience.note(spot.referent, line, token, least=0.7 if spot.mention.kind == "pronoun" else 0)
                    if line.dependents(token, "conj"):
                        salience.note(Referent("", _PLURAL, vague=True), line, token)
                elif line.word(token) in _GENDERS:
                    # Whoever this was is still being talked about.
                    unknown = Referent("", PERSON, gender=_GENDERS[line.word(token)], vague=True)
                    salience.note(unknown, line, token)
        for spot in line.spots:
            if spot.mention.kind == "pronoun" and not spot.referent and line.word(spot.mention.root) in (*_I, *_WE):
                spot.referent = _speaker(spot)


def _antecedent(spot: Spot, salience: Salience) -> Referent | None:
    line, token = spot.line, spot.mention.root
    word = line.word(token)
    subject = line.subject_of(line.sentence.heads[token]) if spot.dep not in SUBJECTS else None
    holder = line.covering.get(subject) if subject is not None else None
    # The "him" of "Tom met him" is not Tom, while the "his" of "Tom met his aunt" probably is.
    is_object = spot.dep in ("dobj", "dative", "pobj") and not word.endswith(("self", "selves"))
    barred = holder.referent if holder and is_object and _same_clause(line, token, holder.mention.root) else None
    favoured = None if is_object else subject
    if spot.dep in SUBJECTS and line.sentence.deps[verb := line.sentence.heads[token]] in ("ccomp", "advcl", "conj"):
        favoured = line.subject_of(line.sentence.heads[verb])
    if favoured is not None and favoured > token and (ahead := _looks_ahead(spot, favoured)):
        return ahead

    def fit(referent: Referent) -> float:
        return 0 if referent is barred else _agreement(word, referent)

    if word in _GENDERS:
        found = salience.best(line, fit, reach=6, floor=0.02, favoured=favoured)
        if found and not found.vague:
            found.gender = _GENDERS[word]
            if found.type != PERSON:
                found.type, found.firm = PERSON, True
        return found
    if word in _THEY or (word in _IT and not _is_pleonastic(line, token)):
        return salience.best(line, fit, reach=2, floor=0.24, favoured=favoured)
    return None


def _agreement(pronoun: str, referent: Referent) -> float:
    """How well a pronoun suits a referent, from 0 to 1."""
    kind = referent.type
    if pronoun in _GENDERS:
        if kind == PERSON:
            return 1 if referent.gender == _GENDERS[pronoun] else 0 if referent.gender else 0.8
        # An untyped name that acts as a subject may be a person whom the pipeline missed.
        acts = kind == UNKNOWN and not referent.firm and referent.spots and referent.spots[0].dep in SUBJECTS
        return 0.5 if acts else 0
    if pronoun in _IT:
        return 0 if kind in (PERSON, _PLURAL) else 0.6 if kind in PLACES and not referent.nouns else 1
    if kind == ORG:
        return 1 if not _COLLECTIVES.isdisjoint(referent.nouns) or referent.name.endswith("s") else 0.6
    return 1 if kind == _PLURAL else 0


def _same_clause(line: Line, token: int, subject: int) -> bool:
    verb = next((head for head in line.ancestors(token) if line.sentence.tags[head].startswith("VB")), None)
    return verb is not None and line.sentence.heads[subject] == line.anchor(verb)


def _looks_ahead(spot: Spot, subject: int) -> Referent | None:
    """In "After his release, Kern moved", the pronoun is the subject that follows."""
    line, word = spot.line, spot.line.word(spot.mention.root)
    ahead = line.covering.get(subject)
    if spot.dep in SUBJECTS and line.sentence.deps[line.sentence.heads[spot.mention.root]] != "advcl":
        return None
    if any(other.mention.kind == "name" and other.referent and _agreement(word, other.referent) >= 0.8
           for token in range(max(0, spot.mention.root - 20), spot.mention.root) if (other := line.covering.get(token))):  # fmt: skip
        return None
    is_subject = ahead is not None and subject not in line.ancestors(spot.mention.root)
    return (
        ahead.referent if ahead and is_subject and ahead.referent and _agreement(word, ahead.referent) >= 0.8 else None
    )


def _is_pleonastic(line: Line, token: int) -> bool:
    """The "it" of "it is likely that" and "made it hard to" stands for nothing."""
    sentence = line.sentence
    verb = sentence.heads[token]
    if line.word(token) != "it":
        return False
    if sentence.deps[token] not in SUBJECTS:
        return sentence.lemmas[verb] in ("make", "find")
    if sentence.lemmas[verb] in _IMPERSONAL and not line.dependents(verb, "prep"):
        return True
    clauses = [child for child in line.dependents(verb, "ccomp", "xcomp") if child > verb]
    if sentence.deps[token] == "nsubjpass":
        return any(sentence.deps[clause] == "ccomp" for clause in clauses)
    if sentence.lemmas[verb] in ("be", "take", "become", "remain"):
        return bool(clauses) or line.word(verb + 1) in ("not", "time", "unclear")
    return sentence.tags[verb].startswith("JJ")


def _speaker(spot: Spot) -> Referent | None:
    """Who says "I" or "we" in a quotation that its own sentence attributes."""
    line, token = spot.line, spot.mention.root
    marks = [at for at, word in enumerate(line.lower[:200]) if word in ('"', "“", "”")]
    if token >= 200 or sum(at < token for at in marks) % 2 == 0:
        return None
    verbs = [
        verb
        for verb, lemma in enumerate(line.sentence.lemmas[:200])
        if lemma in SPEECH and line.sentence.tags[verb].startswith("VB") and sum(at < verb for at in marks) % 2 == 0
    ]
    subjects = line.dependents(verbs[0], "nsubj") if len(verbs) == 1 else []
    speaker = line.covering.get(subjects[0]) if subjects else None
    wanted = PERSON if line.word(token) in _I else ORG
    return speaker.referent if speaker and speaker.referent and speaker.referent.type == wanted else None


def _read_noun(line: Line, token: int, salience: Salience) -> None:
    """Resolve a common noun as a description, or else note it as a rival for the pronouns that follow."""
    sentence, noun = line.sentence, line.word(token)
    dep = sentence.deps[line.anchor(token)]
    if dep not in (*SUBJECTS, "dobj", "pobj", "poss", "dative") or _is_named(line, token):
        return
    first = _description_start(line, token)
    referent = _described(line, token, salience) if first is not None else None
    if first is not None and referent and not referent.vague:
        _add_description(line, first, token, referent)
    elif sentence.tags[token] in ("NNS", "NNPS"):
        referent = Referent("", _PLURAL, vague=True)
    elif noun in PEOPLE or token in line.roles:
        if dep == "pobj" and line.word(sentence.heads[line.anchor(token)]) in ("as", "of", "for"):
            return
        gender = PEOPLE.get(noun, EITHER)
        referent = Referent("", PERSON, gender=None if gender == EITHER else gender, nouns={noun}, vague=True)
    else:
        referent = referent or Referent("", KINDS.get(noun, _THING), nouns={noun}, vague=True)
    if referent.type != _THING or dep != "pobj":
        salience.note(referent, line, token)


def _is_named(line: Line, token: int) -> bool:
    """Whether the noun only describes a name beside it: "the company Acme", "Acme, a company"."""
    sentence = line.sentence
    beside = [*line.dependents(token, "appos"), token + 1]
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
        is_undescribed = referent.type == kind and not referent.vague and KINDS.keys().isdisjoint(referent.nouns)
        return 0.6 if is_undescribed and noun in _ANY_ORGANISATION | {"city", "town", "film", "album"} else 0

    found = salience.best(line, fit, reach=4, floor=0.06)
    if found and noun in KINDS and KINDS.keys().isdisjoint(found.nouns):
        found.nouns.add(noun)
    return found


def _add_description(line: Line, first: int, token: int, referent: Referent) -> None:
    sentence = line.sentence
    start, end = sentence.starts[first], min(sentence.end, sentence.starts[token] + len(sentence.words[token]))
    text = " ".join(sentence.words[first : token + 1])
    spot = Spot(Mention(start, end, first, token + 1, token, text, referent.type, "description"), line)
    spot.referent = referent
    line.spots.append(spot)
    line.covering.update(dict.fromkeys(range(first, token + 1), spot))
