"""Finds a pronoun's antecedent: by syntax where that decides, else by salience. Where two are close, it abstains."""

from kbbuilder.english.name_lexicon import ORG, PERSON, PLACES, SPEECH, SYNONYMS
from kbbuilder.records import UNKNOWN
from kbbuilder.text.linking.certainty import Certainty
from kbbuilder.text.linking.discourse import SUBJECTS, Line, Referent, Spot
from kbbuilder.text.linking.salience import Salience

GENDERS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "male"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "female"),
}
PLURAL, THING = "plural", "thing"
"""The types of referents that are only common nouns."""
_IT = ("it", "its", "itself")
_THEY = ("they", "them", "their", "theirs", "themselves")
_I = ("i", "me", "my", "mine", "myself")
_WE = ("we", "us", "our", "ours", "ourselves")
_COLLECTIVES = SYNONYMS["band"] | SYNONYMS["club"]
_IMPERSONAL = frozenset({"seem", "appear", "happen", "turn"})
_GOOD_FIT = 0.8
_DOUBTFUL = 0.4
_AGREED = 0.5
_MAX_QUOTED = 200
"""Only this many of a sentence's tokens are searched for a quotation and its speaker."""


def antecedent(spot: Spot, salience: Salience, certainty: Certainty) -> Referent | None:
    """What a third-person pronoun refers to. It also teaches its referent's gender, and whether that is a person."""
    line, token = spot.line, spot.mention.root
    word = line.word(token)
    if word not in (*GENDERS, *_IT, *_THEY) or _is_pleonastic(line, token):
        return None
    barred = _barred(spot)
    subject = _named(line, _governing_subject(spot))
    holder = line.covering.get(subject) if subject is not None else None

    def fit(referent: Referent) -> float:
        agreement = 0 if referent in barred else _agreement(word, referent, salience.topic)
        # A company is "they" only when it is the subject, as in "Acme closed their plant".
        is_loose = word in _THEY and referent.type == ORG and agreement < 1
        return 0 if is_loose and not (holder and holder.referent is referent) else agreement

    found = next((one for one in (_conjunct(spot), _ahead(spot, subject)) if one and fit(one) >= _GOOD_FIT), None)
    if not found:
        reach, floor = (6, 0.02) if word in GENDERS else (2, 0.24 if word in _IT else 0.35)
        found = salience.best(line, token, fit, reach=reach, floor=floor, favoured=subject)
    if found and word == "it" and _is_object(spot) and found is not salience.topic:
        # As an object it mostly stands for a common noun, so the starter must agree.
        return found if certainty.of_referent(spot, found) >= _AGREED else None
    if found and not found.vague and word in GENDERS:
        found.type, found.gender = PERSON, GENDERS[word]
    return found


def first_person(spot: Spot) -> Referent | None:
    """Who says "I", or which organisation says "we"."""
    word = spot.line.word(spot.mention.root)
    speaker = _speaker(spot) if word in (*_I, *_WE) else None
    return speaker if speaker and speaker.type == (PERSON if word in _I else ORG) else None


def _agreement(pronoun: str, referent: Referent, topic: Referent | None) -> float:
    """How well a pronoun suits a referent, from 0 to 1."""
    kind = referent.type
    if pronoun in GENDERS:
        if kind == PERSON:
            return 1 if referent.gender == GENDERS[pronoun] else 0 if referent.gender else _GOOD_FIT
        return _DOUBTFUL if kind == UNKNOWN else 0
    if pronoun in _IT:
        if kind == PERSON:
            return 0
        if kind == THING:
            return 0.5 if topic and topic.type != PERSON else 1
        return 0 if kind == PLURAL else 0.6 if kind in PLACES and not referent.nouns else 1
    if kind == ORG:
        is_team = referent.name.endswith("s") and bool(referent.spots) and referent.spots[0].before == "the"
        return 1 if is_team or not _COLLECTIVES.isdisjoint(referent.nouns) else 0.6
    return 1 if kind == PLURAL else 0


def _is_object(spot: Spot) -> bool:
    return spot.dep in ("dobj", "dative", "pobj") and not spot.mention.text.endswith(("self", "selves"))


def _barred(spot: Spot) -> list[Referent | None]:
    """Whom it cannot mean: Tom in "Tom met him", in "his son Tom" and in what Tom is quoted as saying."""
    line, token = spot.line, spot.mention.root
    sentence = line.sentence
    tokens: list[int | None] = []
    if _is_object(spot):
        verb = next((head for head in line.ancestors(token) if sentence.tags[head].startswith("VB")), None)
        if verb is not None and (sentence.deps[verb] in ("advcl", "conj") or line.dependents(verb, *SUBJECTS)):
            tokens.append(_named(line, line.subject_of(verb)))
    elif spot.dep == "poss":
        tokens += [sentence.heads[token], *line.dependents(sentence.heads[token], "appos")]
    speaker = _speaker(spot) if line.word(token) in GENDERS else None
    return [
        speaker,
        *(line.covering[other].referent for other in tokens if other is not None and other in line.covering),
    ]


def _governing_subject(spot: Spot) -> int | None:
    """The subject that it most likely repeats: of its own clause for "his", of the clause above for "he"."""
    line = spot.line
    head = line.sentence.heads[spot.mention.root]
    if spot.dep not in SUBJECTS:
        return None if _is_object(spot) else line.subject_of(head)
    clause, main = line.sentence.deps[head], line.sentence.heads[head]
    is_person = line.word(spot.mention.root) in GENDERS
    return (
        line.subject_of(main)
        if clause in ("ccomp", "conj") or (clause == "advcl" and (is_person or head < main))
        else None
    )


def _named(line: Line, token: int | None) -> int | None:
    """The name that a noun introduces, as in "her son, Tom", or else the noun."""
    if token is None or token in line.covering:
        return token
    return next((other for other in line.dependents(token, "appos") if other in line.covering), token)


def _conjunct(spot: Spot) -> Referent | None:
    """Tom, in "the son of Tom Kern (1820-88) and his wife"."""
    line, token = spot.line, spot.mention.root
    is_marriage = not {"wife", "husband"}.isdisjoint(line.lower[token + 1 : token + 3])
    if spot.dep != "poss" or spot.before not in ("and", "by") or not is_marriage:
        return None
    for earlier in range(token - 2, max(-1, token - 25), -1):
        other = line.covering.get(earlier)
        if other and not line.depths[earlier] and other.referent and other.referent.type == PERSON:
            return other.referent
    return None


def _ahead(spot: Spot, subject: int | None) -> Referent | None:
    """Kern, in "After his release, Kern moved", unless the sentence has named someone already."""
    line, token = spot.line, spot.mention.root
    if subject is None or subject < token or subject in line.ancestors(token) or subject not in line.covering:
        return None
    if spot.dep in SUBJECTS and line.sentence.deps[line.sentence.heads[token]] != "advcl":
        return None
    referent = line.covering[subject].referent
    earlier = (line.covering.get(at) for at in range(max(0, token - 20), token))
    if not referent or any(other and other.referent and other.referent.type == referent.type for other in earlier):
        return None
    # In "After his death, Ann Kern took over", it is whoever was spoken of before.
    return None if line.word(line.sentence.heads[token]) in ("death", "died", "murder", "assassination") else referent


def _is_pleonastic(line: Line, token: int) -> bool:
    """The "it" of "it is likely that" and "made it hard to" stands for nothing."""
    sentence = line.sentence
    verb = sentence.heads[token]
    if line.word(token) != "it":
        return False
    if sentence.deps[token] not in SUBJECTS:
        return sentence.lemmas[verb] in ("make", "find")
    if sentence.lemmas[verb] in ("rain", "snow"):
        return True
    if sentence.lemmas[verb] in _IMPERSONAL and not line.dependents(verb, "prep"):
        return True
    heads = (verb, *line.dependents(verb, "acomp"))
    clauses = [child for head in heads for child in line.dependents(head, "ccomp", "xcomp") if child > verb]
    if sentence.deps[token] == "nsubjpass":
        return any(sentence.deps[clause] == "ccomp" for clause in clauses)
    if sentence.lemmas[verb] in ("be", "take", "become", "remain"):
        return bool(clauses) or line.word(verb + 1) in ("time", "unclear", "possible", "impossible", "necessary")
    return sentence.tags[verb].startswith("JJ")


def _speaker(spot: Spot) -> Referent | None:
    """Who utters the quotation that holds this mention, if its own sentence says so."""
    line, token = spot.line, spot.mention.root
    marks = [at for at, word in enumerate(line.lower[:_MAX_QUOTED]) if word in ('"', "“", "”")]

    def is_quoted(at: int) -> bool:
        return sum(mark < at for mark in marks) % 2 == 1

    if token >= _MAX_QUOTED or len(marks) < 2 or not is_quoted(token):
        return None
    lemmas, tags = line.sentence.lemmas[:_MAX_QUOTED], line.sentence.tags
    verbs = [at for at, lemma in enumerate(lemmas) if lemma in SPEECH and tags[at][:2] == "VB" and not is_quoted(at)]
    subjects = line.dependents(verbs[0], "nsubj") if len(verbs) == 1 else []
    return line.covering[subjects[0]].referent if subjects and subjects[0] in line.covering else None
