"""Who says "I" and "we" outside quotations: the speakers of a transcript, and a company in its own report."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from kbbuilder.english.name_lexicon import BELONGINGS, FIRST_NAMES, GENDERS, ORG, PERSON, SELF_DESCRIPTIONS, WE, I
from kbbuilder.english.spelling import core_of, words_of
from kbbuilder.records import Document
from kbbuilder.text.linking.discourse import Line, Referent, Spot
from kbbuilder.text.linking.leads import Leads
from kbbuilder.text.view import Ranges

MIN_LEAD = 2
"""With no definition, the starter must take "we" for the author this many times as much as for any other company."""
MIN_WE = 3
MIN_CHANCE = 0.25
"""It must do so `MIN_WE` times with this chance on average, or the text must call that many `BELONGINGS` "our"."""

_TIME = r"[\[(]?\d\d?(?::\d\d){1,2}[\])]?"
_NAME = r"[^\W\da-z][\w.'’-]{0,30}"
_LABEL = re.compile(
    rf"""^[ >*-]{{0,8}}(?:{_TIME}\ {{1,3}})?
    (?:(?:Mr|Mrs|Ms|Dr|MR|MRS|MS|DR)\.?\ )?(?P<name>{_NAME}(?:\ (?:[a-z]{{2,3}}\ )?{_NAME}){{0,3}})
    (?: (?:,\ [^:\n.]{{1,80}} | \ [(\[][^()\n]{{1,80}}[)\]] | \ {_TIME})?:(?=\s)
      | \ (?:--?|[–—])\ [A-Z][^\n.:]{{1,100}}$ )""",
    re.VERBOSE | re.MULTILINE,
)
_QUOTED = re.compile(
    r"""(?<![^\s(\[:—])(?:["“](?=\S)(?:[^"“”\n]|\n(?!\s*\n))*+|[‘'](?=[A-Z])(?:[^'’\n]|['’](?=\w))*+)"""
)
"""One that is not closed ends with its paragraph."""
_CONVERSATION = re.compile(r"\?|\b(?:I|[Yy]ou|[Ww]e)\b")


class Voices:
    def __init__(self, document: Document, lines: Sequence[Line], leads: Leads, author: Referent | None) -> None:
        """`author` is the company that the document defines as "we" or "the Company", if it does."""
        self._text = document.text
        labels = list(_LABEL.finditer(document.text)) if _CONVERSATION.search(document.text) else []
        names = {spot.mention.start: spot for line in lines for spot in line.names} if labels else {}
        people = {spot.core: spot.referent for spot in names.values() if spot.referent and spot.referent.type == PERSON}
        self._turns = [label.start() for label in labels]
        self._speakers = [_speaker(label, names, people) for label in labels]
        self._labels = {label.start("name") for label, who in zip(labels, self._speakers, strict=True) if who}
        for name in filter(None, map(names.get, self._labels)):
            name.is_label = any(spot.word in GENDERS for spot in name.line.spots)
        self._cast = set(self._speakers)
        self._author = author or self._likeliest_author(lines, leads)

    def meant_by(self, spot: Spot) -> Referent | None:
        if spot.word in I:
            return None if self._is_quoted(spot) else self._speaker_at(spot)
        if spot.word in WE:
            return None if self._is_quoted(spot) else self._author
        return self._author if spot.word in SELF_DESCRIPTIONS and spot.is_capitalised else None

    def bars(self, spot: Spot, antecedent: Spot, referent: Referent) -> bool:
        """An "I" is no other speaker. A "he" or "she" is not the speaker, and takes up no label."""
        if not self._labels or (spot.word not in GENDERS and spot.word not in I):
            return False
        if spot.word in I:
            return referent in self._cast and not self._is_quoted(spot) and self._turns[0] <= spot.mention.start
        return antecedent.mention.start in self._labels or referent is self._speaker_at(spot)

    @cached_property
    def _quotations(self) -> Ranges:
        return Ranges([found.span() for found in _QUOTED.finditer(self._text)])

    def _is_quoted(self, spot: Spot) -> bool:
        return bool(self._quotations.touching(spot.mention.start, spot.mention.end))

    def _speaker_at(self, spot: Spot) -> Referent | None:
        turn = bisect_right(self._turns, spot.mention.start)
        return self._speakers[turn - 1] if turn else None

    def _likeliest_author(self, lines: Sequence[Line], leads: Leads) -> Referent | None:
        spots = [spot for line in lines for spot in line.spots]
        named = {spot.mention: spot.referent for spot in spots if spot.referent and spot.referent.type == ORG}
        own = [spot for spot in spots if spot.word in WE and not self._is_quoted(spot)]
        owning = [spot for spot in own if spot.line.word(spot.mention.stop) in BELONGINGS and spot.word == "our"]
        is_report = len({spot.line.word(spot.mention.stop) for spot in owning}) >= MIN_WE
        readings: dict[Referent, dict[Spot, float]] = defaultdict(lambda: defaultdict(float))
        for spot in owning if is_report else own:
            for mention, chance in leads.antecedents.get(spot.mention, {}).items():
                if mention in named:
                    readings[named[mention]][spot] += chance
        votes = {referent: sum(chances.values()) for referent, chances in readings.items()}
        best, second, *_ = [*sorted(votes, key=votes.__getitem__, reverse=True), None, None]
        if not best or (second and votes[best] < MIN_LEAD * votes[second]):
            return None
        is_read = len(readings[best]) >= MIN_WE and votes[best] >= MIN_CHANCE * len(readings[best])
        return best if is_report or is_read else None


def _speaker(label: re.Match[str], names: dict[int, Spot], people: dict[tuple[str, ...], Referent]) -> Referent | None:
    """None for a label such as "Q:" or "Note:". One on a line of its own may not have been parsed."""
    if spot := names.get(label.start("name")):
        return spot.referent if spot.referent and spot.referent.type == PERSON else None
    name = label["name"].title() if label["name"].isupper() else label["name"]
    if core_of(name) not in people and len(words_of(name)) > 1 and words_of(name)[0] in FIRST_NAMES:
        people[core_of(name)] = Referent(name, PERSON)
    return people.get(core_of(name))
