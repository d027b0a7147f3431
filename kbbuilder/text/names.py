"""Names: the pipeline's entities and the proper nouns that it missed, with their usual slips repaired.

Candidates are first cut where they hold two things, then trimmed, then joined where one name came in pieces.
"""

import re
from collections.abc import Iterator

from kbbuilder.records import DATE, UNKNOWN
from kbbuilder.text.joining import SECOND_HALVES, joined
from kbbuilder.text.lexicon import (
    FUNCTION_WORDS,
    HONORIFICS,
    INSTITUTIONS,
    LEGAL_FORMS,
    MONTHS,
    NOBLE_TITLES,
    POSTS,
    ROLES,
    WEEKDAYS,
    word_set,
)
from kbbuilder.text.roles import QUALIFIERS
from kbbuilder.text.tokens import Span, Tokens

MAX_NAME_CHARS = 200

NUMBERS = word_set("CARDINAL ORDINAL MONEY PERCENT QUANTITY TIME") | {DATE}
_TITLES_OF_WORKS = word_set("WORK_OF_ART LAW EVENT")
_DEGREES = word_set(
    """phd ph.d ba b.a bs b.s bsc b.sc ma m.a ms m.s msc m.sc mba m.b.a md m.d jd j.d llb ll.b llm ll.m bfa mfa b.f.a
    m.f.a cpa esq obe mbe cbe kbe frs qc dds rn bachelor bachelors master masters doctorate"""
)
_NEVER_ALONE = (
    HONORIFICS | INSTITUTIONS | LEGAL_FORMS | MONTHS | WEEKDAYS | FUNCTION_WORDS | _DEGREES | QUALIFIERS
) - word_set("senate congress parliament army navy sa ma md ms") | word_set(
    """jr sr st ii iii iv tv utc gmt est edt pst pdt cet bst a.m p.m pm am bc ad bce ce us$ no member state internet
    emeritus"""
)
_PREFIXES = HONORIFICS | NOBLE_TITLES - {"saint"} | POSTS | word_set("general judge justice bishop father chief")
_BEFORE_POSTS = QUALIFIERS | word_set("incumbent acting former interim honorary emeritus retired")
_ORGANISATION_WORDS = INSTITUTIONS | LEGAL_FORMS
_SEPARATORS = word_set('; | • — ( ) [ ] " / : - – ,')
_POSSESSIVES = ("'s", "'")
_ADDRESS = re.compile(r"https?:|www\.|\w@\w")
_NUMBERED = re.compile(r"(?<![\w.,$£€])[1-9][KMB]\b")
_CURRENCIES = word_set("$ £ € ¥ US$ USD EUR GBP")
_BEFORE_FIRMS = POSTS | word_set("work join acquire own employ subsidiary division engineer scientist executive")
_DEGREE_NAME = re.compile(r"(?:Bachelor|Master|Doctor)(?:'?s)?(?: [Dd]egree| of | in )")
_FIRMS = word_set("brand subsidiary company startup manufacturer retailer marque imprint corporation")


def names(tokens: Tokens, free: list[bool]) -> list[Span]:
    """The names among the `free` tokens, in order."""
    pieces = [piece for span in _candidates(tokens, free) for piece in _parts(tokens, span)]
    trimmed = [span for piece in pieces if (span := _trimmed(tokens, piece))]
    whole = (_without_title(tokens, span) for span in joined(tokens, trimmed, free))
    return [span for span in whole if _is_name(tokens, span)]


def _candidates(tokens: Tokens, free: list[bool]) -> Iterator[Span]:
    """Runs of free tokens that lie in one entity, or are proper nouns in none."""
    owners: list[tuple[int, str] | None] = [
        (-1, UNKNOWN) if _is_proper(tokens, index) else None for index in range(len(tokens))
    ]
    for first, stop, kind in tokens.chunks:
        if kind not in NUMBERS:
            owners[first:stop] = [(first, kind)] * (stop - first)
        elif kind != DATE:
            owners[first:stop] = [owner if stop - first == 1 else None for owner in owners[first:stop]]
    for first, stop in _numbered_names(tokens):
        owners[first:stop] = [(first, "ORG")] * (stop - first)
    start, current = 0, None
    for index, owner in enumerate([*owners, None]):
        owner = owner if owner and free[index] else None
        if owner != current:
            if current:
                yield Span(start, index, current[1])
            start, current = index, owner


def _numbered_names(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The 3M that is a company: no currency comes before it, and it counts nothing."""
    for found in _NUMBERED.finditer(tokens.text, tokens.starts[0], tokens.ends[-1]):
        first, stop = tokens.covering(*found.span())
        before, after = tokens.word(first - 1), tokens.tag(stop)
        is_singular = after in ("VBZ", "VBD", "MD", "POS") and tokens.word(stop) != "were"
        is_subject = is_singular and tokens.tag(first - 1) not in ("IN", "RB")
        is_object = tokens.lemmas[max(0, first - 1 - (before in ("of", "at", "for", "by")))] in _BEFORE_FIRMS
        if before not in _CURRENCIES and (is_subject or (is_object and not after.startswith(("NN", "JJ")))):
            yield first, stop


def _is_proper(tokens: Tokens, index: int) -> bool:
    word, tag = tokens.words[index], tokens.tags[index]
    if word.islower() or not word[0].isalnum():
        return False
    if tag in ("NNP", "NNPS"):
        return True
    if word in ("WHO", "US"):
        return not tokens.text.isupper()
    if not word[0].isupper() or tag.startswith("PRP"):
        return False
    if tokens.keys[index] in LEGAL_FORMS or (tokens.word(index - 1), tokens.word(index + 1)) == ("(", ")"):
        return word.isupper() or index > 0
    is_noun = tag in ("NN", "NNS", "FW")
    if len(word) > 1 and not word[1:].islower():
        return is_noun or not word.isupper()
    if index == 0 or tokens.tags[index - 1] in ("``", ":", ".", "''", "NFP", "-LRB-"):
        return False
    beside_name = "NNP" in (tokens.tag(index - 1), tokens.tag(index + 1))
    if tag == "IN":  # "married Per Lund"
        return (
            tokens.keys[index] not in FUNCTION_WORDS
            and tokens.word(index - 1).islower()
            and tokens.is_capital(index + 1)
        )
    return is_noun or (beside_name and tag.startswith(("JJ", "VB", "RB", "CD")))


def _parts(tokens: Tokens, span: Span) -> Iterator[Span]:
    """Cut a candidate that holds two names, or a name, a post and its holder."""
    first, stop, kind = span[:3]
    if kind == "PERSON" and tokens.word(first - 1) == "," and (land := _land_of_title(tokens, first, stop)):
        first, kind = land, "GPE"
    if kind == "WORK_OF_ART" and _is_clause(tokens, first, stop):
        kind = UNKNOWN
    if stop - first > 2 and kind not in _TITLES_OF_WORKS:
        for index in range(first + 1, stop - 1):
            if _is_post_before_name(tokens, index, span):
                start = index
                while start > first and (tokens.keys[start - 1] in _BEFORE_POSTS or tokens.keys[start - 1] in POSTS):
                    start -= 1
                yield Span(first, start, UNKNOWN if kind == "PERSON" else kind)
                first, kind = index + 1, "PERSON"
            elif _separates(tokens, index, span):
                yield Span(first, index, UNKNOWN if kind == "PERSON" and tokens.tags[index] == "POS" else kind)
                first = index + 1
    if kind not in _TITLES_OF_WORKS and _ends_in_post(tokens, first, stop, kind):
        while stop > first and (tokens.keys[stop - 1] in POSTS or tokens.keys[stop - 1] in _BEFORE_POSTS):
            stop -= 1
    yield Span(first, stop, kind)


def _land_of_title(tokens: Tokens, first: int, stop: int) -> int | None:
    """Where the place starts in "2nd Earl of Ross", which after a name and a comma is no second person."""
    title = first + tokens.words[first][0].isdigit()
    return (
        title + 2
        if title + 2 < stop and tokens.keys[title] in NOBLE_TITLES and tokens.keys[title + 1] == "of"
        else None
    )


def _ends_in_post(tokens: Tokens, first: int, stop: int, kind: str) -> bool:
    """As "Acme CEO" does, but not the person "Michel Mayor"."""
    return stop - first > 1 and tokens.keys[stop - 1] in POSTS and (kind != "PERSON" or tokens.is_capital(stop))


def _is_clause(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether a supposed title holds its sentence's own verb, in lower case: "In 2008 Nora founded Norvane"."""
    verbs = (index for index in range(first, stop) if tokens.deps[index] == "ROOT" and tokens.tags[index] == "VBD")
    return tokens.word(first - 1) != '"' and any(tokens.words[index].islower() for index in verbs)


def _is_post_before_name(tokens: Tokens, index: int, span: Span) -> bool:
    if tokens.keys[index] not in POSTS or span.stop - index > 5:
        return False
    rest = range(index + 1, span.stop)
    return all(tokens.is_capital(other) and tokens.keys[other] not in _NEVER_ALONE for other in rest) and not any(
        tokens.keys[other] in POSTS for other in rest
    )


def _separates(tokens: Tokens, index: int, span: Span) -> bool:
    key, before, after = tokens.keys[index], tokens.keys[index - 1], tokens.keys[index + 1]
    if key in _POSSESSIVES and tokens.tags[index] == "POS":
        owner_is_whole = before in _ORGANISATION_WORDS or tokens.words[index - 1].isupper()
        return owner_is_whole or span.type == "PERSON" or after in ROLES or not tokens.is_capital(index + 1)
    if tokens.words[index].islower() and tokens.tags[index] in ("VBD", "VBZ", "VBN"):
        return not tokens.joins(index - 1) and tokens.is_capital(index + 1)
    if key == "in":
        return before in INSTITUTIONS
    if key not in _SEPARATORS and key not in ("and", "or"):
        return False
    near = tokens.keys[max(span.first, index - 8) : min(span.stop, index + 8)]
    one_organisation = span.type != "PERSON" and ("of" in near or "for" in near or "&" in near)
    if key in ("and", "or"):
        if before in LEGAL_FORMS or after == "the":
            return before in _ORGANISATION_WORDS or not one_organisation
        closes = _ORGANISATION_WORDS.intersection(near) or near[-1] in ("sons", "son")
        return not (one_organisation or closes or after in SECOND_HALVES)
    if key == ",":
        return not (one_organisation and span.type == "ORG" and before not in LEGAL_FORMS)
    spaced = tokens.ends[index - 1] < tokens.starts[index]
    return spaced or key not in "-–/" or (key != "-" and span.type in ("GPE", "NORP", "PERSON"))


def _trimmed(tokens: Tokens, span: Span) -> Span | None:
    first, stop = span.first, span.stop
    while first < stop and _is_loose_start(tokens, first, span):
        first += 1
    while first < stop and _is_loose_end(tokens, stop - 1, span._replace(first=first)):
        stop -= 1
    for opening, closing in ("()", "[]", '""'):
        marks = [index for index in range(first, stop) if tokens.words[index] in (opening, closing)]
        if len(marks) == 1:
            stop = marks[0]
    return span._replace(first=first, stop=stop) if first < stop else None


def _is_loose_start(tokens: Tokens, index: int, span: Span) -> bool:
    word, key = tokens.words[index], tokens.keys[index]
    if not any(map(str.isalnum, word)) or word == "'s":
        return True
    if word.islower():
        return key in FUNCTION_WORDS or key in ROLES or key in ("née", "born", "then", "late", "former")
    if index == 0 and key in FUNCTION_WORDS and word != "WHO":
        return span.type != "WORK_OF_ART" and tokens.key(1) != "hague" and not tokens.tags[0].startswith("NN")
    return False


def _is_loose_end(tokens: Tokens, index: int, span: Span) -> bool:
    word = tokens.words[index]
    if word in _POSSESSIVES:
        # "She works at Macy's": a possessive that owns nothing is part of the name.
        return span.type == "PERSON" or word == "'" or tokens.deps[index - 1] == "poss" or tokens.deps[index] != "case"
    if not any(map(str.isalnum, word)):
        return word not in ("+", "++", "#") and not (word in "!?" and index + 1 < len(tokens) - 1)
    if word.islower() and index > span.first and tokens.is_capital(span.first):
        if tokens.joins(index - 1):
            return tokens.tags[index] in ("VBN", "VBD", "VBG") or span.type in ("GPE", "NORP")
        return word in FUNCTION_WORDS or word in ROLES or (span.type == "PERSON" and tokens.tags[index] != "NNP")
    return False


def _without_title(tokens: Tokens, span: Span) -> Span:
    """Drop "Dr" or "Vice President" from the start of a person's name, which also tells that it is one."""
    first = span.first
    for index in range(span.first, min(span.stop - 1, span.first + 6)):
        key = tokens.keys[index]
        if key in _PREFIXES or (key in ROLES and span.type == "PERSON" and span.stop - index > 2):
            first = index + 1
        elif key not in _BEFORE_POSTS and key not in (".", "-"):
            break
    first += tokens.word(first) == "."
    if first in (span.first, span.stop) or not tokens.is_capital(first):
        return span
    rest = tokens.keys[first : span.stop]
    title = tokens.keys[first - 1]
    sure = title in POSTS or title in HONORIFICS - {"sri", "miss", "gen"} or title == "."
    if not _ORGANISATION_WORDS.isdisjoint(rest) or not (sure or span.type in ("PERSON", UNKNOWN)):
        return span
    if all(key in ROLES or key in QUALIFIERS for key in rest) and title not in HONORIFICS:
        return span
    end = span.stop
    while end - first > 2 and tokens.keys[end - 1] in _DEGREES:
        end -= 1
    return Span(first, end, "PERSON")


def _is_name(tokens: Tokens, span: Span) -> bool:
    text = tokens.phrase(span.first, span.stop)
    if len(text) > MAX_NAME_CHARS or _ADDRESS.search(text) or _DEGREE_NAME.match(text):
        return False
    if tokens.key(span.first - 1) in ("of", "in") and tokens.key(span.first - 2) in _DEGREES and span.type == UNKNOWN:
        return False
    if sum(map(str.isalpha, text)) < 2 and (span.type == UNKNOWN or not any(map(str.isalpha, text))):
        return False
    keys = [key for key in tokens.keys[span.first : span.stop] if key[0].isalnum()]
    if len(keys) == 1 and keys[0] in _NEVER_ALONE and (text != "WHO" or tokens.text.isupper()):
        return span.type in ("PERSON", "GPE") and keys[0] not in HONORIFICS and keys[0] not in _DEGREES
    if _is_role(keys):
        surname = len(keys) == 1 and keys[0] not in POSTS and keys[0] not in NOBLE_TITLES
        return (surname and span.type == "PERSON") or tokens.key(span.first - 1) in HONORIFICS
    tag = tokens.tags[span.first]
    is_leftover = span.type == "PERSON" or tokens.deps[span.first] == "ROOT" or tag.startswith("VB")
    return not (text.islower() and is_leftover and not tag.startswith("NNP"))


def _is_role(keys: list[str]) -> bool:
    roles = [key in ROLES or key.removesuffix("s") in POSTS or key.removeprefix("co-") in ROLES for key in keys]
    return any(roles) and all(
        is_role or key in _BEFORE_POSTS or key in ("and", "of", "in") for key, is_role in zip(keys, roles, strict=True)
    )


def opens_with_firm(tokens: Tokens) -> bool:
    """Whether a sentence's first word is a name although it is a common noun too, as in "Tide is a brand"."""
    verb = tokens.heads[0]
    if not tokens.is_capital(0) or tokens.deps[0] not in ("nsubj", "nsubjpass"):
        return False
    if tokens.lemmas[verb] == "be" and tokens.keys[verb] in ("is", "was"):
        predicates = (index for index, head in enumerate(tokens.heads) if head == verb and tokens.deps[index] == "attr")
        return any(tokens.keys[index] in _FIRMS for index in predicates)
    return tokens.keys[verb] in ("founded", "headquartered") and tokens.tags[0] == "NN"
