"""KnowledgeNet from all that the training folds give: labels, templates and ten examples a relation.

Every extractor is also measured alone. The calibration error is the gap between confidence and precision, averaged
over ten equal bins of the predictions above `LEAST` that the data can judge.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets.knowledgenet import TRAINING_FOLDS, Fact, Passage, at, best, both_ways, curve, load
from few_shot.knowledgenet import TEMPLATES, draw_examples, types_of
from few_shot.teaching import Pupil
from labelled.labels import candidates, import_rows, row, spans

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE, Config, builtin_relations
from kbbuilder.extractors.methods import SLOW
from kbbuilder.extractors.registry import LEARNERS
from kbbuilder.records import Arc
from kbbuilder.records.teaching import COMBINED

LEAST = 0.1
BINS = 10

Predictions = Mapping[str, Sequence[Fact]]


def combined(data: Path, passages: Sequence[Passage]) -> dict[str, object]:
    training = load(*(data / name for name in TRAINING_FOLDS))
    documents = [each.document for each in training]
    with TemporaryDirectory() as folder, KnowledgeBase(folder) as kb:
        Pupil(kb, concepts=False).declare({name: _declaration(training, name) for name in TEMPLATES})
        kb.ingest_documents(documents)
        pairs = zip(training, candidates(kb, documents), strict=True)
        import_rows(kb, (each for passage, arcs in pairs for each in _rows(passage, arcs)))
        if not (report := kb.train(extractors=LEARNERS.keys() - SLOW)).ok:
            raise SystemExit(f"training failed: {report}")
        names = [outcome.name for outcome in report.models if outcome.version and outcome.name != COMBINED]
        alone = {name: best(curve(passages, _alone(kb.folder, name, passages))).f1 for name in names}
        predictions = _predict(kb, passages)
    results = curve(passages, predictions)
    figures = {
        "score": best(results).f1,
        "baseline": max(alone.values()),
        "calibration_error": calibration_error(passages, predictions),
        "shipped_f1": at(results, Config().min_confidence).f1,
        "shipped_precision": at(results, Config().min_confidence).precision,
    }
    return {name: round(figure, 4) for name, figure in (figures | alone).items()}


def calibration_error(passages: Sequence[Passage], predictions: Predictions) -> float:
    gaps, count = [0.0] * BINS, 0
    for passage in passages:
        for fact in predictions.get(passage.document.id, ()):
            if fact.confidence > LEAST and fact.relation in passage.annotated:
                right = any(map(fact.matches, both_ways(passage.facts)))
                gaps[min(int(fact.confidence * BINS), BINS - 1)] += fact.confidence - right
                count += 1
    return sum(map(abs, gaps)) / max(count, 1)


def _declaration(training: Sequence[Passage], name: str) -> dict[str, object]:
    return types_of(name) | {"templates": TEMPLATES[name], "examples": [*map(str, draw_examples(training, name, 0))]}


def _rows(passage: Passage, arcs: Sequence[Arc]) -> Iterator[dict[str, object]]:
    gold = both_ways(passage.facts)
    for name in sorted(passage.annotated):
        for arc in arcs:
            for inverse in (False, True):
                if builtin_relations()[name].accepts(*(mention.type for mention in arc.arguments(inverse))):
                    yield row(arc, inverse, name, any(map(Fact(name, *spans(arc, inverse)).matches, gold)))


def _alone(folder: Path, name: str, passages: Sequence[Passage]) -> Predictions:
    with TemporaryDirectory() as scratch:
        shutil.copy(folder / CONFIG_FILE, scratch)
        shutil.copytree(folder / "models" / name, Path(scratch, "models", name))
        return _predict(KnowledgeBase(scratch), passages)


def _predict(kb: KnowledgeBase, passages: Sequence[Passage]) -> Predictions:
    facts = defaultdict(list)
    for each in kb.predict_documents([passage.document for passage in passages], 0.0, on_refusal=print):
        head, tail = (each.head.start, each.head.end), (each.tail.start, each.tail.end)
        facts[each.document].append(Fact(each.relation, head, tail, each.confidence))
    return facts
