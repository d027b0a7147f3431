"""Finds the one fact that a person means to confirm or reject."""

from itertools import product

from kbbuilder.config import Config
from kbbuilder.errors import InputError, UsageError
from kbbuilder.graph import Transaction, fact_verdicts, facts
from kbbuilder.records.ids import claim_id
from kbbuilder.usecases.querying.entity_lookup import answering_to, find_one
from kbbuilder.usecases.querying.fact_lookup import declared


def fact_id(tx: Transaction, config: Config, head: str, relation: str | None, tail: str | None) -> str:
    """`head` alone is an id. Names may be ambiguous, as long as only one pair of their entities has such a fact."""
    if relation is None and tail is None:
        return head
    if relation is None or tail is None:
        raise UsageError("name a fact by its id, or by its head, relation and tail")
    name = declared(config, relation) or relation
    heads, tails = ([each.kb_id for each in answering_to(tx, end) or [find_one(tx, end)]] for end in (head, tail))
    pairs = [sorted(pair) if config.relations[name].symmetric else list(pair) for pair in product(heads, tails)]
    ids = list({claim_id(one, name, other) for one, other in pairs})
    found = sorted({*(fact.kb_id for fact in facts.read(tx, ids, 0)), *fact_verdicts.on_claims(tx, ids)})
    if found[1:]:
        raise InputError(
            f"{len(found)} facts fit those names; give the id of the one you mean: {', '.join(found[:10])}"
        )
    if found:
        return found[0]
    is_reversed = facts.read(tx, [claim_id(other, name, one) for one, other in pairs], 0)
    hint = f"did you mean {tail!r} {name} {head!r}?" if is_reversed else "`kbbuilder serve` can add one from a sentence"
    raise InputError(f"there is no fact {head!r} {name} {tail!r}, not even a doubtful one; {hint}")
