"""KnowledgeNet from 200 answers, in the review queue's order and in a random one.

The relations are declared by name and types alone, so there are no patterns and no starter model. The reviewer is the
training folds' labels, so both orders draw on the questions that those can answer. Both train the supervised model.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from datasets.knowledgenet import RELATIONS, TRAINING_FOLDS, Fact, Passage, best, both_ways, curve, load
from few_shot.knowledgenet import types_of
from labelled.labels import spans

from kbbuilder.config import Config
from kbbuilder.errors import IdleError
from kbbuilder.extractors import supervised
from kbbuilder.extractors.learning import Material
from kbbuilder.extractors.store import publish_model
from kbbuilder.records import Arc, Neighbourhood, Parse, arcs_of
from kbbuilder.records.review import Answer, Question
from kbbuilder.records.stored import Verdict
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.review.answers import verdicts_of
from kbbuilder.usecases.review.candidates import Candidate, candidates_of
from kbbuilder.usecases.review.queue import Queue
from kbbuilder.usecases.training.examples import examples_of

ANSWERS = 200
SEEDS = 5

Answered = list[tuple[Candidate, list[Verdict]]]


@dataclass(frozen=True)
class Pool:
    passages: Mapping[str, Passage]
    arcs: Sequence[Arc]
    candidates: Sequence[Candidate]


def review(data: Path, passages: Sequence[Passage]) -> dict[str, object]:
    training = load(*(data / name for name in TRAINING_FOLDS))
    with TemporaryDirectory() as folder:
        models = Models(Path(folder), config_for(0))
        pool = pool_of(models, training, models.analyse([each.document for each in training]))
        measured = judgeable(passages, models.analyse([each.document for each in passages]))
    scores: dict[str, list[float]] = {"score": [], "baseline": []}
    for config in map(config_for, range(SEEDS)):
        for name, order in (("score", in_our_order), ("baseline", in_random_order)):
            scores[name].append(round(f1(config, pool, order(config, pool), passages, measured), 4))
    by_seed = {f"{name}_by_seed": own for name, own in scores.items()}
    return {name: round(mean(own), 4) for name, own in scores.items()} | by_seed | {"pool": len(pool.candidates)}


def config_for(seed: int) -> Config:
    relations = {name: types_of(name) for name in RELATIONS.values()}
    return Config.model_validate({"builtin_relations": False, "relations": relations, "training": {"seed": seed}})


def pool_of(models: Models, passages: Sequence[Passage], parses: Sequence[Parse]) -> Pool:
    by_id = {each.document.kb_id: each for each in passages}
    arcs = [arc for kb_id, parse in zip(by_id, parses, strict=True) for arc in arcs_of(kb_id, parse)]
    candidates = candidates_of(models, list(models.config.relations), arcs, {}, ())
    return Pool(by_id, arcs, [each for each in candidates if each.relation in by_id[each.arc.document].annotated])


def judgeable(passages: Sequence[Passage], parses: Sequence[Parse]) -> list[Arc]:
    """The arcs that could carry a relation that their passage was checked for. No other affects the score."""
    relations = config_for(0).relations

    def fits(arc: Arc, name: str) -> bool:
        return any(relations[name].accepts(*(each.type for each in arc.arguments(way))) for way in (False, True))

    return [
        arc
        for passage, parse in zip(passages, parses, strict=True)
        for arc in arcs_of(passage.document.kb_id, parse, unresolved=True)
        if any(fits(arc, name) for name in passage.annotated)
    ]


def in_our_order(config: Config, pool: Pool) -> Answered:
    queue, answered = Queue(config, pool.candidates), Answered()
    while len(answered) < ANSWERS and (candidate := queue.peek()):
        answered.append((candidate, _answer(config, pool, candidate)))
        queue.advance(answered[-1][1])
    return answered


def in_random_order(config: Config, pool: Pool) -> Answered:
    drawn = random.Random(config.training.seed).sample(pool.candidates, min(ANSWERS, len(pool.candidates)))
    return [(candidate, _answer(config, pool, candidate)) for candidate in drawn]


def _answer(config: Config, pool: Pool, candidate: Candidate) -> list[Verdict]:
    """Accept, reverse or reject."""
    arc, name, inverse = candidate.arc, candidate.relation, candidate.inverse
    gold = both_ways(pool.passages[arc.document].facts)

    def holds(way: bool) -> bool:
        fits = config.relations[name].accepts(*(each.type for each in arc.arguments(way)))
        return fits and any(map(Fact(name, *spans(arc, way)).matches, gold))

    answer = Answer("accept" if holds(inverse) else "reverse" if holds(not inverse) else "reject")
    return verdicts_of(Question.about(arc, name, inverse, arc.document), answer, config.relations)


def f1(config: Config, pool: Pool, answered: Answered, passages: Sequence[Passage], arcs: Sequence[Arc]) -> float:
    readings = {verdict: (each.arc, verdict.tail < verdict.head) for each, own in answered for verdict in own}
    sentences = {each.arc.sentence.text for each, _ in answered}
    others = {arc.kb_id: arc for arc in pool.arcs if arc.sentence.text in sentences}
    examples = examples_of(list(readings), readings, others, config.relations)
    material = Material(pool.arcs, examples.judged, beside=examples.beside)
    with TemporaryDirectory() as folder:
        models = Models(Path(folder), config)
        try:
            publish_model(
                models.models_folder, "supervised", lambda to: supervised.learn(models.context, material, to), {}
            )
        except IdleError:
            return 0.0
        ids = {each.document.kb_id: each.document.id for each in passages}
        predictions = defaultdict(list)
        for arc, fact in _predict(Models(Path(folder), config), arcs):
            predictions[ids[arc.document]].append(fact)
    return best(curve(passages, predictions)).f1


def _predict(models: Models, arcs: Sequence[Arc]) -> Iterator[tuple[Arc, Fact]]:
    ballots = defaultdict(list)
    for ballot in models.vote("supervised", arcs, Neighbourhood()):
        ballots[ballot.vote.arc].append(ballot)
    for arc in arcs:
        for label in models.label(arc, ballots[arc.kb_id]):
            yield arc, Fact(label.relation, *spans(arc, label.inverse), label.confidence)
