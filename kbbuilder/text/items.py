"""List items that are no sentences. Each is read after its lead-in, as in "Norvik has bought: Tarn".

The readings of one list are then stored as one sentence, so that sentences share no mentions and no arcs.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kbbuilder.records import Mention, Sentence
from kbbuilder.records.scores import PairStatus, RelationScore, Spans
from kbbuilder.records.tokens import Tokens
from kbbuilder.text.lists import FINITE
from kbbuilder.text.pieces import Piece

MAX_PLAIN_WORDS = 6
"""A longer item with no name and no number has nothing for its lead-in to be about."""

_ENDING = re.compile(r"(?: ?(?:[:,–—…-]|\.\.\.)|(?<=[a-z]{4})\.){1,3}$")


class Reading(NamedTuple):
    sentence: Sentence
    item: int
    """The item's first token."""


def is_fragment(item: Tokens) -> bool:
    """Whether it names something, and needs its lead-in to say anything of that."""
    for subject, verb in enumerate(item.heads):
        opens_sentence = verb == subject + 1 and item.tags[subject] == "NNP" and item.keys[-1] == "."
        is_subject = opens_sentence or item.deps[subject].startswith("nsubj")
        if is_subject and item.heads[verb] == verb and item.key(verb - 1) != ",":
            helpers = (at for at in range(subject, verb) if item.heads[at] == verb)
            if any(item.tags[at] in FINITE for at in (verb, *helpers)):
                return False
    return len(item) <= MAX_PLAIN_WORDS or bool(item.chunks) or "NNP" in item.tags


def after_lead_in(lead_in: Piece, item: Piece) -> Piece:
    has_colon = lead_in.text.endswith(":")
    opening, joint = (lead_in.text, " ") if has_colon else (_ENDING.sub("", lead_in.text) or lead_in.text, ": ")
    shift = len(opening + joint)
    view = lead_in.view.part(lead_in.offset, len(opening)).joined(joint, item.view.part(item.offset, len(item.text)))
    given = [each for each in lead_in.given if each.end <= len(opening)]
    given += [each._replace(start=each.start + shift, end=each.end + shift) for each in item.given]
    return Piece(view.text, given, (), view, 0, item.lead_ins)


def as_one_sentence(readings: Sequence[Reading], text: str) -> Sentence:
    """The lead-in as it was read with the first item, and then every item. `text` is the document's."""
    opening, size = readings[0]
    shared = [mention for mention in opening.mentions if mention.stop <= size]
    roots = {token: mention.root for mention in shared for token in range(mention.first, mention.stop)}
    roots |= {mention.root: mention.root for mention in shared}
    columns: dict[str, list[object]] = {name: [] for name in ("words", "starts", "lemmas", "tags", "deps", "heads")}
    mentions: list[Mention] = shared.copy()
    scores: list[RelationScore] = []
    statuses: list[PairStatus] = []
    for sentence, item in readings:
        start = item if columns["words"] else 0
        shift = len(columns["words"]) - start
        moved = [token if token < item else token + shift for token in range(len(sentence.words))]
        for name, column in columns.items():
            column += (
                [moved[head] for head in sentence.heads[start:]] if name == "heads" else getattr(sentence, name)[start:]
            )
        own = [each for each in sentence.mentions if each.first >= item]
        mentions += [replace(m, first=m.first + shift, stop=m.stop + shift, root=m.root + shift) for m in own]
        ends = roots | {each.root: each.root + shift for each in own}
        for score in sentence.scores:
            if score.head in ends and score.tail in ends and max(score.head, score.tail) >= start:
                qualifiers = _moved(score.qualifiers, moved, item)
                scores.append(replace(score, head=ends[score.head], tail=ends[score.tail], qualifiers=qualifiers))
        statuses += [
            PairStatus(ends[each.first], ends[each.second], each.status, _moved(each.qualifiers, moved, item))
            for each in sentence.statuses
            if each.first in ends and each.second in ends and each.second >= start
        ]
    end = readings[-1].sentence.end
    whole = replace(opening, **{name: tuple(column) for name, column in columns.items()})
    whole = replace(whole, end=end, text=text[opening.start : end], mentions=tuple(mentions))
    return replace(whole, scores=tuple(scores), statuses=tuple(statuses))


def _moved(qualifiers: Spans, moved: Sequence[int], item: int) -> Spans:
    """Without any that runs from the lead-in into the item."""
    within = (each for each in qualifiers if (each[1] < item) == (each[2] <= item))
    return tuple((name, moved[first], moved[stop - 1] + 1) for name, first, stop in within)
