"""A document's stamp lists the version of each step that has read it. Whatever it lacks is pending work."""

from collections.abc import Mapping

Stamp = Mapping[str, str]

PARSE = "parse"
ARCS = "arcs"
"""Absent until people's decisions about entities are applied to the parse. Then `PARTIAL` until its arcs are in."""
PARTIAL = "partial"
WHOLE = "whole"
LABELS = "labels"
INFERENCE = "inference"
"""The starter GNN's, which goes when other documents say something new of the entities."""
_NEIGHBOURLY = "near."


def vote_step(extractor: str, reads_neighbours: bool) -> str:
    return (_NEIGHBOURLY if reads_neighbours else "vote.") + extractor


def extractors_in(stamp: Stamp) -> set[str]:
    """
    >>> extractors_in({PARSE: "9f", vote_step("gnn", True): "1"})
    {'gnn'}
    """
    return {step.partition(".")[2] for step in stamp if step.startswith(("vote.", _NEIGHBOURLY))}


def without_neighbours(stamp: Stamp) -> Stamp:
    """What is left of a stamp when the document's neighbourhood changes."""
    return {step: version for step, version in stamp.items() if not step.startswith(_NEIGHBOURLY)}


def without(stamp: Stamp, step: str) -> Stamp:
    return {each: version for each, version in stamp.items() if each != step}


def lacks(stamp: Stamp, wanted: Stamp) -> bool:
    return any(stamp.get(step) != version for step, version in wanted.items())


def encode_stamp(stamp: Stamp) -> str:
    """
    >>> decode_stamp(encode_stamp({"parse": "9f", "arcs": "1"}))
    {'arcs': '1', 'parse': '9f'}
    """
    return " ".join(f"{step}={version}" for step, version in sorted(stamp.items()))


def decode_stamp(text: str) -> Stamp:
    return dict(entry.split("=", 1) for entry in text.split())
