"""How right the confidences are, for the report: soon, or not at all, and never on labels that a voter learnt from."""

from kbbuilder.errors import InputError, ModelError
from kbbuilder.extractors.methods import METHODS, SLOW
from kbbuilder.extractors.store import current_model
from kbbuilder.graph import Database, verdicts
from kbbuilder.records import digest
from kbbuilder.records.report import Quality
from kbbuilder.records.teaching import COMBINED
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.usecases.training.evaluate import cross_validate, measure
from kbbuilder.usecases.training.examples import examples_from
from kbbuilder.usecases.training.last_evaluation import last_evaluation

MAX_SENTENCES = 1_000
"""Of more labelled sentences than this, a sample is measured."""
QUICK_LABELS = 300
QUICK_ARCS = 10_000
"""Past either of these, or with a slow method, training copies of the models is left to `evaluate`."""


def quality_of(database: Database, pool: WorkerPool, arcs: int) -> Quality:
    models = pool.models
    last = last_evaluation(database, models)
    if last and last.method == "file":
        return last
    labels = database.read(verdicts.every)
    if not labels:
        return Quality("no labels")
    reads = {name: METHODS[name].reads for name in models.extractors if name in METHODS}
    if not any("labels" in kinds for kinds in reads.values()) and not current_model(models.models_folder, COMBINED):
        sample = set(sorted({label.sentence for label in labels}, key=digest)[:MAX_SENTENCES])
        judged = examples_from(pool, [label for label in labels if label.sentence in sample]).judged
        return Quality("unseen", measure(models, judged)) if judged else Quality("no labels")
    if last:
        return last
    learners = [name for name, kinds in reads.items() if not {"templates", "corpus"}.issuperset(kinds)]
    if len(labels) > QUICK_LABELS or arcs > QUICK_ARCS or not SLOW.isdisjoint(learners):
        return Quality("learnt")
    try:
        return Quality("cross-validated", cross_validate(database, pool, learners))
    except (InputError, ModelError) as error:
        return Quality("learnt", detail=str(error))
