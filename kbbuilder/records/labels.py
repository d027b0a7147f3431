"""What extractors say of arcs, and what is concluded from it."""

import msgspec

from kbbuilder.records.qualifiers import Qualifiers, Tenure

MIN_SCORE = 0.05
"""Votes and labels below this are not kept: they count as abstentions."""


class Via(msgspec.Struct, frozen=True, omit_defaults=True):
    """Makes a vote or a label an inference about two entities, along a path that starts with its arc."""

    arc: str
    """The second step. It is empty if the first joins the two."""
    head: str
    tail: str
    tenure: Tenure = Tenure()


class Vote(msgspec.Struct, frozen=True):
    """One extractor's belief that an arc, or with `inverse` its mirror image, carries a relation."""

    arc: str
    relation: str
    inverse: bool
    score: float
    reason: str = ""
    """A few words for `explain`: the pattern that matched, or the features that weighed most."""
    inferred: bool = False
    """The extractor believes the relation of the two entities, but does not claim that this sentence states it."""
    via: Via | None = None
    against: bool = False
    """The score is the chance that the relation does not hold, by what other sentences say. It is `inferred` too."""


class Phrase(msgspec.Struct, frozen=True):
    """The sentence's own words for what joins an arc's mentions. With `inverse`, the later mention is their subject."""

    text: str
    inverse: bool


class Label(msgspec.Struct, frozen=True):
    """The one answer for an arc, a relation and a direction, from all the votes."""

    arc: str
    relation: str
    inverse: bool
    confidence: float
    former: bool = False
    """The sentence says that the relation has ended."""
    title: str | None = None
    """The post held, for relations that keep one."""
    inferred: bool = False
    verdict: bool = False
    """A person said so."""
    via: Via | None = None
    qualifiers: Qualifiers = Qualifiers()
    leads: bool = False
    """It is the surest that the starter read in its arc, so no inference may rest on the arc if a person rejects it."""
