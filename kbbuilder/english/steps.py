"""Makes a step of an arc. A sentence that denies, plans, supposes or asks what joins the two mentions gives none."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import itemgetter
from zlib import crc32

from kbbuilder.config import builtin_relations
from kbbuilder.config.builtin import ACROSS_DOCUMENTS
from kbbuilder.english.assertion import status_in_document
from kbbuilder.english.qualifiers import dates_of
from kbbuilder.english.well_known import rank_of
from kbbuilder.records import DATE, KIND, ROLE, Arc
from kbbuilder.records.pruning import plausible_pairs
from kbbuilder.records.qualifiers import Tenure
from kbbuilder.records.scores import LIKELY, STATED
from kbbuilder.records.statements import scores_in
from kbbuilder.records.steps import STEP_SAMPLE, Reading, Step, summarised

_TELLING = 0.25
"""From this chance on, the status and the dates of a pair's best reading are those of its step."""


def step_of(arc: Arc, dates: Mapping[str, str]) -> Step | None:
    """`dates` has the values of date entities. A role or a class noun is no end of a step."""
    if not all(arc.pair) or {arc.head.type, arc.tail.type} & {ROLE, KIND}:
        return None
    declared, scores = builtin_relations(), scores_in(arc.sentence)
    found = sorted(
        (
            (score, inverse)
            for inverse, ends in enumerate((arc.arguments(False), arc.arguments(True)))
            for score in scores.between(*ends).values()
            if declared[score.relation].accepts(ends[0].type, ends[1].type)
        ),
        key=lambda each: (-each[0].chance * each[0].certainty, each[0].relation),
    )
    best = found[0][0] if found and found[0][0].chance >= _TELLING else None
    status = status_in_document(arc, best)
    if status not in STATED:
        return None
    turned = bool(found[0][1]) if found else arc.head.type == DATE
    readings = tuple(
        Reading(each.relation, inverse != turned, round(each.chance * each.certainty * each.statuses.chance(STATED), 2))
        for each, inverse in found
    )
    tenure = Tenure()
    if best:
        is_event = declared[best.relation].permanent
        start, end = dates_of(arc, best.relation, status == "former", dates)
        tenure = Tenure(start, end or start) if is_event else Tenure(start, end, status == "former")
    head, tail = arc.arguments(turned)
    ends, checksum = (head.entity or "", tail.entity or ""), crc32(arc.sentence.text.encode(errors="replace"))
    doubts = len(arc.sentence.text), round(scores.rival(best), 2) if best else 0.0
    return Step(arc.kb_id, checksum, *ends, (head.type, tail.type), readings, *doubts, tenure, dates.get(ends[1]))


def joining_step(arc: Arc, dates: Mapping[str, str]) -> Step | None:
    """The arc's step, if it `joins_documents`."""
    step = step_of(arc, dates) if arc.sentence.scores and _may_join(arc) else None
    return step if step and joins_documents(step) else None


def _may_join(arc: Arc) -> bool:
    """A quick test that most arcs fail."""
    scores = scores_in(arc.sentence)
    found = (*scores.between(arc.head, arc.tail).values(), *scores.between(arc.tail, arc.head).values())
    return any(each.chance > _TELLING and each.relation in ACROSS_DOCUMENTS for each in found)


def steps_among(arcs: Iterable[Arc], dates: Mapping[str, str]) -> dict[str, tuple[Step, ...]]:
    """The samples that the graph would give if it held just these arcs."""
    about: dict[str, list[tuple[str, Step]]] = defaultdict(list)
    for arc in arcs:
        step = joining_step(arc, dates)
        if step and step.head in shared_ends(step) and (arc.head, arc.tail) in plausible_pairs(arc.sentence):
            about[step.head].append((arc.rank, step))
    ranked = {entity: sorted(own, key=itemgetter(0))[:STEP_SAMPLE] for entity, own in about.items()}
    return {entity: summarised(step for _, step in own) for entity, own in ranked.items()}


def shared_ends(step: Step) -> list[str]:
    """The entities at which a joining step meets other documents' steps. A country would bring in most of the graph."""
    ends = zip((step.head, step.tail), step.types, strict=True)
    return [entity for entity, kind in ends if kind != DATE and rank_of(entity, kind) != "country"]


def joins_documents(step: Step) -> bool:
    """Whether its document is shown what others say of its two entities."""
    return any(best.chance >= LIKELY and best.relation in ACROSS_DOCUMENTS for best in step.readings[:1])
