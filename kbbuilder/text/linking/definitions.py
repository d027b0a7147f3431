"""The terms that contracts and filings define: Tarn Ltd. (the "Buyer"), (NYSE: TRN), "we" means Tarn."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from kbbuilder.english.lexicon import ROLES
from kbbuilder.english.name_lexicon import GROUPS, KINDS, PARTIES, PLACES, SELF_DESCRIPTIONS, WE
from kbbuilder.english.spelling import abbreviates, is_acronym, words_of
from kbbuilder.text.linking.discourse import Line, Spot

Term = tuple[str, ...]

MAX_TERM_WORDS = 4
MAX_REACH = 60
"""In tokens: how far a term may stand from its name."""

_MEANS = re.compile(r"\b(?:refers?(?: \w+ly)? to|means?|(?:is|are)(?: references?)? to)(?: the)?$")
_ASIDE = re.compile(r", (?:an?|as|whose|having|with|of|incorporated|organi[sz]ed|registered)\b")
_LISTINGS = ("nasdaq", "euronext", "ticker", "symbol")
_BRANCH = re.compile(r"[^()]+ \([^()]+\)(?= \w)")
_TICKER = re.compile(r"[A-Z][A-Z\d]{0,5}(?:\.[A-Z]{1,2})?")
_HEREINAFTER = re.compile(r"\( here(?:in)?after(?: referred to as| called| ,)?(?: the)? ((?:\w+ ){1,3})\)")


class Definitions:
    """A term stands for the name of its latest definition, or before any, for that of its first."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._names: dict[Term, list[Spot]] = defaultdict(list)
        self._branches: dict[Term, Spot] = {}
        """Tarn (Europe) Ltd., by the words up to its closing bracket."""
        for line in lines:
            for name in line.names:
                if found := _BRANCH.match(name.mention.text):
                    self._branches.setdefault(words_of(found[0]), name)
            if line.names and not {'"', "(", "["}.isdisjoint(line.lower):
                for term, name in (*_quoted_terms(line), *_bracketed_terms(line)):
                    self._names[term].append(name)

    def name_for(self, spot: Spot) -> Spot | None:
        line, stop = spot.line, spot.mention.stop
        if self._branches and spot.mention.kind == "name" and line.word(stop) == "(":
            bracket = takewhile(lambda word: word != ")", line.sentence.words[stop : stop + MAX_TERM_WORDS])
            if branch := self._branches.get(words_of(" ".join([spot.mention.text, *bracket]))):
                return branch
        is_term = spot.mention.kind in ("name", "description") and spot.is_capitalised and self._names
        names = self._names.get(words_of(spot.mention.text)) if is_term else None
        if not names:
            return None
        name = names[max(0, bisect_right(names, spot.mention.start, key=lambda each: each.mention.start) - 1)]
        return None if words_of(name.mention.text) == words_of(spot.mention.text) else name

    @property
    def author(self) -> Spot | None:
        """The name that "we" is defined as or, failing that, "the Company"."""
        terms = [*sorted(WE), *sorted(SELF_DESCRIPTIONS)]
        return next((self._names[word,][0] for word in terms if (word,) in self._names), None)


def is_common(term: Term) -> bool:
    """Whether it could stand for anyone, so that it is no name of theirs."""
    return term[-1] in PARTIES or (len(term) == 1 and (term[0] in KINDS or term[0] in ROLES or term[0] in WE))


def _quoted_terms(line: Line) -> Iterator[tuple[Term, Spot]]:
    marks = [token for token, word in enumerate(line.lower) if word == '"']
    for first, stop in zip(marks[::2], marks[1::2], strict=False):
        text = " ".join(line.sentence.words[first + 1 : stop])
        if 0 < len(term := words_of(text)) <= MAX_TERM_WORDS and (not text.islower() or term[0] in WE) and term[0]:
            name = _name_before(line, first) if line.depths[first] else _name_after(line, stop)
            if name and _can_stand_for(term, text, name):
                yield term, name


def _bracketed_terms(line: Line) -> Iterator[tuple[Term, Spot]]:
    """Tickers, and terms without quotation marks."""
    words = line.sentence.words
    for token, word in enumerate(line.lower):
        if word == ":" and line.depths[token] and line.word(token + 2) in (")", "]", ";", ",", "and"):
            is_listing = words[token - 1].isupper() or line.word(token - 1) in _LISTINGS
            if is_listing and _TICKER.fullmatch(words[token + 1]) and (name := _name_before(line, token)):
                yield words_of(words[token + 1]), name
        elif word == "(" and (found := _HEREINAFTER.match(" ".join(line.lower[token : token + 12]))):
            name = _name_before(line, token)
            if name and _can_stand_for(words_of(found[1]), found[1], name):
                yield words_of(found[1]), name


def _can_stand_for(term: Term, text: str, name: Spot) -> bool:
    """In: the purchase of Tarn (the "Deal"), it cannot."""
    words = words_of(name.mention.text)
    if is_common(term):
        return name.mention.type not in PLACES or term[-1] not in PARTIES
    return set(term) <= set(words) or (is_acronym(text) and abbreviates("".join(term), words))


def _name_before(line: Line, token: int) -> Spot | None:
    """The name that the brackets around this token follow, perhaps after an aside: "Tarn, a Delaware company (...)"."""
    nearby = range(token, max(-1, token - MAX_REACH), -1)
    outside = [at for at in nearby if not line.depths[at]]
    last = line.covering.get(outside[0]) if outside else None
    last = last or (line.covering.get(outside[1]) if outside[1:] and line.word(outside[0]) in ",." else None)
    names = [spot for at in outside if (spot := line.covering.get(at)) and at == spot.mention.first]
    names = [spot for spot in names if spot.mention.kind == "name" and spot.mention.type not in GROUPS]
    for name in names:
        between = " ".join(line.lower[name.mention.stop : outside[0] + 1])
        is_address = name.mention.type in PLACES and not (name is last and name is names[-1])
        if not is_address and (name is last or _ASIDE.match(between) or between.endswith("subsidiaries")):
            return name
        if ")" in between:
            break
    return None


def _name_after(line: Line, token: int) -> Spot | None:
    """In: "we" and "our" refer to Tarn."""
    for at in range(token, min(len(line.lower), token + MAX_REACH)):
        spot = line.covering.get(at)
        if spot and spot.mention.kind == "name" and _MEANS.search(" ".join(line.lower[max(token, at - 5) : at])):
            return spot
    return None
