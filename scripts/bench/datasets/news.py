"""Scores a story's predicted facts against the model-labelled ones.

Recall is over the facts that the story states. One that merely follows from them, or that a labeller marked as
`maybe`, is neither asked for nor wrong. An entity must bear one of its labelled names: a cut or padded one is wrong.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kbbuilder import KnowledgeBase
from kbbuilder.records import Document, digest
from kbbuilder.records.results import Argument, Prediction
from kbbuilder.text import name_keys

from .implications import SYMMETRIC, implied
from .model_labelled import STATED, Passage, Span

Triple = tuple[Hashable, str, Hashable]
TERMS = ("ROLE", "KIND")


class Judged(NamedTuple):
    prediction: Prediction
    """The most confident one of its fact."""
    gold: Triple | None
    """The stated fact that it gives, or None if it is wrong."""


def document_of(passage: Passage) -> Document:
    """The labelled part of the text, with its date and title."""
    text = passage.text[: passage.sentences[-1][1]]
    return Document(digest("news", passage.key), passage.key, "news", text, passage.title or None, passage.date or None)


class Story:
    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._by_key: dict[str, set[Hashable]] = defaultdict(set)
        identities: list[Hashable] = []
        for number, entity in enumerate(passage.entities):
            words = [" ".join(passage.text[slice(*span)].split()) for span in (*entity.names, *entity.adjectives)]
            if entity.type in (*TERMS, "DATE"):
                identities.append(min(name_keys(words[0], ["ROLE"])))
                continue
            identities.append(number)
            for key in (key for name in words for key in name_keys(name, [entity.type, "NORP"])):
                self._by_key[key].add(number)
        self._identities = identities
        facts = [((identities[fact.head], fact.relation, identities[fact.tail]), fact) for fact in passage.facts]
        # The guide has ministers work for their country, but `works_for` takes only an organisation.
        offices = [
            own for own, fact in facts if fact.relation == "works_for" and passage.entities[fact.tail].type == "GPE"
        ]
        self.stated = {self._one_way(own) for own, fact in facts if fact.status in STATED and own not in offices}
        self._true = implied(own for own, fact in facts if fact.status in (*STATED, "maybe"))

    @staticmethod
    def _one_way(fact: Triple) -> Triple:
        return min(fact, fact[::-1]) if fact[1] in SYMMETRIC else fact

    def judge(self, predictions: Iterable[Prediction]) -> Iterator[Judged]:
        """Each resolved fact that is not inferred, once, unless it is neither right nor wrong."""
        best: dict[Triple, Prediction] = {}
        for each in sorted(predictions, key=lambda each: each.confidence):
            if each.head.entity_id and each.tail.entity_id and not each.inferred:
                best[self._one_way((each.head.entity_id, each.relation, each.tail.entity_id))] = each
        for each in best.values():
            claims = {(head, each.relation, tail) for head in self._meant(each.head) for tail in self._meant(each.tail)}
            if right := self.stated.intersection(map(self._one_way, claims)):
                yield Judged(each, min(right, key=repr))
            elif self._true.isdisjoint(claims) and not (
                each.tail.type == "KIND" and any(map(self._is_broader, claims))
            ):
                yield Judged(each, None)

    def _meant(self, argument: Argument) -> set[Hashable]:
        if argument.type in TERMS:
            return {*name_keys(argument.entity or "", ["ROLE"])}
        if argument.type == "DATE":
            spans = ((at, span) for at, each in enumerate(self._passage.entities) for span in each.names)
            return {self._identities[at] for at, span in spans if _is_mostly_in(span, argument)}
        return {number for key in name_keys(argument.entity or "", [argument.type]) for number in self._by_key[key]}

    def _is_broader(self, claim: Triple) -> bool:
        """A shipping firm is a firm."""
        return any(fact[:2] == claim[:2] and str(fact[2]).endswith(f" {claim[2]}") for fact in self._true)


def _is_mostly_in(date: Span, argument: Argument) -> bool:
    """A date may lack its article, but not its day or its year."""
    return min(date[1], argument.end) - max(date[0], argument.start) >= 0.75 * (date[1] - date[0])


def judged_facts(passages: Sequence[Passage]) -> list[Judged]:
    """What the default settings find in these passages, down to the lowest confidence that is kept."""
    predictions = defaultdict(list)
    with TemporaryDirectory() as folder:
        for each in KnowledgeBase(folder).predict_documents(map(document_of, passages), 0.0, on_refusal=print):
            predictions[each.document].append(each)
    return [each for passage in passages for each in Story(passage).judge(predictions[passage.key])]


def calibration_error(judged: Sequence[Judged]) -> float:
    """The mean gap between confidence and precision in bins of a tenth, over the facts of at least 0.1."""
    gaps: dict[int, float] = defaultdict(float)
    kept = [each for each in judged if each.prediction.confidence >= 0.1]
    for prediction, gold in kept:
        gaps[min(9, int(prediction.confidence * 10))] += prediction.confidence - (gold is not None)
    return sum(map(abs, gaps.values())) / max(1, len(kept))
