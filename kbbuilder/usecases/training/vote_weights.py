"""Trains the weights by which the extractors' votes are combined. No model is judged on a pair that it learnt from."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import msgspec

from kbbuilder.errors import ModelError
from kbbuilder.extractors.folds import distinct_arcs
from kbbuilder.extractors.learning import Summary
from kbbuilder.extractors.methods import METHODS, SLOW
from kbbuilder.extractors.registry import LEARNERS
from kbbuilder.facts import Labeller
from kbbuilder.facts.combine import WEIGHTS_FILE, Scores, Weights, declaration, stated_scores, without
from kbbuilder.facts.reliability import CONFIDENT, Case, helps, is_measurable, measure, recalls
from kbbuilder.records import Arc, digest
from kbbuilder.records.teaching import COMBINED, Outcome
from kbbuilder.runtime.coverage import voters
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.training.cross_validation import Votes, Withheld, folds_for, reloaded, scratch_copy, votes_on
from kbbuilder.usecases.training.fitting import Basis, fit_and_publish, last_outcome, learn, retire
from kbbuilder.usecases.training.training_data import DataSource

log = logging.getLogger(__name__)

ENOUGH_POSITIVES = 3000
AGREEMENT_ARCS = 30_000

Voters = Mapping[str, tuple[str, ...]]
"""By relation: the extractors that cover it."""


def weigh(models: Models, source: DataSource, if_stale: bool) -> Outcome | None:
    """None where there is nothing to weigh, and never was: no relation has a trained model and a second extractor."""
    covering = voters(models.context, models.extractors)
    shared = {name: own for name, own in covering.items() if len(own) > 1 and not LEARNERS.keys().isdisjoint(own)}
    if not shared:
        outcome = retire(models.models_folder, COMBINED, "no relation has a trained model beside another extractor")
        return outcome if outcome.state == "retired" else None
    versions = {name: extractor.version for name, extractor in models.extractors.items()}
    declarations = {name: declaration(models.config, name) for name in shared}
    basis = Basis(digest(versions, declarations, source.fingerprint("labels")), source.sketch)
    current = last_outcome(models.models_folder, COMBINED, basis) if if_stale else None
    return current or fit_and_publish(models, COMBINED, basis, partial(_learn_weights, models, source, shared))


def _learn_weights(models: Models, source: DataSource, covering: Voters, folder: Path) -> Summary:
    log.info("Weighing the extractors' votes")
    cases = _held_out_cases(models, source, covering)
    on_trial = [name for name, method in METHODS.items() if method.is_on_trial and source.fingerprint("labels")]
    tried = {name: [each for each in own if each in on_trial] for name, own in covering.items()}
    unheard = {
        name: tuple(each for each in own if not helps(each, cases[name], covering[name]))
        for name, own in tried.items()
        if own
    }
    for name, silenced in unheard.items():
        cases[name] = [(rest, holds) for scores, holds in cases[name] if (rest := without(scores, silenced))]
    measured = measure({name: own for name, own in cases.items() if is_measurable(own)}, covering)
    ballots: dict[str, list[Scores]] = defaultdict(list)
    if covering.keys() - measured.keys():
        arcs = source.material(["corpus"]).arcs[:AGREEMENT_ARCS]
        for (_, name, _), scores in _scores(models, arcs, votes_on(models, arcs)):
            ballots[name].append(without(scores, unheard.get(name, ())))
    weights, lines = {}, []
    for name, extractors in covering.items():
        if name in measured:
            weights[name] = Weights(
                declaration(models.config, name), extractors, measured[name], unheard=unheard.get(name, ())
            )
            shares = ", ".join(
                _record(extractor, cases[name]) for extractor in extractors if extractor not in unheard.get(name, ())
            )
            lines.append(f"{name}: measured on held-out labels; right were {shares}")
            lines += threshold_advice(name, weights[name], cases[name], models.config.min_confidence)
        else:
            estimates = recalls(ballots[name], LEARNERS.keys() & set(extractors))
            weights[name] = Weights(declaration(models.config, name), recalls=estimates, unheard=unheard.get(name, ()))
            shares = ", ".join(f"{extractor} {share:.0%}" for extractor, share in estimates.items())
            lines.append(f"{name}: estimated, for want of labels; of the others' finds, each confirms: {shares}")
    for name, own in tried.items():
        for each in own:
            is_heard = each not in unheard[name]
            verdict = "help, and join the others" if is_heard else "showed no gain on held-out labels, and do not count"
            lines.append(f"{name}: the votes of {each} on sentences {verdict}")
    (folder / WEIGHTS_FILE).write_bytes(msgspec.json.encode(weights, order="sorted"))
    return Summary(list(weights), lines)


def threshold_advice(name: str, weights: Weights, cases: Sequence[Case], threshold: float) -> list[str]:
    """A line, if the measured confidences are so low that a lower threshold would double the F1 on the labels."""
    judged = [(weights.confidence(scores), holds) for scores, holds in cases]
    positives = sum(holds for _, holds in judged)

    def reached(least: float) -> tuple[float, int, int]:
        answers = [holds for confidence, holds in judged if confidence >= least]
        return 2 * sum(answers) / (len(answers) + positives), sum(answers), len(answers)

    best = max((step / 10 for step in range(9, 0, -1)), key=lambda least: reached(least)[0])
    (now, kept, _), (then, right, found) = reached(threshold), reached(best)
    if best >= threshold or then <= 2 * now:
        return []
    return [
        f"{name}: even its surest votes are often wrong, so only {kept:,} of the {positives:,} right ones"
        f" reach min_confidence = {threshold}. At {best}, {right:,} would, beside {found - right:,} wrong ones"
    ]


def _held_out_cases(models: Models, source: DataSource, covering: Voters) -> dict[str, list[Case]]:
    material = source.material(["labels"])
    cases: dict[str, list[Case]] = defaultdict(list)
    if not any(example.relation in covering for example in material.labelled):
        return cases
    for fold in folds_for(models, material.labelled, ENOUGH_POSITIVES):
        judged = [each for each in fold.held_out if each.relation in covering]
        answers = {(each.arc.kb_id, each.relation, each.inverse): each.holds for each in judged}
        rest = Withheld(source, fold)
        with scratch_copy(models) as scratch:
            for name in models.extractors:
                if name in LEARNERS and any(map(rest.withholds, METHODS[name].reads)):
                    outcome = learn(scratch, rest, name, if_stale=False, quiet=True)
                    if outcome.state == "failed":
                        raise ModelError(outcome.lines[0])
            trial = reloaded(scratch)
            arcs = distinct_arcs(judged)
            present = voters(trial.context, trial.extractors)
            for key, scores in _scores(trial, arcs, votes_on(trial, arcs)):
                # A fold can leave a model too little to learn a relation from, and that silence says nothing.
                if key in answers and SLOW.issuperset({*present[key[1]]} ^ {*covering[key[1]]}):
                    cases[key[1]].append((scores, answers[key]))
    return cases


def _scores(models: Models, arcs: Sequence[Arc], votes: Votes) -> Iterator[tuple[tuple[str, str, bool], Scores]]:
    """What reaches the combiner, by arc id, relation and direction: not the votes that types, denials or plans void."""
    labeller = Labeller(models.config)
    for arc in arcs:
        if cast := votes.get(arc.kb_id):
            ballots = labeller.ballots(arc, cast)
            for label in labeller.label(arc, cast):
                if scores := stated_scores(ballots[label.relation, label.inverse]):
                    yield (arc.kb_id, label.relation, label.inverse), scores


def _record(extractor: str, cases: Sequence[Case]) -> str:
    answers = [holds for scores, holds in cases if scores.get(extractor, 0.0) >= CONFIDENT]
    return f"{sum(answers):,} of {len(answers):,} from {extractor}"
