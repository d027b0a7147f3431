"""Who says "I" and "we" outside quotations: the speakers of a transcript, and a company in its own report."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from kbbuilder.english.name_lexicon import FIRST_NAMES, GENDERS, ORG, PERSON, SELF_DESCRIPTIONS, WE, I
from kbbuilder.english.spelling import core_of, words_of
from kbbuilder.records import Document
from kbbuilder.text.linking.discourse import Line, Referent, Spot
from kbbuilder.text.linking.leads import Leads
from kbbuilder.text.linking.quotations import Quotations

MIN_WE = 5
"""A document needs this many of "we" and "our" for a company to be taken as its author without a definition."""
MIN_SHARE = 0.15
"""The least share of those that the starter must read as that company."""

_TIME = r"[\[(]?\d\d?(?::\d\d){1,2}[\])]?"
_NAME = r"[^\W\da-z][\w.'’-]{0,30}"
_LABEL = re.compile(
    rf"""^[ >*-]{{0,8}}(?:{_TIME}\ {{1,3}})?
    (?:(?:Mr|Mrs|Ms|Dr|MR|MRS|MS|DR)\.?\ )?(?P<name>{_NAME}(?:\ (?:[a-z]{{2,3}}\ )?{_NAME}){{0,3}})
    (?: (?:,\ [^:\n.]{{1,80}} | \ [(\[][^()\n]{{1,80}}[)\]] | \ {_TIME})?:(?=\s)
      | \ (?:--?|[–—])\ [A-Z][^\n.:]{{1,100}}$ )""",
    re.VERBOSE | re.MULTILINE,
)
_CONVERSATION = re.compile(r"\?|\b(?:I|[Yy]ou|[Ww]e)\b")


class Voices:
    def __init__(self, document: Document, lines: Sequence[Line], leads: Leads, author: Referent | None) -> None:
        """`author` is the company that the document defines as "we" or "the Company", if it does."""
        self._quotations = Quotations(document)
        labels = list(_LABEL.finditer(document.text)) if _CONVERSATION.search(document.text) else []
        names = {spot.mention.start: spot for line in lines for spot in line.names} if labels else {}
        people = {spot.core: spot.referent for spot in names.values() if spot.referent and spot.referent.type == PERSON}
        self._turns = [label.start() for label in labels]
        self._speakers = [_speaker(label, names, people) for label in labels]
        self._labels = {label.start("name") for label, who in zip(labels, self._speakers, strict=True) if who}
        self._author = author or self._likeliest_author(lines, leads)

    def meant_by(self, spot: Spot) -> Referent | None:
        if spot.word in I:
            return None if self._quotations.hold(spot.mention.start) else self._speaker_at(spot)
        if spot.word in WE:
            return None if self._quotations.hold(spot.mention.start) else self._author
        return self._author if spot.word in SELF_DESCRIPTIONS and spot.is_capitalised else None

    def bars(self, spot: Spot, antecedent: Spot, referent: Referent) -> bool:
        """A "he" or "she" is not the speaker, and does not take up another speaker's label."""
        return spot.word in GENDERS and (antecedent.mention.start in self._labels or referent is self._speaker_at(spot))

    def is_label(self, spot: Spot) -> bool:
        return spot.mention.start in self._labels

    def _speaker_at(self, spot: Spot) -> Referent | None:
        turn = bisect_right(self._turns, spot.mention.start)
        return self._speakers[turn - 1] if turn else None

    def _likeliest_author(self, lines: Sequence[Line], leads: Leads) -> Referent | None:
        spots = [spot for line in lines for spot in line.spots]
        own = [spot for spot in spots if spot.word in WE and spot.mention.kind == "pronoun"]
        own = [spot for spot in own if not self._quotations.hold(spot.mention.start)] if len(own) >= MIN_WE else []
        if len(own) < MIN_WE:
            return None
        named = {spot.mention: spot.referent for spot in spots if spot.referent and spot.referent.type == ORG}
        votes: dict[Referent, float] = defaultdict(float)
        for spot in own:
            for mention, chance in leads.antecedents.get(spot.mention, {}).items():
                if mention in named:
                    votes[named[mention]] += chance
        best = max(votes, key=votes.__getitem__, default=None)
        return best if best and votes[best] >= max(MIN_SHARE * len(own), sum(votes.values()) / 2) else None


def _speaker(label: re.Match[str], names: dict[int, Spot], people: dict[tuple[str, ...], Referent]) -> Referent | None:
    """None for a label such as "Q:" or "Note:". One on a line of its own may not have been parsed."""
    if spot := names.get(label.start("name")):
        return spot.referent if spot.referent and spot.referent.type == PERSON else None
    name = label["name"].title() if label["name"].isupper() else label["name"]
    if core_of(name) not in people and len(words_of(name)) > 1 and words_of(name)[0] in FIRST_NAMES:
        people[core_of(name)] = Referent(name, PERSON)
    return people.get(core_of(name))
