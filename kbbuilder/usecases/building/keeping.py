"""Which of a document's votes and labels earn a place in the graph, and which arcs they need."""

from collections.abc import Mapping

from msgspec.structs import replace

from kbbuilder.config import Config
from kbbuilder.english.steps import joining_step
from kbbuilder.extractors.openie import phrases_of
from kbbuilder.extractors.starter_gnn import STARTER_GNN
from kbbuilder.records import Arc, Label
from kbbuilder.records.pruning import telling_arcs, worded_arcs
from kbbuilder.records.stored import Labelled, StoredDocument

FAINT = 0.2
"""Below this, what the starter alone reads is not stored. It is seldom right, and would be a quarter of all claims."""
_VOTING_ANEW = ("starter", STARTER_GNN)


def to_store(stored: StoredDocument, found: Labelled, config: Config) -> Labelled:
    """What was concluded of the plausible arcs, and of the others that the graph needs, with their phrases."""
    arcs = {arc.kb_id: arc for arc in stored.arcs}
    found = _without_faint(found, arcs, stored.dates, min(FAINT, config.min_confidence))
    symmetric = {name for name, relation in config.relations.items() if relation.symmetric}
    voted = {arc for arc, own in found.ballots.items() if any(each.extractor not in _VOTING_ANEW for each in own)}
    telling = stored.plausible | voted | telling_arcs(found.labels, arcs, stored.plausible, symmetric)
    phrases = phrases_of(stored.arcs)
    kept = telling | worded_arcs(phrases, arcs, stored.plausible)
    return replace(
        found,
        ballots={arc: own for arc, own in found.ballots.items() if arc in telling},
        labels=[each for each in found.labels if each.arc in telling],
        phrases={arc: phrase for arc, phrase in phrases.items() if arc in kept},
        refuted=found.refuted & kept,
        added=kept - stored.plausible,
    )


def _without_faint(found: Labelled, arcs: Mapping[str, Arc], dates: Mapping[str, str], least: float) -> Labelled:
    """A label that an inference may rest on stays, however faint, so that rejecting its fact undoes the inference."""
    cast = [ballot for own in found.ballots.values() for ballot in own]
    by_others = {(each.vote.arc, each.vote.relation) for each in cast if each.extractor != "starter"}
    steps = {arc for each in found.labels if each.via for arc in (each.arc, each.via.arc)}

    def matters(label: Label) -> bool:
        if label.confidence >= least or label.verdict or (label.arc, label.relation) in by_others:
            return True
        return label.leads and (label.arc in steps or joining_step(arcs[label.arc], dates) is not None)

    labels = list(filter(matters, found.labels))
    needed = by_others | {(each.arc, each.relation) for each in labels}
    ballots = {
        arc: [each for each in own if each.vote.score >= least or (arc, each.vote.relation) in needed]
        for arc, own in found.ballots.items()
    }
    return replace(found, ballots={arc: own for arc, own in ballots.items() if own}, labels=labels)
