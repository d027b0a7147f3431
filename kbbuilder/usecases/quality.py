"""How right the confidences are, for the report: soon, or not at all, and never on labels that a voter learnt from."""

from kbbuilder.errors import InputError, ModelError
from kbbuilder.extractors.store import current_model
from kbbuilder.graph import Database, verdicts
from kbbuilder.records import digest
from kbbuilder.records.report import Quality
from kbbuilder.records.teaching import COMBINED
from kbbuilder.usecases.crew import Crew
from kbbuilder.usecases.evaluate import cross_validate, measure
from kbbuilder.usecases.examples import examples_from
from kbbuilder.usecases.last_evaluation import last_evaluation
from kbbuilder.usecases.methods import METHODS, SLOW

MAX_SENTENCES = 1_000
"""Of more labelled sentences than this, a sample is measured."""
QUICK_LABELS = 300
QUICK_ARCS = 10_000
"""Past either of these, or with a slow method, training copies of the models is left to `evaluate`."""


def quality_of(database: Database, crew: Crew, arcs: int) -> Quality:
    toolkit = crew.toolkit
    last = last_evaluation(database, toolkit)
    if last and last.method == "file":
        return last
    labels = database.read(verdicts.every)
    if not labels:
        return Quality("no labels")
    reads = {name: METHODS[name].reads for name in toolkit.extractors if name in METHODS}
    if not any("labels" in kinds for kinds in reads.values()) and not current_model(toolkit.models, COMBINED):
        sample = set(sorted({label.sentence for label in labels}, key=digest)[:MAX_SENTENCES])
        judged = examples_from(crew, [label for label in labels if label.sentence in sample]).judged
        return Quality("unseen", measure(toolkit, judged)) if judged else Quality("no labels")
    if last:
        return last
    learners = [name for name, kinds in reads.items() if not {"templates", "corpus"}.issuperset(kinds)]
    if len(labels) > QUICK_LABELS or arcs > QUICK_ARCS or not SLOW.isdisjoint(learners):
        return Quality("learnt")
    try:
        return Quality("cross-validated", cross_validate(database, crew, learners))
    except (InputError, ModelError) as error:
        return Quality("learnt", detail=str(error))
