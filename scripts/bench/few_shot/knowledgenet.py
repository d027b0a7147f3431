"""KnowledgeNet from templates alone, or from ten examples a relation. The training folds are unlabelled text."""

import random
from collections.abc import Sequence
from pathlib import Path

from datasets.knowledgenet import TRAINING_FOLDS, Fact, Passage, Result, at, best, curve, load
from few_shot import exact
from few_shot.teaching import DRAWS, EXAMPLES, Found, Marked, means, pupil_with

from kbbuilder.config import Config, builtin_relations

RECALL = 0.25
TEMPLATES = {
    "owned_by": ["{head} is a subsidiary of {tail}.", "{tail} owns {head}."],
    "founded_by": ["{head} was founded by {tail}."],
    "founded_on": ["{head} was founded in {tail}."],
    "headquartered_in": ["{head} is headquartered in {tail}."],
    "has_ceo": ["{tail} is the CEO of {head}."],
    "works_for": ["{head} worked for {tail}."],
    "educated_at": ["{head} studied at {tail}."],
    "member_of_party": ["{head} is a member of the {tail} political party."],
    "born_in": ["{head} was born in {tail}."],
    "born_on": ["{head} was born on {tail}."],
    "died_on": ["{head} died on {tail}."],
    "lives_in": ["{head} lived in {tail}."],
    "nationality": ["{head}'s nationality is {tail}."],
    "spouse": ["{head} is married to {tail}."],
    "child_of": ["{head} is the child of {tail}."],
}
"""Chosen on the training folds."""


def template(data: Path, passages: Sequence[Passage]) -> dict[str, object]:
    training = load(*(data / name for name in TRAINING_FOLDS))
    relations = {name: types_of(name) | {"templates": templates} for name, templates in TEMPLATES.items()}
    with pupil_with([each.document for each in training]) as pupil:
        results = _curve(passages, pupil.learn_and_read(relations, [each.document for each in passages]))
    top = best(results)
    return means([{"score": top.f1, "precision": top.precision, "recall": top.recall, **_shipped(results)}])


def bootstrap(data: Path, passages: Sequence[Passage]) -> dict[str, object]:
    """The score is the precision at the highest threshold that reaches `RECALL`, and 0 if none does."""
    training = load(*(data / name for name in TRAINING_FOLDS))
    unlabelled, measured = [each.document for each in training], [each.document for each in passages]
    corpus, texts = exact.instances(unlabelled), exact.instances(measured)
    declared = {name: builtin_relations()[name] for name in TEMPLATES}
    runs = []
    with pupil_with(unlabelled) as pupil:
        for draw in range(DRAWS):
            examples = {name: draw_examples(training, name, draw) for name in declared}
            relations = {name: types_of(name) | {"examples": [*map(str, examples[name])]} for name in declared}
            ours = _curve(passages, pupil.learn_and_read(relations, measured))
            patterns = {name: exact.bootstrapped(declared[name], examples[name], corpus) for name in declared}
            theirs = _curve(passages, exact.matches(declared, patterns, texts))
            scores = {"score": _precision(ours), "baseline": _precision(theirs)}
            runs.append(scores | {"f1": best(ours).f1, "baseline_f1": best(theirs).f1} | _shipped(ours))
    return means(runs)


def types_of(name: str) -> dict[str, object]:
    return builtin_relations()[name].model_dump(include={"head", "tail", "symmetric", "single_value"})


def draw_examples(training: Sequence[Passage], name: str, draw: int) -> list[Marked]:
    marked = [Marked(p.document, fact.head, fact.tail) for p in training for fact in p.facts if fact.relation == name]
    return random.Random(f"{name} {draw}").sample([each for each in marked if each.can_be_written], EXAMPLES)


def _curve(passages: Sequence[Passage], found: Found) -> list[Result]:
    return curve(passages, {id: [Fact(*each) for each in facts] for id, facts in found.items()})


def _precision(results: Sequence[Result]) -> float:
    return next((result.precision for result in results if result.recall >= RECALL), 0.0)


def _shipped(results: Sequence[Result]) -> dict[str, float]:
    shipped = at(results, Config().min_confidence)
    return {"shipped_f1": shipped.f1, "shipped_precision": shipped.precision, "shipped_recall": shipped.recall}
