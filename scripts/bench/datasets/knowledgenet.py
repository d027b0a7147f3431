"""KnowledgeNet (Mesquita et al., EMNLP 2019; CC BY-SA 4.0): its passages, and its text F1.

A passage was checked only for its `annotated` relations. Of the others nothing is known, in training or in scoring.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kbbuilder.records import Document, digest

RELATIONS = {
    "SUBSIDIARY_OF": "owned_by",
    "FOUNDED_BY": "founded_by",
    "DATE_FOUNDED": "founded_on",
    "HEADQUARTERS": "headquartered_in",
    "CEO": "has_ceo",
    "EMPLOYEE_OR_MEMBER_OF": "works_for",
    "EDUCATED_AT": "educated_at",
    "POLITICAL_AFFILIATION": "member_of_party",
    "PLACE_OF_BIRTH": "born_in",
    "DATE_OF_BIRTH": "born_on",
    "DATE_OF_DEATH": "died_on",
    "PLACE_OF_RESIDENCE": "lives_in",
    "NATIONALITY": "nationality",
    "SPOUSE": "spouse",
    "CHILD_OF": "child_of",
}
TRAINING_FOLDS = ("fold1.jsonl", "fold2.jsonl")
MEASURED_FOLD = "fold3.jsonl"

Span = tuple[int, int]


@dataclass(frozen=True)
class Fact:
    """A gold fact or a prediction, under our name for the relation."""

    relation: str
    head: Span
    tail: Span
    confidence: float = 1.0

    def matches(self, other: "Fact") -> bool:
        return self.relation == other.relation and overlap(self.head, other.head) and overlap(self.tail, other.tail)


@dataclass(frozen=True)
class Passage:
    document: Document
    annotated: frozenset[str]
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Result:
    f1: float
    precision: float
    recall: float
    threshold: float


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def load(*files: Path) -> list[Passage]:
    passages = []
    for file in files:
        for line in file.read_text("utf-8").splitlines():
            row = json.loads(line)
            document = Document(digest("knowledgenet", row["id"]), row["id"], "knowledgenet", row["text"])
            facts = [Fact(RELATIONS[fact["relation"]], (*fact["head"],), (*fact["tail"],)) for fact in row["facts"]]
            passages.append(Passage(document, frozenset(RELATIONS[name] for name in row["annotated"]), tuple(facts)))
    return passages


def both_ways(facts: Iterable[Fact]) -> list[Fact]:
    """The data lists a marriage in both directions, and the product only once."""
    facts = list(facts)
    return facts + [Fact(f.relation, f.tail, f.head, f.confidence) for f in facts if f.relation == "spouse"]


def curve(passages: Sequence[Passage], predictions: Mapping[str, Sequence[Fact]]) -> list[Result]:
    """The result at each threshold, from the highest down. `predictions` are by document id."""
    events = []
    for passage in passages:
        predicted = both_ways(predictions.get(passage.document.id, ()))
        for gold in passage.facts:
            if confidences := [fact.confidence for fact in predicted if fact.matches(gold)]:
                events.append((max(confidences), True))
        for fact in predicted:
            if fact.relation in passage.annotated and not any(fact.matches(gold) for gold in passage.facts):
                events.append((fact.confidence, False))
    total = sum(len(passage.facts) for passage in passages)
    results, found = {}, 0
    for count, (confidence, right) in enumerate(sorted(events, reverse=True), 1):
        found += right
        results[confidence] = Result(2 * found / (count + total), found / count, found / max(total, 1), confidence)
    return list(results.values())


def best(results: Sequence[Result]) -> Result:
    return max(results, key=lambda result: result.f1, default=Result(0, 0, 0, 1))


def at(results: Sequence[Result], threshold: float) -> Result:
    return next((result for result in reversed(results) if result.threshold >= threshold), Result(0, 0, 0, threshold))
