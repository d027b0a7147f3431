"""A person's verdict outranks every vote."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from kbbuilder.config import Relation
from kbbuilder.records import Arc, Label, Mention
from kbbuilder.records.stored import Span, Verdict


def overrule(
    arc: Arc, labels: Sequence[Label], verdicts: Collection[Verdict], relations: Mapping[str, Relation]
) -> list[Label]:
    """The arc's labels once the verdicts on its sentence apply. Where two people disagree, the rejection stands."""
    accepted: set[tuple[str, bool]] = set()
    rejected: set[tuple[str, bool]] = set()
    doubted: set[tuple[str, bool]] = set()
    for verdict in verdicts:
        for inverse in (False, True):
            if not _is_about(verdict, arc, inverse):
                continue
            if verdict.relation is None:
                rejected.update((relation, direction) for relation in verdict.among for direction in (False, True))
            elif verdict.relation in relations:
                key = (verdict.relation, inverse and not relations[verdict.relation].symmetric)
                (accepted if verdict.holds else rejected).add(key)
                if verdict.holds:
                    doubted.add((verdict.relation, not key[1]))
    by_key = {(label.relation, label.inverse): label for label in labels}
    kept = {key: label for key, label in by_key.items() if key not in doubted}
    for key in accepted:
        kept[key] = replace(by_key.get(key, Label(arc.kb_id, *key, 1.0)), confidence=1.0, inferred=False, verdict=True)
    return [label for key, label in sorted(kept.items()) if key not in rejected]


def _is_about(verdict: Verdict, arc: Arc, inverse: bool) -> bool:
    head, tail = arc.arguments(inverse)
    return _marked(verdict.head, verdict, arc) is head and _marked(verdict.tail, verdict, arc) is tail


def _marked(span: Span, verdict: Verdict, arc: Arc) -> Mention | None:
    """The mention that a span marks: people draw boundaries their own way, so the one that it overlaps most."""
    origin = arc.sentence.start - (len(verdict.sentence) - len(verdict.sentence.lstrip()))
    start, end = span[0] + origin, span[1] + origin

    def overlap(mention: Mention) -> float:
        return (min(end, mention.end) - max(start, mention.start)) / (max(end, mention.end) - min(start, mention.start))

    best = max(arc.sentence.mentions, key=overlap)
    return best if overlap(best) > 0 else None
