"""A person's verdict outranks every vote.

A rejection says that the sentence does not state the relation between two entities, so it also covers their other
mentions in that sentence, and whatever was inferred on those arcs. It says nothing of other sentences.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from kbbuilder.config import Relation
from kbbuilder.records import VALUES, Arc, Label, Mention, Sentence
from kbbuilder.records.stored import Span, Verdict
from kbbuilder.records.wording import in_letters

Key = tuple[str, bool]
"""A relation, and whether it reads backwards."""


def overrule(
    arc: Arc, labels: Sequence[Label], verdicts: Collection[Verdict], relations: Mapping[str, Relation]
) -> list[Label]:
    """The arc's labels once the verdicts on its sentence apply. Where two people disagree, the rejection stands."""
    accepted: set[Key] = set()
    rejected: set[Key] = set()
    doubted: set[Key] = set()
    for verdict, head, tail in placed(arc.sentence, tuple(verdicts)):
        pair = head.entity or "", tail.entity or ""
        if pair not in (arc.pair, arc.pair[::-1]):
            continue
        inverse = pair != arc.pair
        exact = (head, tail) == arc.arguments(inverse)
        if verdict.relation is None:
            (rejected if exact else doubted).update((name, way) for name in verdict.among for way in (False, True))
        elif verdict.relation in relations:
            key = (verdict.relation, inverse and not relations[verdict.relation].symmetric)
            if not verdict.holds:
                (rejected if exact else doubted).add(key)
                continue
            doubted.add((verdict.relation, not key[1]))
            if exact:
                accepted.add(key)
    by_key = {(label.relation, label.inverse): label for label in labels}
    kept = {key: label for key, label in by_key.items() if key not in doubted}
    for key in accepted:
        kept[key] = replace(by_key.get(key, Label(arc.kb_id, *key, 1.0)), confidence=1.0, inferred=False, verdict=True)
    return [label for key, label in sorted(kept.items()) if key not in rejected]


def is_rejected(inference: Label, arc: Arc, verdicts: Collection[Verdict], relations: Mapping[str, Relation]) -> bool:
    """Whether an inference joins the arc's own two entities by a relation that a person denied of its sentence."""
    via, name = inference.via, inference.relation
    if not via or via.arc:
        return False
    key = name, via.head != arc.head.entity and not relations[name].symmetric
    left = overrule(arc, [Label(arc.kb_id, *key, inference.confidence)], verdicts, relations)
    return key not in {(each.relation, each.inverse) for each in left}


@lru_cache(maxsize=8)
def placed(sentence: Sentence, verdicts: tuple[Verdict, ...]) -> list[tuple[Verdict, Mention, Mention]]:
    """The verdicts on copies of this sentence, each with the mentions that are its head and tail here."""
    origin = sentence.start
    places = [(each, in_letters(sentence.text, (each.start - origin, each.end - origin))) for each in sentence.mentions]
    found = []
    for verdict in verdicts:
        heads = _marked(in_letters(verdict.sentence, verdict.head), verdict.head_type, places)
        tails = _marked(in_letters(verdict.sentence, verdict.tail), verdict.tail_type, places)
        found += [(verdict, head, tail) for head in heads for tail in tails]
    return found


def _marked(span: Span, kind: str | None, places: Iterable[tuple[Mention, Span]]) -> list[Mention]:
    """The mention that a span marks. People and models draw boundaries their own way, so it need only overlap.

    "Prime Minister Roe" marks the name, although the title is longer. A "they" for several is a mention of each.
    """
    start, end = span

    def fit(mention: Mention, first: int, last: int) -> tuple[bool, bool, bool, float]:
        share = (min(end, last) - max(start, first)) / (max(end, last) - min(start, first))
        is_name_within = mention.type not in VALUES and kind not in VALUES and start <= first and last <= end
        return share == 1, mention.type == kind, is_name_within, share

    shares = {each: fit(each, first, last) for each, (first, last) in places if max(start, first) < min(end, last)}
    best = max(shares, key=shares.__getitem__, default=None)
    return [each for each in shares if best and (each is best or (each.member and each.start == best.start))]
