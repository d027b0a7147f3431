"""Samples of the steps that say something of an entity, and the documents that go stale when one changes.

Only the few arcs that join documents are in these indexes. A sample holds those with the lowest hashes, so it costs the
same for any entity, and does not depend on the order in which they came.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from kbbuilder.english.steps import joining_step, shared_ends
from kbbuilder.graph import pending
from kbbuilder.graph.keys import key_prefix
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.stamps import INFERENCE, decode_stamp, without
from kbbuilder.records.steps import STEP_SAMPLE, Step, summarised

Samples = dict[str, tuple[Step, ...]]


class Stored(NamedTuple):
    """What an arc stores of its step. The ids are left out, since the arc has them."""

    step: str | None
    step_from: str | None
    step_to: str | None


def stored(arc: Arc, dates: Mapping[str, str]) -> Stored | None:
    if not (step := joining_step(arc, dates)):
        return None
    ends = shared_ends(step)
    step_to = key_prefix(step.tail) if step.tail in ends else None
    if step.head not in ends:
        return Stored(None, None, step_to)
    bare = msgspec.json.encode(replace(step, arc="", head="", tail="")).decode()
    return Stored(bare, key_prefix(step.head) + arc.rank, step_to)


def sample(tx: Transaction, entities: Iterable[str]) -> Samples:
    by_key = {key_prefix(entity): entity for entity in entities}
    rows = tx.run("arcs/sample_steps", keys=list(by_key), limit=STEP_SAMPLE) if by_key else ()
    return {by_key[key]: summarised(_step(by_key[key], *row) for row in own) for key, own in rows}


def _step(head: str, arc: str, first: str, second: str, stored: str) -> Step:
    return replace(msgspec.json.decode(stored, type=Step), arc=arc, head=head, tail=second if first == head else first)


@contextmanager
def watching(tx: Transaction, old: list[str], entities: Iterable[str]) -> Iterator[dict[str, int]]:
    """Around a change to the arcs under the `old` ids, and to the steps of these entities.

    It makes the readers of any sample that changes pending, and puts them in what it yields, with their lengths.
    """
    stale: dict[str, int] = {}
    entities = set(entities)
    if not ((old or entities) and any(INFERENCE in stamp for stamp in pending.stamps(tx))):
        yield stale
        return
    entities.update(end for ends in (tx.run("arcs/step_ends", prefixes=old) if old else ()) for end in ends)
    before = sample(tx, entities)
    yield stale
    changed = [key_prefix(entity) for entity, steps in sample(tx, entities).items() if steps != before[entity]]
    readers = tx.run("arcs/step_readers", keys=changed, id_length=ID_LENGTH) if changed else []
    pending.restamp(tx, {kb_id: without(decode_stamp(stamp), INFERENCE) for kb_id, stamp, _ in readers})
    stale |= {kb_id: chars for kb_id, _, chars in readers}
