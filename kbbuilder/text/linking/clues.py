"""What a name's own sentence shows of it beyond its type: its gender, what it is called, and its region."""

from collections.abc import Iterator

from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import (
    EITHER,
    FIRST_NAMES,
    GPE,
    GROUPS,
    HEADS,
    HONORIFICS,
    KINDS,
    ORG,
    PEOPLE,
    PERSON,
    PLACES,
)
from kbbuilder.english.spelling import core_of, head_of, words_of
from kbbuilder.records import UNKNOWN
from kbbuilder.text.linking.discourse import MAX_CLIMB, SUBJECTS, Line, Spot

_NOUN_PHRASE = ("NN", "JJ", "DT", "CD", "HYPH", "RB", "PRP$", "POS", "CC", ",")
_MAX_INSERT = 80


def read_clues(spot: Spot) -> None:
    """Fill in the clue, nouns, gender and qualifier of a name."""
    spot.nouns = list(_nouns(spot))
    title = _honorific(spot)
    genders = [HONORIFICS.get(title), *(PEOPLE.get(noun) for noun in spot.nouns if noun != "actor")]
    spot.gender = next((gender for gender in genders if gender and gender != EITHER), None)
    spot.clue = None if spot.mention.type in (UNKNOWN, *GROUPS) else spot.mention.type
    if spot.clue in (None, *PLACES) or well_known.look_up(spot.mention.text):
        _read_address(spot)


def type_by_spelling(name: str, guess: str) -> str | None:
    """For a document's title, which the starter does not read."""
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
