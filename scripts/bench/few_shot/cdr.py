"""Which chemical causes which disease, from one template and then from answers to `review`, at the default threshold.

A pair is right when the MeSH ids under its two mentions are a gold pair of that abstract. A mention over no gold one
stands for its own words, so its pairs are wrong. The reviewer accepts just the right pairs, whatever the sentence says.
As in a terminal, every third question is about a name. That is accepted if a gold mention of its type ends with it or
lies within it.
"""

from collections.abc import Sequence
from itertools import islice, product

from datasets.cdr import Abstract
from scoring import scores

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE

NAME = "causes"
TABLE = f"""
[relations.{NAME}]
head = ["CHEMICAL"]
tail = ["DISEASE"]
templates = ["{{head}} causes {{tail}}."]
"""
ANSWERS = 200
ABOUT_NAMES = ANSWERS // 3

Span = tuple[int, int]


def teach_template(kb: KnowledgeBase, entities: str) -> None:
    """`entities` is the config that declares the two types."""
    (kb.folder / CONFIG_FILE).write_text(entities + TABLE, "utf-8")
    _train(kb, ["entities", "entailment"])


def teach_answers(kb: KnowledgeBase, training: Sequence[Abstract]) -> None:
    """Goes on from the template's facts."""
    kb.extract()
    by_id, review = {each.document.id: each for each in training}, kb.review(NAME)
    for question in islice(review, ANSWERS - ABOUT_NAMES):
        abstract = by_id[question.document]
        spans = (_placed(abstract, question.sentence, span) for span in (question.head, question.tail))
        review.answer("accept" if _pairs(abstract, *spans) & abstract.causes else "reject")
    names = kb.review_mentions()
    for name in islice(names, ABOUT_NAMES):
        abstract = by_id[name.document]
        start, end = _placed(abstract, name.sentence, name.span)
        types = {each.type for each in abstract.mentions if each.end == end or start <= each.start < each.end <= end}
        if types and name.type not in types:
            names.answer("relabel", min(types))
        else:
            names.answer("accept" if types else "reject")
    _train(kb, ["entities", "entailment", "supervised"])


def _placed(abstract: Abstract, sentence: str, span: Span) -> Span:
    origin = abstract.document.text.index(sentence)
    return origin + span[0], origin + span[1]


def _train(kb: KnowledgeBase, extractors: Sequence[str]) -> None:
    if not (report := kb.train(extractors=extractors)).ok:
        raise SystemExit(f"training failed: {report}")


def measure(kb: KnowledgeBase, test: Sequence[Abstract]) -> dict[str, float]:
    by_id = {each.document.id: each for each in test}
    confidences: dict[tuple[str, tuple[str, ...]], float] = {}
    for each in kb.predict_documents((each.document for each in test), min_confidence=0.1):
        abstract = by_id[each.document]
        pairs = _pairs(abstract, (each.head.start, each.head.end), (each.tail.start, each.tail.end))
        if each.head.entity and each.tail.entity:
            for pair in pairs & abstract.causes or [min(pairs)]:
                confidences[each.document, pair] = max(each.confidence, confidences.get((each.document, pair), 0.0))
    gold = {(each.document.id, pair) for each in test for pair in each.causes}

    def at(threshold: float) -> dict[str, float]:
        found = {key for key, confidence in confidences.items() if confidence >= threshold}
        return scores(len(found & gold) / max(len(found), 1), len(found & gold) / len(gold))

    return at(kb.config.min_confidence) | {"best_f1": max(at(step / 20)["score"] for step in range(2, 20))}


def _pairs(abstract: Abstract, head: Span, tail: Span) -> set[tuple[str, ...]]:
    def ids(start: int, end: int, kind: str) -> set[str]:
        under = (each for each in abstract.mentions if each.type == kind and each.start < end and start < each.end)
        return {mesh for each in under for mesh in each.mesh.split("|")} or {abstract.document.text[start:end].lower()}

    return set(product(ids(*head, "CHEMICAL"), ids(*tail, "DISEASE")))
