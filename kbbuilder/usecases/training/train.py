"""Trains whatever the material allows: the entity recogniser, then each extractor, then the weights of their votes."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from kbbuilder.config import Config, Relation
from kbbuilder.errors import UsageError
from kbbuilder.extractors.learning import Summary
from kbbuilder.extractors.methods import METHODS
from kbbuilder.extractors.registry import EXTRACTORS, LEARNERS
from kbbuilder.extractors.store import current_model
from kbbuilder.graph import Database, documents, training
from kbbuilder.records import CONCEPT, Arc, digest
from kbbuilder.records.teaching import Outcome, TrainReport
from kbbuilder.runtime.coverage import voters
from kbbuilder.runtime.models import NER, Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.text import train_ner
from kbbuilder.usecases.building.extract import Extraction
from kbbuilder.usecases.training.cross_validation import reloaded
from kbbuilder.usecases.training.fitting import (
    Basis,
    basis_of,
    fit_and_publish,
    last_outcome,
    learn,
    retire,
    training_lock,
)
from kbbuilder.usecases.training.training_data import TrainingData
from kbbuilder.usecases.training.vote_weights import weigh

log = logging.getLogger(__name__)

MAX_TAGGED_DOCUMENTS = 50_000
MAX_TAGGED_CHARS = 3_000_000


def train(database: Database, pool: WorkerPool, if_stale: bool, only: Collection[str] | None) -> TrainReport:
    names = [NER, *LEARNERS]
    if unknown := sorted(set(only or ()) - set(names)):
        problem = "needs no training" if unknown[0] in EXTRACTORS else "is not an extractor"
        raise UsageError(f"{unknown[0]!r} {problem}; those that learn are {', '.join(names)}")
    claim_graph(database, pool.models)
    with training_lock(pool.models.models_folder):
        pool.refresh()
        outcomes = list(_entities(database, pool.models, if_stale)) if only is None or NER in only else []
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


def _entities(database: Database, models: Models, if_stale: bool) -> Iterator[Outcome]:
    """Says nothing where there are no tagged documents and there never were."""
    tagged = database.read(training.tagged_documents, MAX_TAGGED_DOCUMENTS)
    before = accumulate((each.chars for each in tagged), initial=0)
    tagged = [each for each, chars in zip(tagged, before, strict=False) if chars < MAX_TAGGED_CHARS]
    if not tagged:
        if current_model(models.models_folder, NER):
            yield retire(models.models_folder, NER, "there are no tagged documents")
        return
    seed = models.config.training.seed

    def learn_entities(folder: Path) -> Summary:
        parsed = database.read(documents.parses, [each.kb_id for each in tagged])
        report = train_ner((each.document for each in parsed), models.pipeline, folder, seed)
        scores = f"precision {report.precision:.2f}, recall {report.recall:.2f}, F1 {report.f1:.2f}"
        lines = [f"finds {', '.join(report.types)}, from {report.trained_on:,} sentences"]
        return Summary((), [*lines, f"{scores} on {report.held_out:,} others"])

    basis = Basis(digest(tagged, models.config.text.pipeline, seed))
    yield (if_stale and last_outcome(models.models_folder, NER, basis)) or fit_and_publish(
        models, NER, basis, learn_entities
    )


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
