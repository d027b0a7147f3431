"""What a name's spelling and its own sentence show of its type and gender. Each rule may abstain."""

from collections.abc import Iterator

from kbbuilder.records import UNKNOWN
from kbbuilder.text.linking import well_known
from kbbuilder.text.linking.discourse import MAX_CLIMB, SUBJECTS, Line, Spot
from kbbuilder.text.linking.frames import fitting_types
from kbbuilder.text.linking.guessing import could_be_person
from kbbuilder.text.linking.lexicon import (
    EITHER,
    FIRST_NAMES,
    GPE,
    GROUPS,
    GUESSES,
    HEADS,
    HONORIFICS,
    KINDS,
    ORG,
    PEOPLE,
    PERSON,
    PLACES,
    RELATIVES,
)
from kbbuilder.text.linking.spelling import core_of, head_of, words_of

_LIFE_EVENTS = frozenset({"die", "marry", "graduate", "divorce"})
_DONE_TO_PEOPLE = frozenset({"bear", "educate", "marry", "bury", "baptize", "ordain", "knight"})
_DONE_TO_FIRMS = frozenset({"acquire", "headquarter", "found", "cofound", "incorporate"})
_DEALS = frozenset({"buy", "acquire", "purchase"})
_FIRMS_HAVE = frozenset({"ceo", "subsidiary", "founder", "cofounder", "shareholder", "employee", "executive", "cfo"})
_HAPPEN_IN_PLACES = frozenset({"bear", "base", "headquarter", "live", "die", "locate", "settle", "reside", "raise"})
_RULERS = frozenset({"king", "queen", "duke", "duchess", "count", "countess", "earl", "bishop", "archbishop", "mayor"})
_NOUN_PHRASE = ("NN", "JJ", "DT", "CD", "HYPH", "RB", "PRP$", "POS", "CC", ",")
_MAX_INSERT = 80


def read_clues(spot: Spot) -> None:
    """Fill in the clue, nouns, gender and qualifier of a name."""
    spot.nouns = list(_nouns(spot))
    title = _honorific(spot)
    genders = [HONORIFICS.get(title), *(PEOPLE.get(noun) for noun in spot.nouns if noun != "actor")]
    spot.gender = next((gender for gender in genders if gender and gender != EITHER), None)
    guess = spot.mention.type
    if guess not in GUESSES:
        spot.clue = guess
    elif guess not in GROUPS or spot.dep not in ("amod", "compound", "nmod"):
        spot.clue = type_by_spelling(spot.mention.text, guess) or (PERSON if title else None)
        spot.clue = spot.clue or _by_nouns(spot) or _by_verb(spot) or _by_frame(spot) or _by_preposition(spot)
    if (spot.clue or guess) in PLACES or well_known.look_up(spot.mention.text) or not spot.clue:
        _read_address(spot)


def type_by_spelling(name: str, guess: str) -> str | None:
    words = words_of(name)
    if core_of(name)[-1] != words[-1]:
        return ORG
    if len(words) < 2 or (guess == PERSON and len(words) == 2 and words[0] in FIRST_NAMES):
        return None
    found = HEADS.get(head_of(words))
    if guess == "WORK_OF_ART" and found != ORG:
        return None
    return guess if found in PLACES and guess in PLACES else found


def type_of_noun(noun: str) -> str | None:
    return PERSON if noun in PEOPLE else KINDS.get(noun)


def defines(spot: Spot) -> bool:
    """Whether its sentence says what it is: "Acme is a company"."""
    return _predicate(spot) is not None


def _honorific(spot: Spot) -> str:
    line, first = spot.line, spot.mention.first
    token = first - 2 if spot.before == "." else first - 1
    word = line.word(token).rstrip(".")
    if word in HONORIFICS and line.sentence.words[token][0].isupper() and token not in line.covering:
        return word
    inside = line.word(first).rstrip(".")
    return inside if inside in HONORIFICS and spot.mention.type == PERSON and len(spot.core) > 1 else ""


def _nouns(spot: Spot) -> Iterator[str]:
    """The common nouns that the sentence equates with it, the surest first."""
    line, mention = spot.line, spot.mention
    sentence = line.sentence
    tokens = [_predicate(spot)]
    if spot.dep not in ("compound", "amod", "nmod", "poss"):
        before = mention.first - 1
        if before >= 0 and (before in line.roles or type_of_noun(line.word(before))):
            tokens.append(before)
        elif spot.dep == "appos" and 0 < mention.first - (head := sentence.heads[mention.root]) <= 3:
            tokens.append(head if head in line.roles or type_of_noun(line.word(head)) else None)
        is_address = spot.before == "," or (spot.before in ("in", "of", "at", "from") and mention.type != PERSON)
        if line.word(mention.stop) == "," and line.word(mention.stop + 1) in ("a", "an", "the") and not is_address:
            appositions = line.dependents(mention.root, "appos")
            tokens.append(_noun_phrase_head(line, mention.stop + 1) if appositions else None)
    for token in tokens:
        if token is not None and token not in line.covering and sentence.tags[token] not in ("NNS", "NNPS"):
            yield line.word(token)
            if token in line.roles and not type_of_noun(line.word(token)) and mention.type != ORG:
                yield "person"


def _predicate(spot: Spot) -> int | None:
    """The noun after its "is a". Parsers lose their way in an opening sentence's brackets, so that is read in order."""
    line, mention = spot.line, spot.mention
    sentence = line.sentence
    verb = sentence.heads[mention.root] if spot.dep == "nsubj" else None
    if spot.before in ("'s", "’s", "–") or line.word(mention.stop) in ("of", "and", "–"):
        return None
    if mention.first <= 1 and (mention.first == 0 or spot.before in ("the", '"', "“")):
        tokens = range(mention.stop, min(len(line.lower), mention.stop + _MAX_INSERT))
        outside = [token for token in tokens if not line.depths[token]]
        if outside and line.word(outside[0]) in (",", '"', "”", "is", "was", "or"):
            verb = next((token for token in outside if line.word(token) in ("is", "was", "who", "which")), verb)
    if verb is None or line.word(verb) not in ("is", "was", "are", "were"):
        return None
    start = verb + 2 if line.word(verb + 1) in ("also", "now", "currently") else verb + 1
    return _noun_phrase_head(line, start) if line.word(start) in ("a", "an", "the") else None


def _noun_phrase_head(line: Line, start: int) -> int | None:
    tags, head = line.sentence.tags, None
    for token in range(start, min(len(tags), start + MAX_CLIMB + 4)):
        if head is not None and tags[token] in (",", "CC") and type_of_noun(line.word(head)):
            break
        joined = "-" in (line.word(token - 1), line.word(token + 1))
        modifies = tags[token] in ("VBN", "VBG", "VBD") and (head is None or line.sentence.deps[token] == "amod")
        if not (tags[token].startswith(_NOUN_PHRASE) or joined or modifies or token in line.covering):
            break
        if tags[token] == "DT" and token > start:
            break
        if (
            (tags[token].startswith("NN") or type_of_noun(line.word(token)))
            and token not in line.covering
            and not joined
        ):
            head = token
    return head


def _by_nouns(spot: Spot) -> str | None:
    found = next(filter(None, map(type_of_noun, spot.nouns)), None)
    if found not in (PERSON, ORG, *PLACES) and well_known.look_up(spot.mention.text) and not defines(spot):
        return None
    if found == PERSON and spot.mention.type == ORG and spot.nouns[0] in ("leader", "owner", "player", "developer"):
        return None
    if found and found != PERSON and spot.mention.type == PERSON and spot.core[0] in FIRST_NAMES:
        # A publisher or a broadcaster can be a person.
        return found if defines(spot) and not spot.nouns[0].endswith("er") else None
    return found


def _by_verb(spot: Spot) -> str | None:
    line, mention = spot.line, spot.mention
    verb = line.sentence.lemmas[line.sentence.heads[mention.root]]
    if line.word(mention.stop) in ("(", ",") and line.word(mention.stop + 1) in ("born", "née", "b."):
        return PERSON
    if verb in {"nsubj": _LIFE_EVENTS, "nsubjpass": _DONE_TO_PEOPLE, "dobj": ("marry",)}.get(spot.dep, ()):
        return None if spot.before in ("of", "in") else PERSON
    if well_known.look_up(mention.text) or (
        len(spot.core) > 1 and mention.type == PERSON and spot.core[0] in FIRST_NAMES
    ):
        return None
    if spot.dep in ("compound", "nmod") and (verb in _FIRMS_HAVE or verb == "company"):
        return ORG if mention.type in (PERSON, ORG, UNKNOWN) else None
    if spot.dep in ("nsubjpass", "dobj") and verb in _DONE_TO_FIRMS:
        return None if verb in ("found", "incorporate") and mention.type in PLACES and spot.dep != "dobj" else ORG
    if verb in _DEALS and spot.dep in ("nsubjpass", "dobj") and mention.type in (PERSON, GPE, *GROUPS):
        return ORG
    if verb == "acquire" and spot.dep in SUBJECTS and mention.type != PERSON:
        return ORG
    return None


def _by_preposition(spot: Spot) -> str | None:
    line, mention = spot.line, spot.mention
    if spot.dep != "pobj":
        return None
    lemmas, heads = line.sentence.lemmas, line.sentence.heads
    preposition = heads[mention.root]
    word, governor = lemmas[preposition], lemmas[heads[preposition]]
    entry = well_known.look_up(mention.text)
    if (
        word == "of"
        and governor in RELATIVES
        and governor != "parent"
        and not entry
        and line.word(mention.first - 1) != "the"
    ):
        return None if mention.type == ORG and governor in ("child", "sister") else PERSON
    if word == "of" and governor in _RULERS and (mention.type != ORG or len(spot.core) == 1):
        return mention.type if mention.type in PLACES else GPE
    if word == "of" and governor in _FIRMS_HAVE and not entry and (governor != "founder" or mention.type == PERSON):
        return ORG
    is_other = mention.type == "EVENT" or (mention.type == ORG and len(spot.core) > 2)
    if word in ("in", "near") and (governor in _HAPPEN_IN_PLACES or mention.type in PLACES) and not is_other:
        return mention.type if mention.type == "LOC" or (mention.type == "FAC" and len(spot.core) > 1) else GPE
    if word in ("to", "from", "at") and entry and mention.type in PLACES:
        return GPE
    return None


def _by_frame(spot: Spot) -> str | None:
    """The other senses of a known place, as both are in "Jordan played for Leeds"."""
    entry = well_known.look_up(spot.mention.text)
    if entry and spot.dep == "nsubj" and could_be_person(spot.mention.text):
        return PERSON if fitting_types(spot) == (PERSON,) else None
    if entry and entry.rank == "city" and spot.before in ("for", "at", "from"):
        return ORG if fitting_types(spot) == (ORG,) else None
    return None


def _read_address(spot: Spot) -> None:
    """In "Paris, Texas" the region makes the first name a place, and may tell it from its namesakes."""
    line, mention = spot.line, spot.mention
    town, comma, rest = mention.text.partition(",")
    if town.strip() and comma and (around := well_known.container(rest.split(",")[0])):
        spot.clue, spot.place, spot.qualifier = GPE, town.strip(), well_known.qualifier(town, around)
        return
    after = line.covering.get(mention.stop + 1) if line.word(mention.stop) == "," else None
    if after and after.core[-1] == "county" and line.word(after.mention.stop) == ",":
        after = line.covering.get(after.mention.stop + 1)
    if not after or not (around := well_known.container(after.mention.text)):
        return
    following = after.mention.stop + (line.word(after.mention.stop) == ",")
    next_place = line.covering.get(following + 1) if line.word(following) in ("and", "or") else None
    is_list = next_place and well_known.container(next_place.mention.text) and line.word(next_place.mention.stop) != ","
    placed = mention.type in PLACES or (spot.before in ("in", "near") and mention.type not in GROUPS)
    if placed and not is_list and after.dep not in (*SUBJECTS, "poss", "compound"):
        spot.clue = mention.type if mention.type in PLACES else GPE
        spot.place, spot.qualifier = mention.text, well_known.qualifier(mention.text, around)
        after.clue, after.place = GPE, around.name
