"""Trains whatever the material allows: the entity types, then each extractor, then the weights of their votes."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from kbbuilder.config import Config, Relation
from kbbuilder.errors import UsageError
from kbbuilder.extractors.methods import METHODS
from kbbuilder.extractors.registry import EXTRACTORS, LEARNERS
from kbbuilder.extractors.store import current_model
from kbbuilder.graph import Database
from kbbuilder.records import CONCEPT, Arc
from kbbuilder.records.teaching import TrainReport
from kbbuilder.runtime.coverage import voters
from kbbuilder.runtime.models import NER, TAGGER, Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.usecases.building.extract import Extraction
from kbbuilder.usecases.training.cross_validation import reloaded
from kbbuilder.usecases.training.entity_models import learn_entities
from kbbuilder.usecases.training.fitting import (
    basis_of,
    last_outcome,
    learn,
    training_lock,
)
from kbbuilder.usecases.training.training_data import TrainingData
from kbbuilder.usecases.training.vote_weights import weigh

log = logging.getLogger(__name__)


def train(database: Database, pool: WorkerPool, if_stale: bool, only: Collection[str] | None) -> TrainReport:
    names = [TAGGER, NER, *LEARNERS]
    if unknown := sorted(set(only or ()) - set(names)):
        problem = "needs no training" if unknown[0] in EXTRACTORS else "is not an extractor"
        raise UsageError(f"{unknown[0]!r} {problem}; those that learn are {', '.join(names)}")
    claim_graph(database, pool.models)
    with training_lock(pool.models.models_folder):
        pool.refresh()
        outcomes = list(learn_entities(database, pool, if_stale, names if only is None else only))
        Extraction(database, pool).prepare()
        data = TrainingData(database, pool)
        chosen = [name for name in LEARNERS if only is None or name in only]
        outcomes += [learn(pool.models, data, name, if_stale=if_stale) for name in chosen]
        models = reloaded(pool.models)
        outcomes += filter(None, [weigh(models, data, if_stale)])
        own = own_relations(models.config)
        if own and (not if_stale or any(outcome.state == "trained" for outcome in outcomes)):
            data.warnings += _unmatched_types(own, data.sample, models.config)
    covering = voters(models.context, models.extractors)
    untaught = tuple(name for name in own if not covering[name])
    ok = all(outcome.state != "failed" for outcome in outcomes) and (not own or len(untaught) < len(own))
    return TrainReport(tuple(outcomes), tuple(data.warnings), untaught, ok)


def idle_reasons(database: Database, models: Models) -> dict[str, str]:
    """Why each idle extractor is. One that learns cannot tell by itself, since its material is in the graph."""
    data = TrainingData(database, WorkerPool(models, 1))
    reasons = dict(models.idle)
    for name in LEARNERS:
        if name in reasons and not current_model(models.models_folder, name):
            if (basis := basis_of(models, data, name)) is None:
                reasons[name] = METHODS[name].advice
            elif outcome := last_outcome(models.models_folder, name, basis):
                reasons[name] = outcome.lines[0]
            else:
                reasons[name] = "it has material but has not been trained on it; run `kbbuilder train`"
    return reasons


def own_relations(config: Config) -> dict[str, Relation]:
    return {name: relation for name, relation in config.relations.items() if not relation.builtin}


def _unmatched_types(relations: Mapping[str, Relation], arcs: Sequence[Arc], config: Config) -> Iterator[str]:
    pairs = Counter((arc.head.type, arc.tail.type) for arc in arcs)
    for name, relation in relations.items():
        if not pairs or any(relation.accepts(*pair) or relation.accepts(*pair[::-1]) for pair in pairs):
            continue
        wanted = " and ".join(" or ".join(types) or "anything" for types in (relation.head, relation.tail))
        if CONCEPT in relation.head + relation.tail and not config.text.concepts:
            fix = "set concepts = true under [text]"
        else:
            found = ", ".join(sorted({kind for pair in pairs for kind in pair}))
            fix = f"choose among the types that the documents have ({found}), or add your own by text.gazetteer"
        yield f"relations.{name}: no arc joins {wanted}; {fix}"
