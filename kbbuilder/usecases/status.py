"""A knowledge base at a glance: its size, its extractors, what is pending and its last runs."""

from kbbuilder.extractors.starter_gnn import STARTER_GNN
from kbbuilder.graph import Database, facts
from kbbuilder.records.results import BuildReport, ExtractReport, Status
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.run_log import Recording, last_runs
from kbbuilder.usecases.querying.fact_lookup import best_facts
from kbbuilder.usecases.querying.pending import count_pending
from kbbuilder.usecases.training.train import idle_reasons
from kbbuilder.usecases.training.unfindable import unfindable

LAST_RUNS = 5
BEST_FACTS = 12


def status(database: Database, models: Models) -> Status:
    relations = database.read(facts.per_relation)
    versions, gnn = {name: extractor.version for name, extractor in models.extractors.items()}, models.starter_gnn
    return Status(
        *database.read(facts.sizes),
        facts=sum(relations.values()),
        pending=count_pending(database, models),
        relations=relations,
        extractors=versions | ({STARTER_GNN: gnn.version} if gnn else {}),
        idle=idle_reasons(database, models),
        runs=tuple(last_runs(database, LAST_RUNS)),
        unfindable=unfindable(database, models),
    )


def build_report(database: Database, models: Models, run: Recording, extracted: ExtractReport) -> BuildReport:
    now = status(database, models)
    best = best_facts(database, list(now.relations), BEST_FACTS)
    return BuildReport(run.ingested, extracted, now, tuple(best), run.gained, run.lost)
