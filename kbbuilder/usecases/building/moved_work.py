"""Makes people's work follow the documents that move: splits, decisions about their own entities, and answers."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from kbbuilder.graph import Transaction, decisions, documents, pending, verdicts
from kbbuilder.graph.documents import Reference
from kbbuilder.records.stored import Decision, decision_id
from kbbuilder.text.linking.keys import rescoped


def follow(tx: Transaction, moves: Mapping[Reference, Reference]) -> None:
    """Call this in the transaction that then replaces the old documents by the new."""
    names = {old.id: new.id for old, new in moves.items() if old.id != new.id}
    if names and (answers := verdicts.answers_about(tx, list(names))):
        verdicts.exchange(tx, answers, (replace(each, document=names[each.document or ""]) for each in answers))
    if not (decided := decisions.every(tx)):
        return
    ids = {old.kb_id: new.kb_id for old, new in moves.items()}
    entities = {
        entity.kb_id: rescoped(entity.kb_id, parsed.document.kb_id, ids[parsed.document.kb_id])
        for parsed in documents.parses(tx, list(ids))
        for entity in parsed.parse.entities
    }
    followed = {old: _followed(old, ids, names, entities) for old in decided}
    redirected = {old for old, new in followed.items() if (new.entity, new.into) != (old.entity, old.into)}
    for old in redirected:  # All go first, since one may take the id of another.
        decisions.revoke(tx, old)
    for old, new in followed.items():
        if old in redirected:
            decisions.record(tx, new)
        elif new != old:
            decisions.write(tx, new)
            pending.relink(tx, list({*new.documents} - {*old.documents}))


def _followed(
    decision: Decision, ids: Mapping[str, str], names: Mapping[str, str], entities: Mapping[str, str]
) -> Decision:
    """A split keeps its id, as do the entity that it made and a verdict on a fact."""
    entity = entities.get(decision.entity, decision.entity)
    decision = replace(decision, entity=entity, into=entities.get(decision.into or "", decision.into))
    if decision.kind != "split" and not decision.relation:
        return replace(decision, kb_id=decision_id(decision.kind, entity))
    if ids.keys().isdisjoint(decision.documents):
        return decision
    summary = decision.summary
    if named := "|".join(re.escape(old) for old in names if old in summary):
        summary = re.sub(f"(?<= )(?:{named})(?=, |$)", lambda found: names[found[0]], summary)
    return replace(
        decision, documents=tuple(sorted({ids.get(each, each) for each in decision.documents})), summary=summary
    )
