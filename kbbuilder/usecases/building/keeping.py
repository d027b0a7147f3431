"""Which of a document's votes and labels earn a place in the graph, and which arcs they need."""

from msgspec.structs import replace

from kbbuilder.config import Config
from kbbuilder.extractors.openie import phrases_of
from kbbuilder.extractors.starter_gnn import STARTER_GNN
from kbbuilder.records import Label
from kbbuilder.records.pruning import telling_arcs, worded_arcs
from kbbuilder.records.stored import Labelled, StoredDocument

FAINT = 0.2
"""Below this, what the starter alone reads is not stored. It is seldom right, and would be a quarter of all claims."""
_VOTING_ANEW = ("starter", STARTER_GNN)


def to_store(stored: StoredDocument, found: Labelled, config: Config) -> Labelled:
    """What was concluded of the plausible arcs, and of the others that the graph needs, with their phrases."""
    arcs = {arc.kb_id: arc for arc in stored.arcs}
    found = _with_faint_apart(found, min(FAINT, config.min_confidence))
    symmetric = {name for name, relation in config.relations.items() if relation.symmetric}
    voted = {arc for arc, own in found.ballots.items() if any(each.extractor not in _VOTING_ANEW for each in own)}
    telling = stored.plausible | voted | telling_arcs(found.labels, arcs, stored.plausible, symmetric)
    phrases = phrases_of(stored.arcs)
    kept = telling | worded_arcs(phrases, arcs, stored.plausible)
    return replace(
        found,
        ballots={arc: own for arc, own in found.ballots.items() if arc in telling},
        labels=[each for each in found.labels if each.arc in telling],
        faint=[each for each in found.faint if each.arc in telling],
        phrases={arc: phrase for arc, phrase in phrases.items() if arc in kept},
        refuted=found.refuted & kept,
        added=kept - stored.plausible,
    )


def _with_faint_apart(found: Labelled, least: float) -> Labelled:
    cast = (ballot for own in found.ballots.values() for ballot in own)
    by_others = {(each.vote.arc, each.vote.relation) for each in cast if each.extractor != "starter"}
    labels, faint = list[Label](), list[Label]()
    for each in found.labels:
        matters = each.confidence >= least or each.verdict or (each.arc, each.relation) in by_others
        (labels if matters else faint).append(each)
    needed = by_others | {(each.arc, each.relation) for each in labels}
    ballots = {
        arc: [each for each in own if each.vote.score >= least or (arc, each.vote.relation) in needed]
        for arc, own in found.ballots.items()
    }
    return replace(found, ballots={arc: own for arc, own in ballots.items() if own}, labels=labels, faint=faint)
