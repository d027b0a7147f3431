"""Measures each extractor, and all together, on labelled sentences that they did not learn from.

The arguments are given, and only pairs that a label speaks of are counted. The models in use are never changed.
"""

import logging
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from kbbuilder.errors import InputError, ModelError
from kbbuilder.extractors.folds import distinct_arcs
from kbbuilder.extractors.learning import Example
from kbbuilder.extractors.methods import SLOW
from kbbuilder.extractors.registry import LEARNERS
from kbbuilder.extractors.store import current_model
from kbbuilder.facts import Labeller
from kbbuilder.graph import Database, verdicts
from kbbuilder.records.teaching import COMBINED, Assumptions, Evaluation, Level, Score
from kbbuilder.records.wording import text_key
from kbbuilder.runtime.coverage import voters
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.runtime.progress import plural
from kbbuilder.sources import storable
from kbbuilder.usecases.building.extract import Extraction
from kbbuilder.usecases.training.assumptions import measure_assumptions
from kbbuilder.usecases.training.cross_validation import Withheld, folds_for, reloaded, scratch_copy, votes_on
from kbbuilder.usecases.training.examples import examples_from
from kbbuilder.usecases.training.fitting import learn, training_lock
from kbbuilder.usecases.training.label_files import read_verdicts
from kbbuilder.usecases.training.last_evaluation import basis_now, keep
from kbbuilder.usecases.training.training_data import TrainingData, lost_warning
from kbbuilder.usecases.training.vote_weights import weigh

log = logging.getLogger(__name__)

ENOUGH_POSITIVES = 500
_NO_LABELS = (
    "holding labels out takes labelled sentences from at least two documents. "
    "Load some with `kbbuilder import FILE`, or measure on a file with `kbbuilder evaluate FILE`"
)


def evaluate_held_out(database: Database, pool: WorkerPool, min_confidence: float | None) -> Evaluation:
    """Cross-validates on the imported labels: each fold is judged by models that are trained on all else."""
    claim_graph(database, pool.models)
    with training_lock(pool.models.models_folder):
        Extraction(database, pool).prepare()
        models, data, basis = pool.models, TrainingData(database, pool), basis_now(database, pool.models)
        labelled = data.material(["labels"]).labelled
        tally, assumptions = _Tally(models, min_confidence), measure_assumptions(database, models.config)
        if len({example.arc.document for example in labelled}) < 2:
            if not assumptions:
                raise InputError(_NO_LABELS)
            return tally.evaluation([_NO_LABELS], assumptions)
        learners = [name for name in LEARNERS if name not in SLOW or current_model(models.models_folder, name)]
        _judge_folds(models, data, learners, tally)
    return keep(models, basis, tally.evaluation(data.warnings, assumptions))


def cross_validate(database: Database, pool: WorkerPool, learners: Collection[str]) -> Evaluation:
    """`evaluate_held_out` with only these learners. It neither changes the graph nor waits for a training run."""
    basis, data, tally = basis_now(database, pool.models), TrainingData(database, pool), _Tally(pool.models, None)
    if len({example.arc.document for example in data.material(["labels"]).labelled}) < 2:
        raise InputError("holding labels out takes labelled sentences from at least two documents")
    _judge_folds(pool.models, data, learners, tally)
    return keep(pool.models, basis, tally.evaluation(data.warnings, ()))


def _judge_folds(models: Models, data: TrainingData, learners: Collection[str], tally: "_Tally") -> None:
    labelled = data.material(["labels"]).labelled
    for number, fold in enumerate(folds_for(models, labelled, ENOUGH_POSITIVES), 1):
        log.info("Training without part %d of the labels", number)
        rest = Withheld(data, fold)
        with scratch_copy(models) as scratch:
            outcomes = [learn(scratch, rest, name, if_stale=True, quiet=True) for name in learners]
            for outcome in (*outcomes, weigh(reloaded(scratch), rest, if_stale=True)):
                if outcome and outcome.state == "failed":
                    raise ModelError(f"{outcome.name} could not be trained: {outcome.lines[0]}")
            tally.add(reloaded(scratch), fold.held_out)


def evaluate_file(database: Database, pool: WorkerPool, path: Path, min_confidence: float | None) -> Evaluation:
    """Measures the models in use. Sentences that they may have learnt from are left out."""
    basis = basis_now(database, pool.models)
    given = read_verdicts(path, pool.models.config)
    imported = database.read(verdicts.on_sentences, {verdict.sentence for verdict in given})
    seen = {text_key(verdict.sentence) for verdict in imported}
    examples = examples_from(pool, [verdict for verdict in given if text_key(verdict.sentence) not in seen])
    if not examples.judged:
        hint = "; all are imported, so run `kbbuilder evaluate` without a file to hold some out" if seen else ""
        raise InputError(f"{path} has no labelled sentence to measure on{hint}")
    warnings = [f"left out {plural(len(seen), 'sentence')} that training also has"] if seen else []
    warnings += [lost_warning(examples, "labelled sentence")] if examples.lost else []
    tally = _Tally(pool.models, min_confidence)
    tally.add(pool.models, examples.judged)
    evaluation = tally.evaluation(warnings, measure_assumptions(database, pool.models.config))
    return keep(pool.models, basis, evaluation, storable(path.name))


def measure(models: Models, judged: Sequence[Example]) -> Evaluation:
    """The models in use, on labels that the caller knows they did not learn from."""
    tally = _Tally(models, None)
    tally.add(models, judged)
    return tally.evaluation((), ())


class _Tally:
    def __init__(self, models: Models, min_confidence: float | None) -> None:
        self._threshold = models.config.min_confidence if min_confidence is None else min_confidence
        self._alone = Labeller(models.config)
        self._judged: list[Example] = []
        self._covered: set[tuple[str, str]] = set()
        self._found: Counter[tuple[str, str, bool]] = Counter()
        """By extractor, relation and whether it was right."""
        self._levels: Counter[tuple[str, float, bool]] = Counter()

    def add(self, models: Models, judged: Sequence[Example]) -> None:
        """An extractor alone is credited with what it only infers; the combined answer is not."""
        self._judged += judged
        self._covered |= {(e, name) for name, own in voters(models.context, models.extractors).items() for e in own}
        answers = {(each.arc.kb_id, each.relation, each.inverse): each.holds for each in judged}
        arcs = distinct_arcs(judged)
        votes = votes_on(models, arcs)
        for arc in arcs:
            cast = votes.get(arc.kb_id, {})
            found = [(name, label) for name in cast for label in self._alone.label(arc, {name: cast[name]})]
            found += [(COMBINED, label) for label in models.labeller.label(arc, cast) if not label.inferred]
            for extractor, label in found:
                holds = answers.get((arc.kb_id, label.relation, label.inverse))
                if holds is not None and extractor == COMBINED:
                    self._levels[label.relation, int(round(100 * label.confidence, 6)) / 100, holds] += 1
                if holds is not None and label.confidence >= self._threshold:
                    self._found[extractor, label.relation, holds] += 1

    def evaluation(self, warnings: Sequence[str], assumptions: tuple[Assumptions, ...]) -> Evaluation:
        positive = {example.arc.kb_id for example in self._judged if example.holds}
        if self._judged and all(example.arc.kb_id in positive for example in self._judged):
            warnings = [*warnings, "every labelled pair has a relation, so precision flatters; add some that have none"]
        sentences = len({example.arc.sentence.text for example in self._judged})
        places = sorted({key[:2] for key in self._levels})
        levels = tuple(Level(*place, self._levels[*place, True], self._levels[*place, False]) for place in places)
        return Evaluation(tuple(self._scores()), sentences, self._threshold, tuple(warnings), assumptions, levels)

    def _scores(self) -> Iterator[Score]:
        relations = sorted({example.relation for example in self._judged})
        gold = Counter(example.relation for example in self._judged if example.holds)
        for extractor in (*sorted({extractor for extractor, _ in self._covered}), COMBINED):
            own = [name for name in relations if extractor == COMBINED or (extractor, name) in self._covered]
            groups: list[tuple[str | None, list[str]]] = [(name, [name]) for name in own]
            for relation, names in groups + [(None, own)] * bool(own):
                right, wrong = (sum(self._found[extractor, name, holds] for name in names) for holds in (True, False))
                wanted, found = sum(gold[name] for name in names), right + wrong
                shares = right / max(found, 1), right / max(wanted, 1), 2 * right / max(found + wanted, 1)
                precision, recall, f1 = (round(share, 4) for share in shares)
                yield Score(extractor, relation, precision, recall, f1, wanted, found, right)
